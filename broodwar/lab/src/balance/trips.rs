//! Times the trips of a worker that has a patch or a geyser to itself.

use std::ops::RangeInclusive;

use tempi_gather::{Technique, Worker};
use tempi_sim::{Base, Point, Race, Resource};

use super::{GAS_WORKERS, PatchTrip, each_geyser_first};
use crate::game::solid_id;
use crate::{Game, Setup, SetupError, play};

/// Trips are timed over this many frames, whatever the length of the games.
const FRAMES: u32 = 3600;
/// The first loads of a worker are not timed: it starts from elsewhere.
const WARM_UP_LOADS: u32 = 2;
/// A geyser is slow if one more worker makes it yield this many times as much.
const NEEDS_ANOTHER: f64 = 1.02;

/// The trips timed at one resource.
#[derive(Clone, Default)]
struct Timing {
    trips: u64,
    frames: u64,
    last_route: Vec<Point>,
}

impl Timing {
    fn add(&mut self, route: Vec<Point>) {
        (self.trips, self.frames) = (self.trips + 1, self.frames + route.len() as u64);
        self.last_route = route;
    }

    fn of(self, resource: &Resource) -> PatchTrip {
        let trip_frames = (self.trips > 0).then(|| self.frames as f64 / self.trips as f64);
        PatchTrip { position: resource.position, trip_frames, slow: false, route: self.last_route }
    }
}

/// Follows one worker.
#[derive(Clone, Default)]
struct Watch {
    had_cargo: bool,
    loads: u32,
    /// Its pixel on each frame since the last delivery.
    route: Vec<Point>,
}

impl Watch {
    /// Notes a frame, and returns the trip that it ends, if that one counts.
    fn observe(&mut self, worker: &Worker) -> Option<Vec<Point>> {
        self.route.push(worker.position);
        if !std::mem::replace(&mut self.had_cargo, worker.has_cargo()) || self.had_cargo {
            return None;
        }
        self.loads += 1;
        Some(std::mem::take(&mut self.route)).filter(|_| self.loads > WARM_UP_LOADS)
    }
}

/// Locks one worker to each patch.
pub(super) fn to_patches(
    base: &Base,
    race: Race,
    seeds: &RangeInclusive<u32>,
) -> Result<Vec<PatchTrip>, SetupError> {
    let workers = (base.patches.len() as u32).min(*Setup::WORKERS.end());
    let mut timings = vec![Timing::default(); base.patches.len()];
    for seed in seeds.clone() {
        let mut game = Game::new(base, &Setup { race, ..Setup::default() }, workers, seed)?;
        let mut gatherer = game.gatherer(Technique::Lock);
        let mut watches = vec![Watch::default(); workers as usize];
        while game.frame() < FRAMES {
            game.advance(gatherer.step(game.observation()));
            for (worker, watch) in game.observation().workers.iter().zip(&mut watches) {
                if let Some(route) = watch.observe(worker)
                    && let Some(patch) = gatherer.patch_of(worker.id).and_then(solid_id)
                {
                    timings[usize::from(patch.0)].add(route);
                }
            }
        }
    }
    Ok(timings.into_iter().zip(&base.patches).map(|(timing, patch)| timing.of(patch)).collect())
}

/// Sends one worker to each geyser, in a game of its own.
pub(super) fn to_geysers(
    base: &Base,
    race: Race,
    seeds: &RangeInclusive<u32>,
) -> Result<Vec<PatchTrip>, SetupError> {
    let time = |base: Base| {
        let mut timing = Timing::default();
        for seed in seeds.clone() {
            let mut game =
                Game::new(&base, &Setup { race, gas_workers: 1, ..Setup::default() }, 0, seed)?;
            let mut gatherer = game.gatherer(Technique::Builtin);
            let mut watch = Watch::default();
            while game.frame() < FRAMES {
                game.advance(gatherer.step(game.observation()));
                if let Some(route) = watch.observe(&game.observation().gas_workers[0].worker) {
                    timing.add(route);
                }
            }
        }
        let gas = |gas_workers| {
            let setup = Setup { race, gas_workers, ..Setup::default() };
            Ok(f64::from(play(&base, Technique::Builtin, &setup, 0, *seeds.start())?.gas))
        };
        let slow = timing.trips == 0 || gas(GAS_WORKERS + 1)? > NEEDS_ANOTHER * gas(GAS_WORKERS)?;
        Ok(PatchTrip { slow, ..timing.of(&base.geysers[0]) })
    };
    each_geyser_first(base).map(time).collect()
}
