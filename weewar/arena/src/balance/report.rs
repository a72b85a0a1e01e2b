//! What the games of a balance test add up to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tempi_rules::{Action, Coord, Credits, Event, Map, Seat, Settings, UnitKind};

use super::{BalanceOptions, TestGame};

/// Standard deviations in a 95% interval.
const Z: f64 = 1.96;
/// The same where any of three or more seats may be the one that is off.
const Z_OF_MANY: f64 = 2.6;
/// A share that is nearer than this to an even one is even, however many games say otherwise.
const LEAST_EDGE: f64 = 0.05;
/// Fewer wins than this cannot show that a map is fair.
const LEAST_WINS: u32 = 24;
/// Credits that leave a clear edge are still suggested, if no more than this much of it.
const MOST_EDGE_LEFT: f64 = 0.6;

/// The verdict on a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fairness {
    /// No seat's share of the wins is further from even than chance explains.
    Fair,
    /// Some seat wins clearly more or less than the others.
    Uneven,
    /// Most games are drawn.
    Drawn,
    /// There have been too few games to say.
    Unclear,
}

impl Fairness {
    /// The word for it in JSON.
    pub const fn name(self) -> &'static str {
        ["fair", "uneven", "drawn", "unclear"][self as usize]
    }
}

/// How one seat fared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SeatShare {
    /// Which it is.
    pub seat: Seat,
    /// What it started with.
    pub credits: Credits,
    /// How many games it won.
    pub wins: u32,
    /// Its part of all the wins, from 0 to 1. Draws do not count.
    pub share: f64,
    /// How far off `share` may be: the longer side of its 95% interval, by Wilson's method.
    pub error: f64,
}

/// Who won some games that all began alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// What they show.
    pub verdict: Fairness,
    /// How many there were.
    pub games: u32,
    /// How many nobody won.
    pub draws: u32,
    /// In order of play.
    pub seats: Vec<SeatShare>,
}

impl Sample {
    pub(super) fn new(games: u32, seats: Vec<(Seat, Credits, u32)>) -> Self {
        let won: u32 = seats.iter().map(|seat| seat.2).sum();
        let (count, even) = (f64::from(won), 1.0 / seats.len() as f64);
        let share = |(seat, credits, wins): (_, _, u32)| {
            let share = f64::from(wins) / count.max(1.0);
            let middle = (f64::from(wins) + Z * Z / 2.0) / (count + Z * Z);
            let spread = Z * (count * share * (1.0 - share) + Z * Z / 4.0).sqrt() / (count + Z * Z);
            SeatShare { seat, credits, wins, share, error: (middle - share).abs() + spread }
        };
        let z = if seats.len() == 2 { Z } else { Z_OF_MANY };
        let seats = seats.into_iter().map(share).collect();
        let mut sample = Self { verdict: Fairness::Unclear, games, draws: games - won, seats };
        let by_chance = z * (even * (1.0 - even) / count).sqrt();
        // The bound above is too low for the first few games.
        if won >= LEAST_WINS / 2 && sample.edge() > by_chance.max(LEAST_EDGE) {
            sample.verdict = Fairness::Uneven;
        } else if games >= LEAST_WINS && sample.draws > won {
            sample.verdict = Fairness::Drawn;
        } else if won >= LEAST_WINS {
            sample.verdict = Fairness::Fair;
        }
        sample
    }

    /// The greatest gap between a seat's share and an even one.
    pub fn edge(&self) -> f64 {
        let even = 1.0 / self.seats.len() as f64;
        self.seats.iter().map(|seat| (seat.share - even).abs()).fold(0.0, f64::max)
    }
}

/// How many rounds the games took until their result was known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Length {
    pub least: u32,
    pub median: u32,
    pub most: u32,
    /// After this round a game was drawn.
    pub limit: u32,
}

/// How often one kind of unit was built.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Builds {
    /// The kind.
    pub unit: UnitKind,
    /// By all seats together.
    pub per_game: f64,
    /// Its part of all the credits spent, from 0 to 1.
    pub spending: f64,
}

/// The result of a balance test. It serializes as `tempi weewar maps balance --json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Balance {
    /// The map's title.
    pub map: String,
    /// Who played.
    pub bot: String,
    /// The test's seed.
    pub seed: u64,
    /// The games of the map as it was given. All the other figures are of these too.
    #[serde(flatten)]
    pub sample: Sample,
    /// The fairest starting credits that are known, in order of play. They are the ones that were
    /// given, unless [`Balance::suggestion`] has others.
    pub credits: Vec<Credits>,
    /// Fresh games with the credits that a search found, if there was one.
    pub tried: Option<Sample>,
    /// The games that were stopped because one seat was clearly winning.
    pub ended_early: u32,
    /// The games that a bot left because it failed.
    pub forfeits: u32,
    /// How long the games were.
    pub rounds: Length,
    /// What was built, with the greatest spending first.
    pub builds: Vec<Builds>,
    /// For each hex that saw a battle, the health that units lost there in an average game.
    pub fighting: Vec<(Coord, f64)>,
}

