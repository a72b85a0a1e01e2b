//! Putting up buildings. Costs and times are the game's. No building needs another, power or creep.

use tempi_gather::{Action, Point, Race, Rect, UnitId};
use tempi_sim::{Solid, worker_box};

use super::world::{Body, Piece, Task, World};
use crate::layout::event;
use crate::{UnitType, ground};

/// A builder that has stopped within this gap of its plot is near enough.
const REACH: i32 = 8;

impl World {
    /// Whether the player can pay for `kind`, and no unit forbids it on `plot`.
    pub fn can_place(&self, kind: UnitType, plot: Rect) -> bool {
        let is_in_the_way = |piece: &Piece| {
            let Body::Solid(solid) = piece.body else { return false };
            let is_resource = piece.kind.is_patch()
                || piece.kind == UnitType::GEYSER
                || piece.kind.refinery_race().is_some();
            let keeps_off = is_resource && kind.depot_race().is_some();
            self.sim.solid(solid).is_some_and(|solid| {
                solid.bounds.overlaps(plot)
                    || (keeps_off && ground::is_too_near(solid.bounds, plot))
            })
        };
        let has_room = match kind.refinery_race() {
            Some(_) => self.geyser_on(plot).is_some(),
            None => !self.pieces.values().any(is_in_the_way),
        };
        has_room && kind.bounds(Point::default()).is_some() && self.can_afford(kind)
    }

    fn geyser_on(&self, plot: Rect) -> Option<UnitId> {
        let is_it = |it: &Piece| it.kind == UnitType::GEYSER && it.position == ground::centre(plot);
        self.pieces.iter().find(|(_, piece)| is_it(piece)).map(|(&id, _)| id)
    }

    pub fn send_builder(&mut self, worker: UnitId, kind: UnitType, tile: Point) {
        if let Some(plot) = ground::plot(kind, tile) {
            self.steer(worker, Action::Move(ground::centre(plot)));
            self.piece(worker).task = Some(Task::Placing(kind, plot));
        }
    }

    /// Starts the building once its builder is there. If it cannot be, the builder stands idle.
    pub fn try_to_place(&mut self, builder: UnitId, kind: UnitType, plot: Rect) {
        let piece = &self.pieces[&builder];
        let has_stopped = self.worker(piece).is_none_or(|worker| worker.order().is_idle());
        let gap = worker_box(piece.position).gap(plot);
        if gap > 0 && !has_stopped {
            return;
        }
        self.steer(builder, Action::Stop);
        let centre = ground::centre(plot);
        let Some(bounds) =
            kind.bounds(centre).filter(|_| gap <= REACH && self.can_place(kind, plot))
        else {
            return;
        };
        let (unfinished, scaffold) = (Some(self.pay(kind)), Solid::obstacle(centre, bounds));
        let is_zerg = self.rules.race == Race::Zerg;
        if let (true, Body::Worker(drone)) = (is_zerg, self.pieces[&builder].body) {
            self.sim.remove_worker(drone);
        }
        // As in the game, a refinery keeps its geyser's id, and any other Zerg building its Drone's.
        let building = if let Some(geyser) = self.geyser_on(plot) {
            if let Body::Solid(solid) = self.pieces[&geyser].body {
                self.sim.replace_solid(solid, scaffold);
            }
            if is_zerg {
                self.gone.extend(self.pieces.remove_entry(&builder));
            }
            let piece = self.piece(geyser);
            (piece.kind, piece.is_own, piece.unfinished) = (kind, true, unfinished);
            self.announce(event::UNIT_MORPH, geyser);
            self.announce(event::UNIT_RENEGADE, geyser);
            Some(geyser)
        } else {
            let body = Body::Solid(self.sim.add_solid(scaffold));
            if is_zerg {
                let piece = self.piece(builder);
                (piece.kind, piece.position, piece.body) = (kind, centre, body);
                piece.unfinished = unfinished;
                return self.announce(event::UNIT_MORPH, builder);
            }
            self.add(Piece { unfinished, ..Piece::new(kind, centre, body) })
        };
        if self.rules.race == Race::Terran {
            self.piece(builder).task = building.map(Task::Constructing);
        }
    }
}
