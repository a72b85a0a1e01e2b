//! From results to ratings, their errors and a sequential test.
//!
//! The games of a set share a map, so they are not independent: on a map that the first seat always
//! wins, they tell nothing. The set is therefore the unit of evidence.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ArenaError;

/// The points of a win. Any number of players up to six can share them.
pub(crate) const WIN: u16 = 60;

/// Standard deviations in a 95% interval.
const CONFIDENCE: f64 = 1.959_964;
const ELO_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;

/// The chance of each wrong verdict.
const RISK: f64 = 0.05;

/// The first bot's games, in whole sets.
#[derive(Clone, Debug)]
pub(crate) struct Sets {
    /// The games in a set, and the players in each.
    players: u8,
    /// How many sets gave the first bot so many points.
    counts: BTreeMap<u16, u64>,
}

impl Sets {
    pub fn new(players: u8) -> Self {
        Self { players, counts: BTreeMap::new() }
    }

    pub fn add(&mut self, points: u16) {
        *self.counts.entry(points).or_default() += 1;
    }

    pub fn games(&self) -> u64 {
        self.counts.values().sum::<u64>() * u64::from(self.players)
    }

    fn opponents(&self) -> f64 {
        f64::from(self.players - 1)
    }

    /// The score of a bot with this lead over each opponent. Each player's chance goes by their
    /// strength, as Elo has it for two.
    fn expected_score(&self, elo: f64) -> f64 {
        1.0 / (1.0 + self.opponents() * (-elo / ELO_PER_LOG_ODDS).exp())
    }

    /// The mean score of a set, from 0 to 1, and its variance.
    ///
    /// A lost set and a fair share of a won one are made up, lest a short run of equal results seem
    /// certain.
    fn moments(&self) -> (f64, f64) {
        let (most, won) = (f64::from(WIN) * f64::from(self.players), 1.0 / self.opponents());
        let played = self.counts.iter().map(|(&points, &count)| (points.into(), count as f64));
        let all = played.chain([(0.0, 1.0), (most, won)]);
        let sum = |power| -> f64 {
            all.clone().map(|(points, count): (f64, _)| count * (points / most).powi(power)).sum()
        };
        let mean = sum(1) / sum(0);
        (mean, sum(2) / sum(0) - mean.powi(2))
    }
}

/// The games between two bots.
pub(crate) struct Meeting {
    pub bots: [usize; 2],
    pub games: f64,
    /// The first bot's.
    pub points: f64,
    pub sets: Sets,
}

impl Meeting {
    /// The first bot's score. Elo has no bound at 0 and 1, so a clean sweep counts one game as drawn.
    fn score(&self) -> f64 {
        let even = self.sets.expected_score(0.0);
        if self.games < 1.0 {
            return even;
        }
        self.points.clamp(even, self.games - (1.0 - even)) / self.games
    }

    /// The variance of the first bot's points.
    fn variance(&self) -> f64 {
        f64::from(self.sets.players) * self.games.max(1.0) * self.sets.moments().1
    }

    /// The first bot's lead, and half the width of its 95% interval.
    pub fn elo(&self) -> (f64, f64) {
        // The slope is taken at the same cautious mean as the variance, or a sweep's error would soar.
        let (score, mean) = (self.score(), self.sets.moments().0);
        let slope = self.games.max(1.0) * mean * (1.0 - mean) / ELO_PER_LOG_ODDS;
        (
            ELO_PER_LOG_ODDS * (self.sets.opponents() * score / (1.0 - score)).ln(),
            CONFIDENCE * self.variance().sqrt() / slope,
        )
    }
}

/// The ratings that make the results most likely, with a mean of 0, each with its error against
/// the field.
pub(crate) fn ratings(bots: usize, meetings: &[Meeting]) -> Vec<(f64, f64)> {
    if let [meeting] = meetings {
        let (elo, error) = meeting.elo();
        return vec![(elo / 2.0, error / 2.0), (-elo / 2.0, error / 2.0)];
    }
    let of = |bot| {
        meetings.iter().filter(move |meeting| meeting.bots.contains(&bot)).collect::<Vec<_>>()
    };
    let met: Vec<_> = (0..bots).map(of).collect();
    let (mut elo, mut errors) = (vec![0.0; bots], vec![0.0; bots]);
    for bot in (0..bots).cycle().take(500 * bots) {
        let (mut surplus, mut slope, mut variance) = (0.0, 1e-9, 0.0);
        for meeting in &met[bot] {
            let expected = meeting.sets.expected_score(elo[meeting.bots[0]] - elo[meeting.bots[1]]);
            let sign = if bot == meeting.bots[0] { 1.0 } else { -1.0 };
            surplus += sign * meeting.games * (meeting.score() - expected);
            slope += meeting.games.max(1.0) * expected * (1.0 - expected) / ELO_PER_LOG_ODDS;
            variance += meeting.variance();
        }
        elo[bot] += (surplus / slope).clamp(-100.0, 100.0);
        errors[bot] = CONFIDENCE * variance.sqrt() / slope;
    }
    // The mean includes the bot itself, so it takes up a part of the error.
    let (mean, share) = (elo.iter().sum::<f64>() / bots as f64, 1.0 - 1.0 / bots as f64);
    elo.into_iter().zip(errors).map(|(elo, error)| (elo - mean, error * share)).collect()
}

