//! One game between bots.

use std::sync::Arc;
use std::time::{Duration, Instant};

use const_fnv1a_hash::fnv1a_hash_str_32;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use tempi_bots::{Bot, BotSpec};
use tempi_rules::{
    Action, Coord, Event, Map, Refusal, Replay, Seat, SeededDice, Settings, SetupError,
};

/// Why a match stopped short of its end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum MatchError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("round {round}: the rules refuse an action of {bot} ({seat}): {refusal}")]
    Refused { bot: String, seat: Seat, round: u32, refusal: Refusal },
}

/// Plays a whole game. `bots` fill the seats of `settings` in their order.
///
/// Some games can never be won, so set [`Settings::round_limit`].
///
/// # Errors
/// If the game cannot be set up, or a bot breaks a rule.
pub fn play(
    map: Arc<Map>,
    settings: Settings,
    bots: &[BotSpec],
    seed: u64,
) -> Result<Replay, MatchError> {
    Match::new(map, settings, bots, seed)?.finish()
}

struct Player {
    bot: Box<dyn Bot>,
    thought: Duration,
    turns: u32,
}

/// A game between bots that is played turn by turn.
///
/// A bot whose [`Bot::try_act`] fails leaves the game, and [`Replay::forfeit`] says why.
pub struct Match {
    replay: Replay,
    players: Vec<Player>,
    dice: SeededDice,
}

impl Match {
    /// A match between built-in bots or personalities. The seed decides the dice and the bots' whims.
    ///
    /// # Errors
    /// If the game cannot be set up, or there is not one bot for each seat.
    pub fn new(
        map: Arc<Map>,
        settings: Settings,
        bots: &[BotSpec],
        seed: u64,
    ) -> Result<Self, MatchError> {
        let names = bots.iter().map(BotSpec::to_string).collect();
        Self::resume(Replay::new(map, settings, names)?, bots, seed)
    }

    /// As [`Match::new`], going on from the end of a replay. See also [`Replay::branch`].
    ///
    /// # Errors
    /// If there is not one bot for each seat.
    pub fn resume(replay: Replay, bots: &[BotSpec], seed: u64) -> Result<Self, MatchError> {
        // A stream apart from the dice, so that no bot can work them out.
        let mut seeds = Pcg64::seed_from_u64(seed);
        let bots = bots.iter().map(|spec| spec.build(seeds.random())).collect();
        Self::resume_with_bots(replay, bots, seed)
    }

    /// A match between any bots, each with its name. The seed decides the dice.
    ///
    /// # Errors
    /// If the game cannot be set up, or there is not one bot for each seat.
    pub fn with_bots(
        map: Arc<Map>,
        settings: Settings,
        bots: Vec<(String, Box<dyn Bot>)>,
        seed: u64,
    ) -> Result<Self, MatchError> {
        let (names, bots) = bots.into_iter().unzip();
        Self::resume_with_bots(Replay::new(map, settings, names)?, bots, seed)
    }

    /// As [`Match::with_bots`], going on from the end of a replay, which has the bots' names.
    ///
    /// # Errors
    /// If there is not one bot for each seat.
    pub fn resume_with_bots(
        replay: Replay,
        bots: Vec<Box<dyn Bot>>,
        seed: u64,
    ) -> Result<Self, MatchError> {
        let seats = replay.settings().seats.len();
        if bots.len() != seats {
            return Err(SetupError::Names { names: bots.len(), seats }.into());
        }
        let player = |bot| Player { bot, thought: Duration::ZERO, turns: 0 };
        let players = bots.into_iter().map(player).collect();
        Ok(Self { replay, players, dice: SeededDice::new(seed) })
    }

    /// The game so far.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// Plays one player's turn. Returns false, having done nothing, once the game is over.
    ///
    /// # Errors
    /// If the bot breaks a rule.
    pub fn play_turn(&mut self) -> Result<bool, MatchError> {
        if self.replay.game().ending().is_some() {
            return Ok(false);
        }
        let (seat, round) = (self.replay.game().current(), self.replay.game().round());
        let place = self.replay.settings().seats.range(..seat).count();
        self.players[place].turns += 1;
        while self.replay.game().ending().is_none() && self.replay.game().current() == seat {
            self.play_action(place).map_err(|refusal| {
                let bot = self.replay.players().nth(place).map_or("", |player| player.1).into();
                MatchError::Refused { bot, seat, round, refusal }
            })?;
        }
        if self.replay.game().ending().is_some() {
            for ((seat, _), player) in self.replay.players().zip(&mut self.players) {
                player.bot.finish(&self.replay.game().seen_by(seat));
            }
        }
        Ok(true)
    }

    fn play_action(&mut self, place: usize) -> Result<(), Refusal> {
        let (game, player) = (self.replay.game(), &mut self.players[place]);
        let seen = game.seen_by(game.current());
        let start = Instant::now();
        let answer = player.bot.try_act(&seen);
        player.thought += start.elapsed();
        let action = match answer {
            Ok(action) => action,
            Err(forfeit) => return self.replay.push_forfeit(seen.current(), forfeit),
        };
        let battle = game.check(action)?.map(|fight| fight.roll(&mut self.dice));
        let action: Action<Coord> = action.coords(game.board());
        self.replay.push(Event::Act { action, battle })
    }

    /// Plays to the end.
    ///
    /// # Errors
    /// If a bot breaks a rule.
    pub fn finish(mut self) -> Result<Replay, MatchError> {
        while self.play_turn()? {}
        Ok(self.replay)
    }

    /// A hash of every action and battle so far, which is the same on every machine.
    pub fn fingerprint(&self) -> u32 {
        fnv1a_hash_str_32(
            &serde_json::to_string(self.replay.events()).expect("events are strings and numbers"),
        )
    }

    /// For each bot, in the order of the seats: the time that it has thought, and its turns.
    pub fn thinking(&self) -> impl Iterator<Item = (Duration, u32)> + '_ {
        self.players.iter().map(|player| (player.thought, player.turns))
    }
}
