//! `tempi weewar arena`.

use anyhow::Result;
use clap::Subcommand;

use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _out: &Output) -> Result<()> {
        match self {}
    }
}
