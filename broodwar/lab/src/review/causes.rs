//! Why a prediction failed, guessed from what happened round the worker just before.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;
use tempi_gather::{Obstacle, Order, RecordedFrame, UnitId, Worker};
use tempi_sim::{NEAR_PATCH, Point, Rect};

use super::lock::centre;

/// A refusal or a skipped frame spoils predictions for this long.
const AFTERMATH: u32 = 24;
/// A change among the buildings matters for a leg of a trip, within this many pixels.
const LEG: u32 = 90;
const NEARBY: i32 = 192;
/// A unit within this gap of a worker may have been in its way.
const TOUCHING: i32 = 16;
/// So many failures in one square of `PLACE` pixels are no accident.
const PLACE: i32 = 96;
const HABIT: u32 = 3;

/// A prediction that did not come true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The frame on which the worker did something else.
    pub frame: u32,
    /// The worker's id.
    pub worker: i32,
    /// Where it was.
    pub position: Point,
    /// The likely cause.
    pub cause: Cause,
}

/// The likely cause of a [`Failure`]. The first that fits is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The manager was not shown every frame.
    SkippedFrames,
    /// BWAPI refused a command.
    RefusedCommand,
    /// A command did not land on the frame on which it was due.
    LostCommand,
    /// The worker took up an order that the manager did not give.
    ForeignCommand,
    /// A building or a patch nearby had just come or gone.
    ChangedBuildings,
    /// It touched a worker that was waiting for gas.
    GasQueue,
    /// It touched an egg, or another worker while it could not pass through that.
    Collision,
    /// It was at a depot or a patch, where the game's hidden timer decides on which frame it acts.
    HiddenTimer,
    /// Predictions keep failing at this place.
    UnknownObstacle,
    /// Nothing in the recording explains it.
    Unexplained,
}

impl Cause {
    /// What a bot's author can do about it.
    pub fn advice(self) -> &'static str {
        match self {
            Self::SkippedFrames => "Call the manager on every frame.",
            Self::RefusedCommand => "The worker may have been stunned, or the patch out of sight.",
            Self::LostCommand => {
                "The game dropped it, or the latency is not what BWAPI reports. Check whether your \
                 bot sends very many commands in one frame."
            }
            Self::ForeignCommand => {
                "Your bot probably still commands this worker. Take a worker back before you do."
            }
            Self::ChangedBuildings => "This passes as soon as the planner has found new paths.",
            Self::GasQueue => "Fewer workers on this refinery make a shorter queue.",
            Self::Collision => "This costs a few frames, and cannot be foreseen exactly.",
            Self::HiddenTimer => "A few are normal: units made or lost anywhere shift this timer.",
            Self::UnknownObstacle => {
                "Something stands here that the manager is not shown, or the ground differs from \
                 what BWAPI reports. Check that all buildings are listed."
            }
            Self::Unexplained => {
                "A few are normal. If there are many, send the recording with a bug report."
            }
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::SkippedFrames => "skipped frames",
            Self::RefusedCommand => "a refused command",
            Self::LostCommand => "a lost or late command",
            Self::ForeignCommand => "a command from elsewhere",
            Self::ChangedBuildings => "a building or patch came or went",
            Self::GasQueue => "the queue for gas",
            Self::Collision => "a collision",
            Self::HiddenTimer => "the game's hidden timer",
            Self::UnknownObstacle => "an unknown obstacle",
            Self::Unexplained => "unexplained",
        })
    }
}

/// What is remembered of one worker. Each number is a frame.
#[derive(Default)]
struct Trail {
    last: Option<Worker>,
    /// When its commands are due.
    due: Vec<u32>,
    refused: Option<u32>,
    lost: Option<u32>,
    foreign: Option<u32>,
}

/// What has happened lately.
#[derive(Default)]
pub(super) struct History {
    last_frame: Option<u32>,
    skipped: Option<u32>,
    trails: HashMap<UnitId, Trail>,
    standing: Vec<Obstacle>,
    /// Where something came or went, and when.
    changes: Vec<(Point, u32)>,
    failures_by_place: HashMap<(i32, i32), u32>,
}

impl History {
    /// Takes in what `frame` shows, and counts the commands that turn out to be lost.
    pub fn note(&mut self, frame: &RecordedFrame) -> u64 {
        let (game, now) = (&frame.snapshot, frame.snapshot.frame);
        let before = self.last_frame.replace(now);
        if before.is_some_and(|before| now - before > 1) {
            self.skipped = Some(now);
        }
        for id in frame.refused() {
            let trail = self.trails.entry(id).or_default();
            trail.due.pop();
            trail.refused = Some(now);
        }
        let mut lost = 0;
        for worker in &game.workers {
            let trail = self.trails.entry(worker.id).or_default();
            trail.note(worker, now);
            lost += u64::from(trail.lost == Some(now));
        }
        let patches = game.patches.iter().filter(|it| {
            centre(Rect::new(it.position.x, it.position.y, it.position.x, it.position.y)).is_some()
        });
        let patches = patches.map(|patch| Obstacle::mineral(patch.id, patch.position));
        let standing: Vec<Obstacle> = game.obstacles.iter().copied().chain(patches).collect();
        if standing != self.standing {
            let mut all: Vec<&Obstacle> = standing.iter().chain(&self.standing).collect();
            all.sort_unstable_by_key(|it| (it.id, it.bounds.left, it.bounds.top));
            let changed =
                all.chunk_by(|a, b| a == b).filter(|same| same.len() == 1 && before.is_some());
            self.changes.retain(|&(_, then)| now - then <= LEG);
            self.changes.extend(changed.filter_map(|one| Some((centre(one[0].bounds)?, now))));
            self.standing = standing;
        }
        lost
    }

