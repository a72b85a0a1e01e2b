//! Searches for plans, best first, one small expansion at a time.
//!
//! An expansion takes one script as its *prefix*, and tries one more command on every frame along
//! it: a return on the way home, a right-click on the goal on the way out. Either makes the game
//! plan a new path from there, and restarts the worker's ticks. The first prefixes are the empty
//! script and the [`detours`](super::detours). The scripts that arrive soonest become prefixes in
//! turn. A prefix home may also get a [`swerve`], and a new leg may [`borrow`] plans from others.

mod borrow;
mod swerve;

use tempi_sim::{GAS_TIMER, MINING_FRAMES, Order, Worker, worker_box};

use super::cache::PlanCache;
use super::detours;
use super::landings::Landings;
use super::leg::{Leg, Needs, Plan, Prefix, StateId};
use super::script::{Progress, Script, TimedCommand};
use crate::planner::context::Context;
use crate::planner::frames::{COMMAND_TO_TICK, Frame, MAX_LEG, PIXELS_A_FRAME, first_tick};
use crate::planner::model::{AllFree, Goal, LegEnd, NODE_WORK, PatchIndex, Rollout};

/// Added to a prefix's rank for each frame that it leaves less to branch on.
const RANK_OF_FRAME: f32 = 0.15;

/// A leg to search, for a worker that has got this far with it.
#[derive(Clone, Copy)]
pub struct Request {
    pub from: StateId,
    pub goal: Goal,
    pub progress: Progress,
    /// Whether the base has room enough for move commands to be worth trying.
    pub tries_moves: bool,
    /// Where the worker is likely to go after a leg home.
    pub next_patch: Option<PatchIndex>,
}

/// Does one expansion that the worker could use, and returns its work.
pub fn expand(request: &Request, cache: &mut PlanCache, context: &Context) -> u64 {
    let (Request { from, goal, .. }, field) = (*request, context.scene.field());
    let (known, nodes_before) = (cache.take_leg(from, goal), field.search_nodes());
    let start = cache.worker(from).clone();
    let mut search = Search {
        landings: Landings::new(&start, cache.first_landing(from), &context.timing),
        rollout: Rollout::new(&context.scene, goal),
        leg: Leg::new(goal),
        work: 1,
        request: *request,
        start,
        context,
        cache,
    };
    match known {
        Some(leg) if leg.is_stale() => search.replay(leg, request.tries_moves),
        Some(leg) => search.leg = leg,
        None => search.open(request.tries_moves),
    }
    match search.leg.take_prefix(&request.progress).filter(|it| it.script.has_live_aims(field)) {
        Some(Prefix { script, swerves: true }) => search.swerve(script),
        Some(Prefix { script, .. }) => search.extend(script),
        None => {}
    }
    let Search { mut leg, work, .. } = search;
    leg.finish_expansion(context.tuning.command_cost);
    cache.put_leg(from, leg);
    work + NODE_WORK * (field.search_nodes() - nodes_before)
}

struct Search<'a> {
    context: &'a Context,
    cache: &'a mut PlanCache,
    start: Worker,
    landings: Landings,
    rollout: Rollout<'a>,
    leg: Leg,
    work: u64,
    request: Request,
}

