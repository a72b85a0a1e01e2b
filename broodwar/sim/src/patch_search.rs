//! How a worker picks another patch when its own is taken or gone.

use std::cmp::Reverse;

use crate::collision::Body;
use crate::geometry::Side;
use crate::path::route;
use crate::terrain::TILE;
use crate::{Field, Point, Solid, SolidId, SolidKind, worker_box};

/// A search for the nearest patch that a worker will accept.
pub(crate) struct PatchSearch<'a, F> {
    pub field: &'a Field,
    /// All workers. Their edges take turns in the scan that breaks ties.
    pub bodies: &'a [Body],
    pub worker: Point,
    pub center: Point,
    pub range: i32,
    pub is_wanted: F,
}

impl<F: Fn(SolidId) -> bool> PatchSearch<'_, F> {
    pub fn run(&self) -> Option<SolidId> {
        let mut nearest = None;
        let mut is_tied = false;
        for (id, patch) in self.field.solids() {
            if self.is_candidate(id, patch, self.range) {
                let distance = self.center.distance(patch.position);
                let least = nearest.map_or(i32::MAX, |(least, _)| least);
                // The route is the costly test, so it comes last.
                if distance <= least && self.is_within_reach(patch) {
                    (nearest, is_tied) = (Some((distance, id)), distance == least);
                }
            }
        }
        if is_tied { self.scan() } else { nearest.map(|(_, id)| id) }
    }

    fn is_candidate(&self, id: SolidId, solid: &Solid, range: i32) -> bool {
        let offset = solid.position - self.center;
        solid.kind == SolidKind::Patch
            && (-range..range).contains(&offset.x)
            && (-range..range).contains(&offset.y)
            && (self.is_wanted)(id)
    }

    fn is_within_reach(&self, patch: &Solid) -> bool {
        let terrain = self.field.terrain();
        terrain.ground_height(patch.position) == terrain.ground_height(self.center)
            && terrain.connected(patch.position, self.worker)
            && self.field.has_free_side(patch)
            && route::length(terrain, patch.position, self.worker)
                .is_some_and(|length| length <= 2 * self.range)
    }

    /// The game's own search: four cursors move outwards over the sorted box edges of all units,
    /// one edge each in turn, and the first of the nearest patches that they meet wins.
    fn scan(&self) -> Option<SolidId> {
        let mut cursors = [Side::West, Side::East, Side::North, Side::South]
            .map(|side| (side, self.edges_towards(side)));
        let mut best: Option<(i32, SolidId)> = None;
        let mut range = self.range;
        while cursors.iter().any(|(_, edges)| !edges.is_empty()) {
            for (side, edges) in &mut cursors {
                let Some((position, solid)) = edges.pop() else { continue };
                let offset = side.along(position - self.center);
                if if side.sign() < 0 { offset < -range } else { offset >= range } {
                    edges.clear();
                } else if let Some((id, solid)) = solid {
                    let distance = self.center.distance(position);
                    if best.is_none_or(|(least, _)| distance < least)
                        && self.is_candidate(id, solid, range)
                        && self.is_within_reach(solid)
                    {
                        best = Some((distance, id));
                    }
                }
            }
            range = best.map_or(range, |(distance, _)| distance.min(range));
        }
        best.map(|(_, id)| id)
    }

    /// The unit of each edge that lies towards `side`, the first to be met last.
    fn edges_towards(&self, side: Side) -> Vec<(Point, Option<(SolidId, &Solid)>)> {
        let solids = self.field.solids().map(|(id, solid)| {
            (solid.bounds, self.field.precedence(id), (solid.position, Some((id, solid))))
        });
        let workers =
            self.bodies.iter().filter(|body| body.is_listed).map(|body| {
                (worker_box(body.position), body.precedence(side), (body.position, None))
            });
        let mut edges = Vec::new();
        for (bounds, precedence, unit) in solids.chain(workers) {
            for edge in [bounds.edge(side), bounds.edge(side.opposite())] {
                if (edge < side.along(self.center)) == (side.sign() < 0) {
                    edges.push(((side.sign() * edge, i64::from(side.sign()) * precedence), unit));
                }
            }
        }
        edges.sort_unstable_by_key(|&(order, _)| Reverse(order));
        edges.into_iter().map(|(_, unit)| unit).collect()
    }
}

impl Field {
    /// Whether any of the six tiles along a patch's sides is free of buildings and resources.
    pub(crate) fn has_free_side(&self, patch: &Solid) -> bool {
        const HALF: i32 = TILE / 2;
        let tiles = [
            (-HALF, -TILE),
            (HALF, -TILE),
            (-HALF, TILE),
            (HALF, TILE),
            (-TILE - HALF, 0),
            (TILE + HALF, 0),
        ];
        tiles.into_iter().any(|(x, y)| self.is_clear(patch.position + Point::new(x, y)))
    }
}
