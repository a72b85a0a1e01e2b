//! The forecast with spending and growth, and builders, against the stand-in on real maps.

use tempi_bwapi::{Frame, UnitCommand, UnitType};
use tempi_gather::Technique::{self, *};
use tempi_gather::{
    Action, Command, GasWorkers, Manager, Order, Point, Purchase, Race, Resources, Snapshot, UnitId,
};
use tempi_lab::MapFile;
use tempi_sim::{Base, worker_box};

use crate::dumps::MAPS;
use crate::protocol::first_frame;
use crate::*;

/// Frames that a forecast looks ahead, and from one to the next.
const AHEAD: usize = 1000;
const EVERY: usize = 100;

/// A host bot that mines with all workers but one that it has taken.
struct Host<'a> {
    client: &'a mut Client,
    frame: Frame,
    manager: Manager,
    snapshot: Snapshot,
    taken: Option<UnitId>,
}

impl<'a> Host<'a> {
    fn new(client: &'a mut Client, technique: Technique) -> Self {
        let frame = first_frame(client);
        let manager = Manager::new(technique, &client.map().unwrap());
        Self { client, frame, manager, snapshot: Snapshot::default(), taken: None }
    }

    /// Plays the manager's part of this frame, which is when a bot asks its questions.
    fn mine(&mut self) {
        self.frame.fill(&mut self.snapshot, |worker| Some(worker.id) != self.taken);
        for &command in self.manager.step(&self.snapshot) {
            self.client.send(command).unwrap();
        }
    }

    fn next_frame(&mut self) {
        self.frame = self.client.next_frame().unwrap().unwrap();
        self.mine();
    }

    fn gathered(&self) -> u32 {
        self.frame.player.unwrap().gathered_minerals
    }
}

/// The dump's own base, and the centre of the nearest other.
fn home_and_natural(name: &str, start: &Start) -> (Base, Point) {
    let bytes = std::fs::read(shared("maps").join(name)).unwrap();
    let mut bases = MapFile::parse(name, &bytes).unwrap().bases().unwrap();
    bases.retain(|base| start.map().terrain().connected(base.depot, start.depot()));
    bases.sort_by_key(|base| base.depot.distance(start.depot()));
    (bases[0].clone(), bases[1].depot)
}

fn mean(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().sum::<f64>() / values.count() as f64
}

/// Each builder is wanted for a sum that is some way off, at the natural or behind the depot.
#[test]
#[ignore = "needs ../shared"]
fn a_builder_and_its_money_are_there_together() {
    let measure = |workers: usize| {
        let maps = MAPS.into_iter().enumerate().take(sized(2, 10));
        let games = side_by_side(maps, |(index, (name, _))| {
            let mut waits = Vec::new();
            let (race, start) = (Race::ALL[index % 3], dump(name));
            let (home, natural) = home_and_natural(name, &start);
            let start = start.with_workers(&home.worker_positions(race)[..workers]);
            let near = home.worker_positions(race)[0] + Point::new(0, 8);
            let beyond = home.depot + home.depot - home.patches[0].position;
            let terrain = start.map().terrain();
            let is_open =
                |&it: &Point| terrain.connected(it, near) && terrain.fits(worker_box(it).grown(32));
            let in_base = Some(beyond).filter(is_open);
            with_client(&start, rules(100_000, |it| it.race = race), |client| {
                let mut host = Host::new(client, sized(Lock, Tempi));
                host.mine();
                (0..600).for_each(|_| host.next_frame());
                for (round, more) in
                    [150, 50, 100, 75, 25, 125].into_iter().enumerate().take(sized(4, 6))
                {
                    let spot = in_base.filter(|_| round % 2 == 1).unwrap_or(natural);
                    waits.extend(wait(&mut host, spot, more));
                }
            });
            waits
        });
        // For each builder, the frames by which the money came after it.
        let waits = games.concat();
        let (wait, bias) = (mean(waits.iter().map(|it| it.abs())), mean(waits.iter().copied()));
        let worst = waits.iter().fold(0.0, |worst, it| it.abs().max(worst));
        println!(
            "{workers} workers, {} builders: {wait:.1} frames, bias {bias:+.1}, worst {worst}",
            waits.len()
        );
        // One load more or less is this many frames, and a mean of few builders is noisy.
        assert!(waits.len() >= sized(6, 50) && wait < sized(20.0, 15.0));
        wait
    };
    let waits = side_by_side(sized(vec![12], vec![6, 9, 12, 18]).into_iter(), measure);
    assert!(mean(waits.into_iter()) < sized(20.0, 12.0));
}

