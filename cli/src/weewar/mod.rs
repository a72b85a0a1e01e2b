//! `tempi weewar`.

mod arena;
mod balance;
mod board;
mod branch;
mod experiment;
mod game;
#[cfg(feature = "online")]
mod host;
mod load;
mod maps;
mod odds;
#[cfg(feature = "online")]
mod play;
mod programs;
mod rules;
#[cfg(feature = "online")]
mod run;
mod travel;

use anyhow::Result;
use clap::Subcommand;

use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    Match(game::MatchArgs),
    Replay(game::ReplayArgs),
    Route(travel::RouteArgs),
    Reach(travel::ReachArgs),
    Odds(odds::Args),
    Rules(rules::Args),
    Engine(programs::EngineArgs),
    /// Check, generate, list and show maps, and import them into a server
    #[command(subcommand, after_help = "Example:\n  tempi weewar maps list")]
    Maps(maps::Command),
    #[cfg(feature = "online")]
    Play(play::Args),
    #[cfg(feature = "online")]
    Run(run::Args),
    #[cfg(feature = "online")]
    #[command(flatten)]
    Host(host::Command),
    #[command(flatten)]
    Arena(arena::Command),
}

impl Command {
    pub fn run(self, out: &Output) -> Result<()> {
        match self {
            Self::Match(args) => args.run(out),
            Self::Replay(args) => args.run(out),
            Self::Route(args) => args.run(out),
            Self::Reach(args) => args.run(out),
            Self::Odds(args) => args.run(out),
            Self::Rules(args) => args.run(out),
            Self::Engine(args) => args.run(),
            Self::Maps(command) => command.run(out),
            #[cfg(feature = "online")]
            Self::Play(args) => args.run(out),
            #[cfg(feature = "online")]
            Self::Run(args) => args.run(out),
            #[cfg(feature = "online")]
            Self::Host(command) => command.run(out),
            Self::Arena(command) => command.run(out),
        }
    }
}
