//! Where units could fire in their next turn.

use std::collections::BTreeSet;

use tempi_rules::{Class, Game, Hex, Seat, Settings, Stage, Unit};

/// The unit as it will be when its turn begins.
pub(super) fn rested(unit: &Unit) -> Unit {
    let mut unit = *unit;
    unit.stage = Stage::Ready;
    unit
}

/// Adds the hexes on which a unit could hit a target of this class, or with none, of any class.
pub(super) fn add_range(game: &Game, unit: &Unit, class: Option<Class>, hexes: &mut BTreeSet<Hex>) {
    let (unit, stats) = (rested(unit), unit.kind.stats());
    let range =
        class.map_or(Some(stats.range_min..=stats.range_max), |class| unit.kind.range(class));
    let Some(range) = range.filter(|_| unit.can_attack()) else { return };
    let moves = unit.kind.attacks_after_move().then(|| game.reach(&unit));
    for from in moves.into_iter().flatten().chain([unit.hex]) {
        hexes.extend(game.board().ring(from, *range.start(), *range.end()));
    }
}

/// The hexes that the enemies of a seat could fire on.
pub(super) fn against_seat(game: &Game, seat: Seat, class: Option<Class>) -> BTreeSet<Hex> {
    let mut hexes = BTreeSet::new();
    for enemy in game.units().iter().filter(|it| it.owner != seat && game.is_playing(it.owner)) {
        add_range(game, enemy, class, &mut hexes);
    }
    hexes
}

/// The hexes on which one unit could be fired on, once it no longer holds anyone up where it is.
pub(super) fn against_unit(game: &Game, unit: &Unit) -> BTreeSet<Hex> {
    let mut position = game.position();
    position.units.retain(|other| other.hex != game.board().coord(unit.hex));
    let without = Game::at(game.map().clone(), &Settings::new(game.map()), &position);
    against_seat(without.as_ref().unwrap_or(game), unit.owner, Some(unit.class()))
}
