//! What the player sees. Sight goes by distance alone.

use tempi_gather::Point;

use super::show::{record, write_new_unit};
use super::world::{Piece, World};
use crate::block::Block;
use crate::ground::{self, TILE};
use crate::layout::unit::{EXISTS, IS_VISIBLE};
use crate::layout::{event, grid};

/// Pixels within which a depot, and any other unit, sees the centre of a patch, building or tile.
const DEPOT_SIGHT: i32 = 336;
const SIGHT: i32 = 240;
/// Frames from one update of the grids of tiles to the next.
const TILES_EVERY: u32 = 8;

impl World {
    /// Notes what has come into sight or left it. On frame 0 every unit can be read.
    pub fn lift_fog(&mut self, block: &mut [u8]) -> Vec<[i32; 2]> {
        let sight =
            |piece: &Piece| if piece.kind.depot_race().is_some() { DEPOT_SIGHT } else { SIGHT };
        let eyes: Vec<_> = self.own().map(|(_, piece)| (piece.position, sight(piece))).collect();
        let is_first_frame = self.frame() == 0;
        if !is_first_frame && self.frame().is_multiple_of(TILES_EVERY) {
            self.light_tiles(block, &eyes);
        }
        let mut events = Vec::new();
        for (&id, piece) in &mut self.pieces {
            let Point { x, y } = piece.position;
            let is_shown = eyes
                .iter()
                .any(|&(eye, sight)| (eye.x - x).pow(2) + (eye.y - y).pow(2) <= sight * sight);
            let is_readable = is_shown || is_first_frame;
            let is_new = is_first_frame || (piece.is_own && !piece.is_readable);
            let record = record(block, id);
            if is_new && !record.flag(EXISTS) {
                write_new_unit(record, self.player as i32, piece.kind, piece.position);
            }
            let happenings = [
                (event::UNIT_CREATE, is_new),
                (event::UNIT_COMPLETE, is_new && piece.unfinished.is_none()),
                (event::UNIT_DISCOVER, is_readable && !piece.is_readable),
                (event::UNIT_SHOW, is_shown && !piece.is_shown),
                (event::UNIT_HIDE, !is_shown && piece.is_shown),
                (event::UNIT_EVADE, !is_readable && piece.is_readable),
            ];
            events.extend(
                happenings
                    .iter()
                    .filter(|happening| happening.1)
                    .map(|happening| [happening.0, id.0]),
            );
            (piece.is_readable, piece.is_shown) = (is_readable, is_shown);
            record.set_flag(EXISTS, is_readable);
            record.set_flag(IS_VISIBLE + self.player, is_shown);
        }
        for (id, piece) in self.gone.drain(..) {
            record(block, id).set_flag(EXISTS, false);
            record(block, id).set_flag(IS_VISIBLE + self.player, false);
            if piece.is_readable {
                events.extend(
                    [event::UNIT_HIDE, event::UNIT_EVADE, event::UNIT_DESTROY]
                        .map(|kind| [kind, id.0]),
                );
            }
        }
        events
    }

    /// Marks the tiles in sight as visible and explored. Each eye is a place and its range.
    fn light_tiles(&mut self, block: &mut [u8], eyes: &[(Point, i32)]) {
        let Ok((width, height)) = ground::size(block) else { return };
        self.lit.drain(..).for_each(|(x, y)| block.set_flag(grid::is_visible(x, y), false));
        for &(eye, sight) in eyes {
            let tiles = |centre: i32, count: usize| {
                (centre - sight).max(0) as usize / 32..count.min((centre + sight) as usize / 32 + 1)
            };
            let offset = |tile: usize, centre: i32| TILE * tile as i32 + TILE / 2 - centre;
            for x in tiles(eye.x, width) {
                for y in tiles(eye.y, height) {
                    if offset(x, eye.x).pow(2) + offset(y, eye.y).pow(2) <= sight * sight {
                        block.set_flag(grid::is_visible(x, y), true);
                        block.set_flag(grid::is_explored(x, y), true);
                        self.lit.push((x, y));
                    }
                }
            }
        }
    }
}
