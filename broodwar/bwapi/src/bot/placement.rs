//! Where to put a Supply Depot or Pylon.

use tempi_gather::{Point, Rect};

use crate::ground::{self, TILE};
use crate::{Frame, UnitType};

/// Tiles from the depot within which a place is looked for.
const RANGE: i32 = 10;
/// Patches this near the depot are being mined.
const MINERAL_LINE: i32 = 8 * TILE;

/// The top left tile of the free plot nearest to a depot that is out of the miners' way, and leaves
/// a tile clear round other buildings.
pub(super) fn find(
    building: UnitType,
    block: &[u8],
    frame: &Frame,
    failed: &[Point],
) -> Option<Point> {
    let depot = frame.own_units().find(|unit| unit.kind.depot_race().is_some())?;
    let home = depot.bounds()?;
    let keep_clear: Vec<Rect> = frame
        .units
        .iter()
        .filter_map(|unit| {
            let bounds = unit.bounds()?;
            let is_mined = unit.kind.is_patch() && bounds.gap(home) <= MINERAL_LINE;
            Some(if is_mined { spanning(bounds, home) } else { bounds }.grown(TILE))
        })
        .collect();
    let middle = Point::new(depot.position.x / TILE, depot.position.y / TILE);
    let tiles =
        (-RANGE..=RANGE).flat_map(|y| (-RANGE..=RANGE).map(move |x| middle + Point::new(x, y)));
    let plots = tiles
        .filter(|tile| !failed.contains(tile))
        .filter_map(|tile| Some((tile, ground::plot(building, tile)?)));
    plots
        .filter(|&(_, plot)| {
            ground::is_buildable(block, plot) && !keep_clear.iter().any(|area| area.overlaps(plot))
        })
        .min_by_key(|&(_, plot)| ground::centre(plot).distance(depot.position))
        .map(|(tile, _)| tile)
}

fn spanning(a: Rect, b: Rect) -> Rect {
    Rect::new(a.left.min(b.left), a.top.min(b.top), a.right.max(b.right), a.bottom.max(b.bottom))
}
