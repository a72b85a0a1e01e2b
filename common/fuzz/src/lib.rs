//! The harness of every fuzzer: seeded rounds, and ways to damage a sound file.
//!
//! A fuzzer is a test with a small, fixed number of rounds. `TEMPI_FUZZ_SECONDS` makes each run for
//! that long instead.

pub mod damage;

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::IndexedRandom;
pub use rand_pcg::Pcg32 as Dice;

/// Calls `round` with each seed and dice made from it, and names the seed if it panics.
/// Returns the number of rounds.
pub fn run(rounds: u64, mut round: impl FnMut(u64, &mut Dice)) -> u64 {
    let seconds = std::env::var("TEMPI_FUZZ_SECONDS").ok();
    let seconds = seconds.map(|text| text.parse().expect("TEMPI_FUZZ_SECONDS is a whole number"));
    let end = seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let mut seed = 0;
    while seed < rounds || end.is_some_and(|end| Instant::now() < end) {
        let played = catch_unwind(AssertUnwindSafe(|| round(seed, &mut Dice::seed_from_u64(seed))));
        assert!(played.is_ok(), "with seed {seed}");
        seed += 1;
    }
    println!("{}: {seed} seeds", std::thread::current().name().unwrap_or_default());
    seed
}

/// The same, where `reads` damages a file and says whether it was still taken. One in fifty must
/// be taken and as many refused, or the damage is no test.
pub fn files(rounds: u64, mut reads: impl FnMut(u64, &mut Dice) -> bool) {
    let mut taken = 0;
    let played = run(rounds, |seed, dice| taken += u64::from(reads(seed, dice)));
    assert!(taken.min(played - taken) > rounds / 50, "{taken} of {played} damaged files were read");
}

/// Gives a parser damaged copies of `samples`. Each refusal must be short, and safe for a terminal.
pub fn parser<E: Display>(rounds: u64, samples: &[&str], parse: impl Fn(&[u8]) -> Result<(), E>) {
    files(rounds, |_, dice| {
        let input = damage::text(samples.choose(dice).expect("there are samples"), dice);
        let checked = catch_unwind(AssertUnwindSafe(|| {
            let Err(error) = parse(&input).map_err(|error| error.to_string()) else { return true };
            assert!(error.len() < 1000 && !error.contains(char::is_control), "{error:?}");
            false
        }));
        checked.unwrap_or_else(|_| panic!("on {}", input.escape_ascii()))
    });
}
