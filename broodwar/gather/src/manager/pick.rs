//! Which worker to take for a job, and when.

use tempi_sim::{ACCELERATION, GAS_TIMER, MINING_TIMER, TOP_SPEED};

use super::member::{Member, Task};
use super::rates::{MINING, WALK_OVERHEAD};
use super::route::{self, Routes};
use super::{Manager, Purchase, Resources, WorkerStatus};
use crate::{Fine, Order, Point, UnitId, Worker};

/// The cheapest few by terrain have their walks tried among the buildings.
const SHORTLIST: usize = 3;
/// If none of those gets through, so many are tried in all.
const MOST_TRIED: usize = 12;
/// A worker that is taken off gas costs these frames more, since another must walk there.
const REPLACEMENT: f32 = 120.0;
/// A frame by which a builder is late counts as much as this many frames of mining.
const LATENESS: f32 = 6.0;

/// A worker for a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// Who is to go.
    pub worker: UnitId,
    /// Frames from a move command given now until it is there, the latency included.
    pub travel_frames: u32,
}

/// A worker that can be on a spot just as the money for a building is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Builder {
    /// Who is to go, as things stand. Until it is time, the choice may change from frame to frame.
    pub worker: UnitId,
    /// The frame on which to give it the move command. It is the present frame once it is time.
    pub leaves: u32,
    /// The frame on which it gets there.
    pub arrives: u32,
    /// The frame on which the money is there, without that worker's mining. It is earlier than
    /// `arrives` if the question came too late.
    pub affordable: u32,
}

impl Manager {
    /// The worker that costs the least mining to send to `spot`: its walk there, and the part of
    /// its trip that is thrown away. `None` if no worker can walk there. To take it, call
    /// [`release`](Self::release) and leave it out of later snapshots.
    ///
    /// This is a quick answer, from the terrain alone. [`find_worker`](Self::find_worker) also takes
    /// account of buildings.
    pub fn cheapest_worker(&self, spot: Point) -> Option<UnitId> {
        self.ranked(spot, |_| true).first().map(|(_, member)| member.id())
    }

    /// The cheapest worker for a job at `spot` of those that `filter` accepts, with its travel time.
    /// `None` if none can walk there. One that is stuck, inside a refinery, clearing a patch or on a
    /// walk is never offered.
    pub fn find_worker(
        &self,
        spot: Point,
        filter: impl FnMut(&WorkerStatus) -> bool,
    ) -> Option<Candidate> {
        let shortlist = self.shortlist(spot, self.ranked(spot, filter), SHORTLIST);
        let cost = |&(member, travel): &(&Member, u32)| travel as f32 + loss(member);
        let (member, travel_frames) =
            shortlist.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        Some(Candidate { worker: member.id(), travel_frames })
    }

    /// Frames from a move command given now until a worker that stands at `from` is at `to`, round
    /// all the buildings that are known. `None` if it would not get there.
    pub fn travel_frames(&self, from: Point, to: Point) -> Option<u32> {
        let area = self.layout.terrain().area();
        let is_on_map = area.contains(from) && area.contains(to);
        is_on_map.then(|| self.travel(&Worker::new(UnitId(-1), from), to))?
    }

