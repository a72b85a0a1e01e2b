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
use search::{Buffers, Found, Goal, Search};

use crate::{Field, Point, Rect, SolidId};

/// All that a leg depends on, apart from the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Query {
    pub start: Point,
    pub destination: Point,
    pub target: Option<SolidId>,
    /// For a later leg: where its route began, and the place in it of the leg before.
    pub continues: Option<(Point, u16)>,
}

/// The waypoints that a worker plans at one time: to its destination, or on into the next region.
#[derive(Debug, PartialEq, Eq)]
pub struct Leg {
    query: Query,
    points: Box<[Point]>,
    /// The region in which it starts, its place in the route, and whether any follows.
    region: u16,
    place: u16,
    has_sequel: bool,
    reaches_goal: bool,
    is_stuck: bool,
    nodes: u8,
    /// The box round all that the search looked at.
    sight: Rect,
}

impl Leg {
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
        self.nodes.into()
    }

    /// Whether adding or removing a unit with this box could change it.
    fn depends_on(&self, unit: Rect) -> bool {
        let (Query { destination, target, .. }, ring) = (self.query, unit.ring());
        ring.overlaps(self.sight) || (target.is_none() && ring.contains(destination))
    }

    pub(crate) fn region(&self) -> u16 {
        self.region
    }

    /// What a query for the leg after this one continues, if the route has regions left.
    pub(crate) fn sequel(&self) -> Option<(Point, u16)> {
        self.has_sequel.then_some((self.query.route_start(), self.place))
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
        let alone = self.paths.get_or_plan(query, |buffers| self.search(query, &[], buffers));
        if crowd.iter().all(|&other| alone.as_ref().is_some_and(|leg| !leg.depends_on(other))) {
            return alone;
        }
        self.paths.with_buffers(|buffers| self.search(query, crowd, buffers)).map(Arc::new)
    }

    /// The regions that a journey crosses.
    pub fn route(&self, start: Point, destination: Point) -> Option<Vec<u16>> {
        route::find(self.terrain(), start, destination)
    }

    fn search(&self, query: Query, crowd: &[Rect], buffers: &mut Buffers) -> Option<Leg> {
        let Query { start, destination, target, continues } = query;
        let terrain = self.terrain();
        let here = terrain.region_id_at(start)?;
        // With no route, the worker heads straight for its destination and ends up stuck near it.
        let route =
            route::find(terrain, query.route_start(), destination).unwrap_or_else(|| vec![here]);
        let place = (continues.map_or(0, |(_, place)| usize::from(place) + 1)..route.len())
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
        let found = if goal.is_at(start) {
            Found::at(start)
        } else {
            buffers.obstacles.clear();
            buffers.obstacles.extend_from_slice(crowd);
            buffers.obstacles.extend(self.walls().rev().map(|(_, solid)| solid.bounds));
            Search::run(terrain, buffers, start, goal, &route[place..])
        };
        self.paths.count_nodes(found.nodes);
        let Found { points, reaches_goal, is_stuck, nodes, sight } = found;
        (!points.is_empty()).then(|| Leg {
            query,
            points,
            region: here,
            place: place as u16,
            has_sequel: place + 1 < route.len(),
            reaches_goal,
            is_stuck,
            nodes: nodes as u8,
            sight,
        })
    }
}
