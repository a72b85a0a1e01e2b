//! What chuckbot builds.

use std::cmp::Reverse;

use tempi_rules::UnitKind::{
    AntiAircraft, Berserker, Dfa, HeavyArtillery, HeavyTank, HeavyTrooper, Hovercraft,
    LightArtillery, Raider, Tank, Trooper,
};
use tempi_rules::{Game, Hex, Seat, Terrain, UnitKind};

use super::path::touches_enemy;

const CLOSE: &[UnitKind] = &[Berserker, HeavyTank, Tank, Raider, HeavyTrooper, Trooper];
const RANGED: &[UnitKind] = &[Dfa, HeavyArtillery, AntiAircraft, LightArtillery];

/// With a greater lead in total defence it builds no more fighters.
const CONTENT: i32 = 18;

/// Our empty Bases, the first to be visited last.
pub(super) fn bases(game: &Game) -> Vec<Hex> {
    let (board, me) = (game.board(), game.current());
    let empty = |&hex: &Hex| board.terrain(hex) == Terrain::Base && game.unit(hex).is_none();
    let mut bases: Vec<_> = game.buildings_of(me).filter(empty).collect();
    bases.sort_by_key(|&hex| {
        let around = |ours| {
            board
                .neighbours(hex)
                .filter_map(|next| game.unit(next))
                .filter(|unit| (unit.owner == me) == ours)
                .count()
        };
        (around(false), Reverse(around(true)), Reverse(board.coord(hex)))
    });
    bases
}

/// The unit for a Base. `fighters` counts the Bases that have come to choose a fighter in this turn.
pub(super) fn choose(game: &Game, base: Hex, fighters: &mut u32) -> Option<UnitKind> {
    let (board, me) = (game.board(), game.current());
    let credits = game.credits(me).0;
    let affordable = |list: &'static [UnitKind]| {
        list.iter()
            .copied()
            .filter(move |&kind| !game.is_disabled(kind) && kind.cost().0 <= credits)
    };
    if touches_enemy(game, base) {
        return affordable(CLOSE).next();
    }
    let capturers = game
        .units_of(me)
        .filter(|unit| matches!(unit.kind, Trooper | Hovercraft) && !unit.is_capturing());
    let all_bases = board.buildings().iter().filter(|&&hex| board.terrain(hex) == Terrain::Base);
    let wanted: usize =
        all_bases.map(|&hex| game.owner(hex).map_or(2, |owner| usize::from(owner != me))).sum();
    if capturers.count() < wanted {
        return affordable(&[Hovercraft, Trooper]).find(|kind| credits > kind.cost().0);
    }
    let defence = |seat: Seat| {
        game.units_of(seat).map(|unit| i32::from(unit.kind.stats().defence)).sum::<i32>()
    };
    if defence(me) - game.players().filter(|&seat| seat != me).map(defence).max()? > CONTENT {
        return None;
    }
    *fighters += 1;
    let (list, most_ahead, reserve) =
        if fighters.is_multiple_of(4) { (RANGED, 2, 3) } else { (CLOSE, 3, 2) };
    affordable(list).find(|&kind| {
        let of_kind = game.units().iter().filter(|unit| unit.kind == kind);
        match of_kind.map(|unit| if unit.owner == me { 1 } else { -1 }).sum::<i32>() {
            ..0 => true,
            0 => credits > kind.cost().0 * 3 / 2,
            ahead => ahead <= most_ahead && credits > reserve * kind.cost().0,
        }
    })
}
