//! An open map with two mineral lines, a wall between them, and fog.

use tempi_gather::*;
use tempi_sim::{Simulation, Solid, SolidId, SolidKind, WorkerId};

pub const MAIN: Point = Point::new(384, 336);
pub const NATURAL: Point = Point::new(1216, 336);
/// Walled in on all sides.
pub const ISLAND: Point = Point::new(1700, 1700);
const FIRST_WORKER: i32 = 1000;

pub fn unit(solid: SolidId) -> UnitId {
    UnitId(solid.0.into())
}

pub fn worker(unit: UnitId) -> WorkerId {
    WorkerId((unit.0 - FIRST_WORKER) as u32)
}

pub struct Game {
    pub sim: Simulation,
    pub manager: Manager,
    /// Six of the main base, then six of the natural.
    pub patches: Vec<SolidId>,
    pub main: SolidId,
    /// Workers that the host has taken back.
    pub taken: Vec<UnitId>,
    /// Whether depots see their patches, as workers do.
    pub depots_see: bool,
    /// Every so many commands, one is dropped.
    pub drop_every: Option<u64>,
    pub sent: u64,
    /// Whether the host tells the manager of the commands that it drops, as of BWAPI's refusals.
    pub reports_drops: bool,
    /// The commands of the last frame.
    pub last_commands: Vec<Command>,
}

impl Game {
    pub fn new(technique: Technique, workers: i32) -> Self {
        let is_wall = |x: i32, y: i32| {
            ((96..100).contains(&x) && y < 60) || (x >= 180 && y >= 180 && x.min(y) < 188)
        };
        let walkable: Vec<_> =
            (0..256 * 256).map(|cell| !is_wall(cell % 256, cell / 256)).collect();
        let map = Map::new(64, 64, &walkable, &[0; 64 * 64]).unwrap();
        let mut sim = Simulation::new(map.terrain().clone());
        let line = |depot: Point, side| {
            (0..6).map(move |n| depot + Point::new(side * (192 + n % 2 * 32), 32 * n - 64))
        };
        let patches = line(MAIN, -1).chain(line(NATURAL, 1));
        let patches = patches.map(|spot| sim.add_solid(Solid::patch(spot, 1500))).collect();
        let main = sim.add_solid(Solid::depot(Race::Terran, MAIN));
        for n in 0..workers {
            sim.add_worker(MAIN + Point::new(n % 6 * 24 - 48, 56 + n / 6 * 24), Direction(0));
        }
        let manager = Manager::new(technique, &map);
        Self {
            sim,
            manager,
            patches,
            main,
            taken: Vec::new(),
            depots_see: true,
            drop_every: None,
            sent: 0,
            reports_drops: false,
            last_commands: Vec::new(),
        }
    }

    pub fn expand(&mut self) -> SolidId {
        self.sim.add_solid(Solid::depot(Race::Terran, NATURAL))
    }

    /// A refinery `pixels` north of the main depot.
    pub fn refinery(&mut self, pixels: i32, amount: u32) -> SolidId {
        self.sim.add_solid(Solid::refinery(Race::Terran, MAIN + Point::new(0, -pixels), amount))
    }

    pub fn wall(&mut self, bounds: Rect) -> SolidId {
        let centre =
            Point::new(bounds.left.midpoint(bounds.right), bounds.top.midpoint(bounds.bottom));
        self.sim.add_solid(Solid::obstacle(centre, bounds))
    }

    pub fn with_job(&self, job: Job) -> Vec<UnitId> {
        let workers = self.manager.workers().into_iter();
        workers.filter(|status| status.job == job).map(|status| status.worker.id).collect()
    }

    pub fn real(&self, unit: UnitId) -> &tempi_sim::Worker {
        self.sim.worker(worker(unit)).unwrap()
    }

    /// Plays until `is_done`, and gives the frames that it took.
    #[track_caller]
    pub fn play_until(&mut self, most: u32, is_done: impl Fn(&Self) -> bool) -> u32 {
        let finish = |_: &u32| {
            self.play(1);
            is_done(self)
        };
        (1..=most).find(finish).expect("it did not happen in time")
    }

