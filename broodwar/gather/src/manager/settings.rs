//! What the bot tells the manager.

use std::collections::{BTreeMap, BTreeSet};

use super::Manager;
use super::member::Task;
use super::record::Call;
use crate::{Budget, Point, UnitId};

/// How many workers a refinery gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GasWorkers {
    /// This many, if there are so many. With 0 no gas is gathered.
    Exactly(u32),
    /// Each that adds at least 30% of what the first brings, which makes three at most geysers and
    /// four at badly placed ones. At least half of all workers stay on minerals.
    AsManyAsPay,
}

/// What is to be done with a mineral patch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PatchUse {
    /// Mine it if it belongs to a base, or as a far-off patch. A blocking patch is left alone.
    #[default]
    Mine,
    /// Send no worker to it, as when an enemy's guns cover it.
    Avoid,
    /// Send one worker to mine it until it is gone. If that worker is lost, another goes.
    Clear,
}

/// Why the manager refuses a call. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ManagerError {
    /// The id is known as that of another kind of unit.
    #[error("unit {} is a {is}, not a {wanted}", .unit.0)]
    #[non_exhaustive]
    WrongKind {
        /// The id given.
        unit: UnitId,
        /// What it is.
        is: &'static str,
        /// What the call needs.
        wanted: &'static str,
    },
    /// A spot is not on the map.
    #[error("the spot {}, {} is not on the map", .0.x, .0.y)]
    OffTheMap(Point),
    /// A recording has to hold the match from its first frame, and there is one at most.
    #[error("a recording can be started only once, before the manager's first frame")]
    TooLateToRecord,
}

/// Wishes about units are kept by id, so that they can be made before a snapshot lists the unit.
pub(super) struct Settings {
    pub budget: Budget,
    pub spreads: bool,
    pub mines_far: bool,
    pub gas_workers: GasWorkers,
    pub refinery_workers: BTreeMap<UnitId, GasWorkers>,
    pub closed: BTreeSet<UnitId>,
    /// The depot of each pinned worker.
    pub pins: BTreeMap<UnitId, UnitId>,
    pub patches: BTreeMap<UnitId, PatchUse>,
    /// The walks that start on the next frame.
    pub walks: BTreeMap<UnitId, Point>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            budget: Budget::default(),
            spreads: true,
            mines_far: false,
            gas_workers: GasWorkers::Exactly(0),
            refinery_workers: BTreeMap::new(),
            closed: BTreeSet::new(),
            pins: BTreeMap::new(),
            patches: BTreeMap::new(),
            walks: BTreeMap::new(),
        }
    }
}

const WORKER: &str = "worker";
const DEPOT: &str = "depot";
const PATCH: &str = "patch";
const REFINERY: &str = "refinery";

/// Workers act on these wishes from the next [`step`](Self::step) on. A unit may be named before
/// any snapshot has listed it, as in BWAPI's `onUnitComplete`.
impl Manager {
    /// Forgets `worker` at once, so that the answers of this frame no longer count it. It is handed
    /// over anew by the next snapshot that lists it. Says whether the manager had it.
    pub fn release(&mut self, worker: UnitId) -> bool {
        self.recorder.call(Call::Release(worker));
        self.settings.walks.remove(&worker);
        self.members.remove(worker).is_some()
    }

    /// Reports that BWAPI refused the command that the last step gave to `worker`. It is then given
    /// again at once if it still matters, and not waited for. Says whether there was such a command.
    pub fn command_refused(&mut self, worker: UnitId) -> bool {
        self.recorder.call(Call::Refused(worker));
        let Some(place) = self.commands.iter().rposition(|it| it.worker == worker) else {
            return false;
        };
        self.commands.remove(place);
        self.commands_refused += 1;
        if let Some(index) = self.member_index(worker) {
            let member = &mut self.members[index];
            member.unsend();
            if let Some(site) = self.sites.iter_mut().find(|site| member.has_arrived_at(site)) {
                site.command_refused(worker);
            }
        }
        true
    }

    /// Whether workers are sent to other bases where that pays, as they are by default. If not,
    /// each works at the base nearest to where it was handed over, for as long as that lasts.
    pub fn set_spreading(&mut self, spreads: bool) {
        self.recorder.call(Call::Spreading(spreads));
        self.settings.spreads = spreads;
    }

    /// Changes the limits. Bases share them by their numbers of workers.
    pub fn set_budget(&mut self, budget: Budget) {
        self.recorder.call(Call::Budget(budget));
        self.settings.budget = budget;
    }

    /// Sets the workers for each refinery that has [no number of its own](Self::set_refinery_workers).
    /// It starts at 0, so that a bot that staffs its own refineries is left to it.
    ///
    /// Once its geyser is depleted, such a refinery keeps only the workers that no patch has a use
    /// for. A refinery that is more than nine tiles from every depot is never staffed.
    pub fn set_gas_workers(&mut self, workers: GasWorkers) {
        self.recorder.call(Call::GasWorkers(workers));
        self.settings.gas_workers = workers;
    }

