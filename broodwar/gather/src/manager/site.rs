//! One depot with its patches and refineries, and the technique at work there.

use std::cell::OnceCell;
use std::sync::Arc;

use tempi_sim::Terrain;

use super::Snapshot;
use super::layout::Layout;
use super::member::Task;
use super::rates::{Pace, Rates};
use super::route::Routes;
use crate::{
    Budget, Command, Depot, Gatherer, Observation, Obstacle, Point, Rect, Statistics, Technique,
    UnitId, Worker,
};

const TILE: i32 = 32;
/// A technique is told the terrain this far round its depot.
const WINDOW: i32 = 14 * TILE;
/// A worker is given to the technique once it is this far inside the window.
const MARGIN: i32 = TILE;

pub(super) struct Site {
    pub seen: Observation,
    pub routes: Routes,
    pub rates: Rates,
    pub pace: Pace,
    /// One for each of `seen.refineries`.
    pub geysers: Vec<Geyser>,
    pub closed_since: Option<u32>,
    /// Bases to which buildings bar the way, as far as has been tried since the last change.
    pub walled_off: Vec<UnitId>,
    /// It holds megabytes, so it is there only while the base is in use.
    gatherer: Option<Gatherer>,
    /// The counts of earlier gatherers.
    past: Statistics,
    area: Rect,
}

/// What is known of the trips to one refinery.
pub(super) struct Geyser {
    pub id: UnitId,
    pub pace: Pace,
    /// Tried out when it is first needed.
    rates: OnceCell<Rates>,
}

impl Site {
    pub fn new(depot: Depot, terrain: &Terrain) -> Self {
        let Point { x, y } = depot.position;
        let (low, high) = (|n: i32| (n - WINDOW) & -TILE, |n: i32| (n + WINDOW - 1) | (TILE - 1));
        Self {
            seen: Observation::new(depot),
            routes: Routes::to(depot.position, terrain),
            rates: Rates::default(),
            pace: Pace::default(),
            geysers: Vec::new(),
            closed_since: None,
            walled_off: Vec::new(),
            gatherer: None,
            past: Statistics::default(),
            area: Rect::new(low(x), low(y), high(x), high(y)),
        }
    }

    pub fn id(&self) -> UnitId {
        self.seen.depot.id
    }

    pub fn is_near(&self, spot: Point) -> bool {
        self.area.grown(-MARGIN).contains(spot)
    }

    pub fn is_open(&self) -> bool {
        self.closed_since.is_none()
    }

    pub fn takes_miners(&self) -> bool {
        self.is_open() && !self.seen.patches.is_empty()
    }

    /// Whether `unit` is its depot or one of its patches.
    pub fn has(&self, unit: UnitId) -> bool {
        unit == self.id() || self.seen.patch(unit).is_some()
    }

    /// The minerals left in its patches.
    pub fn stock(&self) -> u32 {
        self.seen.patches.iter().fold(0, |sum, patch| patch.amount.saturating_add(sum))
    }