/// Sends a builder for `more` minerals than the bank would hold if it left now, and gives the
/// frames by which the money came after it. Then lets it get back to work. `None` if no worker can
/// stand on `spot`.
fn wait(host: &mut Host, spot: Point, more: u32) -> Option<f64> {
    let walk = host.manager.find_worker(spot, |_| true)?.travel_frames;
    let cost = Resources::new(host.manager.bank_at(host.frame.number + walk) + more, 0);
    let builder = loop {
        let plan =
            host.manager.plan_builder(spot, cost, &[], |it| it.worker.order.is_interruptible())?;
        if plan.leaves <= host.frame.number {
            break plan.worker;
        }
        host.next_frame();
    };
    host.manager.release(builder);
    host.taken = Some(builder);
    host.client.send(Command::new(builder, Action::Move(spot))).unwrap();
    let (mut arrived, mut affordable, left) = (None, None, host.frame.number);
    while arrived.and(affordable).is_none() && host.frame.number < left + 2000 {
        host.next_frame();
        let seen = host.frame.unit(builder).unwrap();
        let is_there = seen.position.distance(spot) <= 24;
        // The game gives up a move that a crowd has blocked, so every bot repeats it.
        if !is_there && seen.order == Order::PLAYER_GUARD && host.frame.number > left + 8 {
            host.client.send(Command::new(builder, Action::Move(spot))).unwrap();
        }
        arrived = arrived.or(is_there.then_some(host.frame.number));
        affordable = affordable.or((host.gathered() >= cost.minerals).then_some(host.frame.number));
    }
    host.taken = None;
    (0..500).for_each(|_| host.next_frame());
    Some(f64::from(affordable.unwrap()) - f64::from(arrived.unwrap()))
}

/// The host follows a build order from four workers, and tells the forecast what is left of it.
#[test]
#[ignore = "needs ../shared"]
fn the_bank_is_forecast_with_spending_and_growth() {
    for technique in sized(vec![Lock], vec![Lock, Tempi]) {
        let games = MAPS.into_iter().flat_map(|map| Race::ALL.map(|race| (map.0, race)));
        let games = side_by_side(games.take(sized(3, 30)), |(name, race)| {
            let frames = sized(5000, 7200);
            let play = |client: &mut Client| grow(&mut Host::new(client, technique), race, frames);
            with_client(&dump(name), rules(frames + 1, |it| it.race = race), play).0
        });
        // For each forecast, its error as a share of all that was gathered, and of the income.
        let mut errors = Vec::new();
        for notes in games {
            for (then, later) in notes.iter().zip(&notes[AHEAD / EVERY..]).skip(1000 / EVERY) {
                let error = f64::from(then.foreseen) - f64::from(later.bank);
                let all = f64::from(later.gathered);
                errors.push((error / all, error / (all - f64::from(then.gathered))));
            }
        }
        let share = |of: fn(&(f64, f64)) -> f64| 100.0 * mean(errors.iter().map(of));
        let within = share(|error| f64::from(error.0.abs() <= 0.02));
        println!(
            "{technique}, {} forecasts. Of all gathered: mean {:.2}%, bias {:+.2}%, {within:.1}% within 2%. \
             Of the income: mean {:.2}%, {:.1}% within 2%",
            errors.len(),
            share(|error| error.0.abs()),
            share(|error| error.0),
            share(|error| error.1.abs()),
            share(|error| f64::from(error.1.abs() <= 0.02)),
        );
        assert!(within >= sized(90.0, 95.0));
    }
}

struct Note {
    bank: u32,
    gathered: u32,
    foreseen: u32,
}

