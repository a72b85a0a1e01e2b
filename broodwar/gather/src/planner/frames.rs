//! Counting frames, and the game's timings that every part of the planner relies on.

use tempi_sim::{MINING_FRAMES, RESET_PERIOD, TICK, TOP_SPEED};

/// A frame, or a number of frames. It is signed because plans are full of differences.
pub type Frame = i32;

pub const TICK_FRAMES: Frame = TICK as Frame;
/// Frames from a command landing to the first tick on which the worker can arrive.
pub const COMMAND_TO_TICK: Frame = TICK_FRAMES + 1;
/// Commands to one worker land at least this many frames apart, so that each has acted before the
/// next.
pub const COMMAND_SPACING: Frame = 4;
/// The same after one that only has to turn a carrier, as one that lands with a pick-up does.
pub const TURN_SPACING: Frame = 2;
/// No leg of a trip takes this long.
pub const MAX_LEG: Frame = 200;
/// The mean frames for which one load holds a patch. Resets shorten it a little.
pub const MEAN_MINING: f32 = MINING_FRAMES as f32 - 0.5;
pub const PIXELS_A_FRAME: i32 = TOP_SPEED / 256;

/// The game's frame counter as a [`Frame`]. It wraps round well short of overflow, and in step
/// with the resets.
pub fn wrap(frame: u32) -> Frame {
    (frame % (RESET_PERIOD << 22)) as Frame
}

/// The first of `tick` and every 9th frame after it that is not before `frame`.
pub fn first_tick(tick: Frame, frame: Frame) -> Frame {
    tick + ((frame - tick).max(0) + TICK_FRAMES - 1) / TICK_FRAMES * TICK_FRAMES
}
