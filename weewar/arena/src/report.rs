//! What the games of a tournament show.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::record::Outcome;
use crate::stats::{self, Meeting, Pairs};
use crate::{Results, Sprt, Style, Verdict};

/// Games won, lost and drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Tally {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
}

impl Tally {
    /// How many games there were.
    pub fn games(self) -> u64 {
        self.wins + self.losses + self.draws
    }

    /// The share of the points, a draw being half a win.
    pub fn score(self) -> f64 {
        (self.wins as f64 + self.draws as f64 / 2.0) / self.games().max(1) as f64
    }

    fn add(&mut self, outcome: Outcome, for_first: bool) {
        *match (outcome, for_first) {
            (Outcome::Draw, _) => &mut self.draws,
            (Outcome::Win, true) | (Outcome::Loss, false) => &mut self.wins,
            _ => &mut self.losses,
        } += 1;
    }
}

/// The first bot's games on one map, or on one kind of map.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// The map's name, or `land`, `air` or `sea`.
    pub name: String,
    /// How they went.
    #[serde(flatten)]
    pub tally: Tally,
}

/// The games between two bots, from the side of the first.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    /// Their places in [`Report::bots`].
    pub bots: [usize; 2],
    /// How they went.
    #[serde(flatten)]
    pub tally: Tally,
    /// The first bot's lead.
    pub elo: f64,
    /// Half the width of the lead's 95% interval.
    pub elo_error: f64,
}

/// One bot over all its games.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub name: String,
    /// How they went.
    #[serde(flatten)]
    pub tally: Tally,
    /// Its rating. The ratings have a mean of 0.
    pub elo: f64,
    /// Half the width of the rating's 95% interval.
    pub elo_error: f64,
    /// How it played.
    pub style: Style,
}

/// A sequential test, after the games so far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trial {
    /// The two claims.
    #[serde(flatten)]
    pub sprt: Sprt,
    /// The log-likelihood ratio of the higher claim to the lower.
    pub llr: f64,
    /// How far from 0 the ratio must get.
    pub bound: f64,
    /// Where that leaves it.
    pub verdict: Verdict,
}

/// The outcome of a tournament.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The games that are counted.
    pub games: u64,
    /// The games that are still to be played, as by another shard.
    pub missing: u64,
    /// Every bot, in the order in which they were given.
    pub bots: Vec<Standing>,
    /// Every two bots.
    pub pairings: Vec<Pairing>,
    /// The first bot on each map that was played.
    pub maps: Vec<Group>,
    /// The first bot on each kind of map. One with Airfields and Harbors is both `air` and `sea`.
    pub kinds: Vec<Group>,
    /// The sequential test, if there is one.
    pub sprt: Option<Trial>,
}

impl Report {
    pub(crate) fn of(results: &Results) -> Self {
        let (terms, pairings) = (&results.terms, results.terms.pairings());
        // Games that were under way when the verdict fell do not count.
        let end = if results.is_decided() { 2 * results.tested.count() } else { u64::MAX };
        let mut bots = vec![(Tally::default(), Style::default()); terms.bots.len()];
        let mut met = vec![(Tally::default(), Pairs::default()); pairings.len()];
        let (mut maps, mut kinds) = (BTreeMap::<_, Tally>::new(), BTreeMap::<_, Tally>::new());
        for (&game, record) in results.records.range(..end).filter(|entry| terms.has(*entry.0)) {
            let fixture = terms.fixture(game);
            met[fixture.pairing].0.add(record.result, true);
            if let Some(other) = results.records.get(&(game ^ 1)).filter(|_| fixture.swapped) {
                met[fixture.pairing].1.add(record.result, other.result);
            }
            for (side, bot) in pairings[fixture.pairing].into_iter().enumerate() {
                bots[bot].0.add(record.result, side == 0);
                bots[bot].1.add(&record.styles[side]);
            }
            if pairings[fixture.pairing][0] == 0 {
                maps.entry(fixture.map).or_default().add(record.result, true);
                for kind in &terms.maps[fixture.map].kinds {
                    kinds.entry(kind).or_default().add(record.result, true);
                }
            }
        }
        let meeting = |(&bots, &(tally, pairs)): (_, &(Tally, Pairs))| Meeting {
            bots,
            games: tally.games() as f64,
            points: tally.wins as f64 + tally.draws as f64 / 2.0,
            pairs,
        };
        let meetings: Vec<_> = pairings.iter().zip(&met).map(meeting).collect();
        let pairing = |(meeting, &(tally, _)): (&Meeting, _)| {
            let (elo, elo_error) = meeting.elo();
            Pairing { bots: meeting.bots, tally, elo, elo_error }
        };
        let standings =
            terms.bots.iter().zip(bots).zip(stats::ratings(terms.bots.len(), &meetings));
        let games = met.iter().map(|met| met.0.games()).sum();
        let tested = &results.tested;
        Self {
            games,
            missing: if results.is_decided() {
                0
            } else {
                terms.games * pairings.len() as u64 - games
            },
            bots: standings
                .map(|((bot, (tally, style)), (elo, elo_error))| Standing {
                    name: bot.name.clone(),
                    tally,
                    elo,
                    elo_error,
                    style,
                })
                .collect(),
            pairings: meetings.iter().zip(&met).map(pairing).collect(),
            maps: maps
                .into_iter()
                .map(|(map, tally)| Group { name: terms.maps[map].name.clone(), tally })
                .collect(),
            kinds: kinds
                .into_iter()
                .map(|(kind, tally)| Group { name: kind.clone(), tally })
                .collect(),
            sprt: terms.sprt.map(|sprt| Trial {
                sprt,
                llr: sprt.llr(tested),
                bound: Sprt::bound(),
                verdict: sprt.verdict(tested),
            }),
        }
    }
}
