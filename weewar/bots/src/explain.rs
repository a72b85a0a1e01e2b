//! Who is winning, what a bot would do in a turn, and the main reasons.

use serde::Serialize;
use tempi_rules::{Action, Coord, Game};

use crate::Bot;

/// A turn as a bot would play it if every battle went as expected.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The chance that the fitted evaluation gives the player against their strongest rival.
    pub win_chance: f32,
    /// The actions, without the one that ends the turn.
    pub steps: Vec<Step>,
}

/// One action, in words.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The action.
    pub action: Action<Coord>,
    /// Who does what.
    pub summary: String,
    /// What it gains and risks, in the terms by which the search bot scores it.
    pub reasons: Vec<String>,
}

/// The chance, from 0 to 1, that [`Game::current`] wins against their strongest rival.
///
/// It rests only on what that player sees. It is an estimate for the start of a turn in a game that
/// has not ended, and takes no search.
///
/// ```
/// use tempi_rules::{Game, Map, Settings};
///
/// let map = Map::bundled("lake")?;
/// let game = Game::new(map.clone(), &Settings::new(&map))?;
/// println!("{} wins {:.0}% of such games", game.current(), 100.0 * tempi_bots::win_chance(&game));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn win_chance(game: &Game) -> f32 {
    tempi_baselines::win_chance(game)
}

/// Has `bot` play the rest of the current turn, and says what each action is good for.
///
/// The explanation ends early at an action that the rules refuse.
pub fn explain(game: &Game, bot: &mut dyn Bot) -> Explanation {
    let steps = tempi_baselines::explain(game, |game| bot.act(game)).into_iter().map(|step| Step {
        action: step.action,
        summary: step.summary,
        reasons: step.reasons,
    });
    Explanation { win_chance: win_chance(game), steps: steps.collect() }
}
