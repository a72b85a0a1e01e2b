//! Where a worker comes out of a refinery.
//!
//! ```text
//!   +----------+
//!   | refinery |   The door is where a line beside the one to the depot crosses the ring. If
//!   +-----o----+   a unit stands there, the game tries ever larger rectangles round the door.
//!          \
//!         depot
//! ```

use crate::collision::Body;
use crate::field::Precedence;
use crate::geometry::Side;
use crate::units::WORKER_REACH;
use crate::{Direction, Field, Point, Rect, Solid, worker_box};

/// How far to the left of the line from refinery to depot the door lies.
const DOOR_OFFSET: i32 = 32;
/// The places tried are this many pixels apart.
const STRIDE: i32 = 8;
/// How far from the door a worker may come out, when there is no room on the refinery's ring.
const RANGE: i32 = 128;

/// A search for the place at which one worker comes out.
pub(crate) struct Exit<'a> {
    pub field: &'a Field,
    /// The other workers. Here even those that gather are in the way.
    pub bodies: &'a [Body],
    /// Where the worker went in.
    pub entrance: Point,
}

impl Exit<'_> {
    /// The place, and the new heading if there is one. `None` if there is no room.
    pub fn find(&self, refinery: Option<&Solid>) -> Option<(Point, Option<Direction>)> {
        let depot = self.field.nearest_depot(self.entrance).and_then(|id| self.field.solid(id));
        let Some((refinery, depot)) = refinery.zip(depot) else {
            return Some((self.near(self.entrance, around(self.entrance))?, None));
        };
        let heading = refinery.position.bearing_to(depot.position);
        let step = heading.turned(-64).step(DOOR_OFFSET);
        let offset = Point::new(step.x, step.y);
        let ring = refinery.bounds.ring();
        let door = cut(refinery.position + offset, depot.position + offset, ring);
        let place = self.near(door, ring).or_else(|| self.near(door, around(door)))?;
        Some((place, Some(heading)))
    }

    /// The door if it is free, or else the first free place on a rectangle round it.
    fn near(&self, door: Point, bounds: Rect) -> Option<Point> {
        let (mut width, mut height) = match self.unit_at(door) {
            None if self.has_ground(door) => return Some(door),
            None => (STRIDE, STRIDE),
            Some((center, unit)) => (
                WORKER_REACH + 2 + unit.right - center.x,
                WORKER_REACH + 2 + unit.bottom - center.y,
            ),
        };
        loop {
            let wanted =
                Rect::new(door.x - width, door.y - height, door.x + width, door.y + height);
            if Side::ALL.iter().all(|&side| side.is_beyond(wanted.edge(side), bounds.edge(side))) {
                return None;
            }
            let aligned =
                Rect::new(down(wanted.left), down(wanted.top), up(wanted.right), up(wanted.bottom));
            let Rect { left, top, right, bottom } = aligned.intersection(bounds)?;
            let skipped = if width > 2 * WORKER_REACH + 1 { 3 * STRIDE } else { 0 };
            let found = (self.walk(Point::new(left + skipped, bottom), Side::East, right))
                .or_else(|| self.walk(Point::new(right, bottom), Side::North, top))
                .or_else(|| self.walk(Point::new(right, top), Side::West, left))
                .or_else(|| self.walk(Point::new(left, top), Side::South, bottom));
            if found.is_some() {
                return found;
            }
            (width, height) = (width + 2 * STRIDE, height + 2 * STRIDE);
        }
    }

    /// The first free place from `at` towards `side`, as far as the coordinate `end`.
    fn walk(&self, mut at: Point, side: Side, end: i32) -> Option<Point> {
        while !side.is_beyond(side.along(at), end) {
            let next = match self.unit_at(at) {
                None if self.has_ground(at) => return Some(at),
                None => side.along(at) + side.sign() * STRIDE,
                // Going left or up, the game subtracts what it should have added to round.
                Some((_, unit)) => {
                    let clear = unit.ring().edge(side);
                    clear + side.sign() * (up(clear) - clear)
                }
            };
            at = side.point(next, side.across(at));
        }
        None
    }

    fn has_ground(&self, at: Point) -> bool {
        let terrain = self.field.terrain();
        terrain.fits(worker_box(at)) && terrain.connected(self.entrance, at)
    }

    /// The centre and box of the leftmost unit that a worker at `at` would overlap.
    fn unit_at(&self, at: Point) -> Option<(Point, Rect)> {
        let solids = (self.field.solids())
            .map(|(id, solid)| (solid.position, solid.bounds, self.field.precedence(id)));
        let workers = (self.bodies.iter().filter(|body| body.is_listed))
            .map(|body| (body.position, worker_box(body.position), body.precedence_x));
        let order =
            |&(_, bounds, precedence): &(Point, Rect, Precedence)| (bounds.left, precedence);
        let met = solids.chain(workers).filter(|(_, bounds, _)| bounds.overlaps(worker_box(at)));
        met.min_by_key(order).map(|(center, bounds, _)| (center, bounds))
    }
}

fn around(door: Point) -> Rect {
    Rect::new(door.x - RANGE, door.y - RANGE, door.x + RANGE - 1, door.y + RANGE - 1)
}

fn down(coordinate: i32) -> i32 {
    coordinate & -STRIDE
}

fn up(coordinate: i32) -> i32 {
    down(coordinate + STRIDE - 1)
}

/// Where the line from `near`, which is inside `bounds`, to `far` leaves them.
fn cut(near: Point, mut far: Point, bounds: Rect) -> Point {
    // A refinery made with a box of its own may be too small to hold `near`.
    let near = bounds.nearest(near);
    let sides = [Side::North, Side::South, Side::East, Side::West];
    while let Some(&side) =
        sides.iter().find(|&&side| side.is_beyond(side.along(far), bounds.edge(side)))
    {
        let (way, edge) = (far - near, bounds.edge(side));
        let aside = (edge - side.along(near)) * side.across(way) / side.along(way);
        far = side.point(edge, side.across(near) + aside);
    }
    far
}
