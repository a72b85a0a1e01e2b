//! How much an army is in its own way.

use tempi_rules::{Class, Game, UnitKind};

/// Land, both, air and sea: units of one domain compete for the same hexes.
pub(crate) fn domain(kind: UnitKind) -> usize {
    match kind.class() {
        Class::Soft | Class::Hard => 0,
        Class::Amphibic => 1,
        Class::Air => 2,
        Class::Speedboat | Class::Boat | Class::Sub => 3,
    }
}

/// By domain, how many of the current player's units are hemmed in by friends.
pub(super) fn hemmed_in(game: &Game) -> [f32; 4] {
    let (board, mut counts) = (game.board(), [0.0; 4]);
    for unit in game.units_of(game.current()) {
        let (mut free, mut friends) = (0, 0);
        for hex in board
            .neighbours(unit.hex)
            .filter(|&hex| board.terrain(hex).move_cost(unit.kind.class()).is_some())
        {
            match game.unit(hex) {
                None => free += 1,
                Some(other) => friends += u32::from(other.owner == unit.owner),
            }
        }
        counts[domain(unit.kind)] += f32::from(friends > 2 * free);
    }
    counts
}
