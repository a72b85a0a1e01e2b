//! Bots that play Weewar, and the trait for writing your own.
//!
//! ```
//! use tempi_bots::{Bot, BotSpec};
//! use tempi_rules::{Action, Game, Map, SeededDice, Settings};
//!
//! let map = Map::bundled("lake")?;
//! let mut game = Game::new(map.clone(), &Settings::new(&map))?;
//! let mut bot = "tempi:quick".parse::<BotSpec>()?.build(1);
//! let mut dice = SeededDice::new(1);
//!
//! // One turn.
//! loop {
//!     let action = bot.act(&game.seen_by(game.current()));
//!     game.play(action, &mut dice)?;
//!     if action == Action::EndTurn {
//!         break;
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod baselines;
mod champion;
mod explain;
mod level;
mod personality;
mod program;
mod random;
mod spec;
mod weights;

pub use explain::{Explanation, Step, explain, win_chance};
pub use level::Level;
pub use personality::Personality;
pub use program::{EngineError, ProgramOptions, Start, Transcript, run_engine};
pub use spec::{BotSpec, Listing, SpecError};
pub use weights::{Weights, WeightsError};

use tempi_rules::{Action, Forfeit, Game};

/// A player of one seat in one game.
///
/// ```
/// use tempi_bots::Bot;
/// use tempi_rules::{Action, Game};
///
/// /// Captures whatever it can reach.
/// struct Squatter;
///
/// impl Bot for Squatter {
///     fn act(&mut self, game: &Game) -> Action {
///         let capture = |action: &Action| matches!(action, Action::Capture { .. });
///         game.actions().into_iter().find(capture).unwrap_or(Action::EndTurn)
///     }
/// }
/// ```
pub trait Bot: Send {
    /// The next action of [`Game::current`], in a game that has not ended.
    ///
    /// `game` is what that player sees: [`Game::seen_by`]. The bot is asked again after each action,
    /// with the dice as they fell, until it answers [`Action::EndTurn`]. It must not count on its
    /// last answer having been played, and it may be asked for the first time in the middle of a turn.
    fn act(&mut self, game: &Game) -> Action;

    /// As [`Bot::act`], for a bot that can fail, such as an outside program. Whoever runs a game
    /// calls this one.
    ///
    /// # Errors
    /// If the bot cannot go on with this game.
    fn try_act(&mut self, game: &Game) -> Result<Action, Forfeit> {
        Ok(self.act(game))
    }

    /// Shows the bot how its game ended.
    fn finish(&mut self, _game: &Game) {}
}

impl<B: Bot + ?Sized> Bot for Box<B> {
    fn act(&mut self, game: &Game) -> Action {
        (**self).act(game)
    }

    fn try_act(&mut self, game: &Game) -> Result<Action, Forfeit> {
        (**self).try_act(game)
    }

    fn finish(&mut self, game: &Game) {
        (**self).finish(game);
    }
}
