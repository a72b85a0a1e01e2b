//! How units stand in a mover's way.

use super::one_move::Window;
use super::{Reach, Step};
use crate::{Game, Hex, Seat, Terrain, Unit, UnitKind, doubtful};

/// With more units and buildings than this, it is quicker to look at each hex within a move.
const CROWD: usize = 200;

/// Marks friends, enemies, zones of control and shut Harbors on bare terrain.
///
/// Of `units` and `buildings`, those count that `place` finds in `steps`. A place's neighbours are
/// `around` it.
#[inline]
pub(super) fn mark<'a>(
    game: &Game,
    (kind, seat): (UnitKind, Seat),
    (units, buildings): (impl Iterator<Item = &'a Unit>, impl Iterator<Item = Hex>),
    steps: &mut [u8],
    around: [i16; 6],
    place: impl Fn(Hex) -> Option<usize>,
) {
    let mut change = |place: usize, how: fn(Step) -> Step| steps[place] = how(Step(steps[place])).0;
    for unit in units {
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
        let shut = |&hex: &Hex| {
            game.board().terrain(hex) == Terrain::Harbor
                && game.owner(hex).is_some_and(|owner| owner != seat)
        };
        for place in buildings.filter(shut).filter_map(&place) {
            change(place, |step| step.without_stop().without_crossing());
        }
    }
}

/// Every unit and building.
#[inline]
pub(super) fn all(game: &Game) -> (impl Iterator<Item = &Unit>, impl Iterator<Item = Hex>) {
    (game.units().iter(), game.board().buildings().iter().copied())
}

impl Game {
    #[inline]
    fn window(&self, unit: &Unit) -> Window<'_> {
        let class = unit.kind.class();
        let mut window =
            Window::new(self.board(), self.board().costs(class), unit.hex, class, unit.points());
        let mut steps = window.steps;
        let (mover, place) = ((unit.kind, unit.owner), |hex| window.place(hex));
        if self.units().len() + self.board().buildings().len() > CROWD {
            let near = || self.board().ring(unit.hex, 0, window.radius as u8);
            let pieces = (near().filter_map(|hex| self.unit(hex)), near());
            mark(self, mover, pieces, &mut steps, Window::OFFSETS, place);
        } else {
            mark(self, mover, all(self), &mut steps, Window::OFFSETS, place);
        }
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

    /// As [`Game::reach`], if `others` were the only units on the board.
    pub fn reach_among<'a>(&self, unit: &Unit, others: impl Iterator<Item = &'a Unit>) -> Reach {
        let (board, class) = (self.board(), unit.kind.class());
        let mut window = Window::new(board, board.costs(class), unit.hex, class, unit.points());
        let mut steps = window.steps;
        let pieces = (others, board.ring(unit.hex, 0, window.radius as u8));
        let place = |hex| window.place(hex);
        mark(self, (unit.kind, unit.owner), pieces, &mut steps, Window::OFFSETS, place);
        window.steps = steps;
        window.reach()
    }

    /// The hexes that a unit enters on a cheapest way to `to` in its present move.
    pub fn path(&self, unit: &Unit, to: Hex) -> Option<Vec<Hex>> {
        self.window(unit).path(to)
    }
}
