//! BWAPI's command optimiser, as far as it touches workers.
//!
//! From level 1 it turns a gather into a right-click, and holds stops, returns and right-clicks on
//! units back until the end of the frame. It then sends them type by type, the newest first. Level 3
//! does the same to moves, and level 4 also rounds their target down to a tile's corner.

use crate::command::{GATHER, MOVE, RETURN_CARGO, RIGHT_CLICK_POSITION, RIGHT_CLICK_UNIT, STOP};

/// One frame's commands, as the game gets them.
pub(super) fn optimise(level: u32, records: Vec<[i32; 6]>) -> Vec<[i32; 6]> {
    let (mut sent, mut held) = (Vec::new(), Vec::new());
    for record @ [kind, unit, target, x, y, is_queued] in records {
        let corner = |pixel: i32| if level >= 4 { pixel & !31 } else { pixel };
        match kind {
            _ if level == 0 || is_queued != 0 => sent.push(record),
            GATHER => held.push([RIGHT_CLICK_UNIT, unit, target, x, y, 0]),
            STOP | RETURN_CARGO | RIGHT_CLICK_UNIT => held.push(record),
            MOVE | RIGHT_CLICK_POSITION if level >= 3 => {
                held.push([RIGHT_CLICK_POSITION, unit, target, corner(x), corner(y), 0])
            }
            _ => sent.push(record),
        }
    }
    held.reverse();
    held.sort_by_key(|record| record[0]);
    [sent, held].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_level_changes_what_bwapi_changes() {
        let [gather, click] = [GATHER, RIGHT_CLICK_UNIT].map(|kind| [kind, 1, 9, 0, 0, 0]);
        let (walk, stop) = ([MOVE, 1, -1, 70, 40, 0], [STOP, 2, -1, 0, 0, 0]);
        let (other_click, build) = ([RIGHT_CLICK_UNIT, 1, 8, 0, 0, 0], [2, 3, -1, 5, 6, 109]);
        let sent = vec![gather, other_click, stop, walk, build];
        assert_eq!(optimise(0, sent.clone()), sent);
        assert_eq!(optimise(1, sent.clone()), [walk, build, stop, other_click, click]);
        let rounded = [RIGHT_CLICK_POSITION, 1, -1, 64, 32, 0];
        assert_eq!(optimise(4, sent), [build, stop, rounded, other_click, click]);
    }
}
