//! Training, hatching and building. Costs and times are the game's; the places are only like its.

use tempi_gather::{Action, Point, Race, Rect, UnitId};
use tempi_sim::{Solid, worker_box};

use super::world::{Body, Piece, Task, World};
use crate::layout::event;
use crate::{UnitType, ground};

/// A Hatchery makes a larva this often, while it has fewer than three.
const LARVA_FRAMES: u32 = 342;
const LARVAE: usize = 3;

impl World {
    pub fn can_afford(&self, kind: UnitType) -> bool {
        let (used, provided) = self.supply();
        kind.recipe().is_some_and(|recipe| recipe.minerals <= self.bank())
            && (!kind.is_worker() || used < provided)
    }

    /// Takes the price of `kind`, and gives the frames that it takes to make.
    pub fn pay(&mut self, kind: UnitType) -> u32 {
        self.spent += kind.recipe().map_or(0, |recipe| recipe.minerals);
        build_time(kind)
    }

    pub fn is_clear(&self, plot: Rect) -> bool {
        !self.sim.solids().any(|(_, solid)| solid.bounds.overlaps(plot))
    }

    pub fn start_training(&mut self, depot: UnitId, queued: u32) {
        let kind = UnitType::worker(self.rules.race);
        let trainee = Piece::new(kind, self.piece(depot).position, Body::None);
        let trainee = self.add(Piece { unfinished: Some(build_time(kind)), ..trainee });
        self.piece(depot).task = trainee.map(|id| Task::Training(id, queued));
    }

    /// Says whether there was room for one.
    pub fn spawn_larva(&mut self) -> bool {
        let larvae = self.own().filter(|(_, piece)| piece.kind == UnitType::LARVA).count();
        let hatchery = self.own().find(|(_, piece)| piece.kind == UnitType::depot(Race::Zerg));
        let spot = hatchery.filter(|_| larvae < LARVAE).map(|(_, piece)| piece.position);
        spot.and_then(|spot| self.add(Piece::new(UnitType::LARVA, spot, Body::None))).is_some()
    }

    /// One frame of all work in hand.
    pub fn produce(&mut self) {
        if self.frame().is_multiple_of(LARVA_FRAMES) {
            self.spawn_larva();
        }
        let ids = |world: &Self, wanted: fn(&Piece) -> bool| -> Vec<UnitId> {
            world.own().filter(|(_, piece)| wanted(piece)).map(|(id, _)| id).collect()
        };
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
        let Piece { mut kind, mut position, mut body, task, .. } = self.pieces[&id];
        if let Some(Task::Hatching(grown)) = task {
            kind = grown;
        }
        if kind.is_worker() {
            // With no room, it waits inside.
            let Some(spot) = self.free_spot(position) else { return };
            let heading = self.sim.random_heading();
            (position, body) = (spot, Body::Worker(self.sim.add_worker(spot, heading)));
        } else if let (Some(race), Body::Solid(scaffold)) = (kind.depot_race(), body) {
            self.sim.remove_solid(scaffold);
            body = Body::Solid(self.sim.add_solid(Solid::depot(race, position)));
        }
        if task.is_some() {
            self.announce(event::UNIT_MORPH, id);
        }
        self.announce(event::UNIT_COMPLETE, id);
        let piece = self.piece(id);
        (piece.kind, piece.position, piece.body, piece.unfinished, piece.task) =
            (kind, position, body, None, None);
    }

    /// The first free spot in widening rings round a depot, starting along its bottom edge.
    fn free_spot(&self, depot: Point) -> Option<Point> {
        let edge = self.rules.race.depot_box(depot).ring().grown(3);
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

    fn try_to_place(&mut self, builder: UnitId, kind: UnitType, plot: Rect) {
        let piece = &self.pieces[&builder];
        let has_stopped = self.worker(piece).is_none_or(|worker| worker.order().is_idle());
        let has_arrived = worker_box(piece.position).gap(plot) == 0;
        if !has_arrived && !has_stopped {
            return;
        }
        self.steer(builder, Action::Stop);
        let centre = ground::centre(plot);
        let Some(bounds) = kind
            .bounds(centre)
            .filter(|_| has_arrived && self.is_clear(plot) && self.can_afford(kind))
        else {
            return;
        };
        let body = Body::Solid(self.sim.add_solid(Solid::obstacle(centre, bounds)));
        let unfinished = Some(self.pay(kind));
        let building = self.add(Piece { unfinished, ..Piece::new(kind, centre, body) });
        if self.rules.race == Race::Terran {
            self.piece(builder).task = building.map(Task::Constructing);
        }
    }
}

fn build_time(kind: UnitType) -> u32 {
    kind.recipe().map_or(0, |recipe| recipe.frames)
}
