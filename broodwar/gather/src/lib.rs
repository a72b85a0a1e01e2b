//! Mineral gathering techniques for Brood War bots: an observation in, commands out.
//!
//! ```
//! use tempi_gather::*;
//!
//! let map = Map::new(64, 64, &vec![true; 256 * 256], &vec![0; 64 * 64])?;
//! let mut gatherer = Gatherer::new("lock".parse()?, &map);
//!
//! // On every frame, fill in what the game shows...
//! let mut seen = Observation::new(Depot::new(UnitId(0), Point::new(640, 656), Race::Terran));
//! seen.patches.push(Patch::new(UnitId(1), Point::new(448, 656), 1500));
//! seen.workers.push(Worker::new(UnitId(2), Point::new(592, 712)));
//!
//! // ...and send what comes back.
//! assert_eq!(gatherer.step(&seen), [Command::new(UnitId(2), Action::Gather(UnitId(1)))]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A bot that plays whole games wants a [`Manager`], which runs all of its bases.
//!
//! A [`Gatherer`] runs one [`Technique`] on one base. It sees only an [`Observation`], which holds
//! nothing that BWAPI hides, so the same code runs in the lab and in the game. The crate reads no
//! file, clock or source of randomness: the same observations always give the same commands.

mod budget;
mod command;
mod gatherer;
mod in_flight;
mod latency;
mod manager;
mod map;
mod observation;
mod order;
mod planner;
mod published;
mod roster;
mod statistics;
mod technique;

pub use tempi_sim::{Direction, Fine, Point, Race, Rect};

pub use crate::budget::{Budget, Ingredients};
pub use crate::command::{Action, Command};
pub use crate::gatherer::Gatherer;
pub use crate::latency::Latency;
pub use crate::manager::{
    BaseCounts, BaseStatus, Builder, Candidate, Forecast, GasWorkers, IncomeRate, Job, Manager,
    ManagerError, PatchUse, Purchase, RecordedFrame, RecordedWorker, Recording, RecordingError,
    RecordingStatus, RefineryStatus, Replay, Resources, Snapshot, WorkerStatus,
};
pub use crate::map::{Map, MapError};
pub use crate::observation::{
    Depot, GasWorker, Observation, Obstacle, Patch, Refinery, UnitId, Worker,
};
pub use crate::order::Order;
#[cfg(feature = "unstable")]
pub use crate::planner::{Parameter, Tuning};
pub use crate::statistics::Statistics;
pub use crate::technique::{Technique, UnknownTechnique};
