//! The search for starting credits that give every seat the same chance.
//!
//! A few games say little, so bisection would soon take a wrong turn. Instead a curve is fitted to
//! all the games so far, and the next ones are played where it is level. In the curve, the odds of
//! a seat are `exp(strength + slope * boost)`. Its boost is the logarithm of how many times richer
//! it starts than it was given to, because the tenth Tank helps less than the first.

use tempi_rules::{Credits, Game, Settings};

use super::Sample;

/// Every price is a multiple of this.
const STEP: f64 = 25.0;
/// The most that a boost changes from one trial to the next: about twice as rich.
const LONGEST_STEP: f64 = 0.7;
/// No seat gets more than 12 times as rich. Past that, the strongest are made poorer instead.
const MOST_BOOST: f64 = 2.5;
/// The curve is true only nearby, so a trial that is this far off counts for 60%.
const NEARBY: f64 = 0.5;
/// What is expected before any game, as a mean and a standard deviation.
const STRENGTH: (f64, f64) = (0.0, 3.0);
const SLOPE: (f64, f64) = (3.0, 2.0);
const LEAST_SLOPE: f64 = 0.5;

struct Trial {
    boosts: Vec<f64>,
    wins: Vec<f64>,
}

pub(super) struct CreditSearch {
    given: Vec<f64>,
    /// What a seat is worth with no credits: some turns of income.
    income: f64,
    trials: Vec<Trial>,
}

impl CreditSearch {
    pub fn new(start: &Game, settings: &Settings) -> Self {
        let seats = || settings.seats.iter().copied();
        let income = seats().map(|seat| f64::from(start.income(seat).0)).sum::<f64>();
        Self {
            given: seats().map(|seat| settings.credits_of(seat).0.into()).collect(),
            income: (3.0 * income / seats().count() as f64).max(300.0),
            trials: Vec::new(),
        }
    }

    pub fn trials(&self) -> usize {
        self.trials.len()
    }

    /// Takes in the latest games, and gives the credits that now look fairest.
    pub fn next(&mut self, latest: &Sample) -> Vec<Credits> {
        let boost = |(seat, given): (&super::SeatShare, &f64)| {
            ((f64::from(seat.credits.0) + self.income) / (given + self.income)).ln()
        };
        let here: Vec<_> = latest.seats.iter().zip(&self.given).map(boost).collect();
        let wins = latest.seats.iter().map(|seat| seat.wins.into()).collect();
        self.trials.push(Trial { boosts: here.clone(), wins });

        let (strengths, slope) = self.fit(&here);
        let change = (greatest(&strengths) - least(&strengths)) / slope;
        let share = (LONGEST_STEP / change).min(1.0);
        let wanted = here.iter().zip(&strengths).map(|(boost, it)| boost - share * it / slope);
        let wanted: Vec<_> = wanted.collect();
        let zero = least(&wanted).max(greatest(&wanted) - MOST_BOOST);
        let amount = |(boost, given): (&f64, &f64)| {
            let more = (given + self.income) * (boost - zero).exp_m1();
            Credits((given + (more / STEP).round() * STEP) as u32)
        };
        wanted.iter().zip(&self.given).map(amount).collect()
    }

    /// The likeliest strengths at the boosts `here`, and the slope. Each step is Newton's for one
    /// number at a time, and is cut short so that it cannot overshoot.
    fn fit(&self, here: &[f64]) -> (Vec<f64>, f64) {
        let seats = here.len();
        // The strengths, and then the slope.
        let mut fitted = [vec![STRENGTH.0; seats], vec![SLOPE.0]].concat();
        for index in (0..=seats).cycle().take(200 * (seats + 1)) {
            let (mean, deviation) = if index < seats { STRENGTH } else { SLOPE };
            let mut curvature = deviation.powi(-2);
            let mut gradient = (mean - fitted[index]) * curvature;
            for trial in &self.trials {
                let offsets: Vec<_> = trial.boosts.iter().zip(here).map(|(a, b)| a - b).collect();
                let distance = (greatest(&offsets) - least(&offsets)) / NEARBY;
                let weight = (-0.5 * distance * distance).exp();
                let odds = |seat: usize| (fitted[seat] + fitted[seats] * offsets[seat]).exp();
                let all_odds: f64 = (0..seats).map(odds).sum();
                let input =
                    |seat| if index < seats { f64::from(seat == index) } else { offsets[seat] };
                let expected = |power| {
                    (0..seats).map(|it| odds(it) / all_odds * input(it).powi(power)).sum::<f64>()
                };
                let games: f64 = trial.wins.iter().sum();
                let seen: f64 = (0..seats).map(|seat| trial.wins[seat] * input(seat)).sum();
                gradient += weight * (seen - games * expected(1));
                curvature += weight * games * (expected(2) - expected(1).powi(2));
            }
            fitted[index] += (gradient / curvature).clamp(-0.5, 0.5);
            fitted[seats] = fitted[seats].max(LEAST_SLOPE);
        }
        let slope = fitted.remove(seats);
        (fitted, slope)
    }
}

fn greatest(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::MIN, f64::max)
}

fn least(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::MAX, f64::min)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64;
    use tempi_rules::Seat;

    use super::*;

    /// The greatest gap from an even chance that a search leaves, on average, where the odds are known.
    fn gap_left(seats: usize, log_odds: impl Fn(usize, f64) -> f64) -> f64 {
        let chances = |credits: &[Credits]| {
            let odds = (0..seats).map(|seat| log_odds(seat, credits[seat].0.into()).exp());
            odds.clone().map(|it| it / odds.clone().sum::<f64>()).collect::<Vec<_>>()
        };
        let search = |seed| {
            let mut rng = Pcg64::seed_from_u64(seed);
            let mut credits = vec![Credits(200); seats];
            let mut search =
                CreditSearch { given: vec![200.0; seats], income: 300.0, trials: vec![] };
            for games in [100, 17, 17, 17, 17, 17, 17, 17, 17] {
                let (chances, mut wins) = (chances(&credits), vec![0; seats]);
                for _ in 0..games {
                    let mut roll: f64 = rng.random();
                    let winner = chances.iter().position(|chance| {
                        roll -= chance;
                        roll < 0.0
                    });
                    wins[winner.unwrap_or(0)] += 1;
                }
                let seats = (0..seats).map(|it| (Seat::ALL[it], credits[it], wins[it])).collect();
                credits = search.next(&Sample::new(games, seats));
            }
            chances(&credits).iter().map(|it| (it - 1.0 / seats as f64).abs()).fold(0.0, f64::max)
        };
        (0..10).map(search).sum::<f64>() / 10.0
    }

    #[test]
    fn the_search_finds_the_level_of_curves_unlike_its_own() {
        let lead = |seat: usize, by: f64| if seat == 0 { by } else { 0.0 };
        let gaps = [
            gap_left(2, |seat, credits| lead(seat, 1.0) + credits / 100.0),
            gap_left(2, |seat, credits| lead(seat, 5.0) + credits / 400.0),
            gap_left(2, |seat, credits| lead(seat, -2.0) + credits.sqrt() / 10.0),
            gap_left(2, |seat, credits| lead(seat, 1.5) + 0.5 * (credits / 75.0).floor()),
            gap_left(4, |seat, credits| -(seat as f64) * 0.7 + credits / 200.0),
        ];
        assert!(gaps.iter().all(|&gap| gap < 0.1), "{gaps:?}");
    }
}
