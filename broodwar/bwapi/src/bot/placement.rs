//! Where to put a building.

use tempi_gather::{Manager, Point, Rect};

use crate::ground::{self, TILE};
use crate::{Frame, Unit, UnitType};

/// Tiles from the depot within which a place is looked for.
const RANGE: i32 = 10;
/// Patches this near the depot are being mined.
const MINERAL_LINE: i32 = 8 * TILE;
/// Patches this near each other are one field, and a field of so many is worth a depot.
const ONE_FIELD: i32 = 6 * TILE;
const FEWEST_PATCHES: usize = 5;
/// A patch with no more than this is a wall.
const WALL: u32 = 40;

/// The top left tile of the free plot nearest to a depot that is out of the miners' way, and leaves
/// a tile clear round other buildings.
pub(super) fn near_depot(
    building: UnitType,
    block: &[u8],
    frame: &Frame,
    failed: &[Point],
) -> Option<Point> {
    let depot =
        frame.own_units().find(|unit| unit.kind.depot_race().is_some() && unit.is_completed)?;
    let home = depot.bounds()?;
    let keep_clear: Vec<Rect> = frame
        .units
        .iter()
        .filter_map(|unit| {
            let bounds = unit.bounds()?;
            let is_mined = is_resource(unit) && bounds.gap(home) <= MINERAL_LINE;
            Some(if is_mined { spanning(bounds, home) } else { bounds }.grown(TILE))
        })
        .collect();
    let middle = Point::new(depot.position.x / TILE, depot.position.y / TILE);
    let plots = tiles_round(middle)
        .filter(|tile| !failed.contains(tile))
        .filter_map(|tile| Some((tile, ground::plot(building, tile)?)));
    plots
        .filter(|&(_, plot)| {
            ground::is_buildable(block, plot)
                && ground::is_explored(block, plot)
                && !keep_clear.iter().any(|area| area.overlaps(plot))
        })
        .min_by_key(|&(_, plot)| ground::centre(plot).distance(depot.position))
        .map(|(tile, _)| tile)
}

/// The top left tile of a free geyser at one of the bot's finished depots.
pub(super) fn on_geyser(frame: &Frame, failed: &[Point]) -> Option<Point> {
    let depots = frame.own_units().filter(|it| it.kind.depot_race().is_some() && it.is_completed);
    let is_near = |geyser: &Rect| {
        depots.clone().flat_map(Unit::bounds).any(|it| it.gap(*geyser) <= MINERAL_LINE)
    };
    let geysers = frame.units.iter().filter(|unit| unit.kind == UnitType::GEYSER);
    let mut tiles = geysers
        .flat_map(Unit::bounds)
        .filter(is_near)
        .map(|it| Point::new(it.left / TILE, it.top / TILE));
    tiles.find(|tile| !failed.contains(tile))
}

/// The top left tiles of the best plots for `depot` at the other fields of patches, nearest by ground
/// first. `start` is frame 0, which shows them all.
pub(super) fn expansions(
    depot: UnitType,
    block: &[u8],
    start: &Frame,
    manager: &Manager,
) -> Vec<Point> {
    let Some(home) = start.own_units().find(|unit| unit.kind.is_worker()) else {
        return Vec::new();
    };
    let is_taken =
        |field: &[Point]| field.iter().any(|it| it.distance(home.position) <= MINERAL_LINE);
    let mut plots: Vec<(u32, Point)> = fields(start)
        .iter()
        .filter(|field| field.len() >= FEWEST_PATCHES && !is_taken(field))
        .filter_map(|field| {
            let (tile, plot) = best_plot(depot, field, block, start)?;
            Some((manager.travel_frames(home.position, ground::centre(plot))?, tile))
        })
        .collect();
    plots.sort_by_key(|&(frames, _)| frames);
    plots.into_iter().map(|(_, tile)| tile).collect()
}

/// The centres of the patches and geysers, in groups that lie together.
fn fields(start: &Frame) -> Vec<Vec<Point>> {
    let mut fields: Vec<Vec<Point>> = Vec::new();
    let is_rich = |unit: &&Unit| is_resource(unit) && unit.resources > WALL;
    for spot in start.units.iter().filter(is_rich).map(|unit| unit.position) {
        let is_near =
            |field: &mut Vec<Point>| field.iter().any(|it| it.distance(spot) <= ONE_FIELD);
        let joined = fields.extract_if(.., is_near).flatten().chain([spot]).collect();
        fields.push(joined);
    }
    fields
}

fn best_plot(
    depot: UnitType,
    field: &[Point],
    block: &[u8],
    start: &Frame,
) -> Option<(Point, Rect)> {
    let sum = field.iter().fold(Point::default(), |sum, &spot| sum + spot);
    let middle = Point::new(sum.x / field.len() as i32 / TILE, sum.y / field.len() as i32 / TILE);
    let solids: Vec<(Rect, bool)> =
        start.units.iter().filter_map(|unit| Some((unit.bounds()?, is_resource(unit)))).collect();
    let is_in_the_way = |&(bounds, is_resource): &(Rect, bool), plot: Rect| {
        bounds.overlaps(plot) || (is_resource && ground::is_too_near(bounds, plot))
    };
    tiles_round(middle)
        .filter_map(|tile| Some((tile, ground::plot(depot, tile)?)))
        .filter(|&(_, plot)| {
            ground::is_buildable(block, plot) && !solids.iter().any(|it| is_in_the_way(it, plot))
        })
        .min_by_key(|&(_, plot)| {
            field.iter().map(|it| it.distance(ground::centre(plot))).sum::<i32>()
        })
}

fn is_resource(unit: &Unit) -> bool {
    unit.kind.is_patch() || unit.kind == UnitType::GEYSER || unit.kind.refinery_race().is_some()
}

fn tiles_round(middle: Point) -> impl Iterator<Item = Point> {
    (-RANGE..=RANGE).flat_map(move |y| (-RANGE..=RANGE).map(move |x| middle + Point::new(x, y)))
}

fn spanning(a: Rect, b: Rect) -> Rect {
    Rect::new(a.left.min(b.left), a.top.min(b.top), a.right.max(b.right), a.bottom.max(b.bottom))
}
