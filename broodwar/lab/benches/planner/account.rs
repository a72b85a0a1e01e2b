//! Where the frames of a trip go.

use rayon::prelude::*;
use tempi_gather::Technique::{Lock, Tempi};
use tempi_gather::{Observation, Order, Point, UnitId, Worker};
use tempi_sim::{Base, TOP_SPEED, patch_box, worker_box};

use crate::games::{Trial, bases_asked, races_asked, shifting, workers_asked};

/// One worker's trip from a pick-up to the next, with the frames of its turning points.
#[derive(Clone, Default)]
pub struct Trip {
    /// The two patches, by their places in the base, and the pixel of the first pick-up.
    pub from: usize,
    pub to: usize,
    pub pixel: Point,
    pub picked_up: i32,
    pub at_depot: i32,
    pub delivered: i32,
    pub at_patch: i32,
    /// When the last miner before it let go of its patch.
    pub patch_free: i32,
    pub mining: i32,
    pub ended: i32,
    pub commands: usize,
}

impl Trip {
    fn follow(&mut self, before: &Worker, now: &Worker, frame: i32) {
        match (before.position != now.position, before.carrying) {
            (true, true) => self.at_depot = frame,
            (true, false) => self.at_patch = frame,
            _ => {}
        }
        if before.carrying && !now.carrying {
            self.delivered = frame;
        } else if now.order == Order::MINING_MINERALS && now.mining_timer > before.mining_timer {
            self.mining = frame;
        }
    }
}

/// The whole trips of one game.
pub fn trips(trial: &Trial, base: &Base, seed: u32) -> Vec<Trip> {
    let (mut game, mut gatherer) = trial.start(base, seed).unwrap();
    let (mut open, mut ended) = (vec![Trip::default(); trial.workers as usize], Vec::new());
    let mut released = vec![0; base.patches.len()];
    let place = |seen: &Observation, id: UnitId| seen.workers.iter().position(|it| it.id == id);
    while game.frame() < trial.setup.frames {
        let before = game.observation().clone();
        let commands = gatherer.step(&before);
        commands.iter().for_each(|it| open[place(&before, it.worker).unwrap()].commands += 1);
        game.advance(commands);
        let (seen, frame) = (game.observation(), game.frame() as i32);
        for ((old, new), trip) in before.workers.iter().zip(&seen.workers).zip(&mut open) {
            trip.follow(old, new, frame);
            if new.carrying && !old.carrying {
                let to =
                    seen.patches.iter().position(|it| Some(it.id) == old.order_target).unwrap();
                let patch_free = std::mem::replace(&mut released[to], frame);
                let next =
                    Trip { from: to, pixel: new.position, picked_up: frame, ..Trip::default() };
                let trip = std::mem::replace(trip, next);
                ended.extend((trip.delivered > 0).then_some(Trip {
                    to,
                    patch_free,
                    ended: frame,
                    ..trip
                }));
            }
        }
    }
    ended
}

/// Prints the mean frames of each part of a trip.
pub fn account() {
    let bases = bases_asked();
    let cases = races_asked()
        .into_iter()
        .flat_map(|race| workers_asked(&[9]).into_iter().map(move |workers| (race, workers)));
    for ((race, workers), technique) in cases.flat_map(|case| [(case, Lock), (case, Tempi)]) {
        let trial = Trial::new(technique, shifting(|setup| setup.race = race), workers);
        let parts = |(index, base): (usize, &Base)| {
            // The shortest way between the depot and a patch, at top speed.
            let straight = move |patch: usize| {
                let own = worker_box(Point::default());
                let reach = patch_box(base.patches[patch].position).grown(own.right - own.left + 1);
                f64::from(256 * reach.gap(race.depot_box(base.depot))) / f64::from(TOP_SPEED)
            };
            let parts = |trip: Trip| {
                let queued = (trip.patch_free - trip.at_patch - 2).max(0);
                [
                    ("straight at top speed", straight(trip.from) + straight(trip.to)),
                    (
                        "more on the way home",
                        f64::from(trip.at_depot - trip.picked_up) - straight(trip.from),
                    ),
                    ("at the depot", f64::from(trip.delivered - trip.at_depot)),
                    (
                        "more on the way out",
                        f64::from(trip.at_patch - trip.delivered) - straight(trip.to),
                    ),
                    ("at a free patch", f64::from(trip.mining - trip.at_patch - queued)),
                    ("in a queue", f64::from(queued)),
                    ("mining", f64::from(trip.ended - trip.mining)),
                    ("in all", f64::from(trip.ended - trip.picked_up)),
                ]
            };
            Vec::from_iter(trips(&trial, base, index as u32 + 1).into_iter().map(parts))
        };
        let all: Vec<_> = bases.par_iter().enumerate().flat_map(parts).collect();
        let mean =
            |part: usize| all.iter().map(|trip| trip[part].1).sum::<f64>() / all.len() as f64;
        let means =
            all[0].iter().enumerate().map(|(part, (name, _))| format!("{:.1} {name}", mean(part)));
        println!("{race} {workers} workers, {technique}: {}", Vec::from_iter(means).join(", "));
    }
}
