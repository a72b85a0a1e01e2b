//! SVG pictures of a map, with routes or one turn's reach on it.

use std::collections::BTreeSet;

use maud::{Markup, html};
use tempi_rules::{Game, Ground, Hex, MAX_QUANTITY, Map};

use crate::look::{INK, PAPER, code, colour, heading, look};

/// Pixels between neighbours, round the edge, and for a line of text.
const PITCH: f64 = 36.0;
const MARGIN: f64 = 24.0;
const LINE: f64 = 26.0;
const KEY_ENTRY: f64 = 108.0;
const LEAST_PANEL: f64 = 400.0;

const HEXAGON: &str = "0,-20.8 18,-10.4 18,10.4 0,20.8 -18,10.4 -18,-10.4";

/// One way of making a trip, for a panel of its own.
#[derive(Clone, Copy, Debug)]
pub struct Trail<'a> {
    caption: &'a str,
    stops: &'a [Hex],
}

impl<'a> Trail<'a> {
    /// The trip whose turns end on `stops`.
    pub fn new(caption: &'a str, stops: &'a [Hex]) -> Self {
        Self { caption, stops }
    }
}

/// A map to be drawn. Each method gives a whole SVG file.
#[derive(Clone, Debug)]
pub struct Picture<'a> {
    map: &'a Map,
    /// Its units and owners are drawn.
    game: Option<&'a Game>,
    top_left: (f64, f64),
    size: (f64, f64),
}