impl Search<'_> {
    /// Gives a new leg its plan without commands, and its first prefixes.
    fn open(&mut self, tries_moves: bool) {
        if self.rollout.is_bound_for_goal(&self.start) {
            self.try_script(Script::default());
        }
        self.leg.add_prefix(f32::MIN, Script::default());
        let detours = match self.leg.goal() {
            Goal::Depot => detours::home(&self.start, &self.landings, tries_moves, self.context),
            Goal::Patch(goal) => detours::out(&self.start, goal, &self.landings, self.context),
        };
        for (rank, first) in detours {
            self.leg.add_prefix(rank, Script::default().then(first));
        }
        self.borrow_plans();
    }

    /// Plays the plans of a stale leg again. If all hold it goes on as it was, and otherwise its
    /// search starts anew from what they now do.
    fn replay(&mut self, mut stale: Leg, tries_moves: bool) {
        for plan in stale.plans() {
            if plan.script.has_live_aims(self.context.scene.field()) {
                self.try_script(plan.script);
            }
        }
        if self.leg.plans() == stale.plans() {
            stale.mark_checked();
            self.leg = stale;
        } else {
            self.open(tries_moves);
        }
    }

    /// The worker at the end of frame `last` of `script`, unless no command is safe by then.
    fn play(&mut self, script: &Script, last: Frame) -> Option<Worker> {
        let (field, mut worker) = (self.context.scene.field(), self.start.clone());
        for frame in 0..=last {
            if frame > 0 && !self.step(&mut worker, frame) {
                return None;
            }
            script.landing_on(frame).into_iter().for_each(|command| worker.obey(field, command));
        }
        Some(worker)
    }

    fn try_script(&mut self, script: Script) {
        let last = script.end().unwrap_or(0);
        if let Some(worker) = self.play(&script, last)
            && let Some(end) = self.rollout.finish(worker, last, MAX_LEG, &mut self.work)
        {
            self.add_plan(script, &end);
        }
    }

    /// Plays `frame`, and says whether a further command is still safe.
    fn step(&mut self, worker: &mut Worker, frame: Frame) -> bool {
        let field = self.context.scene.field();
        worker.walk(field, frame as u32);
        worker.think(field, &AllFree);
        self.work += 1;
        // A carrier that is aimed at a neighbour's patch passes near it before its first tick.
        let is_turning = worker.has_cargo()
            && worker.order() == Order::MoveToMinerals
            && worker.order_timer() > 0;
        frame <= 1 || is_turning || !self.rollout.is_near_target(worker)
    }

    /// Tries one more command on every frame after `prefix`.
    fn extend(&mut self, prefix: Script) {
        let Context { scene, ingredients, tuning, .. } = self.context;
        let (rollout, field, mut worker) = (self.rollout, scene.field(), self.start.clone());
        let is_home = self.leg.goal() == Goal::Depot;
        // A plan home that is a little slower may end in a better state.
        let (slack, may_branch) = match is_home {
            true => (self.home_slack(), ingredients.returns),
            false => (tuning.out_slack.round() as Frame, ingredients.timed_clicks),
        };
        let first_branch =
            prefix.end().map_or(Frame::from(is_home), |end| end + prefix.spacing(self.leg.goal()));
        let mut limit = self.leg.soonest(self.needs(&prefix)).map_or(MAX_LEG, |best| best + slack);
        let mut found = Vec::new();
        for frame in 0..MAX_LEG {
            if let Some(command) = prefix.landing_on(frame) {
                worker.obey(field, command);
            }
            // A worker that is bound elsewhere needs a plain way to its goal, however slow.
            let is_plain = prefix.commands().is_empty()
                && frame <= self.landings.on_sight() + 1
                && !rollout.is_bound_for_goal(&self.start);
            if frame >= first_branch
                && self.landings.allows(frame, &prefix)
                && (may_branch || is_plain)
            {
                let arrival = frame + rollout.least_frames(&worker);
                if arrival.max(frame + COMMAND_TO_TICK) > limit && !is_plain {
                    break;
                }
                // One that is late only for its tick may be worth another command, if it has few.
                let is_in_time = first_tick(frame + COMMAND_TO_TICK, arrival) <= limit
                    || prefix.commands().is_empty();
                let last = TimedCommand::new(frame, rollout.command());
                if is_in_time {
                    let mut branch = worker.clone();
                    branch.obey(field, last.command());
                    let latest = if is_plain { MAX_LEG } else { limit };
                    if let Some(end) = rollout.finish(branch, frame, latest, &mut self.work) {
                        if !is_home || frame >= self.landings.on_sight() {
                            limit = limit.min(end.done + slack);
                        }
                        found.push((prefix.then(last), end, is_plain));
                    }
                }
            }
            if !self.step(&mut worker, frame + 1) {
                break;
            }
        }
        if is_home && may_branch {
            let soonest = found.iter().map(|(_, end, _)| end.arrival - (limit - slack)).min();
            self.add_swerves(prefix, soonest);
        }
        for (script, end, is_plain) in found {
            if end.done <= limit + 2 || is_plain {
                self.add_plan(script, &end);
            }
            if end.arrival <= limit || is_plain {
                self.add_prefix(script, &end, limit - slack);
            }
        }
    }

    /// Its rank is about the frames by which it arrives later than the best plan is done.
    fn add_prefix(&mut self, script: Script, end: &LegEnd, best: Frame) {
        let position = end.worker.fine_position();
        let digest = position.x.wrapping_mul(40_503) ^ position.y.wrapping_mul(257) ^ end.arrival;
        if !script.is_full() && self.leg.is_new_ending(digest) {
            let rank = (end.arrival - best) as f32
                + self.context.tuning.rank_of_command * script.commands().len() as f32
                + RANK_OF_FRAME * script.end().unwrap_or(0) as f32;
            self.leg.add_prefix(rank, script);
        }
    }

    fn home_slack(&self) -> Frame {
        let tuning = &self.context.tuning;
        (if self.start.is_carrying_gas() { tuning.gas_slack } else { tuning.home_slack }).round()
            as Frame
    }

    fn needs(&self, script: &Script) -> Needs {
        let is_early = |first: &TimedCommand| first.at() < self.landings.on_sight();
        Needs {
            sure_pick_up: self.leg.goal() == Goal::Depot
                && script.commands().first().is_some_and(is_early),
            room: script.has_move(),
        }
    }

    fn add_plan(&mut self, script: Script, end: &LegEnd) {
        let &LegEnd { check, arrival, done, ref worker, .. } = end;
        let (Context { scene, tuning, .. }, needs) = (self.context, self.needs(&script));
        let (to, penalty) = match self.leg.goal() {
            Goal::Depot => {
                let to =
                    self.cache.delivery(scene.field(), worker, self.landings.frames_to_next(done));
                let penalty = f32::from(needs.sure_pick_up) * tuning.early_command_penalty
                    + f32::from(needs.room) * tuning.move_penalty;
                (Some(to), penalty)
            }
            Goal::Patch(patch) => {
                let patch = scene.patch(patch);
                let stay = if patch.is_refinery {
                    Frame::from(GAS_TIMER) - 1
                } else {
                    MINING_FRAMES as Frame
                };
                let first_landing = self.landings.frames_to_next(done + stay);
                let to = self.cache.pick_up(
                    scene.field(),
                    patch.solid,
                    worker.fine_position(),
                    first_landing,
                );
                let least = patch.bounds.ring().ring().gap(scene.depot());
                let extra = if patch.is_refinery {
                    0
                } else {
                    worker_box(worker.position()).gap(scene.depot()) - least
                };
                (to, extra as f32 / PIXELS_A_FRAME as f32)
            }
        };
        if let Some(to) = to {
            let onward = if self.leg.goal() == Goal::Depot { self.onward(to, worker) } else { 0.0 };
            self.leg.add_plan(Plan { script, check, arrival, done, to, needs, penalty, onward });
        }
    }

    /// A guess at the frames from `delivery` back to where the leg began.
    fn onward(&mut self, delivery: StateId, worker: &Worker) -> f32 {
        let Context { scene, tuning, .. } = self.context;
        if self.cache.head_start(delivery).is_none()
            && let Some(patch) = self.request.next_patch
        {
            let frames = Rollout::new(scene, Goal::Patch(patch)).head_start(worker, &mut self.work);
            self.cache.set_head_start(delivery, frames);
        }
        worker.position().distance(self.start.position()) as f32 / PIXELS_A_FRAME as f32
            - tuning.head_start_weight * self.cache.head_start(delivery).unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use tempi_sim::{Command, Point};

    use super::*;
    use crate::planner::fixture;
    use crate::{Obstacle, Rect, UnitId};

    fn searched_leg_home(context: &Context, tries_moves: bool) -> (PlanCache, Request) {
        let mut cache = PlanCache::default();
        let (field, patch) = (context.scene.field(), context.scene.patch(0).solid);
        let from = cache.pick_up(field, patch, Point::new(363, 496).into(), 0).unwrap();
        let request = Request {
            from,
            goal: Goal::Depot,
            progress: Progress::default(),
            tries_moves,
            next_patch: Some(0),
        };
        (0..40).for_each(|_| _ = expand(&request, &mut cache, context));
        (cache, request)
    }

    #[test]
    fn returns_and_moves_both_shorten_a_leg_home() {
        let context = fixture::context();
        let (cache, request) = searched_leg_home(&context, true);
        let plans = cache.leg(request.from, Goal::Depot).unwrap().plans();
        let soonest = |is_allowed: fn(&&Plan) -> bool| {
            plans.iter().filter(is_allowed).map(|plan| plan.done).min().unwrap()
        };
        let plain = soonest(|plan| plan.script.commands().is_empty());
        assert!(
            soonest(|plan| !plan.needs.room) < plain && soonest(|plan| plan.needs.room) < plain
        );
    }

    #[test]
    fn a_swerve_delivers_at_speed_with_a_head_start() {
        let mut context = fixture::context();
        // This way is head-on to the depot, so a swerve is among its slower plans.
        context.tuning.home_slack = 4.0;
        let (cache, request) = searched_leg_home(&context, false);
        let swerves = |plan: &&Plan| {
            let clicks = |timed: &TimedCommand| matches!(timed.command(), Command::RightClick(_));
            plan.script.commands().iter().any(|timed| clicks(timed) && timed.at() > 10)
        };
        let plans = cache.leg(request.from, Goal::Depot).unwrap().plans();
        assert!(plans.iter().filter(swerves).any(|plan| cache.head_start(plan.to) > Some(3.0)));
    }

    #[test]
    fn a_new_leg_starts_with_the_best_plans_of_its_neighbour() {
        let context = fixture::context();
        let (mut searched, request) = searched_leg_home(&context, false);
        let first_cost = |cache: &mut PlanCache| {
            let (field, patch) = (context.scene.field(), context.scene.patch(0).solid);
            let from = cache.pick_up(field, patch, Point::new(363, 497).into(), 0).unwrap();
            expand(&Request { from, ..request }, cache, &context);
            cache.leg(from, Goal::Depot).unwrap().cost()
        };
        assert!(first_cost(&mut searched) < first_cost(&mut PlanCache::default()));
    }

    /// The leg's expansions after a building has gone up and the leg has been looked at again.
    fn expansions_after_building(bounds: Rect) -> (bool, u32) {
        let (mut context, mut seen) = (fixture::context(), fixture::observation());
        let (mut cache, request) = searched_leg_home(&context, false);
        seen.obstacles.push(Obstacle::new(UnitId(9), bounds));
        let change = context.scene.update(&seen).unwrap();
        cache.note_change(&change, &context.scene);
        let was_stale = cache.leg(request.from, Goal::Depot).unwrap().is_stale();
        expand(&request, &mut cache, &context);
        (was_stale, cache.leg(request.from, Goal::Depot).unwrap().expansions())
    }

    #[test]
    fn a_building_drops_only_the_plans_that_it_changes() {
        assert_eq!(expansions_after_building(Rect::new(800, 480, 860, 520)), (false, 41));
        assert_eq!(expansions_after_building(Rect::new(580, 480, 640, 520)), (true, 41));
        assert_eq!(expansions_after_building(Rect::new(400, 480, 420, 520)), (true, 1));
    }
}
