//! Plans trips, and steers each worker along the best plan known.
//!
//! A trip has two *legs*: home to the depot, and out to a patch. A *plan* is a script of timed
//! commands for one leg, with what it leads to.
//!
//! ```text
//!                   home leg                        out leg, one for each patch
//!   pick-up state ------------> delivery state ------------------------------> pick-up state
//!                  many plans                    many plans
//! ```
//!
//! [`search`] finds plans and keeps them in the [`cache`], and [`priority`] says which leg to
//! search next. [`price`] chooses among the plans of a leg, and [`steering`] sends their commands.
//! It also [`hold`]s a worker whose patch is still taken, keeps a [`gas_queue`] clear of the resets,
//! and times the [`approach`] of a worker that the model has lost. A plan with a move command is used
//! only if the [`traffic`] leaves room.

mod active;
mod approach;
mod cache;
mod detours;
mod gas_queue;
mod hold;
mod landings;
mod leg;
mod lookahead;
mod price;
mod priority;
mod script;
mod search;
mod situation;
mod steering;
mod traffic;

pub use approach::ApproachTable;
pub use cache::PlanCache;
pub use priority::{RankedRequest, RequestMemo};
pub use search::expand;
pub use situation::Situation;
pub use steering::Steering;
pub use traffic::Traffic;