impl<'a> Picture<'a> {
    /// The map, with the units and owners of `game` if there is one.
    pub fn new(map: &'a Map, game: Option<&'a Game>) -> Self {
        let centres = || map.tiles().iter().map(|tile| tile.at.centre());
        let (left, top) = centres().fold((f64::MAX, f64::MAX), |a, b| (a.0.min(b.0), a.1.min(b.1)));
        let (right, bottom) = centres().fold((left, top), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let size = ((right - left + 1.0) * PITCH, (bottom - top + 1.2) * PITCH);
        Self { map, game, top_left: (left - 0.5, top - 0.6), size }
    }

    /// The board, under the number of players that it is for.
    pub fn map(&self) -> String {
        self.captioned(&format!("{} players", self.map.info().players))
    }

    /// The board, under a caption.
    pub fn captioned(&self, caption: &str) -> String {
        self.page(&[(caption, html! {})], "")
    }

    /// The board, faded but for the hexes in `reach`.
    pub fn reach(&self, caption: &str, from: Hex, reach: &[Hex]) -> String {
        let overlay = html! {
            @for &hex in self.map.board().hexes().iter().filter(|&&hex| hex != from) {
                @if reach.contains(&hex) {
                    polygon transform=(self.at(hex) + "scale(.88)") points=(HEXAGON) fill="none" stroke="#0b5cad" stroke-width="2.5" {}
                } @else {
                    polygon transform=(self.at(hex)) points=(HEXAGON) fill=(PAPER) opacity=".55" {}
                }
            }
            (self.badge(from, INK, "S"))
        };
        self.page(&[(caption, overlay)], "")
    }

    /// The board, with a red disc on some hexes whose area shows a number.
    pub fn heat(&self, caption: &str, values: &[(Hex, f64)]) -> String {
        let most = values.iter().map(|&(_, value)| value).fold(f64::MIN_POSITIVE, f64::max);
        let overlay = html! {
            @for &hex in self.map.board().hexes().iter().filter(|&&hex| !self.map.board().terrain(hex).is_building()) {
                polygon transform=(self.at(hex)) points=(HEXAGON) fill=(PAPER) opacity=".4" {}
            }
            @for &(hex, value) in values {
                circle transform=(self.at(hex)) r=(format!("{:.1}", 17.0 * (value / most).sqrt())) fill="#d1202f" fill-opacity=".7" {
                    title { (self.map.board().coord(hex)) ": " (format!("{value:.1}")) }
                }
            }
        };
        self.page(&[(caption, overlay)], "")
    }

    /// The trails side by side, each turn's stop numbered.
    pub fn routes(
        &self,
        trip: &str,
        ground: &Ground,
        from: Hex,
        to: Hex,
        trails: &[Trail; 2],
    ) -> String {
        let panel = |trail: &Trail, ink: &str| {
            let starts = std::iter::once(&from).chain(trail.stops);
            let steps =
                starts.zip(trail.stops).flat_map(|(&from, &to)| ground.path(from, to)).flatten();
            let points: Vec<_> =
                std::iter::once(from).chain(steps).map(|hex| self.point(hex)).collect();
            html! {
                @for (stroke, width) in [("#fff", 8), (ink, 4)] {
                    polyline points=(points.join(" ")) fill="none" stroke=(stroke) stroke-width=(width) stroke-linejoin="round" {}
                }
                (self.badge(from, INK, "S"))
                circle transform=(self.at(to)) r="16" fill="none" stroke=(INK) stroke-width="3" {}
                @for (turn, &stop) in (1..).zip(trail.stops) {
                    (self.badge(stop, ink, &format!("{turn}")))
                }
            }
        };
        let [best, greedy] = trails;
        self.page(
            &[(best.caption, panel(best, "#0b5cad")), (greedy.caption, panel(greedy, "#c2410c"))],
            trip,
        )
    }

    fn point(&self, hex: Hex) -> String {
        let (x, y) = self.map.board().coord(hex).centre();
        format!("{:.1},{:.1}", (x - self.top_left.0) * PITCH, (y - self.top_left.1) * PITCH)
    }

    fn at(&self, hex: Hex) -> String {
        format!("translate({})", self.point(hex))
    }

    fn badge(&self, hex: Hex, fill: &str, label: &str) -> Markup {
        html! {
            g transform=(self.at(hex)) {
                circle r="11" fill=(fill) stroke="#fff" stroke-width="2" {}
                text y="4" text-anchor="middle" font-size="12" font-weight="bold" fill="#fff" { (label) }
            }
        }
    }

    fn board(&self) -> Markup {
        let board = self.map.board();
        html! {
            @for (tile, hex) in self.map.tiles().iter().filter_map(|tile| Some((tile, board.hex(tile.at)?))) {
                g transform=(self.at(hex)) {
                    title { (tile.at) " " (tile.terrain) }
                    use href={ "#" (tile.terrain) } fill=(self.game.map_or(tile.owner, |game| game.owner(hex)).map_or(look(tile.terrain).0, colour)) {}
                    @if let Some(unit) = self.game.and_then(|game| game.unit(hex)) {
                        rect x="-11" y="-8" width="22" height="16" rx="4" fill=(colour(unit.owner)) stroke=(INK) {}
                        text y="4" text-anchor="middle" font-size="11" font-weight="bold" { (code(unit.kind)) @if unit.is_capturing() { "*" } }
                        @if unit.quantity < MAX_QUANTITY {
                            circle cx="9" cy="10" r="6" fill=(INK) {}
                            text x="9" y="13.5" text-anchor="middle" font-size="10" fill="#fff" { (unit.quantity) }
                        }
                    }
                }
            }
        }
    }

    /// A heading, the board under each of `panels`, and a key to its terrains.
    fn page(&self, panels: &[(&str, Markup)], subject: &str) -> String {
        let terrains: BTreeSet<_> = self.map.tiles().iter().map(|tile| tile.terrain).collect();
        let panel = self.size.0.max(LEAST_PANEL) + MARGIN;
        let width = (panel * panels.len() as f64 + MARGIN).ceil();
        let per_line = ((width - 2.0 * MARGIN) / KEY_ENTRY) as usize;
        let board_top = MARGIN + 2.0 * LINE;
        let key_top = (board_top + self.size.1 + LINE).ceil();
        let height = key_top + LINE * terrains.len().div_ceil(per_line) as f64;
        let heading = heading(self.map);
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } font-family="sans-serif" fill=(INK) {
                title { (heading) }
                defs {
                    @for &terrain in &terrains {
                        g id=(terrain) {
                            polygon points=(HEXAGON) stroke=(PAPER) {}
                            path d=(look(terrain).1) fill="none" stroke=(INK) stroke-width="1.6" stroke-linejoin="round" opacity=(if terrain.is_building() { 0.9 } else { 0.4 }) {}
                        }
                    }
                    g id="board" { (self.board()) }
                }
                rect width="100%" height="100%" fill=(PAPER) {}
                text x=(MARGIN) y=(MARGIN + 8.0) font-size="14" { (heading) @if !subject.is_empty() { ": " (subject) } }
                @for (index, (caption, overlay)) in panels.iter().enumerate() {
                    g transform=(format!("translate({:.0},{board_top})", MARGIN + panel * index as f64)) {
                        text y="-12" font-size="16" font-weight="bold" { (caption) }
                        use href="#board" {}
                        (overlay)
                    }
                }
                @for (index, &terrain) in terrains.iter().enumerate() {
                    @let (column, line) = ((index % per_line) as f64, (index / per_line) as f64);
                    g transform=(format!("translate({},{})", MARGIN + 10.0 + column * KEY_ENTRY, key_top + line * LINE)) {
                        use href={ "#" (terrain) } fill=(look(terrain).0) transform="scale(.55)" {}
                        text x="15" y="4" font-size="12" { (terrain) }
                    }
                }
            }
        };
        tempi_files::text::fit_for_xml(&svg.into_string()).into_owned()
    }
}
