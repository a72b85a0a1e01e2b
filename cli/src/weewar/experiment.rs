//! The options that `match` and `arena` share: changes to the game, and the bots' time.

use std::time::Duration;

use anyhow::Result;
use tempi_bots::BotSpec;
use tempi_rules::{Credits, UnitKind};

use super::programs;

#[derive(clap::Args)]
pub struct Experiment {
    /// Units that nobody can build; those on the map at the start stay
    #[arg(long, value_name = "UNIT,…", value_delimiter = ',')]
    pub disable: Vec<UnitKind>,
    /// What each seat starts with, in order of play [default: what the map says]
    #[arg(long, value_name = "N,N,…", value_delimiter = ',', value_parser = credits)]
    pub credits: Vec<Credits>,
    /// The time for a turn: a search is cut short, and a program must keep to it; games then no longer repeat exactly
    #[arg(long, value_name = "MS")]
    time_limit: Option<u64>,
    #[command(flatten)]
    programs: programs::Options,
}

pub fn credits(text: &str) -> Result<Credits, &'static str> {
    tempi_files::whole::parse(text.trim()).map(Credits).ok_or("write a whole number, 0 or more")
}

impl Experiment {
    /// The bots, with the time limits and the transcript.
    pub fn prepare(&self, bots: Vec<BotSpec>) -> Result<Vec<BotSpec>> {
        let options = self.programs.open()?;
        let limited = |bot: BotSpec| match self.time_limit {
            Some(limit) => bot.with_time_limit(Duration::from_millis(limit)),
            None => bot,
        };
        Ok(bots.into_iter().map(|bot| limited(bot).with_program_options(&options)).collect())
    }
}
