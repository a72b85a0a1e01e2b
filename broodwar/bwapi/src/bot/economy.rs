//! What to buy: workers first, then supply for them, a second base, and a refinery.

use tempi_gather::{Manager, Point, Purchase, Race, UnitId};

use super::construction::{Construction, PATIENCE, Stage};
use super::{Bot, placement};
use crate::{Client, Error, Frame, Player, Unit, UnitCommand, UnitType};

const MAX_SUPPLY: u32 = 200;
/// It starts to save for a second base once it has this many workers.
const EXPAND_AT: u32 = 11;
/// The workers of each depot for which money is kept back.
const WORKERS_AHEAD: usize = 3;
/// Frames from one look for a plot to the next.
const PLAN_EVERY: u32 = 8;

pub(super) struct Economy {
    race: Race,
    goal: Option<u32>,
    expands: bool,
    /// Frame 0, which shows all patches, until the plots for depots are worked out from it.
    start: Option<Frame>,
    expansions: Vec<Point>,
    /// In order of their claim on the money.
    constructions: Vec<Construction>,
    /// Tiles on which a building did not appear.
    failed: Vec<Point>,
    /// Nothing more is bought until the last purchase has had time to show.
    quiet_until: u32,
}

impl Economy {
    pub fn new(bot: &Bot, race: Race, start: Frame) -> Self {
        let (expansions, constructions, failed, quiet_until) = Default::default();
        let (goal, expands, start) = (bot.workers, bot.expands, Some(start));
        Self { race, goal, expands, start, expansions, constructions, failed, quiet_until }
    }

    pub fn employs(&self, worker: UnitId) -> bool {
        self.constructions.iter().any(|construction| construction.employs(worker))
    }

    pub fn step(
        &mut self,
        client: &mut Client,
        frame: &Frame,
        player: Player,
        manager: &mut Manager,
    ) -> Result<(), Error> {
        self.constructions.iter_mut().for_each(|it| it.observe(frame, self.race));
        let is_over = |it: &mut Construction| matches!(it.stage(), Stage::Done | Stage::Failed);
        let over = self.constructions.extract_if(.., is_over);
        self.failed.extend(over.filter(|it| it.stage() == Stage::Failed).map(|it| it.tile));

        // This bot's supply is all workers, those in training included.
        let (used, room) = (player.supply_used / 2, player.supply_total / 2);
        let goal = self.goal(frame, manager, room);
        let supply = UnitType::supply(self.race);
        // An Overlord takes as long as two workers, and larvae come in threes.
        let lead = if self.race == Race::Zerg { 1 } else { 2 } * self.makers(frame).count() as u32;
        let needs_supply =
            used.max(room) < goal && used + lead >= room && !self.is_coming(supply, frame);
        if frame.number.is_multiple_of(PLAN_EVERY) {
            self.plan_buildings(client.block(), frame, manager, needs_supply, used);
        }

        // What a building that is being placed will take is not there to spend.
        let placing = self.constructions.iter().filter(|it| it.stage() == Stage::Placing);
        let bank =
            player.minerals.saturating_sub(placing.map(|it| it.building.cost().minerals).sum());
        let mut can_buy = frame.number >= self.quiet_until;
        let worker = Some(UnitType::worker(self.race)).filter(|_| used < goal.min(room));
        let overlord = Some(supply).filter(|_| needs_supply && self.race == Race::Zerg);
        let affordable = worker.into_iter().chain(overlord).filter(|it| it.cost().minerals <= bank);
        if let Some(command) =
            affordable.filter(|_| can_buy).find_map(|unit| self.make(unit, frame))
        {
            client.send(command)?;
            (self.quiet_until, can_buy) = (frame.number + frame.latency + PATIENCE, false);
        }

        let mut first = frame.workers_in_training();
        first.extend(self.next_workers(frame).take(goal.min(room).saturating_sub(used) as usize));
        first.extend(overlord.map(|it| Purchase::new(it.cost().minerals, 0)));
        for construction in &mut self.constructions {
            let can_pay = can_buy && construction.building.cost().minerals <= bank;
            if let Some(command) = construction.advance(frame, manager, &first, can_pay) {
                can_buy &= !matches!(command, UnitCommand::Build(..));
                client.send(command)?;
            }
            first.extend(construction.purchase());
        }
        Ok(())
    }

