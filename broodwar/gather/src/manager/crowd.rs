//! Where the gathering workers will be in the next few seconds, roughly. A worker that leaves a
//! mineral line under a move command bumps into them.

use tempi_sim::{OtherWorker, TOP_SPEED, worker_box};

use super::Manager;
use super::member::Member;
use super::rates::MINING;
use crate::{Order, Point, Rect, UnitId};

/// Further ahead than this, nothing useful can be said of them.
const FORESEEN: usize = 96;
/// Workers whose centres are this near across and down touch. The margin grows with time, by a
/// pixel in so many frames, since the tracks are rough.
const TOUCHING: u32 = 25;
const FRAMES_TO_A_PIXEL: u32 = 4;
/// Frames that a worker stands at the depot.
const AT_DEPOT: f32 = 4.0;

/// The workers' tracks.
pub(super) struct Crowd(Vec<(UnitId, Track)>);

impl Crowd {
    /// The workers on the move that `walker` may bump into, if it is on `way[n]` in `n` frames.
    pub fn met_by(&self, walker: UnitId, way: &[Point]) -> u32 {
        let meets = |track: &Track| {
            (0..).zip(way).take(FORESEEN).step_by(2).any(|(frame, here)| {
                let there = track.at(frame);
                let apart = there.x.abs_diff(here.x).max(there.y.abs_diff(here.y));
                apart <= TOUCHING + frame / FRAMES_TO_A_PIXEL && !track.is_still_there(frame)
            })
        };
        self.0.iter().filter(|(id, track)| *id != walker && meets(track)).count() as u32
    }

    /// The other workers that will be standing at work in `frame` frames, where they are now.
    pub fn standing(&self, walker: UnitId, frame: u32) -> Vec<OtherWorker> {
        let others =
            self.0.iter().filter(|(id, track)| *id != walker && track.is_still_there(frame));
        let other = |(_, track): &(_, Track)| OtherWorker {
            position: track.0[0].1,
            is_standing: true,
            waits_for_gas: false,
        };
        others.map(other).collect()
    }
}

/// One worker's way, as places with the frames on which it is there. It goes straight between them.
struct Track(Vec<(f32, Point)>);

impl Track {
    fn at(&self, frame: u32) -> Point {
        let frame = frame as f32;
        let place = self.0.iter().rposition(|stop| stop.0 <= frame).unwrap_or(0);
        let (left, from) = self.0[place];
        let (arrives, to) = self.0.get(place + 1).copied().unwrap_or((f32::INFINITY, from));
        let along =
            |a: i32, b: i32| a + ((b - a) as f32 * (frame - left) / (arrives - left)) as i32;
        Point::new(along(from.x, to.x), along(from.y, to.y))
    }

    /// Whether it has not left the place where it stands now.
    fn is_still_there(&self, frame: u32) -> bool {
        let leaves =
            self.0.windows(2).find(|stops| stops[1].1 != stops[0].1).map(|stops| stops[0].0);
        (frame as usize) < FORESEEN && leaves.is_none_or(|leaves| (frame as f32) < leaves)
    }

    fn stay(&mut self, frames: f32) {
        let (now, here) = self.0[self.0.len() - 1];
        self.0.push((now + frames, here));
    }

    /// Walks until it touches `bounds`.
    fn walk_to(&mut self, bounds: Rect) {
        let (now, here) = self.0[self.0.len() - 1];
        let Rect { left, top, right, bottom } =
            bounds.grown(1 + worker_box(Point::default()).right);
        let there = Point::new(here.x.clamp(left, right), here.y.clamp(top, bottom));
        self.0.push((now + 1.0 + (here.distance(there) * 256) as f32 / TOP_SPEED as f32, there));
    }
}

impl Manager {
    pub(super) fn crowd(&self) -> Crowd {
        let outside = self.members.iter().filter(|member| !member.worker.is_inside());
        Crowd(outside.map(|member| (member.id(), self.track(member))).collect())
    }

    fn track(&self, member: &Member) -> Track {
        let worker = &member.worker;
        let mut track = Track(vec![(0.0, worker.position)]);
        let Some(site) = member.base.and_then(|id| self.site(id)) else { return track };
        let source = self.status(member).target.or(worker.order_target).and_then(|id| {
            let patch = self.layout.minerals.get(id).map(|known| known.patch.bounds());
            patch.or_else(|| Some(self.layout.refinery(id)?.bounds()))
        });
        if worker.order == Order::MINING_MINERALS {
            track.stay(f32::from(worker.mining_timer) + 4.0);
        }
        if worker.has_cargo() || worker.order == Order::MINING_MINERALS {
            track.walk_to(site.seen.depot.bounds());
            track.stay(AT_DEPOT);
        }
        if let Some(source) = source {
            track.walk_to(source);
            track.stay(MINING);
        }
        track
    }
}
