//! How units stand in a mover's way.

use super::one_move::Window;
use super::{Reach, Step};
use crate::{Game, Hex, Seat, Terrain, Unit, UnitKind, doubtful};

/// Marks friends, enemies, zones of control and shut Harbors on bare terrain.
///
/// `place` finds a hex in `steps`, where its neighbours are `around` it.
#[inline]
pub(super) fn mark(
    game: &Game,
    kind: UnitKind,
    seat: Seat,
    steps: &mut [u8],
    around: [i16; 6],
    place: impl Fn(Hex) -> Option<usize>,
) {
    let mut change = |place: usize, how: fn(Step) -> Step| steps[place] = how(Step(steps[place])).0;
    for unit in game.units() {
        let Some(place) = place(unit.hex) else { continue };
        change(place, Step::without_stop);
        if unit.owner != seat && doubtful::ENEMIES_BLOCK {
            change(place, |_| Step::CLOSED);
        }
        if unit.controls(seat, kind.class()) {
            for by in around {
                change(place.wrapping_add_signed(by.into()), Step::without_crossing);
            }
        }
    }
    if !kind.enters_enemy_harbor() {
        let shut = |&&hex: &&Hex| {
            game.board().terrain(hex) == Terrain::Harbor
                && game.owner(hex).is_some_and(|owner| owner != seat)
        };
        for place in game.board().buildings().iter().filter(shut).filter_map(|&hex| place(hex)) {
            change(place, |step| step.without_stop().without_crossing());
        }
    }
}

impl Game {
    #[inline]
    fn window(&self, unit: &Unit) -> Window<'_> {
        let class = unit.kind.class();
        let mut window =
            Window::new(self.board(), self.board().costs(class), unit.hex, class, unit.points());
        let mut steps = window.steps;
        mark(self, unit.kind, unit.owner, &mut steps, Window::OFFSETS, |hex| window.place(hex));
        let held = |hex| self.is_controlled(hex, unit.owner, class);
        if !doubtful::STEP_BETWEEN_CONTROLLED_HEXES && held(unit.hex) {
            for place in self
                .board()
                .neighbours(unit.hex)
                .filter(|&hex| held(hex))
                .filter_map(|hex| window.place(hex))
            {
                steps[place] = Step::CLOSED.0;
            }
        }
        window.steps = steps;
        window
    }

    /// The hexes that a unit can move to now, without its own.
    ///
    /// The unit need not be on the board or of the current player, so this also answers where a
    /// new unit could go, or an enemy in its next turn.
    pub fn reach(&self, unit: &Unit) -> Reach {
        self.window(unit).reach()
    }

    /// The hexes that a unit enters on a cheapest way to `to` in its present move.
    pub fn path(&self, unit: &Unit, to: Hex) -> Option<Vec<Hex>> {
        self.window(unit).path(to)
    }
}
