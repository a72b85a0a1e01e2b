//! The `COMMAND` of `cmd:COMMAND`: its words, and the program that they name.

use std::env::{self, consts::EXE_SUFFIX};
use std::fmt;
use std::fs::{self, File};
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use const_fnv1a_hash::fnv1a_hash_64;

use crate::SpecError;

/// The endings of scripts, each with what usually runs it.
const SCRIPTS: [(&str, &str); 11] = [
    ("py", "python3"),
    ("js", "node"),
    ("mjs", "node"),
    ("ts", "node"),
    ("rb", "ruby"),
    ("pl", "perl"),
    ("php", "php"),
    ("lua", "lua"),
    ("jl", "julia"),
    ("sh", "sh"),
    ("jar", "java -jar"),
];

/// What follows `cmd:`, if a bot's name starts so.
pub(crate) fn command_in(text: &str) -> Option<&str> {
    let (word, command) = text.split_once(':')?;
    word.trim().eq_ignore_ascii_case("cmd").then(|| command.trim())
}

/// Advice for a bot's name, `text`, that is no personality file but looks like a program.
pub(crate) fn suggest_command(path: &Path, text: &str) -> Option<String> {
    let advice = |command: &str| {
        format!("this is no personality file; to play a program, write \"cmd:{command}\"")
    };
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
        return None;
    }
    if !path.exists() && text.contains(' ') {
        return Some(advice(text));
    }
    let word = shlex::try_quote(text).ok()?;
    let mut start = [0; 2];
    _ = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    match interpreter(path) {
        Some(interpreter) if &start != b"#!" || !is_executable(path) => {
            Some(advice(&format!("{interpreter} {word}")))
        }
        _ if &start != b"#!" && !is_executable(path) => None,
        _ if has_folder(text) => Some(advice(&word)),
        _ => Some(advice(&format!("./{word}"))),
    }
}

fn interpreter(script: &Path) -> Option<&'static str> {
    let ending = script.extension()?;
    SCRIPTS.iter().find(|known| ending.eq_ignore_ascii_case(known.0)).map(|known| known.1)
}

fn has_folder(word: &str) -> bool {
    word.contains(path::is_separator)
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(path: &Path) -> bool {
    let is = |known| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(known));
    path.is_file() && ["exe", "bat", "cmd"].into_iter().any(is)
}

/// A command whose program has been found.
#[derive(Debug, PartialEq)]
pub(super) struct CommandLine {
    words: Vec<String>,
    program: PathBuf,
    folder: PathBuf,
}

impl CommandLine {
    /// A mistyped name is refused here, before it can forfeit a whole tournament.
    pub fn parse(folder: &Path, text: &str) -> Result<Self, SpecError> {
        let wrong = |problem: &str| SpecError::Command(format!("cmd:{text}: {problem}"));
        let words = shlex::split(text).ok_or_else(|| wrong("a quote is not closed"))?;
        let Some(name) = words.first() else {
            return Err(SpecError::Command(
                "write a command after cmd:, such as \"cmd:python3 bot.py\"".into(),
            ));
        };
        let folder = path::absolute(Path::new(".").join(folder))
            .map_err(|error| wrong(&error.to_string()))?;
        let places = if has_folder(name) {
            vec![PathBuf::new()]
        } else {
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
        };
        let names = [name.clone(), format!("{name}{EXE_SUFFIX}")];
        let mut files = places.iter().flat_map(|place| names.iter().map(|name| place.join(name)));
        match files.find_map(|file| Some(folder.join(file)).filter(|file| is_executable(file))) {
            Some(program) => Ok(Self { words, program, folder }),
            None => {
                Err(SpecError::File { path: name.into(), problem: why_not_found(&folder, name) })
            }
        }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.words[1..]).current_dir(&self.folder);
        command
    }

    /// The words, and a hash of the script that they name, or else of the program.
    ///
    /// Other files are left out, since the program may well write to them.
    pub fn key(&self) -> String {
        let files = self.words[1..].iter().map(|word| self.folder.join(word));
        let mut scripts = files.filter(|file| interpreter(file).is_some() && file.is_file());
        let code = fs::read(scripts.next().as_ref().unwrap_or(&self.program)).unwrap_or_default();
        format!("cmd:{self}, file {:016x}", fnv1a_hash_64(&code, None))
    }
}

fn why_not_found(folder: &Path, name: &str) -> String {
    let file = folder.join(name);
    if !file.is_file() {
        let place = if has_folder(name) { "" } else { " on the PATH" };
        format!("there is no such program{place}")
    } else if is_executable(&file) {
        format!("a program in this folder is written \"cmd:./{name}\"")
    } else {
        let interpreter = interpreter(&file).unwrap_or("INTERPRETER");
        format!("the file is not executable; make it so, or write \"cmd:{interpreter} {name}\"")
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.words.iter().map(String::as_str);
        f.write_str(&shlex::try_join(words).unwrap_or_default())
    }
}
