//! Who is winning, what a bot would do in a turn, and the main reasons.

use serde::Serialize;
use tempi_champion::explain::Explainer;
use tempi_champion::model::Model;
use tempi_champion::search::evaluate;
use tempi_rules::{Action, Coord, Fight, Game};

use crate::Bot;

/// A turn as a bot would play it if every battle went as expected.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The chance that the evaluation gives the player, as [`win_chance`] does.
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
    /// What the rules say will come of it, and then what speaks most for it in the model of `tempi`.
    pub reasons: Vec<String>,
}

/// The chance, from 0 to 1, that [`Game::current`] wins, with a draw counting as half.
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
    evaluate(Model::shipped(), game).win_chance()
}

/// Has `bot` play the rest of the current turn, and says what each action is good for.
///
/// The explanation ends early at an action that the rules refuse.
pub fn explain(game: &Game, bot: &mut dyn Bot) -> Explanation {
    let (me, round, mut steps) = (game.current(), game.round(), Vec::new());
    let (mut ahead, mut explainer) =
        (game.seen_by(me), Explainer::new(Model::shipped().clone(), game));
    while ahead.ending().is_none() && (ahead.current(), ahead.round()) == (me, round) {
        let action = bot.act(&ahead);
        let Some(fight) = ahead.check(action).ok().filter(|_| action != Action::EndTurn) else {
            break;
        };
        let (summary, reasons) = explainer.explain(&ahead, action);
        steps.push(Step { action: action.coords(game.board()), summary, reasons });
        ahead.play_unchecked(action, fight.map(Fight::typical).unwrap_or_default());
    }
    Explanation { win_chance: win_chance(game), steps }
}
