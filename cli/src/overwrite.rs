//! Refuses, before any work, a command that would write over a file that it reads.
//!
//! It looks at the arguments of whichever command was called, so a new command is covered if it
//! names its output as the others do.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use same_file::is_same_file;

use crate::output::WrongCall;

/// The arguments that name a file to write. Every other path is read.
const OUTPUTS: [&str; 6] = ["html", "out", "report", "save", "svg", "transcript"];

/// The arguments that may name a personality file, perhaps with a level, or a command with files.
const BOTS: [&str; 3] = ["bot", "bots", "house"];

/// The endings of the files that commands read from a folder.
const READ_FROM_FOLDERS: [&str; 6] = ["chk", "json", "scm", "scx", "sqlite", "xml"];

/// The commands, and their arguments, whose input is of the output's kind and may be carried on.
const SAME_KIND: [(&str, &str); 4] =
    [("fit", "weights"), ("learn", "weights"), ("tune", "weights"), ("merge", "files")];

pub fn check(arguments: &ArgMatches) -> Result<(), WrongCall> {
    let Some((command, arguments)) = arguments.subcommand() else { return Ok(()) };
    let paths = |id: &str| arguments.try_get_many::<PathBuf>(id).into_iter().flatten().flatten();
    let bots = BOTS.iter().filter_map(|id| arguments.try_get_many::<String>(id).ok()?).flatten();
    let without_level = |bot: &str| bot.rsplit_once(':').map(|(file, _)| file.trim().into());
    let words = |bot: &str| bot.split_once(':').and_then(|(_, command)| shlex::split(command));
    let bots = bots.flat_map(|bot| {
        let words = words(bot).into_iter().flatten().map(PathBuf::from);
        words.chain([bot.trim().into()]).chain(without_level(bot))
    });
    let is_read = |id: &&str| !OUTPUTS.contains(id) && !SAME_KIND.contains(&(command, id));
    let ids = arguments.ids().map(clap::Id::as_str).filter(is_read);
    let inputs: Vec<PathBuf> =
        ids.flat_map(paths).cloned().chain(bots).chain(usual_databases()).collect();
    for option in OUTPUTS {
        // A device, such as a terminal, can be both read and written.
        for output in paths(option).filter(|output| output.is_file()) {
            if inputs.iter().any(|input| is_read_from(output, input)) {
                let output = output.display();
                return Err(WrongCall(format!(
                    "{output} is an input of this command, and would be lost; name another file to write"
                )));
            }
        }
    }
    check(arguments)
}

/// The databases that commands use when no `--data` is given.
#[cfg(feature = "online")]
fn usual_databases() -> impl Iterator<Item = PathBuf> {
    use tempi_server::Data;
    let folders = [std::env::var_os("TEMPI_DATA").map(PathBuf::from), Data::default_folder().ok()];
    folders.into_iter().flatten().map(|folder| Data::database_file(&folder))
}

#[cfg(not(feature = "online"))]
fn usual_databases() -> impl Iterator<Item = PathBuf> {
    std::iter::empty()
}

fn is_read_from(file: &Path, input: &Path) -> bool {
    let is_input = |path: &Path| is_same_file(path, input).unwrap_or(false);
    if !input.is_dir() {
        return input.is_file() && is_input(file);
    }
    let ending = file.extension().unwrap_or_default();
    READ_FROM_FOLDERS.iter().any(|read| ending.eq_ignore_ascii_case(read))
        && file.canonicalize().is_ok_and(|file| file.ancestors().any(is_input))
}
