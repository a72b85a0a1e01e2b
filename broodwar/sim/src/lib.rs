//! A simulator of mineral and gas gathering in Brood War, exact to the frame and to 1/256 pixel.
//!
//! ```
//! use std::sync::Arc;
//! use tempi_sim::{Command, Direction, Point, Race, Simulation, Solid, Terrain};
//!
//! // An open map of 32 x 32 tiles, each of 4 x 4 walk cells.
//! let terrain = Terrain::from_map(32, 32, &[true; 128 * 128], &[0; 128 * 128])?;
//! let mut game = Simulation::new(Arc::new(terrain));
//! let patch = game.add_solid(Solid::patch(Point::new(288, 496), 1500));
//! game.add_solid(Solid::depot(Race::Terran, Point::new(512, 496)));
//! let worker = game.add_worker(Point::new(430, 500), Direction::LEFT);
//!
//! game.command(worker, Command::Gather(patch));
//! while game.minerals() == 0 {
//!     game.step();
//! }
//! assert_eq!((game.minerals(), game.amount(patch)), (8, 1492));
//! # Ok::<(), tempi_sim::TerrainError>(())
//! ```
//!
//! A [`Simulation`] plays all workers together. To look ahead, copy it: that is cheap.
//!
//! The rules are those of version 1.16.1, as measured on the OpenBW engine. Where the game draws a
//! random number to part two workers that have collided, the simulator makes a choice of its own.
//!
//! The feature `unstable` opens the parts that Tempi's planner needs in order to play one worker
//! alone. They may change in any release.

// Without that feature, some methods of those parts have no caller.
#![cfg_attr(not(feature = "unstable"), allow(dead_code))]

mod base;
mod collision;
mod exit;
mod field;
mod geometry;
mod patch_search;
mod path;
mod simulation;
mod terrain;
mod trace;
mod units;
mod worker;

pub use base::{Base, BaseError, BaseKind, Obstacle, Resource};
pub use geometry::{Direction, Fine, Point, Rect};
pub use simulation::{SetupError, Simulation};
pub use terrain::{Terrain, TerrainError};
pub use trace::{Difference, Trace, TraceError};
pub use units::{
    Race, Solid, SolidId, SolidKind, UnknownRace, WorkerId, geyser_box, patch_box, worker_box,
};
pub use worker::{Command, Order, Worker};
#[cfg(feature = "unstable")]
pub use {
    field::Field,
    path::Leg,
    terrain::Region,
    worker::{Event, OtherWorker, Patches},
};
#[cfg(not(feature = "unstable"))]
use {
    field::Field,
    path::Leg,
    terrain::Region,
    worker::{Event, Patches},
};

/// Minerals or gas that one trip brings.
pub const LOAD: u32 = 8;
/// Gas that one trip brings from a refinery with less than [`LOAD`] left.
pub const DEPLETED_LOAD: u32 = 2;
/// What the mining timer counts down from in a refinery. A queue there moves up this often.
pub const GAS_TIMER: u8 = 37;
/// What the mining timer counts down from. Mining ends on the first tick after it runs out.
pub const MINING_TIMER: u8 = 75;
/// Frames from the start of mining to the pick-up, unless a reset moves the ticks in between.
pub const MINING_FRAMES: u32 = (MINING_TIMER as u32).next_multiple_of(TICK);
/// Within this gap, in pixels, a worker that finds its patch taken on a tick leaves for a free one.
pub const NEAR_PATCH: i32 = 10;
/// Frames from one run of a worker's order, a *tick*, to the next.
pub const TICK: u32 = 9;
/// Frames between *resets*, on which the game overwrites every unit's order timer.
pub const RESET_PERIOD: u32 = 150;
/// A worker's top speed, in 1/256 pixel a frame.
pub const TOP_SPEED: i32 = 1280;
/// The change of its speed in one frame, up or down.
pub const ACCELERATION: i32 = 67;
