//! From results to ratings, their errors and a sequential test.
//!
//! The two games of a pair share a map, so they are not independent: on a map that the first seat
//! always wins, they tell nothing. The pair is therefore the unit of evidence.

use serde::{Deserialize, Serialize};

use crate::ArenaError;
use crate::record::Outcome;

/// Standard deviations in a 95% interval.
const CONFIDENCE: f64 = 1.959_964;
const ELO_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;

/// The chance of each wrong verdict.
const RISK: f64 = 0.05;

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_LOG_ODDS).exp())
}

/// How many pairs ended with 0, ½, 1, 1½ and 2 points for the first bot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pairs([u64; 5]);

impl Pairs {
    pub fn add(&mut self, one: Outcome, other: Outcome) {
        self.0[one as usize + other as usize] += 1;
    }

    pub fn count(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The mean score of a pair, from 0 to 1, and its variance.
    ///
    /// One lost and one won pair are made up, lest a short run of equal results seem certain.
    fn moments(&self) -> (f64, f64) {
        let mut counts = self.0.map(|count| count as f64);
        (counts[0], counts[4]) = (counts[0] + 1.0, counts[4] + 1.0);
        let total: f64 = counts.iter().sum();
        let moment = |power| {
            (0..)
                .zip(counts)
                .map(|(points, count)| count * (f64::from(points) / 4.0).powi(power))
                .sum::<f64>()
                / total
        };
        (moment(1), moment(2) - moment(1).powi(2))
    }
}

/// The games between two bots.
pub(crate) struct Meeting {
    pub bots: [usize; 2],
    pub games: f64,
    /// The first bot's.
    pub points: f64,
    pub pairs: Pairs,
}

impl Meeting {
    /// The first bot's score, kept half a game from 0 and 1, where Elo has no bound.
    fn score(&self) -> f64 {
        if self.games < 1.0 { 0.5 } else { self.points.clamp(0.5, self.games - 0.5) / self.games }
    }

    /// The variance of the first bot's points.
    fn variance(&self) -> f64 {
        2.0 * self.games.max(1.0) * self.pairs.moments().1
    }

    /// The first bot's lead, and half the width of its 95% interval.
    pub fn elo(&self) -> (f64, f64) {
        // The slope is taken at the same cautious mean as the variance, or a sweep's error would soar.
        let (score, mean) = (self.score(), self.pairs.moments().0);
        let slope = self.games.max(1.0) * mean * (1.0 - mean) / ELO_PER_LOG_ODDS;
        (
            ELO_PER_LOG_ODDS * (score / (1.0 - score)).ln(),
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
            let expected = expected_score(elo[meeting.bots[0]] - elo[meeting.bots[1]]);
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

    /// The log-likelihood ratio of the two claims, taking the pairs' mean as normal.
    pub(crate) fn llr(self, pairs: &Pairs) -> f64 {
        let ((mean, variance), low, high) =
            (pairs.moments(), expected_score(self.elo0), expected_score(self.elo1));
        pairs.count() as f64 * (high - low) * (2.0 * mean - low - high) / (2.0 * variance)
    }

    pub(crate) fn verdict(self, pairs: &Pairs) -> Verdict {
        match self.llr(pairs) {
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

    /// A pair with a known mean score, in which the first seat has an edge and a tenth are drawn.
    fn pair(elo: f64, rng: &mut Pcg64) -> [Outcome; 2] {
        [0.2, -0.2].map(|edge| match rng.random::<f64>() - (expected_score(elo) + edge) {
            ..-0.05 => Outcome::Win,
            ..0.05 => Outcome::Draw,
            _ => Outcome::Loss,
        })
    }

    fn meeting(bots: [usize; 2], elo: f64, rng: &mut Pcg64) -> Meeting {
        let mut meeting = Meeting { bots, games: 400.0, points: 0.0, pairs: Pairs::default() };
        for [one, other] in (0..200).map(|_| pair(elo, rng)) {
            meeting.pairs.add(one, other);
            meeting.points += f64::from(one as u8 + other as u8) / 2.0;
        }
        meeting
    }

    #[test]
    fn the_interval_holds_the_true_lead_95_times_in_100() {
        let mut rng = Pcg64::seed_from_u64(1);
        for truth in [0.0, -60.0, 150.0] {
            let estimates = (0..1000).map(|_| meeting([0, 1], truth, &mut rng).elo());
            let held = estimates.filter(|(elo, error)| (elo - truth).abs() <= *error).count();
            assert!((930..=975).contains(&held), "{held} at {truth}");
        }
    }

    #[test]
    fn a_round_robin_finds_the_true_ratings_as_often() {
        let (truth, mut rng, mut held) = ([80.0, -10.0, -70.0], Pcg64::seed_from_u64(2), 0);
        for _ in 0..300 {
            let meetings = [[0, 1], [0, 2], [1, 2]]
                .map(|[a, b]| meeting([a, b], truth[a] - truth[b], &mut rng));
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
                let mut pairs = Pairs::default();
                while sprt.verdict(&pairs) == Verdict::Undecided {
                    let [one, other] = pair(truth, &mut rng);
                    pairs.add(one, other);
                }
                sprt.verdict(&pairs)
            };
            let mistakes = (0..1000).filter(|_| run() == mistake).count();
            assert!((25..=70).contains(&mistakes), "{mistakes} at {truth}");
        }
    }

    #[test]
    fn a_clean_sweep_has_a_finite_rating() {
        let (elo, error) =
            Meeting { bots: [0, 1], games: 20.0, points: 20.0, pairs: Pairs([0, 0, 0, 0, 10]) }
                .elo();
        assert!((636.0..637.0).contains(&elo) && error < elo);
    }
}