/// A sequential test of two claims about the first bot's lead, each wrongly rejected 5% of the time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
}

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The lead is above the lower claim.
    Stronger,
    /// The lead is below the higher claim.
    NotStronger,
    /// It needs more games.
    Undecided,
}

impl Sprt {
    /// A test of a lead of `elo0` against one of `elo1`.
    ///
    /// # Errors
    /// Unless `elo0` is the lower, and both are within 1000 of 0.
    pub fn new(elo0: f64, elo1: f64) -> Result<Self, ArenaError> {
        let sound = -1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0;
        let problem =
            || ArenaError::Terms("elo0 must be below elo1, and both from -1000 to 1000".into());
        sound.then_some(Self { elo0, elo1 }).ok_or_else(problem)
    }

    /// The lower and the higher claim.
    pub fn claims(self) -> (f64, f64) {
        (self.elo0, self.elo1)
    }

    /// The log-likelihood ratio at which the test ends, in either direction.
    pub(crate) fn bound() -> f64 {
        ((1.0 - RISK) / RISK).ln()
    }

    /// The log-likelihood ratio of the two claims, taking the sets' mean as normal.
    pub(crate) fn llr(self, sets: &Sets) -> f64 {
        let (mean, variance) = sets.moments();
        let (low, high) = (sets.expected_score(self.elo0), sets.expected_score(self.elo1));
        let count = sets.games() / u64::from(sets.players);
        count as f64 * (high - low) * (2.0 * mean - low - high) / (2.0 * variance)
    }

    pub(crate) fn verdict(self, sets: &Sets) -> Verdict {
        match self.llr(sets) {
            llr if llr >= Self::bound() => Verdict::Stronger,
            llr if llr <= -Self::bound() => Verdict::NotStronger,
            _ => Verdict::Undecided,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;

    /// The points of a set with a known mean score. The first seat has an edge, and some games are drawn.
    fn set(players: u8, elo: f64, rng: &mut Pcg64) -> u16 {
        let (score, others) = (Sets::new(players).expected_score(elo), f64::from(players - 1));
        let edge = |place| if place == 0 { 0.2 } else { -0.2 / others };
        let game = |place| match rng.random::<f64>() - (score + edge(place)) {
            ..-0.05 => WIN,
            ..0.05 => WIN / 2,
            _ => 0,
        };
        (0..players).map(game).sum()
    }

    fn meeting(players: u8, bots: [usize; 2], elo: f64, rng: &mut Pcg64) -> Meeting {
        let mut sets = Sets::new(players);
        let all = (0..200).map(|_| set(players, elo, rng)).inspect(|&points| sets.add(points));
        let points = all.map(f64::from).sum::<f64>() / f64::from(WIN);
        Meeting { bots, games: sets.games() as f64, points, sets }
    }

    #[test]
    fn the_interval_holds_the_true_lead_95_times_in_100() {
        let mut rng = Pcg64::seed_from_u64(1);
        for (players, truth) in [(2, 0.0), (2, -60.0), (2, 150.0), (3, 0.0), (6, 200.0)] {
            let estimates = (0..1000).map(|_| meeting(players, [0, 1], truth, &mut rng).elo());
            let held = estimates.filter(|(elo, error)| (elo - truth).abs() <= *error).count();
            assert!((930..=975).contains(&held), "{held} at {truth}");
        }
    }

    #[test]
    fn a_round_robin_finds_the_true_ratings_as_often() {
        let (truth, mut rng, mut held) = ([80.0, -10.0, -70.0], Pcg64::seed_from_u64(2), 0);
        for _ in 0..300 {
            let meetings = [[0, 1], [0, 2], [1, 2]]
                .map(|[a, b]| meeting(2, [a, b], truth[a] - truth[b], &mut rng));
            held += ratings(3, &meetings)
                .into_iter()
                .zip(truth)
                .filter(|((elo, error), truth)| (elo - truth).abs() <= *error)
                .count();
        }
        assert!((830..=880).contains(&held), "{held} of 900");
    }

    #[test]
    fn the_sequential_test_errs_about_once_in_20() {
        let (sprt, mut rng) = (Sprt::new(0.0, 20.0).unwrap(), Pcg64::seed_from_u64(3));
        for (truth, mistake) in [(0.0, Verdict::Stronger), (20.0, Verdict::NotStronger)] {
            let mut run = || {
                let mut sets = Sets::new(2);
                while sprt.verdict(&sets) == Verdict::Undecided {
                    sets.add(set(2, truth, &mut rng));
                }
                sprt.verdict(&sets)
            };
            let mistakes = (0..1000).filter(|_| run() == mistake).count();
            assert!((25..=70).contains(&mistakes), "{mistakes} at {truth}");
        }
    }

    #[test]
    fn a_clean_sweep_has_a_finite_rating() {
        let sets = Sets { players: 2, counts: [(2 * WIN, 10)].into() };
        let (elo, error) = Meeting { bots: [0, 1], games: 20.0, points: 20.0, sets }.elo();
        assert!((636.0..637.0).contains(&elo) && error < elo);
    }
}
