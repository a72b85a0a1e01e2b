//! The planner's model of a base: what stands where, and how a lone worker walks through it.

mod recording;
mod rollout;
mod scene;
mod sighting;
mod terrain;

pub use recording::RecordedLeg;
pub use rollout::{AllFree, Goal, LegEnd, NODE_WORK, Rollout};
pub use scene::{PatchIndex, Scene};
pub use sighting::Sighting;
pub use terrain::TerrainCorrector;
