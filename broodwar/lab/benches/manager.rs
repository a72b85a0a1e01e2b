//! What recording adds to a manager's frame, and what its questions cost. All times are CPU time.
//!
//!     cargo bench -p tempi-lab --bench manager

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use tempi_gather::{GasWorkers, Manager, Purchase, Resources, Snapshot, Technique};
use tempi_lab::{Game, Setup, bundled_base, bundled_bases, create_recording};

const FRAMES: u32 = 7200;
const ASK_EVERY: u32 = 50;

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = ThreadTime::now();
    let result = work();
    *total += start.elapsed();
    result
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match");
    let mut setup = Setup::default();
    (setup.gas_workers, setup.disturbances.shifting_units) = (3, true);
    println!("miners  us a frame  recorded  bytes a frame  us to ask: forecast  worker  builder");
    for miners in [4, 9, 18, 24] {
        let (mut steps, mut asks) = ([Duration::ZERO; 2], [Duration::ZERO; 3]);
        let (mut bytes, mut frames) = (0, 0);
        for base in bundled_bases().flat_map(bundled_base).filter(|it| !it.geysers.is_empty()) {
            let mut game = Game::new(&base, &setup, miners, 1).unwrap();
            let mut managers = [(); 2].map(|()| Manager::new(Technique::Tempi, game.map()));
            managers.iter_mut().for_each(|it| it.set_gas_workers(GasWorkers::Exactly(3)));
            managers[1].record(create_recording(&path).unwrap()).unwrap();
            let header = path.metadata().unwrap().len();
            for frame in 0..FRAMES {
                let snapshot = Snapshot::from(game.observation());
                // They take turns to go first, since the second finds the caches warm.
                let order = if frame % 2 == 0 { [0, 1] } else { [1, 0] };
                let [first, second] =
                    order.map(|at| timed(&mut steps[at], || managers[at].step(&snapshot).to_vec()));
                assert_eq!(first, second);
                if frame % ASK_EVERY == 0 {
                    let (manager, spot) = (&managers[0], base.geysers[0].position);
                    let plan = [Purchase::worker(Some(snapshot.depots[0].id)); 10];
                    // It is due at once, so every worker's walk is tried.
                    let free = Resources::default();
                    black_box(timed(&mut asks[0], || {
                        manager.forecast(&plan).bank_at(frame + 1000)
                    }));
                    assert!(timed(&mut asks[1], || manager.find_worker(spot, |_| true)).is_some());
                    black_box(timed(&mut asks[2], || {
                        manager.plan_builder(spot, free, &plan, |_| true)
                    }));
                }
                game.advance(&first);
            }
            timed(&mut steps[1], || managers[1].stop_recording());
            (bytes, frames) = (bytes + path.metadata().unwrap().len() - header, frames + FRAMES);
        }
        let each = |total: Duration, count: u32| total.as_secs_f64() * 1e6 / f64::from(count);
        let [forecast, worker, builder] = asks.map(|total| each(total, frames / ASK_EVERY));
        println!(
            "{miners:6}  {:10.1}  {:+7.1}%  {:13}  {forecast:19.0}  {worker:6.0}  {builder:7.0}",
            each(steps[0], frames),
            100.0 * (steps[1].div_duration_f64(steps[0]) - 1.0),
            bytes / u64::from(frames),
        );
    }
}
