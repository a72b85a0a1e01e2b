//! Outside programs: how they are run, how their forfeits are shown, and `engine`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use tempi_bots::{EngineError, ProgramOptions, Start, Transcript};
use tempi_rules::Forfeit;

use super::load;
use crate::output;

/// The most lines of a program's standard error that are shown. Files keep more.
const STDERR_LINES: usize = 12;

#[derive(clap::Args)]
#[group(id = "programs")]
pub struct Options {
    /// The longest that a program may take over one action [default: 20, unless turns have a time limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = HEADING)]
    timeout: Option<Duration>,
    /// The longest that it may take to write its first line [default: the same, or 20]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = HEADING)]
    start_timeout: Option<Duration>,
    /// How far it may go past the time limit of a turn [default: 1000]
    #[arg(long, value_name = "MS", help_heading = HEADING)]
    time_margin: Option<u64>,
    /// Write every line to and from programs to this file, or with - to standard error
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    transcript: Option<PathBuf>,
}

const HEADING: &str = "Bots that are programs (cmd:COMMAND)";

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.trim().parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    time.filter(|time| !time.is_zero()).ok_or("write a number of seconds above 0, such as 2.5")
}

impl Options {
    /// Starts the transcript, if one is wanted.
    pub fn open(&self) -> Result<ProgramOptions> {
        let mut options = ProgramOptions::default();
        (options.timeout, options.start_timeout) = (self.timeout, self.start_timeout);
        options.margin = self.time_margin.map_or(options.margin, Duration::from_millis);
        options.transcript = match &self.transcript {
            None => None,
            Some(path) if path.as_os_str() == "-" => Some(Transcript::new(io::stderr())),
            Some(path) => Some(Transcript::new(
                File::create(path).with_context(|| format!("cannot write {}", path.display()))?,
            )),
        };
        Ok(options)
    }
}

/// The cause of a forfeit and the end of the program's standard error, safe for a terminal.
pub fn describe(forfeit: &Forfeit) -> String {
    let lines: Vec<_> = forfeit.stderr.lines().map(output::printable).collect();
    let cause = output::printable(&format!("  {forfeit}"));
    match &lines[lines.len().saturating_sub(STDERR_LINES)..] {
        [] => cause,
        last => format!("{cause}\n  Its standard error ended with:\n    {}", last.join("\n    ")),
    }
}

/// Be a built-in bot as a program, for `cmd:`: one JSON object a line on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    tempi weewar arena --bots 'tempi:quick,cmd:old/tempi weewar engine --bot tempi:quick'")]
pub struct EngineArgs {
    /// The bot to be (see `bots`)
    #[arg(long, default_value = "tempi")]
    bot: String,
    /// Decides the bot's whims [default: the seed that comes with each game]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl EngineArgs {
    pub fn run(self) -> Result<()> {
        let spec = load::bot(&self.bot)?;
        if io::stdin().is_terminal() {
            output::note("Waiting for the bot protocol on standard input. Ctrl-C stops it.");
        }
        let build = |start: Start| {
            let seed = self.seed.unwrap_or(start.seed);
            match start.time_limit {
                Some(limit) => spec.clone().with_time_limit(limit).build(seed),
                None => spec.build(seed),
            }
        };
        match tempi_bots::run_engine(build, io::stdin().lock(), io::stdout().lock()) {
            Err(EngineError::Io(error)) => Err(error.into()),
            other => Ok(other?),
        }
    }
}
