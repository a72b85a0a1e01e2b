//! What the games of a tournament show.

use std::collections::BTreeMap;

use serde::Serialize;
use tempi_rules::{Forfeit, Seat};

use crate::record::Record;
use crate::stats::{self, Meeting, Sets, WIN};
use crate::{Outcome, Results, Sprt, Style, Verdict};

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

/// The games between two bots, from the side of the first. The second has every other seat.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    /// Their places in [`Report::bots`].
    pub bots: [usize; 2],
    /// How they went.
    #[serde(flatten)]
    pub tally: Tally,
    /// The first bot's share of the points. A draw is shared by the players who are left.
    pub score: f64,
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
    /// The seats that it filled. With more than two players, that can be several in a game.
    pub seats: u64,
    /// How many of those it forfeited.
    pub forfeits: u64,
}

/// A game in which a bot failed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ForfeitedGame {
    /// The game's number.
    pub game: u64,
    /// The name of its map.
    pub map: String,
    /// The bot's place in [`Report::bots`].
    pub bot: usize,
    /// Its seat.
    pub seat: Seat,
    /// The round in which it failed.
    pub round: u32,
    /// How it failed.
    #[serde(flatten)]
    pub forfeit: Forfeit,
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
    /// The players in each game.
    pub players: u8,
    /// The first bot's games that reached the round limit while it held at least twice the Bases of
    /// each other player. None if some of its draws are from a release that did not count Bases.
    pub stalled: Option<u64>,
    /// Every forfeit, in the order of the games.
    pub forfeits: Vec<ForfeitedGame>,
}

impl Report {
    pub(crate) fn of(results: &Results) -> Self {
        let (terms, tested) = (&results.terms, &results.tested);
        // Games that were under way when the verdict fell do not count.
        let end = if results.is_decided() { tested.games() } else { u64::MAX };
        let counted = results.records.range(..end).filter(|entry| terms.has(*entry.0));
        let records: Vec<_> = counted.map(|entry| entry.1).collect();
        let (meetings, pairings): (Vec<_>, Vec<_>) = pairings(results, &records).unzip();
        let (games, all) = (records.len() as u64, terms.games * pairings.len() as u64);
        let mut report = Self {
            games,
            missing: if results.is_decided() { 0 } else { all - games },
            bots: terms
                .bots
                .iter()
                .zip(stats::ratings(terms.bots.len(), &meetings))
                .map(|(bot, (elo, elo_error))| Standing {
                    name: bot.name.clone(),
                    tally: Tally::default(),
                    elo,
                    elo_error,
                    style: Style::default(),
                    seats: 0,
                    forfeits: 0,
                })
                .collect(),
            pairings,
            maps: Vec::new(),
            kinds: Vec::new(),
            sprt: terms.sprt.map(|sprt| Trial {
                sprt,
                llr: sprt.llr(tested),
                bound: Sprt::bound(),
                verdict: sprt.verdict(tested),
            }),
            players: terms.players,
            stalled: Some(0),
            forfeits: Vec::new(),
        };
        let (mut maps, mut kinds) = (BTreeMap::<_, Tally>::new(), BTreeMap::<_, Tally>::new());
        for record in records {
            let fixture = terms.fixture(record.game);
            let (bots, map) = (report.pairings[fixture.pairing].bots, &terms.maps[fixture.map]);
            report.add(record, bots, &map.name);
            if bots[0] == 0 {
                maps.entry((fixture.map, &map.name)).or_default().add(record.result, true);
                for kind in &map.kinds {
                    kinds.entry(kind).or_default().add(record.result, true);
                }
            }
        }
        let group = |name: &String, tally| Group { name: name.clone(), tally };
        report.maps = maps.into_iter().map(|((_, name), tally)| group(name, tally)).collect();
        report.kinds = kinds.into_iter().map(|(kind, tally)| group(kind, tally)).collect();
        report
    }

    fn add(&mut self, record: &Record, bots: [usize; 2], map: &str) {
        for (side, seats) in [1, self.players - 1].into_iter().enumerate() {
            let bot = &mut self.bots[bots[side]];
            bot.tally.add(record.result, side == 0);
            bot.style.add(&record.styles[side]);
            bot.seats += u64::from(seats);
        }
        for failed in &record.forfeits {
            let bot = bots[usize::from(!failed.first)];
            self.bots[bot].forfeits += 1;
            self.forfeits.push(ForfeitedGame {
                game: record.game,
                map: map.into(),
                bot,
                seat: failed.seat,
                round: failed.round,
                forfeit: failed.forfeit.clone(),
            });
        }
        if bots[0] == 0 && record.result == Outcome::Draw {
            let known = self.stalled.zip(record.draw);
            self.stalled = known.map(|(count, draw)| count + u64::from(draw.is_stalled()));
        }
    }
}

fn pairings(results: &Results, records: &[&Record]) -> impl Iterator<Item = (Meeting, Pairing)> {
    let (terms, pairings) = (&results.terms, results.terms.pairings());
    let mut sums = vec![(Tally::default(), 0, Sets::new(terms.players)); pairings.len()];
    for record in records {
        let fixture = terms.fixture(record.game);
        let (tally, points, sets) = &mut sums[fixture.pairing];
        tally.add(record.result, true);
        *points += u64::from(record.points());
        if fixture.place == 0
            && let Some(points) = results.points_of_set(record.game)
        {
            sets.add(points);
        }
    }
    pairings.into_iter().zip(sums).map(|(bots, (tally, points, sets))| {
        let (games, points) = (tally.games() as f64, points as f64 / f64::from(WIN));
        let meeting = Meeting { bots, games, points, sets };
        let ((elo, elo_error), score) = (meeting.elo(), points / games.max(1.0));
        (meeting, Pairing { bots, tally, score, elo, elo_error })
    })
}