/// A worker every 400 frames, supply twice, and a refinery that gets three workers.
fn build_order(race: Race, depot: UnitId) -> Vec<(u32, UnitType, Purchase)> {
    // A builder takes about so long to reach its plot, and as long to get back.
    const WALK: u32 = 45;
    let building = |frame: u32, kind, minerals, duration| {
        let mut purchase = Purchase::new(minerals, 0).not_before(frame + WALK);
        purchase.duration = duration;
        purchase.gas_workers = if kind == UnitType::refinery(race) { 3 } else { 0 };
        match race {
            Race::Terran => purchase.builder_away = duration + 2 * WALK,
            Race::Protoss => purchase.builder_away = 2 * WALK,
            Race::Zerg => purchase.workers = -i32::from(kind == UnitType::refinery(race)),
        }
        (frame, kind, purchase)
    };
    let worker = Purchase::worker(Some(depot));
    let workers =
        (10..7200).step_by(400).map(|at| (at, UnitType::worker(race), worker.not_before(at)));
    let supply = [1310, 4110].map(|frame| building(frame, UnitType::supply(race), 100, 600));
    let refinery =
        building(2610, UnitType::refinery(race), if race == Race::Zerg { 50 } else { 100 }, 600);
    let mut order: Vec<_> = workers.chain(supply).chain([refinery]).collect();
    order.sort_by_key(|item| item.0);
    order
}

fn grow(host: &mut Host, race: Race, frames: u32) -> Vec<Note> {
    let depot = *host.frame.own_units().find(|unit| unit.kind.depot_race().is_some()).unwrap();
    let (order, mut notes) = (build_order(race, depot.id), Vec::new());
    host.manager.set_gas_workers(GasWorkers::Exactly(3));
    host.mine();
    let mut taken_on = 0;
    for now in 0..=frames {
        if (now as usize).is_multiple_of(EVERY) {
            let mut purchases = host.frame.workers_in_training();
            for unit in host.frame.own_units().filter(|unit| !unit.is_completed) {
                let Some(item) = order.iter().find(|it| it.1 == unit.kind && !it.1.is_worker())
                else {
                    continue;
                };
                let mut rising = Purchase::new(0, 0);
                (rising.duration, rising.gas_workers) =
                    (unit.remaining_build_time, item.2.gas_workers);
                rising.workers = (race == Race::Terran).into();
                purchases.push(rising);
            }
            purchases.extend(order.iter().filter(|item| item.0 > now).map(|item| item.2));
            let foreseen = host.manager.forecast(&purchases).bank_at(now + AHEAD as u32).minerals;
            notes.push(Note { bank: host.snapshot.minerals, gathered: host.gathered(), foreseen });
        }
        let is_idle =
            |id| host.frame.unit(id).is_none_or(|it| it.order == tempi_gather::Order::PLAYER_GUARD);
        host.taken.take_if(|&mut id| now > taken_on + 5 && is_idle(id));
        for &(_, kind, _) in order.iter().filter(|item| item.0 == now) {
            if kind.bounds(Point::default()).is_none() {
                host.client.send(UnitCommand::Train(depot.id, kind)).unwrap();
            } else {
                build(host, kind, depot.position);
                taken_on = now;
            }
        }
        host.next_frame();
    }
    notes
}

/// Orders `kind` on the geyser, or on every tile behind the depot. The last that is allowed counts.
fn build(host: &mut Host, kind: UnitType, depot: Point) {
    let nearest = |is_it: fn(UnitType) -> bool| {
        let units = host.frame.units.iter().filter(|unit| is_it(unit.kind));
        units.map(|unit| unit.position).min_by_key(|spot| spot.distance(depot)).unwrap()
    };
    let (spot, reach) = match kind.refinery_race() {
        Some(_) => (nearest(|kind| kind == UnitType::GEYSER) - Point::new(64, 32), 0),
        None => (depot + depot - nearest(UnitType::is_patch) - Point::new(48, 32), 2),
    };
    let is_free = |it: &tempi_gather::WorkerStatus| it.worker.order.is_interruptible();
    let builder = host.manager.find_worker(depot, is_free).unwrap().worker;
    let steps = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| Point::new(x, y)));
    let mut tiles: Vec<_> = steps.map(|step| Point::new(spot.x / 32, spot.y / 32) + step).collect();
    tiles.sort_by_key(|tile| -Point::new(32 * tile.x, 32 * tile.y).distance(spot));
    tiles
        .into_iter()
        .for_each(|tile| host.client.send(UnitCommand::Build(builder, kind, tile)).unwrap());
    host.manager.release(builder);
    host.taken = Some(builder);
}
