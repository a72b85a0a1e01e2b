//! What is recorded of each frame, as rows of numbers. The numbers that change most come first.

use super::codec::{Reader, Table};
use super::{BaseCounts, RecordedFrame, RecordedWorker};
use crate::{
    Action, Command, Depot, Direction, Fine, Job, Obstacle, Order, Patch, Point, Race, Rect,
    Refinery, Snapshot, UnitId, Worker,
};

const JOBS: [Job; 6] =
    [Job::Idle, Job::Minerals, Job::Gas, Job::FarMining, Job::Clearing, Job::Walking];

/// The last frame that was written or read.
#[derive(Default)]
pub(super) struct Tables {
    game: Table<5>,
    depots: Table<4>,
    patches: Table<5>,
    obstacles: Table<6>,
    workers: Table<10>,
    refineries: Table<6>,
    other_workers: Table<10>,
    eggs: Table<6>,
    commands: Table<4>,
    jobs: Table<4>,
    bases: Table<4>,
    mispredicted: Table<1>,
}

impl Tables {
    pub fn write_snapshot(&mut self, out: &mut Vec<u8>, game: &Snapshot) {
        let Snapshot { frame, latency, minerals, gas, latency_compensation, .. } = *game;
        let numbers = [frame, latency, minerals, gas, latency_compensation.into()];
        self.game.write(out, [numbers.map(|number| number as i32)].into_iter());
        let depot = |it: &Depot| [it.id.0, it.position.x, it.position.y, it.race as i32];
        self.depots.write(out, game.depots.iter().map(depot));
        let patch = |&Patch { id, position, amount, being_gathered }| {
            [id.0, position.x, position.y, amount as i32, being_gathered.into()]
        };
        self.patches.write(out, game.patches.iter().map(patch));
        self.obstacles.write(out, game.obstacles.iter().map(obstacle_row));
        self.workers.write(out, game.workers.iter().map(worker_row));
        let refinery = |&Refinery { id, position, race, amount, being_gathered }| {
            [id.0, position.x, position.y, race as i32, amount as i32, being_gathered.into()]
        };
        self.refineries.write(out, game.refineries.iter().map(refinery));
        self.other_workers.write(out, game.other_workers.iter().map(worker_row));
        self.eggs.write(out, game.eggs.iter().map(obstacle_row));
    }

    pub fn read_snapshot(&mut self, reader: &mut Reader, game: &mut Snapshot) -> Option<()> {
        let [frame, latency, minerals, gas, is_faked] =
            self.game.read(reader)?.first()?.map(|n| n as u32);
        (game.frame, game.latency, game.minerals, game.gas) = (frame, latency, minerals, gas);
        game.latency_compensation = is_faked != 0;
        let race = |number: i32| Race::ALL.get(number as usize).copied();
        self.depots.read_into(reader, &mut game.depots, |[id, x, y, number]| {
            Some(Depot::new(UnitId(id), Point::new(x, y), race(number)?))
        })?;
        self.patches.read_into(reader, &mut game.patches, |[id, x, y, amount, is_taken]| {
            let patch = Patch::new(UnitId(id), Point::new(x, y), amount as u32);
            Some(Patch { being_gathered: is_taken != 0, ..patch })
        })?;
        self.obstacles.read_into(reader, &mut game.obstacles, obstacle)?;
        self.workers.read_into(reader, &mut game.workers, worker)?;
        self.refineries.read_into(
            reader,
            &mut game.refineries,
            |[id, x, y, number, gas, is_taken]| {
                let refinery =
                    Refinery::new(UnitId(id), Point::new(x, y), race(number)?, gas as u32);
                Some(Refinery { being_gathered: is_taken != 0, ..refinery })
            },
        )?;
        self.other_workers.read_into(reader, &mut game.other_workers, worker)?;
        self.eggs.read_into(reader, &mut game.eggs, obstacle)
    }