    /// Gives one refinery a number of its own, or with `None` takes that back. An exact number holds
    /// even when the geyser is depleted.
    ///
    /// # Errors
    ///
    /// If the id is that of a worker, a depot or a patch.
    pub fn set_refinery_workers(
        &mut self,
        refinery: UnitId,
        workers: Option<GasWorkers>,
    ) -> Result<(), ManagerError> {
        self.expect(refinery, REFINERY)?;
        self.recorder.call(Call::RefineryWorkers(refinery, workers));
        set(&mut self.settings.refinery_workers, refinery, workers);
        Ok(())
    }

    /// Whether workers mine the nearest patches that belong to no base while every open base is
    /// mined out. By default they do not. Nothing is known of enemies, so [avoid](PatchUse::Avoid)
    /// the patches that are unsafe.
    pub fn set_far_mining(&mut self, mines_far: bool) {
        self.recorder.call(Call::FarMining(mines_far));
        self.settings.mines_far = mines_far;
    }

    /// Closes the base of `depot`, as when it is under attack. Its workers leave at once for other
    /// bases, with whatever they carry, and none is sent to it. If no other base has work for them
    /// they are listed as [idle](super::Job::Idle) and get no commands.
    ///
    /// # Errors
    ///
    /// If the id is that of a worker, a patch or a refinery.
    pub fn close_base(&mut self, depot: UnitId) -> Result<(), ManagerError> {
        self.expect(depot, DEPOT)?;
        self.recorder.call(Call::Close(depot));
        self.settings.closed.insert(depot);
        Ok(())
    }

    /// Opens a base again. Workers return as far as that pays or, if they do not
    /// [spread](Self::set_spreading), all that left it.
    ///
    /// # Errors
    ///
    /// If the id is that of a worker, a patch or a refinery.
    pub fn reopen_base(&mut self, depot: UnitId) -> Result<(), ManagerError> {
        self.expect(depot, DEPOT)?;
        self.recorder.call(Call::Reopen(depot));
        self.settings.closed.remove(&depot);
        Ok(())
    }

    /// Keeps `worker` at the base of `depot`, or with `None` frees it. While that base is closed,
    /// mined out or not there, the worker is like any other. The pin lasts when the worker is taken
    /// back and handed over again.
    ///
    /// # Errors
    ///
    /// If either id is that of another kind of unit.
    pub fn pin(&mut self, worker: UnitId, depot: Option<UnitId>) -> Result<(), ManagerError> {
        self.expect(worker, WORKER)?;
        depot.map_or(Ok(()), |depot| self.expect(depot, DEPOT))?;
        self.recorder.call(Call::Pin(worker, depot));
        set(&mut self.settings.pins, worker, depot);
        Ok(())
    }

    /// Says what is to be done with `patch`. See also [`blocking_patches`](Self::blocking_patches).
    ///
    /// # Errors
    ///
    /// If the id is that of a worker, a depot or a refinery.
    pub fn set_patch_use(&mut self, patch: UnitId, usage: PatchUse) -> Result<(), ManagerError> {
        self.expect(patch, PATCH)?;
        self.recorder.call(Call::PatchUse(patch, usage));
        self.settings.patches.insert(patch, usage);
        Ok(())
    }

    /// Walks `worker` to `spot` through any crowd, by a click on the patch in sight whose way passes
    /// nearest to it: a worker that is bound for a patch collides with no unit. From there, or if no
    /// patch lies that way, it walks as usual. The next snapshot must list the worker.
    ///
    /// It then waits at the spot, [arrived](super::WorkerStatus::has_arrived), until it is taken
    /// back or sent [back to work](Self::end_walk).
    ///
    /// # Errors
    ///
    /// If the id is that of another kind of unit, or the spot is off the map.
    pub fn walk(&mut self, worker: UnitId, spot: Point) -> Result<(), ManagerError> {
        self.expect(worker, WORKER)?;
        if !self.layout.terrain().area().contains(spot) {
            return Err(ManagerError::OffTheMap(spot));
        }
        self.recorder.call(Call::Walk(worker, spot));
        self.settings.walks.insert(worker, spot);
        Ok(())
    }

    /// Sends a worker that is on a [walk](Self::walk), or at its end, back to work.
    pub fn end_walk(&mut self, worker: UnitId) {
        self.recorder.call(Call::EndWalk(worker));
        self.settings.walks.remove(&worker);
        if let Some(member) = self.member_index(worker).map(|index| &mut self.members[index])
            && matches!(member.task, Task::Walk { .. })
        {
            member.assign(Task::Minerals, None);
        }
    }

    fn expect(&self, unit: UnitId, wanted: &'static str) -> Result<(), ManagerError> {
        let kinds = [
            (WORKER, self.member_index(unit).is_some()),
            (DEPOT, self.site(unit).is_some()),
            (PATCH, self.layout.minerals.get(unit).is_some()),
            (REFINERY, self.layout.refinery(unit).is_some()),
        ];
        match kinds.into_iter().find(|&(kind, is_it)| is_it && kind != wanted) {
            Some((is, _)) => Err(ManagerError::WrongKind { unit, is, wanted }),
            None => Ok(()),
        }
    }
}

fn set<T>(wishes: &mut BTreeMap<UnitId, T>, unit: UnitId, wish: Option<T>) {
    match wish {
        Some(wish) => wishes.insert(unit, wish),
        None => wishes.remove(&unit),
    };
}
