//! `tempi broodwar`.

mod balance;
mod bases;
mod bot;
mod compare;
mod load;
mod options;
mod review;
mod stand_in;
mod verify;

use anyhow::Result;
use clap::Subcommand;

use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    Compare(compare::Args),
    Bases(bases::Args),
    Balance(balance::Args),
    Verify(verify::Args),
    Review(review::Args),
    Bot(bot::Args),
    StandIn(stand_in::Args),
}

impl Command {
    pub fn run(self, out: &Output) -> Result<()> {
        match self {
            Self::Compare(args) => args.run(out),
            Self::Bases(args) => args.run(out),
            Self::Balance(args) => args.run(out),
            Self::Verify(args) => args.run(out),
            Self::Review(args) => args.run(out),
            Self::Bot(args) => args.run(out),
            Self::StandIn(args) => args.run(out),
        }
    }
}