    pub fn write_outcome(
        &mut self,
        out: &mut Vec<u8>,
        commands: &[Command],
        workers: impl ExactSizeIterator<Item = RecordedWorker>,
        bases: impl ExactSizeIterator<Item = BaseCounts>,
        mispredicted: &[UnitId],
    ) {
        self.commands.write(out, commands.iter().map(command_row));
        let job = |it: RecordedWorker| {
            [it.id.0, it.job as i32, number_of(it.base), it.has_arrived.into()]
        };
        self.jobs.write(out, workers.map(job));
        let base = |it: BaseCounts| {
            [it.depot.0, it.predictions as i32, it.predictions_held as i32, it.fallbacks as i32]
        };
        self.bases.write(out, bases.map(base));
        self.mispredicted.write(out, mispredicted.iter().map(|worker| [worker.0]));
    }

    pub fn read_outcome(&mut self, reader: &mut Reader, frame: &mut RecordedFrame) -> Option<()> {
        self.commands.read_into(reader, &mut frame.commands, command)?;
        self.jobs.read_into(reader, &mut frame.workers, |[id, job, base, has_arrived]| {
            let (id, job, base) = (UnitId(id), *JOBS.get(job as usize)?, unit(base));
            Some(RecordedWorker { id, job, base, has_arrived: has_arrived != 0 })
        })?;
        self.bases.read_into(reader, &mut frame.bases, |row| {
            let [_, predictions, predictions_held, fallbacks] = row.map(|count| count as u32);
            Some(BaseCounts { depot: UnitId(row[0]), predictions, predictions_held, fallbacks })
        })?;
        self.mispredicted.read_into(reader, &mut frame.mispredicted, |[id]| Some(UnitId(id)))
    }
}

/// BWAPI's ids are not negative, and it too writes -1 for no unit.
fn number_of(unit: Option<UnitId>) -> i32 {
    unit.map_or(-1, |id| id.0)
}

fn unit(number: i32) -> Option<UnitId> {
    (number != -1).then_some(UnitId(number))
}

fn worker_row(worker: &Worker) -> [i32; 10] {
    let Worker { id, position, heading, velocity, order, order_target, mining_timer, .. } = *worker;
    let cargo = i32::from(worker.carrying) | i32::from(worker.carrying_gas) << 1;
    let (timer, heading, target) = (mining_timer.into(), heading.0.into(), number_of(order_target));
    [position.x, position.y, velocity.x, velocity.y, heading, timer, order.0, target, cargo, id.0]
}

fn worker(
    [x, y, across, down, heading, timer, order, target, cargo, id]: [i32; 10],
) -> Option<Worker> {
    Some(Worker {
        id: UnitId(id),
        position: Point::new(x, y),
        heading: Direction(heading.try_into().ok()?),
        velocity: Fine::new(across, down),
        order: Order(order),
        order_target: unit(target),
        mining_timer: timer.try_into().ok()?,
        carrying: cargo & 1 != 0,
        carrying_gas: cargo & 2 != 0,
    })
}

fn obstacle_row(&Obstacle { id, bounds, is_mineral }: &Obstacle) -> [i32; 6] {
    [id.0, bounds.left, bounds.top, bounds.right, bounds.bottom, is_mineral.into()]
}

fn obstacle([id, left, top, right, bottom, is_mineral]: [i32; 6]) -> Option<Obstacle> {
    let bounds = Rect::new(left, top, right, bottom);
    Some(Obstacle { id: UnitId(id), bounds, is_mineral: is_mineral != 0 })
}

/// The actions have BWAPI's numbers.
fn command_row(&Command { worker: UnitId(worker), action }: &Command) -> [i32; 4] {
    match action {
        Action::Move(spot) => [worker, 10, spot.x, spot.y],
        Action::Stop => [worker, 13, 0, 0],
        Action::Gather(target) => [worker, 15, target.0, 0],
        Action::ReturnCargo => [worker, 16, 0, 0],
        Action::RightClick(target) => [worker, 31, target.0, 0],
    }
}

fn command([worker, action, first, second]: [i32; 4]) -> Option<Command> {
    let action = match action {
        10 => Action::Move(Point::new(first, second)),
        13 => Action::Stop,
        15 => Action::Gather(UnitId(first)),
        16 => Action::ReturnCargo,
        31 => Action::RightClick(UnitId(first)),
        _ => return None,
    };
    Some(Command::new(UnitId(worker), action))
}
