//! What the search knows of one leg: the plans that it has found, and what is left to try.

use super::script::{Progress, Script};
use crate::planner::estimate::NextReset;
use crate::planner::frames::{Frame, first_tick};
use crate::planner::model::Goal;

/// Plans kept for a leg home and for a leg out, and prefixes kept for either.
const HOME_PLANS: usize = 24;
const OUT_PLANS: usize = 16;
const PREFIXES: usize = 40;

/// Names an exact state of a worker in the [`PlanCache`](super::PlanCache).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateId(pub(super) u32);

/// One way to walk a leg. Its frames count from the start of the leg, and assume no reset.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub script: Script,
    /// The tick on which the worker looks whether its patch is taken.
    pub check: Frame,
    pub arrival: Frame,
    /// The frame of the delivery, or on which mining starts if the patch is free.
    pub done: Frame,
    pub to: StateId,
    /// For a leg out: a guess at the frames by which it lengthens the next leg home, by ending
    /// further off.
    pub detour_home: f32,
}

impl Plan {
    /// Its frames, and the price of the commands that it needs beyond the usual.
    pub fn cost(&self, goal: Goal, command_cost: f32) -> f32 {
        let usual = if goal == Goal::Depot { 1.0 } else { 2.0 };
        let commands = self.script.commands().len() as f32;
        self.done as f32 + self.detour_home + command_cost * (commands - usual)
    }

    /// The mean of [`done`](Self::done) over the timers of a reset, if it starts on frame `start`.
    pub fn expected_done(&self, start: Frame, reset: &NextReset) -> f32 {
        let tick = first_tick(self.check, self.arrival);
        let since = start + self.script.end().unwrap_or(0) + 1;
        let cases = reset.ticks(since, start + self.check, start + self.arrival);
        let delay: f32 = cases
            .map(|(chance, ticks)| {
                chance * (ticks.first(start + self.arrival) - start - tick) as f32
            })
            .sum();
        self.done as f32 + delay
    }
}

/// The plans from one state to one goal.
pub struct Leg {
    goal: Goal,
    plans: Vec<Plan>,
    cost: f32,
    expansions: u32,
    /// The scripts that have yet to be extended, each with its rank. The lowest goes first.
    prefixes: Vec<(f32, Script)>,
    /// Digests of where and when the prefixes so far end. Two that end alike walk alike.
    endings: Vec<i32>,
}

impl Leg {
    pub fn new(goal: Goal) -> Self {
        let (plans, prefixes, endings) = Default::default();
        Self { goal, plans, cost: f32::MAX, expansions: 0, prefixes, endings }
    }

    pub fn goal(&self) -> Goal {
        self.goal
    }

    pub fn plans(&self) -> &[Plan] {
        &self.plans
    }

    /// The least [`Plan::cost`].
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// The earliest that any plan is done.
    pub fn soonest(&self) -> Option<Frame> {
        self.plans.iter().map(|plan| plan.done).min()
    }

    /// How much search has gone into it.
    pub fn expansions(&self) -> u32 {
        self.expansions
    }

    pub fn add_plan(&mut self, plan: Plan) {
        self.plans.push(plan);
    }

    pub fn add_prefix(&mut self, rank: f32, script: Script) {
        self.prefixes.push((rank, script));
    }

    /// Notes how a script ends, and says whether no other has ended so.
    pub fn is_new_ending(&mut self, digest: i32) -> bool {
        let is_new = !self.endings.contains(&digest);
        self.endings.extend(is_new.then_some(digest));
        is_new
    }

    /// Whether there is a prefix left that a worker could still follow.
    pub fn has_prefix(&self, progress: &Progress) -> bool {
        self.prefixes.iter().any(|(_, script)| progress.rest_of(script).is_some())
    }

    /// Takes out the best of those.
    pub fn take_prefix(&mut self, progress: &Progress) -> Option<Script> {
        let open = (self.prefixes.iter().enumerate())
            .filter(|(_, (_, script))| progress.rest_of(script).is_some());
        let (place, _) = open.min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0))?;
        Some(self.prefixes.swap_remove(place).1)
    }

    /// Keeps the quickest plans, and any that needs fewer commands or a later first one than those.
    pub fn finish_expansion(&mut self, command_cost: f32) {
        let commands = |plan: &Plan| plan.script.commands().len();
        self.plans.sort_by_key(|plan| 2 * plan.done + plan.arrival + 2 * commands(plan) as Frame);
        let (mut kept, mut fewest, mut latest_start) = (Vec::<Plan>::new(), usize::MAX, 0);
        let room = if self.goal == Goal::Depot { HOME_PLANS } else { OUT_PLANS };
        for plan in &self.plans {
            let start = plan.script.commands().first().map_or(Frame::MAX, |first| first.at());
            let is_better = |other: &Plan| {
                other.to == plan.to
                    && other.done <= plan.done
                    && commands(other) <= commands(plan)
                    && other.script.end() >= plan.script.end()
            };
            if commands(plan) < fewest
                || start > latest_start
                || (kept.len() < room && !kept.iter().any(is_better))
            {
                kept.push(*plan);
                (fewest, latest_start) = (fewest.min(commands(plan)), latest_start.max(start));
            }
        }
        self.cost =
            kept.iter().map(|plan| plan.cost(self.goal, command_cost)).fold(f32::MAX, f32::min);
        self.plans = kept;
        self.prefixes.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.prefixes.truncate(PREFIXES);
        self.expansions += 1;
    }
}