    fn sees(&self, spot: Point) -> bool {
        let mut depots = self.sim.solids().filter(|(_, solid)| solid.kind == SolidKind::Depot);
        self.sim.frame() == 0
            || self.sim.workers().any(|(_, worker)| worker.position().distance(spot) <= 224)
            || (self.depots_see && depots.any(|(_, depot)| depot.position.distance(spot) <= 320))
    }

    pub fn snapshot(&self) -> Snapshot {
        let mut game = Snapshot::default();
        (game.frame, game.minerals) = (self.sim.frame(), self.sim.minerals());
        (game.gas, game.latency) = (self.sim.gas(), self.sim.remaining_latency());
        for (id, solid) in self.sim.solids() {
            match solid.kind {
                SolidKind::Depot => {
                    game.depots.push(Depot::new(unit(id), solid.position, Race::Terran))
                }
                SolidKind::Patch if self.sees(solid.position) => {
                    let mut patch = Patch::new(unit(id), solid.position, self.sim.amount(id));
                    patch.being_gathered = self.sim.is_being_gathered(id);
                    game.patches.push(patch);
                }
                SolidKind::Patch => {}
                SolidKind::Refinery => {
                    let mut refinery =
                        Refinery::new(unit(id), solid.position, Race::Terran, self.sim.amount(id));
                    refinery.being_gathered = self.sim.is_being_gathered(id);
                    game.refineries.push(refinery);
                }
                _ => game.obstacles.push(Obstacle::new(unit(id), solid.bounds)),
            }
        }
        for (id, real) in self.sim.workers() {
            let mut seen = Worker::new(UnitId(FIRST_WORKER + id.0 as i32), real.position());
            (seen.heading, seen.velocity) = (real.heading(), real.velocity());
            (seen.order, seen.order_target) = (real.order().into(), real.target().map(unit));
            (seen.mining_timer, seen.carrying) = (real.mining_timer(), real.is_carrying());
            seen.carrying_gas = real.is_carrying_gas();
            let is_taken = self.taken.contains(&seen.id);
            if is_taken { &mut game.other_workers } else { &mut game.workers }.push(seen);
        }
        game
    }

    /// Plays on, and gives the minerals delivered meanwhile.
    pub fn play(&mut self, frames: u32) -> u32 {
        let before = self.sim.minerals();
        for _ in 0..frames {
            let game = self.snapshot();
            self.last_commands = self.manager.step(&game).to_vec();
            for (index, command) in self.last_commands.iter().enumerate() {
                // BWAPI's command optimiser may reorder two commands to one worker.
                let mut earlier = self.last_commands[..index].iter();
                assert!(earlier.all(|other| other.worker != command.worker), "two for one worker");
                assert!(!self.manager.worker(command.worker).unwrap().worker.is_inside());
                assert!(!self.taken.contains(&command.worker));
                let in_sight = |id: UnitId| {
                    assert!(
                        !self.patches.contains(&SolidId(id.0 as u16))
                            || game.patches.iter().any(|patch| patch.id == id),
                        "{id:?} is out of sight"
                    );
                    SolidId(id.0 as u16)
                };
                let order = match command.action {
                    Action::Gather(patch) => tempi_sim::Command::Gather(in_sight(patch)),
                    Action::RightClick(patch) => tempi_sim::Command::RightClick(in_sight(patch)),
                    Action::ReturnCargo => tempi_sim::Command::Return,
                    Action::Move(spot) => tempi_sim::Command::Move(spot),
                    _ => tempi_sim::Command::Stop,
                };
                self.sent += 1;
                if self.drop_every.is_none_or(|every| !self.sent.is_multiple_of(every)) {
                    self.sim.command(worker(command.worker), order);
                } else if self.reports_drops {
                    assert!(self.manager.command_refused(command.worker));
                }
            }
            self.sim.step();
        }
        self.sim.minerals() - before
    }

    /// The workers that really are west of the wall, and east of it.
    pub fn crews(&self) -> [usize; 2] {
        let west = self.sim.workers().filter(|(_, worker)| worker.position().x < 780).count();
        [west, self.sim.workers().len() - west]
    }
}