impl Balance {
    /// The games with other starting credits, if those did even the map out.
    pub fn suggestion(&self) -> Option<&Sample> {
        self.tried.as_ref().filter(|tried| {
            let left = if tried.verdict == Fairness::Uneven { MOST_EDGE_LEFT } else { 1.0 };
            let differs =
                tried.seats.iter().zip(&self.sample.seats).any(|(a, b)| a.credits != b.credits);
            differs && tried.edge() < left * self.sample.edge()
        })
    }
}

/// Sums over games, which do not depend on the order in which the games are added.
#[derive(Clone)]
pub(super) struct Totals {
    seats: Vec<(Seat, Credits, u32)>,
    round_limit: u32,
    /// One for each game.
    rounds: Vec<u32>,
    ended_early: u32,
    forfeits: u32,
    builds: BTreeMap<UnitKind, u64>,
    damage: BTreeMap<Coord, u64>,
}

impl Totals {
    pub fn new(settings: &Settings) -> Self {
        Self {
            seats: settings
                .seats
                .iter()
                .map(|&seat| (seat, settings.credits_of(seat), 0))
                .collect(),
            round_limit: settings.round_limit.unwrap_or(u32::MAX),
            rounds: Vec::new(),
            ended_early: 0,
            forfeits: 0,
            builds: BTreeMap::new(),
            damage: BTreeMap::new(),
        }
    }

    pub fn games(&self) -> u32 {
        self.rounds.len() as u32
    }

    pub fn add(&mut self, game: &TestGame) {
        let replay = game.replay();
        self.rounds.push(replay.game().round());
        self.ended_early += u32::from(replay.game().ending().is_none());
        self.forfeits += u32::from(self.seats.iter().any(|it| replay.forfeit(it.0).is_some()));
        for (seat, _, wins) in &mut self.seats {
            *wins += u32::from(game.winner() == Some(*seat));
        }
        for event in replay.events() {
            match *event {
                Event::Act { action: Action::Build { unit, .. }, .. } => {
                    *self.builds.entry(unit).or_default() += 1;
                }
                Event::Act { action: Action::Attack { to, target, .. }, battle: Some(battle) } => {
                    *self.damage.entry(target).or_default() += u64::from(battle.dealt);
                    *self.damage.entry(to).or_default() += u64::from(battle.taken);
                }
                _ => {}
            }
        }
    }

    pub fn sample(&self) -> Sample {
        Sample::new(self.games(), self.seats.clone())
    }

    pub fn report(&self, map: &Map, options: &BalanceOptions, tried: Option<Sample>) -> Balance {
        let per_game = |total: u64| total as f64 / f64::from(self.games());
        let spent = |(kind, count): (&UnitKind, &u64)| f64::from(kind.cost().0) * *count as f64;
        let all_spent: f64 = self.builds.iter().map(spent).sum();
        let builds = self.builds.iter().map(|entry| Builds {
            unit: *entry.0,
            per_game: per_game(*entry.1),
            spending: spent(entry) / all_spent,
        });
        let mut builds: Vec<_> = builds.collect();
        builds.sort_by(|a, b| b.spending.total_cmp(&a.spending));
        let mut rounds = self.rounds.clone();
        rounds.sort_unstable();
        let nth = |index: usize| rounds.get(index).copied().unwrap_or(0);
        let fought = self.damage.iter().filter(|&(_, &damage)| damage > 0);
        let mut balance = Balance {
            map: map.title(),
            bot: options.bot.to_string(),
            seed: options.seed,
            sample: self.sample(),
            credits: Vec::new(),
            tried,
            ended_early: self.ended_early,
            forfeits: self.forfeits,
            rounds: Length {
                least: nth(0),
                median: nth(rounds.len() / 2),
                most: rounds.last().copied().unwrap_or(0),
                limit: self.round_limit,
            },
            builds,
            fighting: fought.map(|(&at, &it)| (at, (per_game(it) * 1e3).round() / 1e3)).collect(),
        };
        let fairest = balance.suggestion().unwrap_or(&balance.sample);
        balance.credits = fairest.seats.iter().map(|seat| seat.credits).collect();
        balance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(games: u32, wins: &[u32]) -> Sample {
        Sample::new(
            games,
            wins.iter().zip(Seat::ALL).map(|(&wins, it)| (it, Credits(0), wins)).collect(),
        )
    }

    #[test]
    fn a_verdict_says_no_more_than_the_games_show() {
        use Fairness::*;
        let cases: [(u32, &[u32], Fairness); 10] = [
            (0, &[0, 0], Unclear),
            (6, &[6, 0], Unclear),
            (12, &[12, 0], Uneven),
            (20, &[11, 9], Unclear),
            (100, &[59, 41], Fair),
            (100, &[39, 61], Uneven),
            (10_000, &[5300, 4700], Fair),
            (100, &[22, 18], Drawn),
            (100, &[34, 25, 21, 20], Fair),
            (100, &[31, 30, 29, 10], Uneven),
        ];
        for (games, wins, verdict) in cases {
            assert_eq!(sample(games, wins).verdict, verdict, "{wins:?} of {games}");
        }
    }

    #[test]
    fn an_error_reaches_the_far_end_of_wilsons_interval() {
        // The intervals are 0.404 to 0.596, 0.722 to 1, and 0 to 1.
        for (wins, error) in [([50, 50], 0.096), ([10, 0], 0.278), ([0, 0], 1.0)] {
            assert!((sample(100, &wins).seats[0].error - error).abs() < 0.001);
        }
    }
}
