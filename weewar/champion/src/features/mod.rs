//! The model's inputs. Each is declared once, as a named field, and its name is kept with the weights.
//!
//! They say what a unit can do under the game's settings and how many turns it takes. Most are scaled
//! to lie between -2 and 2.

mod attack;
mod builds;
mod danger;
mod declare;
mod exchange;
mod influence;
mod mover;
mod order;
mod overview;
mod position;

use tempi_rules::Game;

pub use self::builds::{BuildingSituation, Purchase};
pub use self::declare::Features;
pub use self::order::{Order, UnitSituation};
use self::overview::Overview;
pub use self::position::{BuildingState, GameState, Position, UnitState, Weighted};
use crate::position::survey::OURS;
use crate::position::{Actor, Choice, Survey, Turn};

/// The numbers that describe who decides, filled up to whole vectors.
pub const SITUATION: usize = 120;
/// The same for one choice.
pub const CHOICE: usize = 104;

/// One decision, as the policy is told it. It is filled again for each decision of a turn.
#[derive(Clone)]
pub struct Decision {
    overview: Overview,
    /// Whether a building decides, and not a unit.
    pub is_build: bool,
    /// A [`UnitSituation`] or a [`BuildingSituation`].
    pub situation: [f32; SITUATION],
    /// Every legal answer.
    pub choices: Vec<Choice>,
    /// For each, an [`Order`] or a [`Purchase`].
    pub features: Vec<[f32; CHOICE]>,
}

impl Decision {
    /// Room for the decisions of one turn.
    pub fn new(game: &Game, survey: &Survey) -> Self {
        Self {
            overview: Overview::new(game, survey, OURS),
            is_build: false,
            situation: [0.0; SITUATION],
            choices: Vec::with_capacity(64),
            features: Vec::with_capacity(64),
        }
    }

    /// Describes what an actor can do now.
    pub fn describe(&mut self, game: &Game, survey: &Survey, turn: &Turn, actor: Actor) {
        self.choices.clear();
        self.features.clear();
        self.is_build = matches!(actor, Actor::Building(_));
        match actor {
            Actor::Unit(index) => mover::describe(game, survey, turn, index, self.overview, self),
            Actor::Building(hex) => builds::describe(game, survey, turn, hex, self.overview, self),
        }
    }

    #[inline]
    fn offer<F: Features>(&mut self, choice: Choice, features: &F) {
        self.choices.push(choice);
        const { assert!(F::LEN <= CHOICE) };
        features.write(self.features.push_mut([0.0; CHOICE]));
    }
}
