//! Training workers, and supply for them.

use tempi_gather::{Manager, Order, Point, Race, UnitId};

use super::placement;
use crate::{Client, Error, Frame, Player, UnitCommand, UnitType, ground};

const WORKER_COST: u32 = 50;
const SUPPLY_COST: u32 = 100;
const MAX_SUPPLY: u32 = 200;
/// Frames past its latency within which a command shows, if the game has accepted it.
const PATIENCE: u32 = 3;
/// A builder that has not started within this many frames is stuck.
const LONGEST_WALK: u32 = 600;

/// A worker on its way to put up supply, or at it.
struct Job {
    builder: UnitId,
    tile: Point,
    since: u32,
}

pub(super) struct Economy {
    goal: Option<u32>,
    job: Option<Job>,
    /// Tiles on which a building did not appear.
    failed: Vec<Point>,
    /// Nothing more is bought until the last purchase has had time to show.
    quiet_until: u32,
}

impl Economy {
    pub fn new(goal: Option<u32>) -> Self {
        Self { goal, job: None, failed: Vec::new(), quiet_until: 0 }
    }

    pub fn employs(&self, worker: UnitId) -> bool {
        self.job.as_ref().is_some_and(|job| job.builder == worker)
    }

    pub fn step(
        &mut self,
        client: &mut Client,
        frame: &Frame,
        player: Player,
        manager: &mut Manager,
    ) -> Result<(), Error> {
        let owed = self.follow_job(frame, player.race);
        if frame.number < self.quiet_until {
            return Ok(());
        }
        let (worker, supply) = (UnitType::worker(player.race), UnitType::supply(player.race));
        let bank = player.minerals.saturating_sub(owed);
        // A mining bot's supply is all workers, those in training included.
        let (used, room) = (player.supply_used / 2, player.supply_total / 2);
        let of_use = || {
            manager
                .bases()
                .iter()
                .map(|base| base.workers.saturating_add_signed(base.workers_wanted))
                .sum()
        };
        // The manager has seen no base before its first frame.
        let goal = self
            .goal
            .unwrap_or_else(|| if frame.number == 0 { room } else { of_use() })
            .min(MAX_SUPPLY);
        let is_supply_coming = self.job.is_some()
            || frame.own_units().any(|unit| {
                unit.build_type == Some(supply) || (unit.kind == supply && !unit.is_completed)
            });

        let mut purchase = None;
        if used < goal.min(room) && bank >= WORKER_COST {
            purchase = make(worker, frame, player.race);
        }
        // An Overlord takes as long as two workers, and larvae come in threes.
        let lead = if player.race == Race::Zerg { 1 } else { 2 };
        if purchase.is_none()
            && used.max(room) < goal
            && used + lead >= room
            && !is_supply_coming
            && bank >= SUPPLY_COST
        {
            purchase = match player.race {
                Race::Zerg => make(supply, frame, player.race),
                _ => self.hire_builder(supply, client, frame, manager),
            };
        }
        if let Some(command) = purchase {
            client.send(command)?;
            self.quiet_until = frame.number + frame.latency + PATIENCE;
        }
        Ok(())
    }

    fn hire_builder(
        &mut self,
        building: UnitType,
        client: &Client,
        frame: &Frame,
        manager: &mut Manager,
    ) -> Option<UnitCommand> {
        let Some(tile) = placement::find(building, client.block(), frame, &self.failed) else {
            // Whatever stood in the way may have gone.
            self.failed.clear();
            self.quiet_until = frame.number + LONGEST_WALK / 10;
            return None;
        };
        let builder = manager.cheapest_worker(ground::centre(ground::plot(building, tile)?))?;
        manager.release(builder);
        self.job = Some(Job { builder, tile, since: frame.number });
        Some(UnitCommand::Build(builder, building, tile))
    }

    /// Ends the job once it is done or has failed. Gives the minerals that it has yet to take.
    fn follow_job(&mut self, frame: &Frame, race: Race) -> u32 {
        let Some(job) = &self.job else { return 0 };
        let plot = ground::plot(UnitType::supply(race), job.tile);
        let mut own = frame.own_units().filter(|unit| unit.kind == UnitType::supply(race));
        let building = own.find(|unit| plot.is_some_and(|plot| plot.contains(unit.position)));
        let waited = frame.number.saturating_sub(job.since);
        let has_stopped = frame.unit(job.builder).is_none_or(|builder| {
            let is_free =
                builder.order == Order::PLAYER_GUARD || builder.order.is_at_work_on_patch();
            is_free && waited > frame.latency + PATIENCE
        });
        match building {
            // Only an SCV stays with its building.
            Some(building) if building.is_completed || race != Race::Terran || has_stopped => {
                self.job = None
            }
            Some(_) => {}
            None if has_stopped || waited > LONGEST_WALK => {
                self.failed.extend(self.job.take().map(|job| job.tile))
            }
            None => return SUPPLY_COST,
        }
        0
    }
}

/// The command that makes `unit`, if a larva or a depot is free for it when the command lands.
fn make(unit: UnitType, frame: &Frame, race: Race) -> Option<UnitCommand> {
    frame.own_units().find_map(|maker| {
        let is_free = maker.training == 0
            || (maker.training == 1 && maker.remaining_train_time <= frame.latency);
        match race {
            Race::Zerg => {
                (maker.kind == UnitType::LARVA).then_some(UnitCommand::Morph(maker.id, unit))
            }
            _ => (maker.kind == UnitType::depot(race)
                && maker.is_completed
                && !maker.is_lifted
                && is_free)
                .then_some(UnitCommand::Train(maker.id, unit)),
        }
    })
}