    /// What each further worker adds at one of its refineries.
    pub fn gas_rates<'a>(&self, geyser: &'a Geyser, layout: &Layout) -> &'a Rates {
        let depot = self.seen.depot.position;
        geyser.rates.get_or_init(|| Rates::from_totals(&layout.walks().gas_rates(geyser.id, depot)))
    }

    /// Notes how long a worker took from one delivery to the next.
    pub fn record_trip(&mut self, task: Task, frames: u32) {
        let Task::Gas(id) = task else {
            return self.pace.record(frames, &self.rates, self.seen.workers.len());
        };
        if let Some(geyser) = self.geysers.iter_mut().find(|geyser| geyser.id == id)
            && let Some(rates) = geyser.rates.get()
        {
            let crew = self.seen.gas_workers.iter().filter(|on_gas| on_gas.refinery == id).count();
            geyser.pace.record(frames, rates, crew);
        }
    }

    /// Notes what stands here now. Everything goes in order of id, as the host's order may vary.
    pub fn survey(&mut self, layout: &Layout, has_changed: bool, technique: Technique) {
        let Self { seen, area, .. } = self;
        if !has_changed {
            for patch in &mut seen.patches {
                *patch = layout.minerals.get(patch.id).map_or(*patch, |known| known.patch);
            }
            for refinery in &mut seen.refineries {
                *refinery = *layout.refinery(refinery.id).unwrap_or(refinery);
            }
            return;
        }
        seen.patches.clear();
        seen.refineries.clear();
        seen.obstacles.clear();
        for known in layout.minerals.iter() {
            if known.depot == Some(seen.depot.id) {
                seen.patches.push(known.patch);
            } else {
                seen.obstacles.push(Obstacle::mineral(known.patch.id, known.patch.position));
            }
        }
        for refinery in layout.refineries() {
            if layout.depot_of(refinery) == Some(seen.depot.id) {
                seen.refineries.push(*refinery);
            } else {
                seen.obstacles.push(Obstacle::new(refinery.id, refinery.bounds()));
            }
        }
        let other_depots = layout.depots().iter().filter(|depot| depot.id != seen.depot.id);
        seen.obstacles.extend(other_depots.map(|depot| Obstacle::new(depot.id, depot.bounds())));
        seen.obstacles.extend(layout.obstacles());
        seen.obstacles.retain(|obstacle| area.overlaps(obstacle.bounds));
        seen.obstacles.sort_unstable_by_key(|obstacle| obstacle.id);
        self.geysers.retain(|geyser| seen.refinery(geyser.id).is_some());
        for (index, refinery) in seen.refineries.iter().enumerate() {
            if self.geysers.get(index).is_none_or(|geyser| geyser.id != refinery.id) {
                let (pace, rates) = Default::default();
                self.geysers.insert(index, Geyser { id: refinery.id, pace, rates });
            }
        }
        self.rates = Rates::new(seen, technique);
        self.walled_off.clear();
    }

    /// Starts the frame's observation, with none of the manager's workers in it yet.
    pub fn observe(&mut self, game: &Snapshot) {
        let Self { seen, area, .. } = self;
        (seen.frame, seen.latency) = (game.frame, game.latency);
        (seen.minerals, seen.gas) = (game.minerals, game.gas);
        seen.workers.clear();
        seen.gas_workers.clear();
        seen.other_workers.clear();
        seen.other_workers
            .extend(game.other_workers.iter().filter(|it| area.contains(it.position)));
        seen.other_workers.sort_unstable_by_key(|worker| worker.id);
        seen.eggs.clear();
        seen.eggs.extend(game.eggs.iter().filter(|egg| area.overlaps(egg.bounds)));
        seen.eggs.sort_unstable_by_key(|egg| egg.id);
    }

    /// Shows the technique a worker that it must not command, if that is near.
    pub fn note_other(&mut self, worker: Worker) {
        if self.area.contains(worker.position) {
            self.seen.other_workers.push(worker);
        }
    }

    pub fn start_technique(&mut self, technique: Technique, terrain: &Terrain) {
        let area = self.area;
        self.gatherer.get_or_insert_with(|| {
            Gatherer::new(technique, &Arc::new(terrain.window(area)).into())
        });
    }

    pub fn drop_technique(&mut self) {
        self.past = self.statistics();
        self.gatherer = None;
    }

    pub fn gatherer(&self) -> Option<&Gatherer> {
        self.gatherer.as_ref()
    }

    /// Tells the technique that its last command to `worker` will never land.
    pub fn command_refused(&mut self, worker: UnitId) {
        if let Some(gatherer) = &mut self.gatherer {
            gatherer.command_refused(worker);
        }
    }

    /// The technique's commands for the frame observed.
    pub fn step(&mut self, budget: Budget) -> &[Command] {
        let Some(gatherer) = &mut self.gatherer else { return &[] };
        gatherer.set_budget(budget);
        gatherer.step(&self.seen)
    }

    pub fn statistics(&self) -> Statistics {
        let mut total = self.past;
        total += self.gatherer().map(Gatherer::statistics).unwrap_or_default();
        total
    }
}
