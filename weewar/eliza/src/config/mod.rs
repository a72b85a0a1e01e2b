//! An army read from a TOML file.
//!
//! A mistake is reported by its line, and the line is never quoted: it may hold a token.

mod account;
#[cfg(feature = "unstable")]
mod template;
mod value;

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use tempi_bots::ProgramOptions;
use tempi_files::text::{NotText, decode, line_at};
use toml::Spanned;

use crate::{Army, Server};
use account::Entry;
use value::{Mistake, Setting, at, number, string, whole};

const VERSION: u32 = 1;
const MAX_BYTES: usize = 4_000_000;

/// A mistake in a config, or a config that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ConfigError {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1, if the mistake is on one.
    pub line: Option<usize>,
    /// What is wrong.
    pub problem: String,
}

impl Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.path.display(), self.problem)
    }
}

#[derive(Deserialize)]
struct Versioned {
    version: Setting,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    #[serde(rename = "version")]
    _version: Setting,
    server: Setting,
    threads: Setting,
    requests_per_second: Setting,
    poll_seconds: Setting,
    timeout_seconds: Setting,
    certificate: Setting,
    data: Setting,
    #[serde(default)]
    account: Vec<Spanned<Entry>>,
}

impl Army {
    /// Reads a config. Paths in it start from its own folder.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("army.toml");
    /// std::fs::write(&path, "[[account]]\nname = 'ai_one'\ntoken = 'TOKEN'\nbot = 'turtle'")?;
    /// let army = tempi_eliza::Army::from_config(&path)?;
    /// assert_eq!(army.server().address(), "http://127.0.0.1:8151");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The first mistake, with its line.
    pub fn from_config(path: &Path) -> Result<Self, ConfigError> {
        Self::from_config_with(path, &ProgramOptions::default())
    }

    /// The same, with options for the bots that are outside programs. The config's own go first.
    ///
    /// # Errors
    /// The first mistake, with its line.
    pub fn from_config_with(path: &Path, programs: &ProgramOptions) -> Result<Self, ConfigError> {
        let error = |line, problem| ConfigError { path: path.to_owned(), line, problem };
        let bytes =
            tempi_files::read(path, MAX_BYTES).map_err(|cause| error(None, cause.to_string()))?;
        let text =
            decode(&bytes).map_err(|cause| error(Some(cause.line), NotText::PROBLEM.into()))?;
        parse(&text, path.parent().unwrap_or(path), programs).map_err(|Mistake(span, problem)| {
            error(span.map(|span| line_at(text.as_bytes(), span.start)), problem)
        })
    }
}

fn parse(text: &str, folder: &Path, programs: &ProgramOptions) -> Result<Army, Mistake> {
    // First, since a newer file may have settings that would otherwise be called mistakes.
    let Versioned { version } = toml::from_str(text).map_err(|error| syntax(&error, text))?;
    if let Some(version) = &version
        && whole(version, "version", 1..=u32::MAX)? > VERSION
    {
        return Err(at(version, "this version of the config needs a newer Tempi"));
    }
    let config: Config = toml::from_str(text).map_err(|error| syntax(&error, text))?;
    let mut army = Army::new(server(&config, folder)?);
    if let Some(threads) = &config.threads {
        let threads = whole(threads, "threads", 1..=Army::MAX_THREADS as u32)? as usize;
        army = army.with_threads(threads.try_into().expect("the range starts at 1"));
    }
    if let Some(gap) = &config.poll_seconds {
        army = army.with_poll_gap(Duration::from_secs_f64(number(
            gap,
            "poll_seconds",
            0.01..=86_400.0,
        )?));
    }
    if let Some(data) = &config.data {
        army = army.with_data(folder.join(string(data, "data")?));
    }
    if config.account.is_empty() {
        return Err(Mistake(None, "there is no [[account]] with a name and a token".into()));
    }
    for entry in &config.account {
        let name =
            entry.get_ref().name.as_ref().ok_or_else(|| at(entry, "this account has no `name`"))?;
        army = army
            .with_account(account::read(entry, name, folder, programs)?)
            .map_err(|error| at(name, error))?;
    }
    Ok(army)
}

fn server(config: &Config, folder: &Path) -> Result<Server, Mistake> {
    let mut server = match &config.server {
        Some(address) => {
            Server::new(string(address, "server")?).map_err(|error| at(address, error))?
        }
        None => Server::new(Server::DEFAULT_ADDRESS).expect("the default is an address"),
    };
    if let Some(rate) = &config.requests_per_second {
        let per_second = number(rate, "requests_per_second", 0.01..=100_000.0)?;
        server = server.with_rate(per_second).map_err(|error| at(rate, error))?;
    }
    if let Some(timeout) = &config.timeout_seconds {
        let seconds = number(timeout, "timeout_seconds", 0.01..=3600.0)?;
        server = server.with_timeout(Duration::from_secs_f64(seconds));
    }
    if let Some(file) = &config.certificate {
        let path = folder.join(string(file, "certificate")?);
        let pem = tempi_files::read(&path, MAX_BYTES)
            .map_err(|error| at(file, format!("{}: {error}", path.display())))?;
        server = server.with_certificates(&pem).map_err(|error| at(file, error))?;
    }
    Ok(server)
}

/// TOML's own error, reworded where it would puzzle a person or quote what they typed.
fn syntax(error: &toml::de::Error, text: &str) -> Mistake {
    let message = error.message();
    let start = error.span().map_or(0, |span| span.start);
    let line_start =
        text.get(..start).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let problem = if let Some((_, known)) =
        message.rsplit_once("expected one of `").filter(|_| message.starts_with("unknown field"))
    {
        let place = if known.contains("token") {
            "in an [[account]]"
        } else {
            "above the first [[account]]"
        };
        format!("unknown setting; those {place} are `{known}")
    } else if message.starts_with("invalid type") && line.contains("personality") {
        "write a personality as `personality = { aggression = 8 }`; a file or a name goes in `bot`"
            .to_owned()
    } else if message.starts_with("invalid type") || message.starts_with("invalid length") {
        "begin each account with a line that says [[account]]".to_owned()
    } else if line.contains(['“', '”', '‘', '’', '„']) {
        r#"use straight quotes ("), not curly ones"#.to_owned()
    } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "this line has a special space, as pasting from a web page gives; type it again".to_owned()
    } else if message.contains("escape") || message.contains("unicode value") {
        r"write a path with / in place of \".to_owned()
    } else if message.starts_with("duplicate key") {
        "this is given twice; does the account lack its own [[account]] line?".to_owned()
    } else {
        message.to_owned()
    };
    Mistake(error.span(), problem)
}
