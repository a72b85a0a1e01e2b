//! The `tempi` technique: it keeps a simulator in step with what it sees, tries commands ahead in
//! it, and sends those that deliver soonest. On each frame it does four things.
//!
//! 1. **Follow.** Step a [`belief`] of each worker, and drop what contradicts the observation.
//!    That also reveals the game's [`resets`], and [`mail`] learns the true latency.
//! 2. **Schedule.** Make a [`forecast`] of when each patch is free, and [`assign`] every worker's
//!    next trip from the [`travel`] times learnt so far.
//! 3. **Think.** Spend the budget to [`explore`] the legs that workers are about to walk. What is
//!    found stays in the [`library`], since most trips recur. If walks keep going wrong, correct
//!    the [`ground`] first.
//! 4. **Steer.** [`choose`] among the ways known, [`hold`] a worker whose patch is still taken,
//!    and lock any worker that the model has lost, timing it by [`habit`].

mod allowance;
mod assign;
mod belief;
mod choose;
mod explore;
mod forecast;
mod ground;
mod habit;
mod hand;
mod hold;
mod library;
mod mail;
mod opening;
mod resets;
mod scene;
mod script;
mod steer;
mod think;
mod travel;
mod walk;

use tempi_sim::RESET_PERIOD;

use self::allowance::Allowance;
use self::forecast::Forecast;
use self::ground::Ground;
use self::habit::Habits;
use self::hand::Hand;
use self::library::Library;
use self::mail::Latency;
use self::resets::Resets;
use self::scene::Scene;
use self::travel::Travel;
use crate::gatherer::Policy;
use crate::{Budget, Command, Ingredients, Map, Observation, Statistics, UnitId};

/// A frame, or a number of frames. It is signed because plans are full of differences.
type Frame = i32;

/// Frames wrap round here, well short of overflow and in step with the resets.
const FRAME_WRAP: u32 = RESET_PERIOD << 22;

pub(crate) struct Planner {
    now: Frame,
    ingredients: Ingredients,
    scene: Scene,
    /// One for each observed worker, in the same order.
    hands: Vec<Hand>,
    resets: Resets,
    latency: Latency,
    library: Library,
    travel: Travel,
    habits: Habits,
    ground: Ground,
    allowance: Allowance,
    forecast: Forecast,
    /// Work that may still be done. The last piece of a frame overdraws it, and the next repays.
    credit: i64,
    statistics: Statistics,
}

impl Planner {
    pub fn new(map: &Map) -> Self {
        Self {
            now: 0,
            ingredients: Ingredients::default(),
            scene: Scene::new(map),
            hands: Vec::new(),
            resets: Resets::new(),
            latency: Latency::default(),
            library: Library::default(),
            travel: Travel::default(),
            habits: Habits::default(),
            ground: Ground::default(),
            allowance: Allowance::default(),
            forecast: Forecast::default(),
            credit: 0,
            statistics: Statistics::default(),
        }
    }

    /// Brings the scene, the crew and every belief up to the observed frame.
    fn follow(&mut self, seen: &Observation, ingredients: Ingredients) {
        let now = (seen.frame % FRAME_WRAP) as Frame;
        if now != self.now + 1 {
            self.hands.iter_mut().for_each(Hand::skip_frames);
        }
        self.now = now;
        self.latency.report(seen.latency);

        let change = self.scene.update(seen);
        if change.is_some() || self.library.is_full() || ingredients != self.ingredients {
            self.library.clear();
            self.ingredients = ingredients;
            self.hands
                .iter_mut()
                .for_each(|hand| hand.adapt(change.as_deref().unwrap_or_default()));
        }
        if change.is_some() {
            self.travel.survey(&self.scene);
            self.habits = Habits::default();
            self.ground.forget_walks();
            self.hands.iter_mut().for_each(|hand| hand.walk = None);
        }

        self.library.tidy_up();

        self.call_the_roll(seen);
        self.resets.begin_frame(now, self.hands.iter_mut().map(|hand| &mut hand.timer));
        for (index, worker) in seen.workers.iter().enumerate() {
            self.follow_worker(index, worker);
        }
        self.resets
            .pool(self.hands.iter_mut().map(|hand| &mut hand.timer), ingredients.timer_pooling);
    }

    fn call_the_roll(&mut self, seen: &Observation) {
        if self.hands.iter().map(|hand| hand.id).eq(seen.workers.iter().map(|worker| worker.id)) {
            return;
        }
        let mut before = std::mem::take(&mut self.hands);
        for worker in &seen.workers {
            self.hands.push(match before.iter().position(|hand| hand.id == worker.id) {
                Some(place) => before.swap_remove(place),
                None => Hand::new(worker.id, self.scene.sight(worker)),
            });
        }
    }
}

impl Policy for Planner {
    fn step(&mut self, seen: &Observation, budget: Budget, commands: &mut Vec<Command>) {
        self.follow(seen, budget.ingredients);
        self.split(seen.minerals);
        self.schedule();
        self.think(budget.work_per_frame);
        self.steer(budget.commands_per_frame, commands);
    }

    fn patch_of(&self, worker: UnitId) -> Option<UnitId> {
        let hand = self.hands.iter().find(|hand| hand.id == worker)?;
        hand.patch.or(hand.next_patch).map(|patch| self.scene.unit(self.scene.patches[patch].solid))
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }
}
