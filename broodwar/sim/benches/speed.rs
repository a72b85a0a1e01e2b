//! Frames a second of CPU time, with workers left to the game's own behaviour.
//!
//! Each game starts with an empty memory of paths, and its set-up is timed too.

use cpu_time::ThreadTime;
use tempi_sim::{Base, Command, Race, Simulation, SolidId};

/// The patches of the base by their gap to the depot.
const RANKED: [u16; 9] = [0, 1, 3, 4, 5, 2, 7, 8, 6];
/// What 18 workers deliver there in OpenBW, in 7200 frames with seed 1.
const OPENBW_MINERALS: u32 = 4480;

fn start(base: &Base, workers: usize) -> Simulation {
    let mut game = Simulation::from_base(base, Race::Terran, workers, 1).unwrap();
    let ids: Vec<_> = game.workers().map(|(id, _)| id).collect();
    for (worker, patch) in ids.into_iter().zip(RANKED.into_iter().cycle()) {
        game.command(worker, Command::Gather(SolidId(patch)));
    }
    game
}

/// The least CPU seconds that `job` takes in several tries; other load can only add to it.
fn seconds(mut job: impl FnMut()) -> f64 {
    let timed = |_| {
        let clock = ThreadTime::now();
        job();
        clock.elapsed().as_secs_f64()
    };
    (0..15).map(timed).fold(f64::MAX, f64::min)
}

fn main() {
    let base = Base::from_json(include_str!("../tests/data/python_start1.json")).unwrap();
    println!("workers  frames  frames/s  ns/worker-frame");
    for (workers, frames) in [(18, 7200), (9, 7200), (27, 7200), (18, 1800), (18, 14400)] {
        let seconds = seconds(|| {
            let mut game = start(&base, workers);
            (0..frames).for_each(|_| game.step());
            assert!((workers, frames) != (18, 7200) || game.minerals() == OPENBW_MINERALS);
        });
        let per_second = f64::from(frames) / seconds;
        println!(
            "{workers:7} {frames:7} {per_second:9.0} {:16.1}",
            1e9 / per_second / workers as f64
        );
    }

    let mut game = start(&base, 18);
    (0..1000).for_each(|_| game.step());
    let copy = seconds(|| (0..1000).for_each(|_| drop(std::hint::black_box(game.clone()))));
    println!(
        "a copy of the game: {:.0} ns; a worker has {} bytes",
        copy * 1e6,
        size_of::<tempi_sim::Worker>()
    );
}
