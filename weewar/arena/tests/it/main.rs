//! Whole games and tournaments.

mod baselines;
mod fuzz;
mod games;
mod tournaments;

use tempi_bots::BotSpec;

fn bot(name: &str) -> BotSpec {
    name.parse().unwrap()
}
