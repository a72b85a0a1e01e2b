//! The first commands of plans that set off for somewhere else than their goal.
//!
//! A worker brakes over the last 48 pixels before its destination, and takes the path that the game
//! gives it, which is often poor. One that is bound elsewhere until the last moment keeps its speed,
//! and can come in from a side from which it leaves again without stopping.
//!
//! Each detour comes with a rank for the search. The lowest is tried first.

use tempi_sim::{Command, Direction, Fine, Point, Worker};

use super::landings::Landings;
use super::script::{Script, TimedCommand};
use crate::planner::context::Context;
use crate::planner::model::{Patch, PatchIndex};

/// Only so many of the nearest patches are aimed at.
const AIMS: usize = 9;
/// Move commands fan out to either side of the way to the depot, this many 256ths of a turn apart.
const MOVE_ANGLE: i32 = 10;
/// Their lengths in pixels, and how many go to each side. The game walks a short one in a straight
/// line. A long one leads past the depot, so the worker does not brake at all.
const MOVE_FANS: [(i32, i32); 2] = [(SHORT_MOVE, 6), (230, 3)];
const SHORT_MOVE: i32 = 64;
/// The angles of the move commands that make a worker swerve.
const SWERVE_ANGLES: [i32; 2] = [-48, 48];

/// Right-clicks on other patches on the way to `goal`.
pub fn out(
    start: &Worker,
    goal: PatchIndex,
    landings: &Landings,
    context: &Context,
) -> Vec<(f32, TimedCommand)> {
    let Context { scene, tuning, .. } = context;
    let mut aims = patches_near(scene.patch(goal).position, context);
    aims.retain(|&(_, aim)| start.target().map(Command::RightClick) != Some(aim));
    // A click that lands with the delivery is the best, but it must be sent before the delivery is
    // seen, and a reset may make that unsafe.
    let frames =
        [0, landings.on_sight(), landings.on_sight() + 7].map(|frame| landings.not_before(frame));
    let on = |(delay, frame): (usize, _)| {
        let rank = tuning.detour_rank + tuning.rank_of_delay * delay as f32;
        aims.iter().map(move |&(remoteness, aim)| {
            (rank + tuning.rank_of_remoteness * remoteness, TimedCommand::new(frame, aim))
        })
    };
    frames.into_iter().enumerate().flat_map(on).collect()
}

/// Right-clicks on other patches, and move commands, after a pick-up.
pub fn home(
    start: &Worker,
    landings: &Landings,
    tries_moves: bool,
    context: &Context,
) -> Vec<(f32, TimedCommand)> {
    let Context { scene, tuning, ingredients, .. } = context;
    // Only a leg that begins with a pick-up has its whole length to gain on.
    if start.order().is_interruptible() || !ingredients.returns {
        return Vec::new();
    }
    // The nearest is the worker's own.
    let clicks = patches_near(start.position(), context).into_iter().skip(1);
    let mut aims: Vec<_> = clicks
        .map(|(remoteness, aim)| {
            (tuning.home_click_rank + tuning.rank_of_home_remoteness * remoteness, aim)
        })
        .collect();
    if tries_moves && ingredients.moves {
        let (here, depot) = (start.position(), scene.depot().ring());
        let nearest = Point::new(
            here.x.clamp(depot.left, depot.right),
            here.y.clamp(depot.top, depot.bottom),
        );
        let aim = |(length, step): (i32, i32)| {
            let rank = tuning.move_rank + tuning.rank_of_angle * step.abs() as f32;
            Some((
                rank,
                move_towards(here, here.bearing_to(nearest), step * MOVE_ANGLE, length, context)?,
            ))
        };
        let fan = |(length, steps): (i32, i32)| (-steps..=steps).map(move |step| (length, step));
        aims.extend(MOVE_FANS.into_iter().flat_map(fan).filter_map(aim));
    }
    // On the frame of the pick-up a command costs nothing, since the worker stands for two anyway.
    let frames = [landings.not_before(0), landings.on_sight()];
    let on = |(delay, frame): (usize, _)| {
        let rank = tuning.rank_of_home_delay * delay as f32;
        aims.iter().map(move |&(own, aim)| (rank + own, TimedCommand::new(frame, aim)))
    };
    let possible = frames.into_iter().filter(|&frame| landings.allows(frame, &Script::default()));
    possible.enumerate().flat_map(on).collect()
}

/// Commands that turn a carrier to either side just before the depot, so that it meets the depot at
/// a slant and keeps its speed. A right-click also says where it sets off for after its delivery, so
/// those are on the patches nearest to `origin`.
pub fn swerves(
    worker: &Worker,
    origin: Point,
    tries_moves: bool,
    context: &Context,
) -> Vec<Command> {
    let (scene, here) = (&context.scene, worker.position());
    let is_to_the_right =
        |patch: &Patch| here.bearing_to(patch.position).0.wrapping_sub(worker.course().0) < 128;
    let click = |right: bool| {
        let patches = scene.live_patches().map(|patch| scene.patch(patch));
        let nearest = patches
            .filter(|patch| is_to_the_right(patch) == right)
            .min_by_key(|patch| patch.position.distance(origin))?;
        Some(Command::RightClick(nearest.solid))
    };
    let moves = SWERVE_ANGLES.into_iter().filter(|_| tries_moves && context.ingredients.moves);
    let moves =
        moves.filter_map(|angle| move_towards(here, worker.course(), angle, SHORT_MOVE, context));
    let clicks =
        [false, true].into_iter().filter(|_| worker.is_ghost() && context.ingredients.detours);
    clicks.filter_map(click).chain(moves).collect()
}

/// A move of `length` pixels, `angle` off `direction`. The game shifts a target that is on unwalkable
/// ground in a way that is not modelled, so there is none for that.
fn move_towards(
    from: Point,
    direction: Direction,
    angle: i32,
    length: i32,
    context: &Context,
) -> Option<Command> {
    let direction = Direction(direction.0.wrapping_add(angle as u8));
    let to = (Fine::from(from) + direction.step(length * 256)).pixel();
    context.scene.has_room(to).then_some(Command::Move(to))
}

/// Right-clicks on the patches nearest to `spot`, each with the number that are nearer.
fn patches_near(spot: Point, context: &Context) -> Vec<(f32, Command)> {
    let scene = &context.scene;
    let mut patches: Vec<_> = scene.live_patches().map(|patch| scene.patch(patch)).collect();
    patches.sort_by_key(|patch| patch.position.distance(spot));
    patches.truncate(if context.ingredients.detours { AIMS } else { 0 });
    let click =
        |(nearer, patch): (usize, &Patch)| (nearer as f32, Command::RightClick(patch.solid));
    patches.into_iter().enumerate().map(click).collect()
}
