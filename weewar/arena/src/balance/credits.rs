//! The search for starting credits that give every seat the same chance.
//!
//! A few games say little, so bisection would soon take a wrong turn. Instead a curve is fitted to
//! all the games so far, and the next ones are played where it is level. In the curve, the odds of
//! a seat are `exp(strength + slope * boost)`. Its boost is the logarithm of how many times richer
//! it starts than it was given to, because the tenth Tank helps less than the first.
//!
//! The truth is not smooth, since 25 credits can change what a bot builds first. So the games with an
//! amount can overrule the curve on that amount.

use std::collections::BTreeMap;

use tempi_rules::{Credits, Game, Settings};

use super::Sample;

/// Every price is a multiple of this.
const STEP: Credits = Credits(25);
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
/// An amount has its quirks, so the curve takes no more from it than so many games would tell.
const MOST_GAMES: f64 = 20.0;
/// For the same reason, what the curve says of one amount counts as only so many games with it.
const CURVE_GAMES: f64 = 10.0;
const CAUTION_WHILE_SEARCHING: f64 = 0.15;

struct Curve {
    /// The boosts at which the seats have these strengths.
    here: Vec<f64>,
    strengths: Vec<f64>,
    slope: f64,
}

impl Curve {
    fn offsets(&self, boosts: &[f64]) -> Vec<f64> {
        boosts.iter().zip(&self.here).map(|(boost, here)| boost - here).collect()
    }

    fn chances(&self, offsets: &[f64]) -> Vec<f64> {
        let odds = self.strengths.iter().zip(offsets).map(|(it, by)| (it + self.slope * by).exp());
        let all: f64 = odds.clone().sum();
        odds.map(|odds| odds / all).collect()
    }
}

pub(super) struct CreditSearch {
    given: Vec<Credits>,
    /// What a seat is worth with no credits: some turns of income.
    income: f64,
    /// For each choice of credits that has been played, the wins of each seat.
    wins: BTreeMap<Vec<Credits>, Vec<f64>>,
}

impl CreditSearch {
    pub fn new(start: &Game, settings: &Settings) -> Self {
        let seats = || settings.seats.iter().copied();
        let income = seats().map(|seat| f64::from(start.income(seat).0)).sum::<f64>();
        Self {
            given: seats().map(|seat| settings.credits_of(seat)).collect(),
            income: (3.0 * income / seats().count() as f64).max(300.0),
            wins: BTreeMap::new(),
        }
    }

    /// Takes in the latest games, and gives the credits to play next: those that look fairest if
    /// `is_last`, and before that with a liking for amounts of which less is known.
    pub fn next(&mut self, latest: &Sample, is_last: bool) -> Vec<Credits> {
        let credits: Vec<_> = latest.seats.iter().map(|seat| seat.credits).collect();
        let here = self.boosts(&credits);
        let wins = self.wins.entry(credits).or_insert_with(|| vec![0.0; here.len()]);
        wins.iter_mut().zip(&latest.seats).for_each(|(wins, seat)| *wins += f64::from(seat.wins));

        let curve = self.fit(here);
        let level = self.towards_level(&curve);
        let is_near = |it: &&Vec<_>| spread(&curve.offsets(&self.boosts(it))) < LONGEST_STEP;
        let mut candidates = vec![level.clone()];
        candidates.extend(self.wins.keys().filter(is_near).cloned());
        for seat in (0..level.len()).filter(|&seat| level[seat] > self.given[seat]) {
            for amount in [level[seat] + STEP, level[seat] - STEP] {
                candidates.push([&level[..seat], &[amount], &level[seat + 1..]].concat());
            }
        }
        let caution = if is_last { 1.0 } else { CAUTION_WHILE_SEARCHING };
        let unevenness = |credits: &[Credits]| self.unevenness(credits, &curve, caution);
        let others = candidates.into_iter().filter(|it| *it != self.given);
        others.min_by(|a, b| unevenness(a).total_cmp(&unevenness(b))).unwrap_or(level)
    }

    fn wealth(&self, credits: Credits) -> f64 {
        f64::from(credits.0) + self.income
    }

    fn boosts(&self, credits: &[Credits]) -> Vec<f64> {
        let boost = |(&now, &given)| (self.wealth(now) / self.wealth(given)).ln();
        credits.iter().zip(&self.given).map(boost).collect()
    }

