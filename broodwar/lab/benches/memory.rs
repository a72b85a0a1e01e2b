//! The memory that the planner holds for one base:
//!
//!     cargo bench -p tempi-lab --bench memory

use peak_alloc::PeakAlloc;
use tempi_gather::Technique;
use tempi_lab::{Game, Setup, bundled_base, bundled_bases};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// About a quarter of an hour.
const FRAMES: u32 = 20_000;

/// The bytes that the planner has allocated and not freed, apart from the game's.
#[derive(Default)]
struct Account {
    held: usize,
    peak: usize,
}

impl Account {
    fn charge<T>(&mut self, work: impl FnOnce() -> T) -> T {
        HEAP.reset_peak_usage();
        let others = HEAP.current_usage() - self.held;
        let result = work();
        self.held = HEAP.current_usage() - others;
        self.peak = self.peak.max(HEAP.peak_usage() - others);
        result
    }
}

fn main() {
    for (name, workers) in bundled_bases().zip([9, 12, 16, 18, 20, 24]) {
        let mut setup = Setup::default();
        (setup.frames, setup.disturbances.shifting_units) = (FRAMES, true);
        let mut game = Game::new(&bundled_base(name).unwrap(), &setup, workers, 1).unwrap();
        let mut account = Account::default();
        let mut planner = account.charge(|| game.gatherer(Technique::Tempi));
        while game.frame() < FRAMES {
            let commands = account.charge(|| planner.step(game.observation()));
            game.advance(commands);
        }
        assert!(game.delivered() > 5000);

        let mut mined_out = game.observation().clone();
        mined_out.patches.clear();
        // On the second frame, the last loads have been delivered.
        for _ in 0..2 {
            mined_out.frame += 1;
            account.charge(|| planner.step(&mined_out).len());
            mined_out.workers.iter_mut().for_each(|worker| worker.carrying = false);
        }
        let [peak, left] = [account.peak, account.held].map(|bytes| bytes as f64 / 1e6);
        assert!(left < 0.5, "{name} keeps {left} MB");
        println!(
            "{name:24} {workers:2} workers: at most {peak:.2} MB, and {left:.2} MB once mined out"
        );
    }
}