    /// Who is to leave for `spot`, and on which frame, to be there just as `cost` can be paid.
    /// `purchases` have the first claim on the money, as in [`forecast`](Self::forecast).
    /// `None` if the money never comes, or no worker that `filter` accepts can walk there.
    ///
    /// Ask on every frame. Once [`leaves`](Builder::leaves) is the present frame,
    /// [`release`](Self::release) the worker and move it to the spot.
    pub fn plan_builder(
        &self,
        spot: Point,
        cost: Resources,
        purchases: &[Purchase],
        filter: impl FnMut(&WorkerStatus) -> bool,
    ) -> Option<Builder> {
        let (now, outlook) = (self.frame(), self.outlook());
        let with_all = self.forecast_from(outlook.clone(), purchases).frame_when(cost)?;
        let mut ranked = self.ranked(spot, filter);
        let time_left = (with_all - now) as f32;
        let lateness = |travel: f32, time_left: f32| LATENESS * (travel - time_left).max(0.0);
        let is_soon = time_left < 1.5 * ranked.first()?.0 + MINING;
        let rough =
            |&(walk, member): &(f32, &Member)| walk + loss(member) + lateness(walk, time_left);
        ranked.sort_by(|a, b| rough(a).total_cmp(&rough(b)));
        let plan = |(member, travel): (&Member, u32)| {
            // It is missed for as long as it walks. Only if it leaves now is its phase known.
            let mut without = outlook.clone();
            without.remove(member.id());
            let leaving_now = self.forecast_from(without, purchases).frame_when(cost);
            let leaving_now = leaving_now.unwrap_or(with_all.saturating_add(travel));
            let share = (travel as f32 / (leaving_now - now).max(1) as f32).min(1.0);
            let delay = leaving_now.saturating_sub(with_all) as f32 * share;
            let affordable = with_all.saturating_add(delay.round() as u32);
            let leaves = affordable.saturating_sub(travel).max(now);
            let builder = Builder {
                worker: member.id(),
                leaves,
                arrives: leaves.saturating_add(travel),
                affordable,
            };
            let late = lateness(travel as f32, (affordable - now) as f32);
            (travel as f32 + loss(member) + late, builder)
        };
        let shortlist = self.shortlist(spot, ranked, if is_soon { SHORTLIST } else { 1 });
        shortlist.into_iter().map(plan).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
    }

    /// The workers that can be had, cheapest first, each with the frames of its walk by terrain.
    fn ranked(
        &self,
        spot: Point,
        mut filter: impl FnMut(&WorkerStatus) -> bool,
    ) -> Vec<(f32, &Member)> {
        let terrain = self.layout.terrain();
        if !terrain.area().contains(spot) {
            return Vec::new();
        }
        let routes = Routes::to(spot, terrain);
        let available = self.members.iter().filter(|member| member.is_available());
        let mut ranked: Vec<_> = available
            .filter(|member| filter(&self.status(member)))
            .filter_map(|member| {
                Some((routes.frames_from(member.worker.position, terrain)?, member))
            })
            .collect();
        ranked.sort_by(|a, b| (a.0 + loss(a.1)).total_cmp(&(b.0 + loss(b.1))));
        ranked
    }

    /// The first `count` of `ranked` that get to `spot`, with their travel times.
    fn shortlist<'a>(
        &self,
        spot: Point,
        ranked: Vec<(f32, &'a Member)>,
        count: usize,
    ) -> Vec<(&'a Member, u32)> {
        let tried = ranked.into_iter().take(MOST_TRIED);
        let through =
            tried.filter_map(|(_, member)| Some((member, self.travel(&member.worker, spot)?)));
        through.take(count).collect()
    }

    fn travel(&self, worker: &Worker, spot: Point) -> Option<u32> {
        let walk = self.layout.walks().frames(worker.position, spot)?;
        // The trial starts at rest, and a worker keeps its speed through a turn.
        let speed = worker.velocity.distance(Fine::default()).min(TOP_SPEED) as f32;
        let head_start = speed * (1.0 - speed / (2.0 * TOP_SPEED as f32)) / ACCELERATION as f32;
        Some((self.landing() - self.frame()).saturating_add(walk.saturating_sub(head_start as u32)))
    }
}

/// The frames of gathering that are lost by taking `member`, its walk aside.
fn loss(member: &Member) -> f32 {
    let is_on_gas = matches!(member.task, Task::Gas(_));
    wasted_frames(&member.worker) + if is_on_gas { REPLACEMENT } else { 0.0 }
}

/// The frames of work that are lost, or at best put off, if the worker is called away now.
pub(super) fn wasted_frames(worker: &Worker) -> f32 {
    let walk = route::frames(128) + WALK_OVERHEAD;
    match worker.order {
        _ if worker.has_cargo() => walk + MINING,
        Order::MINING_MINERALS => {
            walk + f32::from(MINING_TIMER.saturating_sub(worker.mining_timer))
        }
        Order::HARVEST_GAS => walk + f32::from(GAS_TIMER.saturating_sub(worker.mining_timer)),
        order if order.is_gathering() || order.is_gathering_gas() => WALK_OVERHEAD,
        _ => 0.0,
    }
}