    /// Takes in what the manager sent on `frame`.
    pub fn note_commands(&mut self, frame: &RecordedFrame) {
        let due = frame.snapshot.frame.saturating_add(frame.snapshot.latency.min(LEG));
        for command in &frame.commands {
            self.trails.entry(command.worker).or_default().due.push(due);
        }
    }

    /// `worker` has just done something else than was predicted. It `is_lost` if the planner found no
    /// small correction that accounts for that.
    pub fn explain(&mut self, worker: &Worker, frame: &RecordedFrame, is_lost: bool) -> Failure {
        let Point { x, y } = worker.position;
        let is_sane = centre(Rect::new(x, y, x, y)).is_some();
        let cause = if is_sane { self.cause(worker, frame, is_lost) } else { Cause::Unexplained };
        Failure {
            frame: frame.snapshot.frame,
            worker: worker.id.0,
            position: worker.position,
            cause,
        }
    }

    fn cause(&mut self, worker: &Worker, frame: &RecordedFrame, is_lost: bool) -> Cause {
        let (game, here) = (&frame.snapshot, worker.position);
        let is_recent = |then: Option<u32>| then.is_some_and(|then| game.frame - then <= AFTERMATH);
        let trail = self.trails.entry(worker.id).or_default();
        let touches = |bounds| centre(bounds).is_some() && worker.bounds().gap(bounds) <= TOUCHING;
        let is_beside = |other: &&Worker| {
            let apart = other.position.x.abs_diff(here.x).max(other.position.y.abs_diff(here.y));
            other.id != worker.id && apart <= 23 + TOUCHING as u32
        };
        let mut beside = game.workers.iter().chain(&game.other_workers).filter(is_beside);
        let is_solid = !worker.order.is_gathering() && !worker.order.is_gathering_gas();
        let is_change = |&(spot, then): &(Point, u32)| {
            game.frame - then <= LEG && spot.distance(here) <= NEARBY
        };
        let is_near = |spot: Point| spot.x.abs_diff(here.x).max(spot.y.abs_diff(here.y)) < 256;
        let depots = game.depots.iter().filter(|it| is_near(it.position)).map(|it| it.bounds());
        let patches = game.patches.iter().filter(|it| is_near(it.position)).map(|it| it.bounds());
        let is_at_work = depots.chain(patches).any(|it| worker.bounds().gap(it) <= NEAR_PATCH);
        let signs = [
            (Cause::SkippedFrames, is_recent(self.skipped)),
            (Cause::RefusedCommand, is_recent(trail.refused)),
            (Cause::LostCommand, is_recent(trail.lost)),
            (Cause::ForeignCommand, is_recent(trail.foreign)),
            (Cause::ChangedBuildings, self.changes.iter().any(is_change)),
            (Cause::GasQueue, beside.clone().any(|other| other.order == Order::WAIT_FOR_GAS)),
            (Cause::Collision, game.eggs.iter().any(|egg| touches(egg.bounds))),
            (Cause::Collision, is_solid && beside.next().is_some()),
            (Cause::HiddenTimer, is_at_work && !is_lost),
        ];
        signs.into_iter().find(|sign| sign.1).map(|sign| sign.0).unwrap_or_else(|| {
            let count = self.failures_by_place.entry((here.x / PLACE, here.y / PLACE)).or_default();
            *count += 1;
            if *count >= HABIT { Cause::UnknownObstacle } else { Cause::Unexplained }
        })
    }
}

impl Trail {
    fn note(&mut self, worker: &Worker, now: u32) {
        let Some(before) = self.last.replace(*worker) else { return };
        let has_changed =
            (before.order, before.order_target) != (worker.order, worker.order_target);
        // A command that lands sends a gathering worker through an order that tidies up. Otherwise
        // only a pick-up does.
        let is_tidying = |worker: &Worker| !worker.order.is_interruptible() && !worker.is_inside();
        let has_picked_up = worker.has_cargo() && !before.has_cargo();
        let shows_landing = is_tidying(worker) && !is_tidying(&before) && !has_picked_up;
        if self.due.contains(&now) && !has_changed && worker.order != Order::MOVE {
            self.lost = Some(now);
        } else if shows_landing && self.due.is_empty() {
            self.foreign = Some(now);
        }
        // One that is a little late is still taken for the manager's.
        self.due.retain(|&due| due.saturating_add(2) > now);
    }
}
