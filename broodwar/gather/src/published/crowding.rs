//! The crowding check of the empty-space path. A worker under a move order collides with others,
//! so it gives the order up when one comes near.

use crate::{Fine, Point, Worker};

/// The side of a cell of the grid, in pixels.
const CELL: i32 = 8;
/// A worker claims a square of this many cells a side.
const BLOCK: i32 = 6;
/// Above 1.1 pixels a frame, in 256ths, the square is pushed a cell ahead.
const MOVING: i32 = 281;

/// Whether the square that worker `index` claims meets that of another worker.
pub(super) fn is_crowded(index: usize, workers: &[Worker]) -> bool {
    let own = block(&workers[index]);
    workers.iter().enumerate().any(|(place, other)| {
        let theirs = block(other);
        place != index && (own.x - theirs.x).abs() < BLOCK && (own.y - theirs.y).abs() < BLOCK
    })
}

fn block(worker: &Worker) -> Point {
    let cell = |pixel: i32, speed: i32| {
        pixel.div_euclid(CELL) + i32::from(speed > MOVING) - i32::from(speed < -MOVING)
    };
    let Fine { x, y } = worker.velocity;
    Point::new(cell(worker.position.x, x), cell(worker.position.y, y))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::UnitId;

    #[test]
    fn a_worker_looks_further_in_the_direction_that_it_moves() {
        let at = |id, x| Worker::new(UnitId(id), Point::new(x, 400));
        let mut pair = [at(0, 400), at(1, 448)];
        assert!(!is_crowded(0, &pair));
        pair[0].velocity = Fine::new(1280, 0);
        assert!(is_crowded(0, &pair));
        pair[1].velocity = Fine::new(1280, 0);
        assert!(!is_crowded(0, &pair));
    }
}
