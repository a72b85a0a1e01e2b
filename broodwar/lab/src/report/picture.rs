//! A base seen from above, in SVG whose units are the map's pixels.

use std::fmt::Write;

use maud::{Markup, html};
use tempi_sim::{Base, Point, Race, Rect, Terrain, geyser_box};

use crate::placement::mined_area;

const CELL: i32 = 8;
/// Ground shown round the depot and its patches.
const MARGIN: i32 = 40;

/// What the pictures of some bases show, so that all are drawn to one scale.
#[derive(Clone, Copy)]
pub(super) struct View {
    size: Point,
    with_geysers: bool,
}

impl View {
    pub fn of(bases: &[Base], with_geysers: bool) -> Self {
        let areas = bases.iter().map(|base| mined_area(base, with_geysers));
        let size = areas.fold(Point::default(), |size, area| {
            Point::new(size.x.max(area.right - area.left), size.y.max(area.bottom - area.top))
        });
        let height = size.y + 2 * MARGIN;
        Self { size: Point::new((size.x + 2 * MARGIN).max(height * 9 / 8), height), with_geysers }
    }
}

pub(super) fn rect(class: &str, area: Rect, contents: Markup) -> Markup {
    let (width, height) = (area.right - area.left + 1, area.bottom - area.top + 1);
    html! { rect class=(class) x=(area.left) y=(area.top) width=(width) height=(height) rx="6" { (contents) } }
}

/// The terrain, the depot and whatever else stands there, with `mine` drawn on top. The base's own
/// patches are left to `mine`.
pub(super) fn picture(base: &Base, race: Race, view: View, mine: Markup) -> Markup {
    let (area, size) = (mined_area(base, view.with_geysers), view.size);
    let left = (area.left + area.right - size.x) / 2;
    let top = (area.top + area.bottom - size.y) / 2;
    let view = Rect::new(left, top, left + size.x, top + size.y);
    let depot = match race {
        Race::Terran => "Command Center",
        Race::Protoss => "Nexus",
        Race::Zerg => "Hatchery",
    };
    html! {
        svg.base viewBox=(format!("{left} {top} {} {}", size.x, size.y)) role="img" aria-label=(base.name) {
            path.cliff d=(unwalkable(&base.terrain, view)) {}
            @for geyser in &base.geysers {
                (rect("geyser", geyser_box(geyser.position), html! {}))
                text.name x=(geyser.position.x) y=(geyser.position.y + 4) { "Geyser" }
            }
            @for obstacle in &base.obstacles {
                (rect("obstacle", obstacle.bounds, html! {}))
            }
            (rect("depot", race.depot_box(base.depot), html! {}))
            text.name x=(base.depot.x) y=(base.depot.y + 4) { (depot) }
            (mine)
        }
    }
}

/// A path that covers the unwalkable cells in `view`, one run of a row at a time.
fn unwalkable(terrain: &Terrain, view: Rect) -> String {
    let cells = |from: i32, to: i32| (from & -CELL..=to).step_by(CELL as usize);
    let mut path = String::new();
    for y in cells(view.top, view.bottom) {
        let row: Vec<_> = cells(view.left, view.right)
            .map(|x| (x, terrain.is_walkable(Point::new(x, y))))
            .collect();
        for run in row.chunk_by(|a, b| a.1 == b.1).filter(|run| !run[0].1) {
            let length = run.len() as i32 * CELL;
            write!(path, "M{} {y}h{length}v{CELL}h-{length}z", run[0].0)
                .expect("a string takes any text");
        }
    }
    path
}
