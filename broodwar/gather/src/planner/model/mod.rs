//! The planner's model of a base: what stands where, and how a lone worker walks through it.

mod crowd;
mod recording;
mod rollout;
mod scene;
mod sighting;
mod terrain;

pub use crowd::Crowd;
pub use recording::RecordedLeg;
pub use rollout::{AllFree, Goal, LegEnd, NODE_WORK, Rollout};
pub use scene::{Patch, PatchIndex, Scene, SceneChange};
pub use sighting::Sighting;
pub use terrain::TerrainCorrector;
