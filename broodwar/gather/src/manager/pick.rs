//! Which worker to take for a job, and when.

use tempi_sim::{GAS_TIMER, MINING_TIMER};

use super::crowd::Crowd;
use super::member::{Member, Task};
use super::rates::{MINING, WALK_OVERHEAD};
use super::route::{self, Routes};
use super::{Manager, Purchase, Resources, WorkerStatus};
use crate::{Order, Point, UnitId, Worker};

/// The cheapest few by terrain have their walks tried among the buildings.
const SHORTLIST: usize = 3;
/// If none of those gets through, or a builder is about to leave, so many are tried.
const MOST_TRIED: usize = 12;
/// A worker that is taken off gas costs these frames more, since another must walk there.
const REPLACEMENT: f32 = 120.0;
/// What a walk takes longer, on average, for each worker that it meets.
const FRAMES_A_BUMP: u32 = 3;
/// Being hemmed in by miners counts as so many bumps.
const HEMMED_IN: u32 = 20;
/// This many frames before the cheapest builder has to leave, all are considered.
const SOON: u32 = 64;
/// A builder may leave this many frames early, or late, if that gives it a clear way.
const EARLY: u32 = 5;
const LATE: u32 = 2;
/// A frame by which a builder may miss its money counts as much as this many frames of mining.
const PUNCTUALITY: f32 = 8.0;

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
        let (ranked, crowd) = (self.ranked(spot, filter), self.crowd());
        let cost = |walk: &Walk| walk.frames as f32 + loss(walk.member);
        let shortlist = self.walks_to(spot, &ranked, &crowd).take(SHORTLIST);
        let best = shortlist.min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        Some(Candidate { worker: best.member.id(), travel_frames: best.frames })
    }

    /// Frames from a move command given now until a worker that stands at `from` is at `to`, round
    /// all the buildings that are known. `None` if it would not get there.
    pub fn travel_frames(&self, from: Point, to: Point) -> Option<u32> {
        let area = self.layout.terrain().area();
        let is_on_map = area.contains(from) && area.contains(to);
        let walk = is_on_map.then(|| self.layout.walks().frames(from, to))??;
        Some(walk.saturating_add(self.landing() - self.frame()))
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
        let (ranked, crowd) = (self.ranked(spot, filter), self.crowd());
        let mut plans = self.walks_to(spot, &ranked, &crowd).map(|walk| {
            // It is missed for as long as it walks. Only if it leaves now is its phase known.
            let mut without = outlook.clone();
            without.remove(walk.member.id());
            let leaving_now = self.forecast_from(without, purchases).frame_when(cost);
            let leaving_now = leaving_now.unwrap_or(with_all.saturating_add(walk.frames));
            let share = (walk.frames as f32 / (leaving_now - now).max(1) as f32).min(1.0);
            let delay = leaving_now.saturating_sub(with_all) as f32 * share;
            Departure { walk, affordable: with_all.saturating_add(delay.round() as u32) }
        });
        let cheapest = plans.next()?;
        if cheapest.leaves() > now.saturating_add(SOON) {
            return Some(cheapest.builder(cheapest.leaves()));
        }
        // Bumps make a walk unpredictable, so the first that is due with a clear way goes. Failing
        // that, it is the best of those that are due when there is no other left to wait for.
        let plans: Vec<_> = [cheapest].into_iter().chain(plans).collect();
        let best = |is_eligible: &dyn Fn(&Departure) -> bool| {
            let eligible = plans.iter().filter(|plan| is_eligible(plan));
            eligible.min_by(|a, b| a.cost(now).total_cmp(&b.cost(now)))
        };
        let is_free = |it: &Departure| {
            let Walk { member, bumps, .. } = it.walk;
            // A command that has yet to land would change where its walk begins.
            let is_steered = member.in_flight.iter().any(|sent| sent.due > now as i32);
            bumps == 0 && !is_steered && member.worker.order != Order::MINING_MINERALS
        };
        let due = now.saturating_sub(LATE)..=now.saturating_add(EARLY);
        if let Some(clear) = best(&|it| is_free(it) && due.contains(&it.leaves())) {
            return Some(clear.builder(now));
        }
        let plan = best(&|it| it.leaves() > now).or_else(|| best(&|_| true))?;
        Some(plan.builder(plan.leaves().max(now)))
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

    /// The walks of the first of `ranked` that get to `spot`. Each is tried when it is asked for.
    fn walks_to<'a>(
        &'a self,
        spot: Point,
        ranked: &'a [(f32, &Member)],
        crowd: &'a Crowd,
    ) -> impl Iterator<Item = Walk<'a>> {
        let latency = self.landing() - self.frame();
        ranked.iter().take(MOST_TRIED).filter_map(move |&(_, member)| {
            let site = member.base.and_then(|id| self.site(id));
            let state = site.and_then(|site| site.gatherer()?.state_of(member.id()));
            let among = |others: &dyn Fn(u32) -> _| {
                self.layout.walks().way_from_now(&member.worker, state, spot, latency, others)
            };
            let (way, bumps) = match among(&|frame| crowd.standing(member.id(), frame)) {
                Some(way) => (way, 0),
                None => (among(&|_| Vec::new())?, HEMMED_IN),
            };
            let bumps = bumps + crowd.met_by(member.id(), &way);
            Some(Walk { member, frames: way.len() as u32 + FRAMES_A_BUMP * bumps, bumps })
        })
    }
}

/// A worker's walk to a job, if it is sent now.
struct Walk<'a> {
    member: &'a Member,
    frames: u32,
    /// The other workers that it is likely to meet.
    bumps: u32,
}

/// A builder's walk, and the frame on which the money is there without it.
struct Departure<'a> {
    walk: Walk<'a>,
    affordable: u32,
}

impl Departure<'_> {
    /// The frame on which it should leave, which may be past.
    fn leaves(&self) -> u32 {
        self.affordable.saturating_sub(self.walk.frames)
    }

    /// In frames of mining.
    fn cost(&self, now: u32) -> f32 {
        let Walk { member, frames, bumps } = self.walk;
        let late = now.saturating_add(frames).saturating_sub(self.affordable);
        frames as f32 + loss(member) + PUNCTUALITY * (late as f32 + (FRAMES_A_BUMP * bumps) as f32)
    }

    fn builder(&self, leaves: u32) -> Builder {
        let arrives = leaves.saturating_add(self.walk.frames);
        Builder { worker: self.walk.member.id(), leaves, arrives, affordable: self.affordable }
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