    /// The workers to train up to.
    fn goal(&self, frame: &Frame, manager: &Manager, room: u32) -> u32 {
        let of_use = || {
            let bases = manager.bases().into_iter();
            let miners: u32 =
                bases.map(|it| it.workers.saturating_add_signed(it.workers_wanted)).sum();
            miners + manager.refineries().iter().map(|refinery| refinery.quota).sum::<u32>()
        };
        // The manager has seen no base before its first frame.
        self.goal.unwrap_or_else(|| if frame.number == 0 { room } else { of_use() }).min(MAX_SUPPLY)
    }

    fn plan_buildings(
        &mut self,
        block: &[u8],
        frame: &Frame,
        manager: &Manager,
        needs_supply: bool,
        workers: u32,
    ) {
        let [supply, depot, refinery] =
            [UnitType::supply, UnitType::depot, UnitType::refinery].map(|of| of(self.race));
        if needs_supply && self.race != Race::Zerg {
            match placement::near_depot(supply, block, frame, &self.failed) {
                Some(tile) => self.constructions.insert(0, Construction::new(supply, tile)),
                // Whatever stood in the way may have gone.
                None => self.failed.clear(),
            }
        }
        let is_busy =
            self.constructions.iter().any(|it| it.building != supply && it.purchase().is_some());
        if !self.expands || is_busy || workers < EXPAND_AT {
            return;
        }
        if let Some(start) = self.start.take() {
            let patches = manager.bases().first().map_or(0, |base| base.patches);
            self.expands = self.goal.is_none_or(|goal| goal > 2 * patches);
            self.expansions = placement::expansions(depot, block, &start, manager);
            return;
        }
        let count = |kind| frame.own_units().filter(|unit| unit.kind == kind).count();
        let expansion = self.expansions.iter().find(|tile| !self.failed.contains(tile));
        let next = match expansion {
            Some(&tile) if count(depot) < 2 => Some((depot, tile)),
            _ if count(refinery) == 0 => {
                Some(refinery).zip(placement::on_geyser(frame, &self.failed))
            }
            _ => None,
        };
        self.constructions.extend(next.map(|(building, tile)| Construction::new(building, tile)));
    }

    fn is_coming(&self, kind: UnitType, frame: &Frame) -> bool {
        self.constructions.iter().any(|construction| construction.building == kind)
            || frame.own_units().any(|unit| {
                unit.build_type == Some(kind) || (unit.kind == kind && !unit.is_completed)
            })
    }

    /// The depots that can train, or that have larvae.
    fn makers<'a>(&self, frame: &'a Frame) -> impl Iterator<Item = &'a Unit> + Clone + use<'a> {
        let depot = UnitType::depot(self.race);
        frame.own_units().filter(move |it| it.kind == depot && it.is_completed && !it.is_lifted)
    }

    /// The workers that it will train next. A Hatchery makes larvae about as fast as a depot trains.
    fn next_workers<'a>(&self, frame: &'a Frame) -> impl Iterator<Item = Purchase> + use<'a> {
        let round = self.makers(frame).map(|depot| Purchase::worker(Some(depot.id)));
        std::iter::repeat_n(round, WORKERS_AHEAD).flatten()
    }

    /// The command that makes `unit`, if a larva or a depot is free for it when the command lands.
    fn make(&self, unit: UnitType, frame: &Frame) -> Option<UnitCommand> {
        if self.race == Race::Zerg {
            let larva = frame.own_units().find(|maker| maker.kind == UnitType::LARVA)?;
            return Some(UnitCommand::Morph(larva.id, unit));
        }
        let is_free = |maker: &&Unit| {
            maker.training == 0
                || (maker.training == 1 && maker.remaining_train_time <= frame.latency)
        };
        self.makers(frame).find(is_free).map(|maker| UnitCommand::Train(maker.id, unit))
    }
}
