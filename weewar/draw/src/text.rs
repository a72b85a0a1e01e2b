//! A game drawn in the terminal. It reads without colour too.
//!
//! A hex is four columns by two lines: its unit above, and its terrain and the unit's health below.

use std::collections::BTreeSet;

use anstyle::{Ansi256Color, Style};
use tempi_rules::{Coord, Game, Hex, MAX_QUANTITY, Seat, Terrain};

use crate::look::{code, heading};

/// A terrain's sign, and its colour among the terminal's 256.
fn look(terrain: Terrain) -> (&'static str, u8) {
    match terrain {
        Terrain::Plains => (". ", 150),
        Terrain::Woods => ("ww", 71),
        Terrain::Mountains => ("^^", 138),
        Terrain::Desert => ("::", 223),
        Terrain::Swamp => (",,", 101),
        Terrain::Water => ("~~", 110),
        Terrain::Bridge => ("==", 180),
        Terrain::Repairshop => ("++", 252),
        Terrain::Base => ("B-", 255),
        Terrain::Airfield => ("A-", 255),
        Terrain::Harbor => ("H-", 255),
    }
}

fn ink(text: u8, ground: u8) -> Style {
    Ansi256Color(text).on(Ansi256Color(ground))
}

fn livery(seat: Seat) -> Style {
    let (text, ground) =
        [(231, 26), (231, 160), (231, 91), (16, 220), (231, 28), (16, 231)][seat.index()];
    ink(text, ground).bold()
}

fn initial(seat: Seat) -> &'static str {
    &seat.name()[..1]
}

fn cell(game: &Game, hex: Hex, in_colour: bool) -> [String; 2] {
    let shown = |style| if in_colour { style } else { Style::new() };
    let livery = |seat| shown(livery(seat));
    let (sign, colour) = look(game.board().terrain(hex));
    let ground = shown(ink(236, colour));
    let place = match game.owner(hex) {
        Some(owner) => format!("{0}{1}{2}{0:#}", livery(owner), &sign[..1], initial(owner)),
        None => format!("{ground}{sign}{ground:#}"),
    };
    let Some(unit) = game.unit(hex) else {
        return [format!("{ground}    {ground:#}"), format!("{place}{ground}  {ground:#}")];
    };
    let health =
        if unit.quantity < MAX_QUANTITY { unit.quantity.to_string() } else { String::new() };
    let (side, mark) = (livery(unit.owner), if unit.is_capturing() { '*' } else { ' ' });
    [
        format!("{side}{}{}{side:#}{ground}{mark}{ground:#}", initial(unit.owner), code(unit.kind)),
        format!("{place}{ground}{health:<2}{ground:#}"),
    ]
}

/// The map's heading, the board with its coordinates, and a key to what is on it.
///
/// With `in_colour` the text holds ANSI escapes.
pub fn text(game: &Game, in_colour: bool) -> String {
    let board = game.board();
    let coords = || board.hexes().iter().map(|&hex| board.coord(hex));
    let span = |of: fn(Coord) -> i16| {
        coords().map(of).min().unwrap_or(0)..=coords().map(of).max().unwrap_or(0)
    };
    let (columns, rows) = (span(|at| at.x), span(|at| at.y));

    let ruler: String = columns.clone().map(|x| format!("{x:<4}")).collect();
    let mut lines = vec![heading(game.map()), String::new(), format!("    {ruler}")];
    for y in rows {
        let indent = if y % 2 == 1 { "  " } else { "" };
        let (mut upper, mut lower) = (format!("    {indent}"), format!("{y:>3} {indent}"));
        for x in columns.clone() {
            let blank = || ["    "; 2].map(String::from);
            let [above, below] =
                board.hex(Coord::new(x, y)).map_or_else(blank, |hex| cell(game, hex, in_colour));
            upper += &above;
            lower += &below;
        }
        lines.extend([upper, lower]);
    }

    let terrains: BTreeSet<_> = board.hexes().iter().map(|&hex| board.terrain(hex)).collect();
    let kinds: BTreeSet<_> = game.units().iter().map(|unit| unit.kind).collect();
    let key =
        |entries: Vec<String>| entries.chunks(6).map(|line| line.join("  ")).collect::<Vec<_>>();
    lines.push(String::new());
    lines.extend(key(terrains
        .into_iter()
        .map(|terrain| format!("{} {terrain}", look(terrain).0.trim()))
        .collect()));
    lines.extend(key(kinds.into_iter().map(|kind| format!("{} {kind}", code(kind))).collect()));
    lines.push(
        "A small letter is the owner's colour, a digit the health of a damaged unit, and * a capture.".into(),
    );
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}
