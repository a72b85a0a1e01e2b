//! The game's path planning: a route over regions, then a short search for each leg of it.
//!
//! The result is often not the shortest way, nor does it end on the nearest pixel of its target.
//! That slack is what a well-timed command can take up, so every quirk here is kept.

mod cache;
mod expand;
mod heap;
mod mask;
mod quadrant;
pub(crate) mod route;
mod search;
mod window;

use std::sync::Arc;

pub(crate) use cache::PathCache;
use search::{Goal, Search};

use crate::{Field, Point, Rect, SolidId};

/// All that a leg depends on, apart from the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Query {
    pub start: Point,
    pub destination: Point,
    pub target: Option<SolidId>,
    /// For a later leg: where its route began, and the place in it of the leg before.
    pub continues: Option<(Point, usize)>,
}

/// The waypoints that a worker plans at one time: to its destination, or on into the next region.
#[derive(Debug, PartialEq, Eq)]
pub struct Leg {
    query: Query,
    route: Vec<u16>,
    /// The place in the route of the region in which this leg starts.
    place: usize,
    points: Vec<Point>,
    reaches_goal: bool,
    is_stuck: bool,
    nodes: usize,
    /// All that the search looked at. No unit outside it could have changed the leg.
    sight: Rect,
}

impl Leg {
    /// The regions from the start of the journey to its destination.
    pub fn route(&self) -> &[u16] {
        &self.route
    }

    /// The waypoints, without the start. There is at least one.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// Whether the journey ends with this leg.
    pub fn reaches_goal(&self) -> bool {
        self.reaches_goal
    }

    /// Whether it ends short of the destination because the search found no way.
    pub fn is_stuck(&self) -> bool {
        self.is_stuck
    }

    /// How many nodes the search made.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    pub(crate) fn region(&self) -> u16 {
        self.route[self.place]
    }

    /// What a query for the leg after this one continues, if the route has regions left.
    pub(crate) fn sequel(&self) -> Option<(Point, usize)> {
        (self.place + 1 < self.route.len()).then_some((self.query.route_start(), self.place))
    }
}

impl Query {
    fn route_start(&self) -> Point {
        self.continues.map_or(self.start, |(start, _)| start)
    }
}

impl Field {
    /// The first leg that a gathering worker at `start` plans when it is sent to `target`.
    /// `None` if the target does not exist or the worker cannot move at all.
    pub fn first_leg(&self, start: Point, target: SolidId) -> Option<Arc<Leg>> {
        self.plan(
            Query {
                start,
                destination: self.solid(target)?.position,
                target: Some(target),
                continues: None,
            },
            &[],
        )
    }

    /// Plans a leg round the solids and the boxes of `crowd`.
    pub(crate) fn plan(&self, query: Query, crowd: &[Rect]) -> Option<Arc<Leg>> {
        let alone = self.paths.get_or_plan(query, || self.search(query, &[]));
        let matters = |other: &Rect| {
            alone.as_ref().is_none_or(|leg| other.ring().overlaps(leg.sight))
                || (query.target.is_none() && other.ring().contains(query.destination))
        };
        if crowd.iter().any(matters) { self.search(query, crowd).map(Arc::new) } else { alone }
    }

    fn search(&self, query: Query, crowd: &[Rect]) -> Option<Leg> {
        let Query { start, destination, target, continues } = query;
        let terrain = self.terrain();
        let here = terrain.region_id_at(start)?;
        // With no route, the worker heads straight for its destination and ends up stuck near it.
        let route =
            route::find(terrain, query.route_start(), destination).unwrap_or_else(|| vec![here]);
        let place = (continues.map_or(0, |(_, place)| place + 1)..route.len())
            .find(|&place| route[place] == here)?;

        let goal = if route.len() - place > 3 {
            Goal::Waypoint(terrain.region(route[place + 2])?.center.pixel())
        } else {
            let touched = || {
                let walls = self.walls().map(|(_, solid)| solid.bounds);
                walls.chain(crowd.iter().copied()).find(|unit| unit.ring().contains(destination))
            };
            let target = target.and_then(|id| self.solid(id)).map(|solid| solid.bounds);
            let ring = target.or_else(touched).map(Rect::ring);
            Goal::Destination(destination, ring)
        };
        let mut leg = Leg {
            query,
            route,
            place,
            points: vec![start],
            reaches_goal: true,
            is_stuck: false,
            nodes: 0,
            sight: Rect::spanning(start, start),
        };
        if !goal.is_at(start) {
            let obstacles = crowd
                .iter()
                .copied()
                .chain(self.walls().rev().map(|(_, solid)| solid.bounds))
                .collect();
            let found = Search::new(terrain, obstacles, start, goal, &leg.route[place..]).run();
            self.paths.count_nodes(found.nodes);
            (leg.points, leg.reaches_goal, leg.is_stuck, leg.nodes) =
                (found.points, found.reaches_goal, found.is_stuck, found.nodes);
            leg.sight = found.sight;
        }
        (!leg.points.is_empty()).then_some(leg)
    }
}
