//! The simulator that keeps the score, behind the interface that a technique sees.

mod disturb;
mod grow;
mod observe;

use std::ops::Range;
use std::sync::Arc;

use tempi_gather::{Command, Depot, Gatherer, Map, Observation, Technique};
use tempi_sim::{Base, Order, Point, Simulation, SolidId};

use self::disturb::Disturber;
use self::grow::Economy;
pub(crate) use self::observe::solid_id;
use crate::placement::worker_positions;
use crate::{Setup, SetupError};

/// One base being mined. Use it to try a technique of your own:
///
/// ```
/// use tempi_gather::{Action, Command};
/// use tempi_lab::{Game, Setup};
///
/// let base = tempi_lab::bundled_base("python_start1").unwrap();
/// let mut game = Game::new(&base, &Setup::default(), 4, 1)?;
/// while game.frame() < 500 {
///     let seen = game.observation();
///     let idle = seen.workers.iter().zip(&seen.patches).filter(|_| seen.frame == 0);
///     let commands: Vec<_> = idle.map(|(w, p)| Command::new(w.id, Action::Gather(p.id))).collect();
///     game.advance(&commands);
/// }
/// assert!(game.delivered() >= 4 * 2 * 8);
/// # Ok::<(), tempi_lab::SetupError>(())
/// ```
#[derive(Clone)]
pub struct Game {
    sim: Simulation,
    setup: Setup,
    map: Map,
    /// The base's own patches are the first solids.
    patches: usize,
    /// The refinery, if there is one, and the ids of its workers.
    refinery: Option<SolidId>,
    gas_workers: Range<u32>,
    /// Where new workers appear.
    spots: Vec<Point>,
    economy: Option<Economy>,
    disturber: Disturber,
    seen: Observation,
}

impl Game {
    /// Frame 0, with `workers` idle workers at the depot, or four if the set-up is to grow to that
    /// number. The set-up's gas workers come after them. The seed decides their headings, the frame of the first reset, and the disturbances.
    ///
    /// # Errors
    ///
    /// If a number is out of range, or the base has no room for the workers or the disturbances,
    /// or no geyser for the gas workers.
    pub fn new(base: &Base, setup: &Setup, workers: u32, seed: u32) -> Result<Self, SetupError> {
        setup.check(workers)?;
        let economy = setup.grow.then(|| Economy::new(setup.race, workers));
        let miners = economy.as_ref().map_or(workers, Economy::workers);
        let gas_workers = miners..miners + setup.gas_workers;
        let workers = gas_workers.end as usize;
        let listed = base.worker_positions(setup.race);
        let spots = worker_positions(base, setup.race, listed.to_vec(), workers);
        if spots.len() < workers {
            return Err(SetupError::at(
                base,
                format!("only {} workers fit round the depot", spots.len()),
            ));
        }
        let mut disturber = Disturber::new(base, setup, seed)?;
        let mut real = base.clone();
        let mut told = base.terrain.clone();
        if setup.disturbances.wrong_terrain {
            [real.terrain, told] = [(); 2].map(|()| Arc::new(disturber.add_rocks(base, &spots)));
        }
        let mut sim = Simulation::from_base(&real, setup.race, workers.min(listed.len()), seed)
            .map_err(|error| SetupError::at(base, error))?;
        for &spot in spots.iter().take(workers).skip(listed.len()) {
            let heading = sim.random_heading();
            sim.add_worker(spot, heading);
        }
        sim.set_latency(setup.latency);
        sim.set_turn_size(setup.turn_size);
        let build = || {
            sim.build_refinery(base, setup.race, 0)
                .ok_or_else(|| SetupError::at(base, "there is no geyser to gather gas from"))
        };
        let refinery = (setup.gas_workers > 0).then(build).transpose()?;
        if setup.disturbances.depletion {
            disturber.drain(&mut sim, base.patches.len());
        }
        let depot = Depot::new(observe::unit_id(base.depot_id()), base.depot, setup.race);
        let mut game = Self {
            sim,
            setup: *setup,
            map: told.into(),
            patches: base.patches.len(),
            refinery,
            gas_workers,
            spots,
            economy,
            disturber,
            seen: Observation::new(depot),
        };
        game.look();
        Ok(game)
    }

    /// `technique`, told this game's terrain and given its budget.
    pub fn gatherer(&self, technique: Technique) -> Gatherer {
        let mut gatherer = Gatherer::new(technique, &self.map);
        gatherer.set_budget(self.setup.budget);
        gatherer
    }

    /// The terrain that a technique is told.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// What BWAPI would show of this frame.
    pub fn observation(&self) -> &Observation {
        &self.seen
    }

    /// Gives `commands` on this frame, and plays the next.
    pub fn advance(&mut self, commands: &[Command]) {
        for command in commands {
            if !self.disturber.drops_command()
                && let Some((worker, command)) = observe::translate(command)
                // BWAPI refuses these.
                && self.sim.worker(worker).is_some_and(|it| it.order() != Order::HarvestGas)
            {
                self.sim.command(worker, command);
            }
        }
        self.disturber.act(&mut self.sim, &self.spots, &self.gas_workers);
        self.sim.step();
        if let Some(economy) = &mut self.economy {
            economy.act(&mut self.sim, &self.spots, &self.gas_workers);
        }
        self.look();
    }

    /// The frames played.
    pub fn frame(&self) -> u32 {
        self.sim.frame()
    }

    /// Minerals delivered so far, whether spent or not. The starting 50 are not among them.
    pub fn delivered(&self) -> u32 {
        self.sim.minerals()
    }

    /// Gas delivered so far.
    pub fn gas(&self) -> u32 {
        self.sim.gas()
    }

    /// The true state, for the lab's own accounts. No technique gets it.
    pub(crate) fn simulation(&self) -> &Simulation {
        &self.sim
    }
}
