//! What goes wrong in a real game.

use std::ops::Range;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tempi_sim::{
    Base, Command, Point, Race, Rect, Simulation, Solid, SolidId, Terrain, WorkerId, worker_box,
};

use crate::map::{TILE, extents};
use crate::{Setup, SetupError};

/// The share of resets before which the unit list shifts.
const SHIFTED_RESETS: f64 = 0.7;
/// A worker can stand in a gap of this many pixels.
const ROOM: i32 = 24;
const ROCKS: usize = 2;

#[derive(Clone)]
pub(super) struct Disturber {
    setup: Setup,
    /// For all that does not depend on the technique.
    dice: Pcg32,
    /// Techniques give different numbers of commands, so those have dice of their own.
    command_dice: Pcg32,
    /// A building that has yet to go up, and the frame from which it may.
    building: Option<(u32, Solid)>,
    /// The worker that is away, and the frame on which it is given back.
    borrowed: Option<(u32, WorkerId)>,
    next_loan: u32,
}

impl Disturber {
    pub fn new(base: &Base, setup: &Setup, seed: u32) -> Result<Self, SetupError> {
        let mut dice = Pcg32::seed_from_u64(seed.into());
        let command_dice = Pcg32::from_rng(&mut dice);
        let next_loan = dice.random_range(200..=600);
        let mut building = None;
        if setup.disturbances.building {
            let site = building_sites(base, setup.race).choose(&mut dice).copied();
            let site =
                site.ok_or_else(|| SetupError::at(base, "no building fits in the mineral line"))?;
            building = Some((setup.frames / 4 + dice.random_range(0..=setup.frames / 20), site));
        }
        Ok(Self { setup: *setup, dice, command_dice, building, borrowed: None, next_loan })
    }

    /// The base's terrain, with rocks of 16 x 16 pixels on the workers' ways but clear of `spots`.
    pub fn add_rocks(&mut self, base: &Base, spots: &[Point]) -> Terrain {
        let solids = base.solids(self.setup.race);
        let mut sites: Vec<Rect> = on_the_ways(base, 8)
            .map(|corner| extents(corner, [8, 8, 7, 7]))
            .filter(|&rock| solids.iter().all(|solid| solid.bounds.gap(rock) >= ROOM))
            .filter(|&rock| spots.iter().all(|&spot| !worker_box(spot).overlaps(rock)))
            .collect();
        sites.shuffle(&mut self.dice);
        let corners = |rock: &Rect| {
            let Rect { left, top, right, bottom } = *rock;
            [(left, top), (right, top), (left, bottom), (right, bottom)]
        };
        let cells = sites.iter().take(ROCKS).flat_map(corners);
        base.terrain.with_walkable(cells.map(|(x, y)| (Point::new(x, y), false)))
    }

    /// Leaves half of the patches with between a fifth and all of what one worker would take.
    pub fn drain(&mut self, sim: &mut Simulation, patches: usize) {
        let mut ids: Vec<SolidId> = (0..patches as u16).map(SolidId).collect();
        ids.shuffle(&mut self.dice);
        for &id in &ids[..patches.div_ceil(2)] {
            let amount =
                1 + self.dice.random_range(self.setup.frames / 120..=self.setup.frames / 24);
            sim.set_amount(id, amount.min(sim.amount(id)));
        }
    }

    pub fn drops_command(&mut self) -> bool {
        self.command_dice.random_bool(self.setup.disturbances.dropped_commands)
    }

    pub fn has_borrowed(&self, worker: WorkerId) -> bool {
        self.borrowed.is_some_and(|(_, id)| id == worker)
    }

    /// Does what is due before the next frame is played.
    pub fn act(&mut self, sim: &mut Simulation, spots: &[Point], on_gas: &Range<u32>) {
        let now = sim.frame();
        if self.setup.disturbances.shifting_units
            && now + 1 == sim.next_reset()
            && self.dice.random_bool(SHIFTED_RESETS)
        {
            (0..self.dice.random_range(1..=3)).for_each(|_| sim.add_far_unit());
        }
        // As in the game, a building waits until nobody is in its way.
        let is_clear = |site: &Solid| {
            sim.workers().all(|(_, worker)| !worker_box(worker.position()).overlaps(site.bounds))
        };
        if let Some((_, site)) =
            self.building.take_if(|(from, site)| *from <= now && is_clear(site))
        {
            sim.add_solid(site);
        }
        self.borrowed.take_if(|(until, _)| *until <= now);
        if self.setup.disturbances.borrowed_workers && now == self.next_loan {
            self.borrow(sim, spots, on_gas);
        }
    }

    /// Sends a miner to the depot's side, whatever it is doing. It comes back as it then is:
    /// walking or idle, with or without cargo.
    fn borrow(&mut self, sim: &mut Simulation, spots: &[Point], on_gas: &Range<u32>) {
        let pick = self.dice.random::<u32>() as usize;
        let (errand, frames) = (spots.choose(&mut self.dice), self.dice.random_range(50..=300));
        self.next_loan = sim.frame() + self.dice.random_range(300..=500);
        let miners = || sim.workers().map(|(id, _)| id).filter(|id| !on_gas.contains(&id.0));
        let worker = miners().nth(pick % miners().count().max(1));
        if let Some((worker, &errand)) = worker.zip(errand) {
            sim.command(worker, Command::Move(errand));
            self.borrowed = Some((sim.frame() + frames, worker));
        }
    }
}

/// Points of a grid that lie on or beside the straight lines from the depot to its patches.
fn on_the_ways(base: &Base, grid: i32) -> impl Iterator<Item = Point> {
    const STEPS: i32 = 32;
    let depot = base.depot;
    let mut points: Vec<Point> = (base.patches.iter())
        .flat_map(|patch| {
            let way = patch.position - depot;
            let snap = move |pixel: i32| (pixel + grid / 2) / grid * grid;
            (0..STEPS).map(move |step| {
                Point::new(
                    snap(depot.x + way.x * step / STEPS),
                    snap(depot.y + way.y * step / STEPS),
                )
            })
        })
        .collect();
    points.sort_unstable();
    points.dedup();
    points.into_iter()
}

/// Where the race's static defence, of 2 x 2 tiles, could stand between depot and patches.
fn building_sites(base: &Base, race: Race) -> Vec<Solid> {
    let size = match race {
        Race::Terran => [16, 32, 16, 16],
        Race::Protoss => [20, 16, 20, 16],
        Race::Zerg => [24, 24, 23, 23],
    };
    let solids = base.solids(race);
    let fits = |&centre: &Point| {
        let tiles = extents(centre, [TILE, TILE, TILE - 1, TILE - 1]);
        let leaves_room = |patch| tempi_sim::patch_box(patch).gap(extents(centre, size)) >= ROOM;
        base.terrain.fits(tiles)
            && solids.iter().all(|solid| !solid.bounds.overlaps(tiles))
            && base.patches.iter().all(|patch| leaves_room(patch.position))
    };
    on_the_ways(base, TILE).filter(fits).map(|at| Solid::obstacle(at, extents(at, size))).collect()
}
