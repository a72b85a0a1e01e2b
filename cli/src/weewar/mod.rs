//! `tempi weewar`.

mod arena;
#[cfg(feature = "online")]
mod host;
mod load;
#[cfg(feature = "online")]
mod play;
#[cfg(feature = "online")]
mod run;

use anyhow::Result;
use clap::Subcommand;

use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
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
