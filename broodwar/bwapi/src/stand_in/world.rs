//! The true state of a match.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand_pcg::Pcg32;
use tempi_gather::{Point, Race, Rect, Resources, UnitId};
use tempi_sim::{Base, BaseKind, Obstacle, Resource, Simulation, SolidId, WorkerId};

use super::{Rules, Score, Start};
use crate::layout::{UNITS, event};
use crate::{UnitCommand, UnitType};

pub(super) const FIRST_MINERALS: u32 = 50;

/// What stands for a unit in the simulator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Body {
    Worker(WorkerId),
    Solid(SolidId),
    /// Nothing: critters, larvae, Overlords and workers in training are in nobody's way.
    None,
}

/// What a unit is busy with, besides mining.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    /// A depot trains this worker, and has so many more queued.
    Training(UnitId, u32),
    /// An egg turns into this.
    Hatching(UnitType),
    /// A worker walks to this plot to put up this building.
    Placing(UnitType, Rect),
    /// An SCV works on this building.
    Constructing(UnitId),
}

pub(super) struct Piece {
    pub kind: UnitType,
    pub position: Point,
    pub body: Body,
    pub is_own: bool,
    /// Frames until it is finished; `None` once it is.
    pub unfinished: Option<u32>,
    pub task: Option<Task>,
    /// Whether the client can read it, and has been told that it is in sight.
    pub is_readable: bool,
    pub is_shown: bool,
    /// The Hatchery of a larva.
    pub hatchery: Option<UnitId>,
    /// What a geyser holds until a refinery on it is finished.
    pub gas: u32,
}

impl Piece {
    pub fn new(kind: UnitType, position: Point, body: Body) -> Self {
        Self {
            kind,
            position,
            body,
            is_own: true,
            unfinished: None,
            task: None,
            is_readable: false,
            is_shown: false,
            hatchery: None,
            gas: 0,
        }
    }
}

/// A command on its way.
pub(super) struct Posted {
    pub lands: u32,
    pub command: UnitCommand,
    /// Latency compensation fakes it all the same.
    pub is_dropped: bool,
}

pub(super) struct World {
    pub sim: Simulation,
    pub rules: Rules,
    pub player: usize,
    pub pieces: BTreeMap<UnitId, Piece>,
    pub spent: Resources,
    pub posted: Vec<Posted>,
    /// Completions and morphs since the last frame, and the units that have gone.
    pub events: Vec<[i32; 2]>,
    pub gone: Vec<(UnitId, Piece)>,
    /// The tiles that are in sight.
    pub lit: Vec<(usize, usize)>,
    pub chance: Pcg32,
    pub tally: Score,
    next_id: UnitId,
}

impl World {
    pub fn new(start: &Start, rules: &Rules) -> Self {
        let race = rules.race;
        let mut pieces = BTreeMap::new();
        let mut base =
            Base::new("", BaseKind::Start, start.depot.position, start.map.terrain().clone());
        let (patches, others): (Vec<&crate::Unit>, _) =
            start.neutrals.iter().partition(|unit| unit.kind.is_patch());
        // The simulator numbers solids in this order: patches, obstacles, depot.
        for unit in patches.into_iter().chain::<Vec<_>>(others) {
            let mut body = Body::Solid(base.depot_id());
            match unit.bounds() {
                _ if unit.kind.is_patch() => {
                    base.patches.push(Resource::new(
                        unit.position,
                        unit.resources.min(rules.patch_minerals),
                    ));
                }
                Some(bounds) => {
                    base.obstacles.push(Obstacle::new(unit.kind.0, unit.position, bounds, 0))
                }
                None => body = Body::None,
            }
            pieces.insert(
                unit.id,
                Piece {
                    is_own: false,
                    gas: unit.resources.min(rules.geyser_gas),
                    ..Piece::new(unit.kind, unit.position, body)
                },
            );
        }
        pieces.insert(
            start.depot.id,
            Piece::new(UnitType::depot(race), base.depot, Body::Solid(base.depot_id())),
        );
        for (&(id, spot, _), index) in start.workers.iter().zip(0..) {
            pieces.insert(
                id,
                Piece::new(UnitType::worker(race), spot, Body::Worker(WorkerId(index))),
            );
        }
        let mut world = Self {
            sim: simulation(base, start, rules),
            rules: Rules { latency: rules.latency.max(1), ..*rules },
            player: start.player,
            pieces,
            spent: Resources::default(),
            posted: Vec::new(),
            events: Vec::new(),
            gone: Vec::new(),
            lit: Vec::new(),
            chance: Pcg32::seed_from_u64(rules.seed.unwrap_or(0).into()),
            tally: Score::default(),
            next_id: start.next_id,
        };
        world.sim.set_latency(world.rules.latency);
        world.sim.set_turn_size(rules.turn_size.min(world.rules.latency));
        if race == Race::Zerg {
            world.add(Piece::new(UnitType::supply(race), start.depot.position, Body::None));
            while world.spawn_larva(start.depot.id) {}
        }
        world
    }

