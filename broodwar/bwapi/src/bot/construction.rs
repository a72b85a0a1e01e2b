//! One building, from the wish for it until its builder is free again.

use tempi_gather::{Action, Command, Job, Manager, Order, Point, Purchase, Race, UnitId};

use crate::{Frame, UnitCommand, UnitType, ground};

/// Frames past its latency within which a command shows, if the game has accepted it.
pub(super) const PATIENCE: u32 = 3;
/// A builder that has not started this long after it should have arrived is stuck.
const GRACE: u32 = 600;
/// A builder this near the plot has seen all of it, and is given the command to build.
const NEAR: i32 = 32;
/// A builder that stands idle so often has failed.
const TRIES: u32 = 4;

pub(super) struct Construction {
    pub building: UnitType,
    pub tile: Point,
    stage: Stage,
    builder: Option<UnitId>,
    /// The frames of the builder's last command, and by which it must have started.
    commanded: u32,
    deadline: u32,
    tries: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// It is too early for a builder to leave.
    Planned,
    Walking,
    /// The command to build is given.
    Placing,
    /// It is paid for, and an SCV is at work on it.
    Rising,
    Done,
    Failed,
}

impl Construction {
    pub fn new(building: UnitType, tile: Point) -> Self {
        Self {
            building,
            tile,
            stage: Stage::Planned,
            builder: None,
            commanded: 0,
            deadline: 0,
            tries: 0,
        }
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    pub fn employs(&self, worker: UnitId) -> bool {
        self.builder == Some(worker)
    }

    /// What it has yet to cost, if it is not paid for.
    pub fn purchase(&self) -> Option<Purchase> {
        let cost = self.building.cost();
        let is_unpaid = matches!(self.stage, Stage::Planned | Stage::Walking | Stage::Placing);
        is_unpaid.then(|| Purchase::new(cost.minerals, cost.gas))
    }

    /// Notes what has become of it.
    pub fn observe(&mut self, frame: &Frame, race: Race) {
        let Some(builder) = self.builder else { return };
        let plot = ground::plot(self.building, self.tile);
        let mut own = frame.own_units().filter(|unit| unit.kind == self.building);
        let building = own.find(|unit| plot.is_some_and(|plot| plot.contains(unit.position)));
        self.stage = match building {
            // Only an SCV stays with its building.
            Some(it) if it.is_completed || race != Race::Terran || self.has_stopped(frame) => {
                Stage::Done
            }
            Some(_) => Stage::Rising,
            None if frame.unit(builder).is_none() || frame.number > self.deadline => Stage::Failed,
            None if self.tries > TRIES => Stage::Failed,
            None if self.stage == Stage::Placing && self.has_stopped(frame) => Stage::Walking,
            None => self.stage,
        };
    }

    /// Whether the builder's last command has had time to show, and it is not acting on it.
    fn has_stopped(&self, frame: &Frame) -> bool {
        let order = self.builder.and_then(|id| frame.unit(id)).map(|builder| builder.order);
        frame.number > self.commanded + frame.latency + PATIENCE
            && order.is_none_or(|order| order == Order::PLAYER_GUARD || order.is_gathering())
    }

    /// The command that brings it on, if it is time for one. `first` has the first claim on the
    /// money, and `can_pay` says whether the bank holds its price now.
    pub fn advance(
        &mut self,
        frame: &Frame,
        manager: &mut Manager,
        first: &[Purchase],
        can_pay: bool,
    ) -> Option<UnitCommand> {
        let plot = ground::plot(self.building, self.tile)?;
        let spot = ground::centre(plot);
        let can_obey = |id| frame.unit(id).filter(|unit| unit.order.is_interruptible());
        let command = match self.stage {
            Stage::Planned => {
                let is_miner = |it: &tempi_gather::WorkerStatus| {
                    it.job != Job::Gas && can_obey(it.worker.id).is_some()
                };
                let plan = manager.plan_builder(spot, self.building.cost(), first, is_miner)?;
                // The manager's last frame is the one before this.
                if plan.leaves > frame.number {
                    return None;
                }
                manager.release(plan.worker);
                (self.stage, self.builder) = (Stage::Walking, Some(plan.worker));
                self.deadline = plan.arrives.saturating_add(GRACE);
                Command::new(plan.worker, Action::Move(spot)).into()
            }
            Stage::Walking => {
                let builder = can_obey(self.builder?)?;
                let is_near = tempi_sim::worker_box(builder.position).gap(plot) <= NEAR;
                let command = match is_near {
                    true if can_pay => {
                        self.stage = Stage::Placing;
                        UnitCommand::Build(builder.id, self.building, self.tile)
                    }
                    _ if self.has_stopped(frame) && (!is_near || builder.order.is_gathering()) => {
                        Command::new(builder.id, Action::Move(spot)).into()
                    }
                    _ => return None,
                };
                self.tries += 1;
                command
            }
            _ => return None,
        };
        self.commanded = frame.number;
        Some(command)
    }
}
