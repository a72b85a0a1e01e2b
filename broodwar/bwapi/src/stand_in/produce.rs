//! Training and hatching. Costs and times are the game's; the places are only like its.

use tempi_gather::{Point, Race, Rect, UnitId};
use tempi_sim::Solid;

use super::world::{Body, Piece, Task, World};
use crate::UnitType;
use crate::layout::event;

/// A Hatchery makes a larva this often, while it has fewer than three.
const LARVA_FRAMES: u32 = 342;
const LARVAE: usize = 3;
/// Where larvae lie: pixels from the centre of their Hatchery, an egg's width apart.
const LARVA_SPOTS: [(i32, i32); 6] = [(-33, 49), (0, 49), (33, 49), (-66, 49), (66, 49), (0, 82)];

impl World {
    pub fn can_afford(&self, kind: UnitType) -> bool {
        let (used, provided) = self.supply();
        let (bank, cost) = (self.bank(), kind.cost());
        kind.recipe().is_some_and(|recipe| recipe.race == self.rules.race)
            && cost.minerals <= bank.minerals
            && cost.gas <= bank.gas
            && (!kind.is_worker() || used < provided)
    }

    /// Takes the price of `kind`, and gives the frames that it takes to make.
    pub fn pay(&mut self, kind: UnitType) -> u32 {
        self.spent.minerals += kind.cost().minerals;
        self.spent.gas += kind.cost().gas;
        kind.build_time()
    }

    pub fn start_training(&mut self, depot: UnitId, queued: u32) {
        let kind = UnitType::worker(self.rules.race);
        let trainee = Piece::new(kind, self.piece(depot).position, Body::None);
        let trainee = self.add(Piece { unfinished: Some(kind.build_time()), ..trainee });
        self.piece(depot).task = trainee.map(|id| Task::Training(id, queued));
    }

    /// Says whether `hatchery` is finished, and had room for one.
    pub fn spawn_larva(&mut self, hatchery: UnitId) -> bool {
        let Piece { position, unfinished, .. } = self.pieces[&hatchery];
        let brood = || self.own().filter(|(_, piece)| piece.hatchery == Some(hatchery));
        let larvae = brood().filter(|(_, piece)| piece.kind == UnitType::LARVA).count();
        let is_taken = |spot| {
            brood().any(|(_, it)| {
                it.position == spot && matches!(it.kind, UnitType::LARVA | UnitType::EGG)
            })
        };
        let spots = LARVA_SPOTS.map(|(x, y)| position + Point::new(x, y));
        let area = self.sim.terrain().area();
        let spot = spots.into_iter().find(|&spot| area.contains(spot) && !is_taken(spot));
        let Some(spot) = spot.filter(|_| larvae < LARVAE && unfinished.is_none()) else {
            return false;
        };
        let larva = Piece::new(UnitType::LARVA, spot, Body::None);
        self.add(Piece { hatchery: Some(hatchery), ..larva }).is_some()
    }

    /// Pays for `kind`, and turns `larva` into its egg.
    pub fn lay_egg(&mut self, larva: UnitId, kind: UnitType) {
        let frames = self.pay(kind);
        let body = Body::Solid(self.sim.add_solid(Solid::egg(self.pieces[&larva].position)));
        let egg = self.piece(larva);
        (egg.kind, egg.body) = (UnitType::EGG, body);
        (egg.task, egg.unfinished) = (Some(Task::Hatching(kind)), Some(frames));
        self.announce(event::UNIT_MORPH, larva);
    }

    /// One frame of all work in hand.
    pub fn produce(&mut self) {
        let ids = |world: &Self, wanted: fn(&Piece) -> bool| -> Vec<UnitId> {
            world.own().filter(|(_, piece)| wanted(piece)).map(|(id, _)| id).collect()
        };
        if self.frame().is_multiple_of(LARVA_FRAMES) {
            for id in ids(self, |piece| piece.kind == UnitType::depot(Race::Zerg)) {
                self.spawn_larva(id);
            }
        }
        for id in ids(self, |piece| piece.unfinished.is_some()) {
            match &mut self.piece(id).unfinished {
                Some(frames @ 2..) => *frames -= 1,
                _ => self.finish(id),
            }
        }
        for id in ids(self, |piece| piece.task.is_some()) {
            match self.pieces[&id].task {
                Some(Task::Training(work, 0) | Task::Constructing(work))
                    if self.pieces[&work].unfinished.is_none() =>
                {
                    self.piece(id).task = None;
                }
                Some(Task::Training(work, queued)) if self.pieces[&work].unfinished.is_none() => {
                    self.start_training(id, queued - 1);
                }
                Some(Task::Placing(kind, plot)) => self.try_to_place(id, kind, plot),
                _ => {}
            }
        }
    }

    fn finish(&mut self, id: UnitId) {
        let Piece { mut kind, mut position, mut body, task, gas, .. } = self.pieces[&id];
        if let Some(Task::Hatching(grown)) = task {
            kind = grown;
            if let Body::Solid(egg) = std::mem::replace(&mut body, Body::None) {
                self.sim.remove_solid(egg);
                self.piece(id).body = Body::None;
            }
        }
        if kind.is_worker() {
            // With no room, it waits inside.
            let in_place = Some(position).filter(|&egg| task.is_some() && self.sim.is_free(egg));
            let maker = if task.is_some() {
                Solid::egg(position).bounds
            } else {
                self.rules.race.depot_box(position)
            };
            let Some(spot) = in_place.or_else(|| self.free_spot(maker)) else { return };
            let heading = self.sim.random_heading();
            (position, body) = (spot, Body::Worker(self.sim.add_worker(spot, heading)));
        } else if let (Some(race), Body::Solid(scaffold)) = (kind.depot_race(), body) {
            self.sim.remove_solid(scaffold);
            body = Body::Solid(self.sim.add_solid(Solid::depot(race, position)));
        } else if let (Some(race), Body::Solid(geyser)) = (kind.refinery_race(), body) {
            self.sim.replace_solid(geyser, Solid::refinery(race, position, gas));
        }
        if task.is_some() {
            self.announce(event::UNIT_MORPH, id);
        }
        self.announce(event::UNIT_COMPLETE, id);
        let piece = self.piece(id);
        (piece.kind, piece.position, piece.body, piece.unfinished, piece.task) =
            (kind, position, body, None, None);
        if kind == UnitType::depot(Race::Zerg) {
            self.spawn_larva(id);
        }
    }

    /// The first free spot in widening rings round a depot or an egg, starting along its bottom edge.
    fn free_spot(&self, maker: Rect) -> Option<Point> {
        let edge = maker.ring().grown(3);
        (0..8).map(|ring| edge.grown(16 * ring)).find_map(|Rect { left, top, right, bottom }| {
            let row = |y| (left + 24..=right).step_by(8).map(move |x| Point::new(x, y));
            let column = |x| (top..=bottom).step_by(8).map(move |y| Point::new(x, y));
            row(bottom)
                .chain(column(right))
                .chain(row(top))
                .chain(column(left))
                .find(|&spot| self.sim.is_free(spot))
        })
    }
}