    /// The credits at which the curve is level, or one step on the way there.
    fn towards_level(&self, Curve { here, strengths, slope }: &Curve) -> Vec<Credits> {
        let share = (LONGEST_STEP * slope / spread(strengths)).min(1.0);
        let wanted = here.iter().zip(strengths).map(|(boost, it)| boost - share * it / slope);
        let wanted: Vec<_> = wanted.collect();
        let least = wanted.iter().copied().fold(f64::MAX, f64::min);
        let zero = least + (spread(&wanted) - MOST_BOOST).max(0.0);
        let amount = |(boost, &given): (&f64, &Credits)| {
            let (more, step) = (self.wealth(given) * (boost - zero).exp_m1(), f64::from(STEP.0));
            Credits((f64::from(given.0) + (more / step).round() * step) as u32)
        };
        wanted.iter().zip(&self.given).map(amount).collect()
    }

    /// The expected squared gap from even shares, by the curve and the games with just these
    /// credits. `caution` weighs the part of it that is only doubt.
    fn unevenness(&self, credits: &[Credits], curve: &Curve, caution: f64) -> f64 {
        let chances = curve.chances(&curve.offsets(&self.boosts(credits)));
        let wins = self.wins.get(credits).cloned().unwrap_or_else(|| vec![0.0; chances.len()]);
        let (games, even) = (wins.iter().sum::<f64>() + CURVE_GAMES, 1.0 / chances.len() as f64);
        let gap = |(wins, chance): (&f64, &f64)| (wins + CURVE_GAMES * chance) / games - even;
        let gaps: f64 = wins.iter().zip(&chances).map(|seat| gap(seat).powi(2)).sum();
        gaps + caution * (1.0 - even) / (games + 1.0)
    }

    /// The likeliest curve around the boosts `here`. Each step is Newton's for one number at a
    /// time, and is cut short so that it cannot overshoot.
    fn fit(&self, here: Vec<f64>) -> Curve {
        let seats = here.len();
        let mut curve = Curve { here, strengths: vec![STRENGTH.0; seats], slope: SLOPE.0 };
        let trial = |(credits, wins): (&Vec<Credits>, &Vec<f64>)| {
            let offsets = curve.offsets(&self.boosts(credits));
            let nearness = (-0.5 * (spread(&offsets) / NEARBY).powi(2)).exp();
            let weight = nearness * MOST_GAMES / (MOST_GAMES + wins.iter().sum::<f64>());
            (offsets, Vec::from_iter(wins.iter().map(|wins| wins * weight)))
        };
        let trials: Vec<_> = self.wins.iter().map(trial).collect();
        // Each seat's strength, and then the slope.
        for seat in (0..seats).map(Some).chain([None]).cycle().take(100 * (seats + 1)) {
            let (value, (mean, deviation)) =
                seat.map_or((curve.slope, SLOPE), |seat| (curve.strengths[seat], STRENGTH));
            let mut curvature = deviation.powi(-2);
            let mut gradient = (mean - value) * curvature;
            for (offsets, wins) in &trials {
                let input = |of: usize| seat.map_or(offsets[of], |seat| f64::from(seat == of));
                let sum = |weights: &[f64], power| {
                    (0..seats).map(|of| weights[of] * input(of).powi(power)).sum::<f64>()
                };
                let (chances, games) = (curve.chances(offsets), wins.iter().sum::<f64>());
                gradient += sum(wins, 1) - games * sum(&chances, 1);
                curvature += games * (sum(&chances, 2) - sum(&chances, 1).powi(2));
            }
            let next = value + (gradient / curvature).clamp(-0.5, 0.5);
            match seat {
                Some(seat) => curve.strengths[seat] = next,
                None => curve.slope = next.max(LEAST_SLOPE),
            }
        }
        curve
    }
}

/// The greatest of some numbers less the least.
fn spread(values: &[f64]) -> f64 {
    let all = || values.iter().copied();
    all().fold(f64::MIN, f64::max) - all().fold(f64::MAX, f64::min)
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
                CreditSearch { given: credits.clone(), income: 300.0, wins: BTreeMap::new() };
            for (step, games) in [100, 17, 17, 17, 17, 17, 17, 17, 17].into_iter().enumerate() {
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
                credits = search.next(&Sample::new(games, seats), step == 8);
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

    #[test]
    fn the_search_passes_over_amounts_that_go_against_the_curve() {
        // The curve is level at 400, but there and at 425 the gap is about 0.38, as it is at the start.
        let gap = gap_left(2, |seat, credits| match seat {
            0 => 4.0,
            _ if [400.0, 425.0].contains(&credits) => 2.0,
            _ => credits / 100.0,
        });
        assert!(gap < 0.38 / 2.0, "{gap}");
    }
}
