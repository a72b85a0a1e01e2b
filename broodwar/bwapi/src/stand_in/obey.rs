//! The client's commands: which are accepted, and what they do when they land.

use rand::RngExt;
use tempi_gather::{Action, Command, Race, UnitId};

use super::world::{Body, Piece, Posted, Task, World};
use crate::{UnitCommand, UnitType, ground};

/// A building's training queue holds this many.
const QUEUE: u32 = 5;

impl World {
    /// Takes one record of the client's list.
    pub fn receive(&mut self, record: [i32; 6], block: &[u8]) {
        self.tally.commands += 1;
        let is_on_open_ground = |command: &UnitCommand| match *command {
            UnitCommand::Build(_, kind, tile) if kind.refinery_race().is_none() => {
                ground::plot(kind, tile).is_some_and(|plot| {
                    ground::is_buildable(block, plot) && ground::is_explored(block, plot)
                })
            }
            _ => true,
        };
        let Some(command) = UnitCommand::decode(record)
            .map(|command| self.for_larva(command))
            .filter(is_on_open_ground)
            .filter(|&command| self.allows(command) && !self.is_busy(command))
        else {
            self.tally.refused += 1;
            return;
        };
        let is_dropped = self.chance.random::<f64>() < self.rules.dropped_commands;
        self.tally.dropped += u64::from(is_dropped);
        self.posted.push(Posted {
            lands: self.frame().saturating_add(self.sim.remaining_latency()),
            command,
            is_dropped,
        });
    }

    /// BWAPI takes training for morphing where a larva is to do it, and passes a command for a
    /// Hatchery on to one of its larvae.
    fn for_larva(&self, command: UnitCommand) -> UnitCommand {
        let (UnitCommand::Train(maker, kind) | UnitCommand::Morph(maker, kind)) = command else {
            return command;
        };
        let is_spoken_for = |id| self.posted.iter().any(|posted| posted.command.unit() == id);
        let mut larvae = self.own().filter(|(_, piece)| piece.kind == UnitType::LARVA);
        let larva = larvae.find(|&(id, piece)| {
            id == maker || (piece.hatchery == Some(maker) && !is_spoken_for(id))
        });
        larva.map_or(command, |(id, _)| UnitCommand::Morph(id, kind))
    }

    /// BWAPI's own check of a command.
    fn allows(&self, command: UnitCommand) -> bool {
        let Some(piece) = self.pieces.get(&command.unit()) else { return false };
        let race = self.rules.race;
        let is_free_worker = matches!(piece.body, Body::Worker(_))
            && !matches!(piece.task, Some(Task::Constructing(_)));
        piece.is_own
            && piece.unfinished.is_none()
            && match command {
                UnitCommand::Worker(Command { action, .. }) => {
                    is_free_worker && self.allows_action(piece, action)
                }
                UnitCommand::Train(_, kind) => {
                    let is_full = matches!(piece.task, Some(Task::Training(_, queued)) if queued + 1 >= QUEUE);
                    let is_trainer = race != Race::Zerg && piece.kind == UnitType::depot(race);
                    is_trainer
                        && kind == UnitType::worker(race)
                        && !is_full
                        && self.can_afford(kind)
                }
                UnitCommand::Morph(_, kind) => {
                    let is_known = kind == UnitType::worker(race) || kind == UnitType::supply(race);
                    piece.kind == UnitType::LARVA && is_known && self.can_afford(kind)
                }
                UnitCommand::Build(_, kind, tile) => {
                    let plot = ground::plot(kind, tile);
                    is_free_worker && plot.is_some_and(|plot| self.can_place(kind, plot))
                }
            }
    }

    /// Whether `command` is for a worker that is between two orders, or inside a refinery.
    fn is_busy(&self, command: UnitCommand) -> bool {
        let worker = self.pieces.get(&command.unit()).and_then(|piece| self.worker(piece));
        worker.is_some_and(|worker| !worker.order().is_interruptible())
    }

    fn allows_action(&self, piece: &Piece, action: Action) -> bool {
        let target = |id| self.pieces.get(&id).filter(|target| target.is_readable);
        let is_in_reach =
            |target: &Piece| self.sim.terrain().connected(piece.position, target.position);
        match action {
            Action::Gather(id) => target(id).is_some_and(|source| {
                let is_refinery = source.kind.refinery_race().is_some()
                    && source.is_own
                    && source.unfinished.is_none();
                (source.kind.is_patch() || is_refinery) && is_in_reach(source)
            }),
            Action::RightClick(id) => target(id).is_some(),
            Action::ReturnCargo => self.worker(piece).is_some_and(|worker| worker.has_cargo()),
            _ => true,
        }
    }

    pub fn worker(&self, piece: &Piece) -> Option<&tempi_sim::Worker> {
        if let Body::Worker(id) = piece.body { self.sim.worker(id) } else { None }
    }

    /// Carries out the commands that are due. What has changed since they were sent may stop them.
    pub fn land_commands(&mut self) {
        let now = self.frame();
        let due: Vec<Posted> = self.posted.extract_if(.., |posted| posted.lands <= now).collect();
        for Posted { command, .. } in due.into_iter().filter(|posted| !posted.is_dropped) {
            match command {
                UnitCommand::Worker(command) => self.steer(command.worker, command.action),
                _ if !self.allows(command) => {}
                UnitCommand::Train(depot, kind) => {
                    self.pay(kind);
                    match &mut self.piece(depot).task {
                        Some(Task::Training(_, queued)) => *queued += 1,
                        _ => self.start_training(depot, 0),
                    }
                }
                UnitCommand::Morph(larva, kind) => self.lay_egg(larva, kind),
                UnitCommand::Build(worker, kind, tile) => self.send_builder(worker, kind, tile),
            }
        }
    }

    /// Gives a worker an order at once, in place of any errand.
    pub fn steer(&mut self, unit: UnitId, action: Action) {
        let solid = |id| match self.pieces.get(&id)?.body {
            Body::Solid(solid) => Some(solid),
            _ => None,
        };
        let command = match action {
            Action::Gather(patch) => solid(patch).map(tempi_sim::Command::Gather),
            Action::RightClick(target) => solid(target).map(tempi_sim::Command::RightClick),
            Action::ReturnCargo => Some(tempi_sim::Command::Return),
            Action::Move(spot) => Some(tempi_sim::Command::Move(spot)),
            _ => Some(tempi_sim::Command::Stop),
        };
        let Some(piece) = self.pieces.get_mut(&unit) else { return };
        if let (Body::Worker(worker), Some(command)) = (piece.body, command) {
            piece.task = None;
            self.sim.command_after(0, worker, command);
        }
    }
}
