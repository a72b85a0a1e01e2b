//! Starts a new leg with the plans of legs like it.
//!
//! Workers pick up on dozens of pixels, and deliver in hundreds of states. What was best from a
//! neighbouring one is likely to be good, if with its last command on another frame.

use super::Search;
use crate::planner::trip::script::Script;

/// So many of the best plans of a similar leg are tried, and the first of them has this rank.
const BORROWED_PLANS: usize = 3;
const RANK_OF_BORROWED: f32 = -9.0;

impl Search<'_> {
    pub(super) fn borrow_plans(&mut self) {
        // A worker in mid-stride is like no other.
        if self.start.order().is_interruptible() && !self.start.has_arrived() {
            return;
        }
        let count = self.context.tuning.similar_legs.round() as usize;
        let similar = self.cache.similar_legs(&self.start, self.leg.goal(), count);
        let best = similar.flat_map(|leg| leg.plans().iter().take(BORROWED_PLANS).zip(0..));
        let scripts: Vec<(Script, u8)> = best.map(|(plan, place)| (plan.script, place)).collect();
        for (index, &(script, place)) in scripts.iter().enumerate() {
            if scripts[..index].iter().all(|earlier| earlier.0 != script) && self.can_use(&script) {
                self.try_script(script);
                self.leg.add_prefix(RANK_OF_BORROWED + f32::from(place), script.without_last());
            }
        }
    }

    fn can_use(&self, script: &Script) -> bool {
        let commands = script.commands();
        commands.last().is_some_and(|last| last.command() == self.rollout.command())
            && commands.iter().all(|timed| self.landings.allows(timed.at(), script))
            && (self.request.tries_moves || !script.has_move())
            && script.has_live_aims(self.context.scene.field())
    }
}
