//! Whole games and tournaments.

mod balance;
mod baselines;
mod champion;
mod fuzz;
mod games;
mod tournaments;

use tempi_bots::BotSpec;

fn bot(name: &str) -> BotSpec {
    name.parse().unwrap()
}
