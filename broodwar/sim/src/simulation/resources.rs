//! What is left in each patch and refinery, who occupies it, and who waits for it.

use crate::{Patches, SolidId, WorkerId};

#[derive(Clone, Debug, Default)]
pub(super) struct Resources {
    /// By solid; those that are neither stay empty and free.
    pub patches: Vec<Patch>,
    /// The queues of all of them in one, longest waiting first.
    pub waiting: Vec<(SolidId, WorkerId)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    pub amount: u32,
    pub miner: Option<WorkerId>,
}

impl Patches for Resources {
    fn is_occupied(&self, patch: SolidId) -> bool {
        self.patches.get(patch.index()).is_some_and(|patch| patch.miner.is_some())
    }

    fn amount(&self, patch: SolidId) -> u32 {
        self.patches.get(patch.index()).map_or(0, |patch| patch.amount)
    }
}