    pub fn frame(&self) -> u32 {
        self.sim.frame()
    }

    pub fn score(&self) -> Score {
        Score {
            frames: self.frame(),
            minerals: self.sim.minerals(),
            gas: self.sim.gas(),
            ..self.tally
        }
    }

    pub fn bank(&self) -> Resources {
        let minerals = FIRST_MINERALS + self.sim.minerals() - self.spent.minerals;
        Resources::new(minerals, self.sim.gas() - self.spent.gas)
    }

    pub fn own(&self) -> impl Iterator<Item = (UnitId, &Piece)> {
        self.pieces.iter().filter(|(_, piece)| piece.is_own).map(|(&id, piece)| (id, piece))
    }

    /// Supply used and provided, in workers.
    pub fn supply(&self) -> (u32, u32) {
        let is_drone_egg =
            |piece: &Piece| matches!(piece.task, Some(Task::Hatching(kind)) if kind.is_worker());
        let used =
            self.own().filter(|(_, piece)| piece.kind.is_worker() || is_drone_egg(piece)).count();
        let finished = self.own().filter(|(_, piece)| piece.unfinished.is_none());
        let provided: u32 =
            finished.filter_map(|(_, piece)| Some(piece.kind.recipe()?.supply)).sum();
        (used as u32, provided.min(200))
    }

    /// Gives `piece` the next id, unless the game's slots are used up.
    pub fn add(&mut self, piece: Piece) -> Option<UnitId> {
        let id = Some(self.next_id).filter(|id| (id.0 as usize) < UNITS.capacity)?;
        self.next_id.0 += 1;
        self.pieces.insert(id, piece);
        Some(id)
    }

    pub fn piece(&mut self, id: UnitId) -> &mut Piece {
        self.pieces.get_mut(&id).expect("the unit was just seen to exist")
    }

    pub fn announce(&mut self, kind: i32, id: UnitId) {
        debug_assert!(matches!(
            kind,
            event::UNIT_COMPLETE | event::UNIT_MORPH | event::UNIT_RENEGADE
        ));
        self.events.push([kind, id.0]);
    }

    pub fn step(&mut self) {
        self.sim.step();
        let Self { sim, pieces, .. } = self;
        let is_mined_out = |_: &UnitId, piece: &mut Piece| matches!(piece.body, Body::Solid(id) if sim.solid(id).is_none());
        self.gone.extend(pieces.extract_if(.., is_mined_out));
        for piece in pieces.values_mut() {
            if let Body::Worker(id) = piece.body
                && let Some(worker) = sim.worker(id)
            {
                piece.position = worker.position();
            }
        }
        self.produce();
        self.land_commands();
    }
}

fn simulation(mut base: Base, start: &Start, rules: &Rules) -> Simulation {
    if let Some(seed) = rules.seed {
        base.set_worker_positions(
            rules.race,
            start.workers.iter().map(|worker| worker.1).collect(),
        );
        return Simulation::from_base(&base, rules.race, start.workers.len(), seed)
            .expect("each worker has a position");
    }
    let mut sim = Simulation::new(base.terrain.clone());
    for solid in base.solids(rules.race) {
        sim.add_solid(solid);
    }
    for &(_, spot, heading) in &start.workers {
        sim.add_worker(spot, heading);
    }
    sim
}
