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
    name: String,
    thought: Duration,
    turns: u32,
}

/// A game between bots that is played turn by turn.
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
        // A stream apart from the dice, so that no bot can work them out.
        let mut seeds = Pcg64::seed_from_u64(seed);
        let bots = bots.iter().map(|spec| (spec.to_string(), spec.build(seeds.random())));
        Self::with_bots(map, settings, bots.collect(), seed)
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
        let replay =
            Replay::new(map, settings, bots.iter().map(|(name, _)| name.clone()).collect())?;
        let player = |(name, bot)| Player { bot, name, thought: Duration::ZERO, turns: 0 };
        Ok(Self {
            replay,
            players: bots.into_iter().map(player).collect(),
            dice: SeededDice::new(seed),
        })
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
        let player = &mut self.players[self.replay.settings().seats.range(..seat).count()];
        player.turns += 1;
        while self.replay.game().ending().is_none() && self.replay.game().current() == seat {
            let game = self.replay.game();
            let seen = game.seen_by(seat);
            let start = Instant::now();
            let action = player.bot.act(&seen);
            player.thought += start.elapsed();
            let refused =
                |refusal| MatchError::Refused { bot: player.name.clone(), seat, round, refusal };
            let battle =
                game.check(action).map_err(refused)?.map(|fight| fight.roll(&mut self.dice));
            let action: Action<Coord> = action.coords(game.board());
            self.replay.push(Event::Act { action, battle }).map_err(refused)?;
        }
        Ok(true)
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
