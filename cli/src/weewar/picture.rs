//! SVG pictures of a map, with routes or one turn's reach on it.

use std::collections::BTreeSet;

use maud::{Markup, html};
use tempi_rules::{Game, Ground, Hex, Map, Seat, Terrain};

use super::board;

/// Pixels between neighbours, round the edge, and for a line of text.
const PITCH: f64 = 36.0;
const MARGIN: f64 = 24.0;
const LINE: f64 = 26.0;
const KEY_ENTRY: f64 = 108.0;
const LEAST_PANEL: f64 = 400.0;

const INK: &str = "#1d2430";
const PAPER: &str = "#faf8f2";
const HEXAGON: &str = "0,-20.8 18,-10.4 18,10.4 0,20.8 -18,10.4 -18,-10.4";

/// A terrain's colour, and its sign as a path round the middle of the hex.
fn look(terrain: Terrain) -> (&'static str, &'static str) {
    match terrain {
        Terrain::Plains => ("#c5dc9b", ""),
        Terrain::Woods => ("#7fb277", "M-5 8v-4m-5 0h10l-5-12zM6 9v-3m-4 0h8l-4-10z"),
        Terrain::Mountains => ("#b5a595", "M-12 7l8-15 8 15M1 1l4-6 7 12"),
        Terrain::Desert => ("#f0dfa8", "M-10 0q5-6 10 0M0 6q5-6 10 0"),
        Terrain::Swamp => ("#9bab8b", "M-9 5h18M-4 5l-2-8M0 5v-10M4 5l2-8"),
        Terrain::Water => ("#93c2e3", "M-9 0q3-4 6 0t6 0t6 0"),
        Terrain::Bridge => ("#c9ae86", "M-11-4h22M-11 4h22M-6-4v8M0-4v8M6-4v8"),
        Terrain::Repairshop => ("#dcdcd4", "M-7 0h14M0-7v14"),
        Terrain::Base => ("#eeeeea", "M-9 8v-15h4v4h3v-4h4v4h3v-4h4v15z"),
        Terrain::Airfield => ("#eeeeea", "M0-9v18M-10 3l10-6 10 6M-4 9l4-2 4 2"),
        Terrain::Harbor => ("#eeeeea", "M0-9v18M-4-5h8M-9 2q2 7 9 7t9-7"),
    }
}

fn colour(seat: Seat) -> &'static str {
    ["#7fa8f5", "#f58a80", "#c399e8", "#f5d24f", "#4fc98b", "#ffffff"][seat.index()]
}

/// One way of making a trip, for a panel of its own.
pub struct Trail<'a> {
    pub caption: &'a str,
    pub stops: &'a [Hex],
}

pub struct Picture<'a> {
    map: &'a Map,
    /// Its units are drawn.
    game: Option<&'a Game>,
    top_left: (f64, f64),
    size: (f64, f64),
}

impl<'a> Picture<'a> {
    pub fn new(map: &'a Map, game: Option<&'a Game>) -> Self {
        let centres = || map.tiles().iter().map(|tile| tile.at.centre());
        let (left, top) = centres().fold((f64::MAX, f64::MAX), |a, b| (a.0.min(b.0), a.1.min(b.1)));
        let (right, bottom) = centres().fold((left, top), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let size = ((right - left + 1.0) * PITCH, (bottom - top + 1.2) * PITCH);
        Self { map, game, top_left: (left - 0.5, top - 0.6), size }
    }

    pub fn map(&self) -> String {
        self.page(&[(&format!("{} players", self.map.info().players), html! {})], "")
    }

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
                    use href={ "#" (tile.terrain) } fill=(tile.owner.map_or(look(tile.terrain).0, colour)) {}
                    @if let Some(unit) = self.game.and_then(|game| game.unit(hex)) {
                        rect x="-11" y="-8" width="22" height="16" rx="4" fill=(colour(unit.owner)) stroke=(INK) {}
                        text y="4" text-anchor="middle" font-size="11" font-weight="bold" { (board::code(unit.kind)) }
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
        let heading = board::heading(self.map);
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
