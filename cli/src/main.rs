//! The `tempi` executable: arguments in, tables and JSON out.

#[cfg(feature = "broodwar")]
mod broodwar;
mod man;
mod output;
mod overwrite;
#[cfg(feature = "weewar")]
mod weewar;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::output::Output;

/// Weewar and Brood War bots that count cost in time, not distance.
#[derive(Parser)]
#[command(name = "tempi", version, max_term_width = 100)]
#[command(after_help = "Examples:\n  tempi weewar match\n  tempi broodwar compare")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as JSON, and nothing else
    #[arg(long, global = true, display_order = 900)]
    json: bool,
    /// Threads to work on, up to 256 [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 901, value_parser = threads)]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    /// Weewar: play, run bots, host a server, study maps
    #[cfg(feature = "weewar")]
    #[command(subcommand, after_help = "Example:\n  tempi weewar match")]
    Weewar(weewar::Command),
    /// Brood War: compare mining techniques, study maps, run a bot
    #[cfg(feature = "broodwar")]
    #[command(subcommand, after_help = "Example:\n  tempi broodwar compare")]
    Broodwar(broodwar::Command),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  tempi completions bash > tempi.bash")]
    Completions {
        /// The shell to write for
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  tempi man > tempi.1")]
    Man,
}

/// Threads are started at once, and thousands would stall the machine.
fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    let threads = text.parse().ok().filter(|threads: &NonZeroUsize| threads.get() <= 256);
    threads.ok_or("write a number from 1 to 256")
}

fn run(arguments: &ArgMatches) -> anyhow::Result<()> {
    let cli = Cli::from_arg_matches(arguments).unwrap_or_else(|error| error.exit());
    overwrite::check(arguments)?;
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
    }
    let out = Output::new(cli.json);
    match cli.command {
        #[cfg(feature = "weewar")]
        Command::Weewar(command) => command.run(&out),
        #[cfg(feature = "broodwar")]
        Command::Broodwar(command) => command.run(&out),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tempi", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
        Command::Man => Ok(man::write(Cli::command(), &mut io::stdout())?),
    }
}

fn main() -> ExitCode {
    let Err(error) = run(&Cli::command().get_matches()) else {
        return ExitCode::SUCCESS;
    };
    let reader_left = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    if error.downcast_ref().is_some_and(reader_left) {
        return ExitCode::SUCCESS;
    }
    output::note(format_args!("error: {error:#}"));
    let wrong_call = error.is::<output::WrongCall>();
    ExitCode::from(if wrong_call { 2 } else { 1 })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_examples(command: &clap::Command) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples: Vec<_> =
            help.lines().map(str::trim).filter(|line| line.starts_with("tempi ")).collect();
        assert!(!examples.is_empty(), "`{}` has no example", command.get_name());
        for example in examples {
            let words = shlex::split(example)
                .unwrap()
                .into_iter()
                .take_while(|word| ![">", "|", "&"].contains(&word.as_str()));
            if let Err(error) = Cli::try_parse_from(words) {
                panic!("{example}\n{error}");
            }
        }
        command.get_subcommands().for_each(check_examples);
    }

    #[test]
    fn the_manual_page_has_every_command_and_option() {
        fn check(command: &clap::Command, page: &str) {
            let name = command.get_bin_name().unwrap_or_default();
            assert!(
                command.has_subcommands() || page.contains(&format!(".SS \"{name}\"")),
                "{name}"
            );
            for option in command.get_arguments().filter(|arg| !arg.is_hide_set()) {
                assert!(option.get_long().is_none_or(|long| page.contains(&format!("--{long}"))));
            }
            command.get_subcommands().for_each(|command| check(command, page));
        }
        let (mut page, mut tempi) = (Vec::new(), Cli::command().disable_help_subcommand(true));
        man::write(Cli::command(), &mut page).unwrap();
        tempi.build();
        check(&tempi, &String::from_utf8(page).unwrap().replace("\\-", "-"));
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        Cli::command().debug_assert();
        check_examples(&Cli::command());
    }
}
