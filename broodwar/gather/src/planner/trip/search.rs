//! Searches for plans, best first, one small expansion at a time.
//!
//! An expansion takes one script as its *prefix*, and tries one more command on every frame along
//! it: a return on the way home, a right-click on the goal on the way out. Either makes the game
//! plan a new path from there, and restarts the worker's ticks. The first prefixes are the empty
//! script and detours aimed at other patches. The scripts that arrive soonest become prefixes in
//! turn.

use tempi_sim::{Worker, worker_box};

use super::cache::PlanCache;
use super::leg::{Leg, Plan, StateId};
use super::script::{Progress, Script, TimedCommand};
use crate::planner::context::Context;
use crate::planner::frames::{COMMAND_SPACING, COMMAND_TO_TICK, Frame, MAX_LEG, PIXELS_A_FRAME};
use crate::planner::model::{AllFree, Goal, LegEnd, NODE_WORK, PatchIndex, Rollout};

/// The goal and its nearest patches are aimed at first; this many in all.
const DETOUR_AIMS: usize = 6;
/// A prefix's rank is about the frames by which it arrives later than the best plan is done. These
/// stand in for that before a detour has been tried: its rank, and what is added for each nearer
/// patch and for each earlier frame on which it could have begun.
const DETOUR_RANK: f32 = -3.0;
const RANK_OF_REMOTENESS: f32 = 0.7;
const RANK_OF_DELAY: f32 = 3.0;
/// Added to the rank for each command of a prefix, and each frame that it leaves less to branch on.
const RANK_OF_COMMAND: f32 = 2.0;
const RANK_OF_FRAME: f32 = 0.15;
/// How much later than the best a plan home may arrive and still be kept: it may end in a better
/// state, or suffer less from a reset.
const HOME_SLACK: Frame = 4;

/// A leg to search, for a worker that has got this far with it.
#[derive(Clone, Copy)]
pub struct Request {
    pub from: StateId,
    pub goal: Goal,
    pub progress: Progress,
}

/// Does one expansion that the worker could use, and returns its work.
pub fn expand(request: &Request, cache: &mut PlanCache, context: &Context) -> u64 {
    let (Request { from, goal, progress }, field) = (*request, context.scene.field());
    let (start, known) = (cache.worker(from).clone(), cache.take_leg(from, goal));
    let (is_new, nodes_before) = (known.is_none(), field.search_nodes());
    let (leg, rollout) =
        (known.unwrap_or_else(|| Leg::new(goal)), Rollout::new(&context.scene, goal));
    let mut search = Search { context, cache, rollout, leg, work: 1 };
    if is_new {
        search.open(&start);
    }
    if let Some(prefix) = search.leg.take_prefix(&progress) {
        search.extend(start, prefix);
    }
    let Search { mut leg, work, .. } = search;
    leg.finish_expansion(context.tuning.command_cost);
    cache.put_leg(from, leg);
    work + NODE_WORK * (field.search_nodes() - nodes_before)
}

struct Search<'a> {
    context: &'a Context,
    cache: &'a mut PlanCache,
    rollout: Rollout<'a>,
    leg: Leg,
    work: u64,
}

impl Search<'_> {
    /// Gives a new leg its plan without commands, and its first prefixes.
    fn open(&mut self, start: &Worker) {
        let goes_there = self.rollout.patch().is_none_or(|patch| start.target() == Some(patch));
        if goes_there
            && let Some(end) = self.rollout.finish(start.clone(), 0, MAX_LEG, &mut self.work)
        {
            self.add_plan(Script::default(), &end);
        }
        self.leg.add_prefix(f32::MIN, Script::default());
        if let Goal::Patch(goal) = self.leg.goal() {
            self.add_detours(start, goal);
        }
    }

    fn add_detours(&mut self, start: &Worker, goal: PatchIndex) {
        let Context { scene, timing, ingredients, .. } = self.context;
        let mut aims: Vec<_> =
            scene.live_patches().filter(|&aim| aim == goal || ingredients.detours).collect();
        aims.sort_by_key(|&aim| scene.patch(aim).position.distance(scene.patch(goal).position));
        // A click that lands with the delivery is the best, but it must be sent before the
        // delivery is seen, and a reset may make that unsafe.
        for (delay, at) in [0, timing.latency() + 1, timing.latency() + 8].into_iter().enumerate() {
            for (remoteness, &aim) in aims.iter().take(DETOUR_AIMS).enumerate() {
                let aim = Some(scene.patch(aim).solid);
                if aim != start.target() {
                    let rank = DETOUR_RANK
                        + RANK_OF_REMOTENESS * remoteness as f32
                        + RANK_OF_DELAY * delay as f32;
                    self.leg.add_prefix(rank, Script::default().then(TimedCommand::new(at, aim)));
                }
            }
        }
    }

    /// Tries one more command on every frame after `prefix`.
    fn extend(&mut self, mut worker: Worker, prefix: Script) {
        let Context { scene, timing, ingredients, .. } = self.context;
        let (rollout, field, latency) = (self.rollout, scene.field(), timing.latency());
        let is_home = self.leg.goal() == Goal::Depot;
        let (slack, may_branch) =
            if is_home { (HOME_SLACK, ingredients.returns) } else { (0, ingredients.timed_clicks) };
        let first_branch = prefix.end().map_or(0, |end| end + COMMAND_SPACING);
        let mut limit = self.leg.soonest().map_or(MAX_LEG, |best| best + slack);
        let mut found = Vec::new();
        for frame in 0..MAX_LEG {
            if let Some(command) = prefix.landing_on(frame) {
                worker.obey(field, command);
            }
            // A worker that is bound elsewhere needs a plain way to its goal, however slow.
            let is_plain = prefix.commands().is_empty()
                && frame <= latency + 1
                && !is_home
                && worker.target() != rollout.patch();
            // BWAPI refuses a command on the frame of a landing or a pick-up.
            let is_refused =
                prefix.landing_on(frame - latency).is_some() || (is_home && frame == latency);
            if frame >= first_branch && !is_refused && (may_branch || is_plain) {
                let soonest = frame + rollout.least_frames(&worker).max(COMMAND_TO_TICK);
                if soonest > limit && !is_plain {
                    break;
                }
                let (last, mut branch) =
                    (TimedCommand::new(frame, rollout.patch()), worker.clone());
                branch.obey(field, last.command());
                let latest = if is_plain { MAX_LEG } else { limit };
                if let Some(end) = rollout.finish(branch, frame, latest, &mut self.work) {
                    limit = limit.min(end.done + slack);
                    found.push((prefix.then(last), end));
                }
            }
            worker.walk(field, frame as u32 + 1);
            worker.think(field, &AllFree);
            self.work += 1;
            if frame > 0 && rollout.is_near_target(&worker) {
                break;
            }
        }
        for (script, end) in found {
            if end.arrival <= limit || (script.commands().len() == 1 && !is_home) {
                self.add_plan(script, &end);
                self.add_prefix(script, &end, limit - slack);
            }
        }
    }

    fn add_prefix(&mut self, script: Script, end: &LegEnd, best: Frame) {
        let position = end.worker.fine_position();
        let digest = position.x.wrapping_mul(40_503) ^ position.y.wrapping_mul(257) ^ end.arrival;
        if !script.is_full() && self.leg.is_new_ending(digest) {
            let rank = (end.arrival - best) as f32
                + RANK_OF_COMMAND * script.commands().len() as f32
                + RANK_OF_FRAME * script.end().unwrap_or(0) as f32;
            self.leg.add_prefix(rank, script);
        }
    }

    fn add_plan(&mut self, script: Script, end: &LegEnd) {
        let &LegEnd { check, arrival, done, ref worker, .. } = end;
        let scene = &self.context.scene;
        let (to, extra_pixels) = match self.leg.goal() {
            Goal::Depot => (Some(self.cache.delivery(scene.field(), worker)), 0),
            Goal::Patch(patch) => {
                let patch = scene.patch(patch);
                let least = patch.bounds.ring().ring().gap(scene.depot());
                let to = self.cache.pick_up(scene.field(), patch.solid, worker.fine_position());
                (to, worker_box(worker.position()).gap(scene.depot()) - least)
            }
        };
        let detour_home = extra_pixels as f32 / PIXELS_A_FRAME as f32;
        if let Some(to) = to {
            self.leg.add_plan(Plan { script, check, arrival, done, to, detour_home });
        }
    }
}

#[cfg(test)]
mod tests {
    use tempi_sim::Point;

    use super::*;
    use crate::planner::fixture;

    #[test]
    fn it_finds_quicker_plans_than_none_and_each_plays_out_as_recorded() {
        let (context, mut cache) = (fixture::context(), PlanCache::default());
        let (field, patch) = (context.scene.field(), context.scene.patch(1).solid);
        let mut from = cache.pick_up(field, patch, Point::new(331, 440).into()).unwrap();
        for goal in [Goal::Depot, Goal::Patch(1)] {
            let request = Request { from, goal, progress: Progress::default() };
            (0..20).for_each(|_| _ = expand(&request, &mut cache, &context));
            let plans = cache.leg(from, goal).unwrap().plans();
            let plain = plans.iter().find(|plan| plan.script.commands().is_empty()).unwrap();
            assert!(plans[0].done < plain.done);
            for plan in plans {
                let (mut worker, last) =
                    (cache.worker(from).clone(), plan.script.end().unwrap_or(0));
                for frame in 0..=last {
                    if frame > 0 {
                        worker.walk(field, frame as u32);
                        worker.think(field, &AllFree);
                    }
                    plan.script
                        .landing_on(frame)
                        .into_iter()
                        .for_each(|command| worker.obey(field, command));
                }
                let end = Rollout::new(&context.scene, goal).finish(worker, last, MAX_LEG, &mut 0);
                assert_eq!(end.map(|end| end.done), Some(plan.done));
            }
            from = plans[0].to;
        }
    }
}
