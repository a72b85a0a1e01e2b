//! The commands of a server's owner.

mod account;
mod game;
pub mod import;
pub mod serve;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::{Args, Subcommand};
use serde_json::json;
use tempi_bots::{BotSpec, Personality};
use tempi_server::{Contents, Data, Error, Player};

use super::load;
use crate::output::{Output, WrongCall};

#[derive(Subcommand)]
pub enum Command {
    Serve(serve::Args),
    /// Add, list, change and delete a server's accounts
    #[command(subcommand, after_help = "Example:\n  tempi weewar account add ai_one")]
    Account(account::Command),
    /// Create, list, save and cancel a server's games, and look after their chat
    #[command(
        subcommand,
        after_help = "Example:\n  tempi weewar game new --map lake --players ai_one,ai_two"
    )]
    Game(game::Command),
    /// Copy a server's accounts, maps and games to one file, even while it runs
    #[command(after_help = "Example:\n  tempi weewar backup monday.sqlite\n\n\
                            The command `restore` puts it back.")]
    Backup {
        /// The file to write, which must not exist
        file: PathBuf,
        #[command(flatten)]
        folder: Folder,
    },
    /// Put a backup in the place of a stopped server's database, which is kept beside it
    #[command(after_help = "Example:\n  tempi weewar restore monday.sqlite")]
    Restore {
        /// The file that `backup` wrote
        file: PathBuf,
        #[command(flatten)]
        folder: Folder,
    },
    /// Check a server's database, even while it runs; exits with 1 if it is damaged or missing
    #[command(after_help = "Example:\n  tempi weewar check --data club")]
    Check(Folder),
}

/// The `--data` option.
#[derive(Args)]
pub struct Folder {
    /// The server's data folder [default: tempi, in your own data folder]
    #[arg(long, value_name = "DIR", env = "TEMPI_DATA")]
    data: Option<PathBuf>,
}

impl Folder {
    pub fn path(&self) -> Result<PathBuf> {
        Ok(self.data.clone().map_or_else(Data::default_folder, Ok)?)
    }

    fn open(&self) -> Result<Data> {
        Ok(Data::open(&self.path()?)?)
    }

    /// For commands to which an empty database could only give a misleading answer.
    fn open_existing(&self) -> Result<Data> {
        let path = self.path()?;
        ensure!(Data::exists(&path), "{}: no server has data in this folder", path.display());
        self.open()
    }
}

/// `BOT`, for the server to play.
pub fn house_bot(text: &str, folder: &Folder) -> Result<Player> {
    let has_account = || folder.open_existing().ok()?.account(&format!("{text} (house)")).ok()?;
    let spec = match load::bot(text) {
        // It is one that `serve --house` has named.
        Err(_) if !text.contains(':') && has_account().is_some() => {
            return Ok(Player::House(text.into()));
        }
        spec => spec?,
    };
    let name = spec.to_string();
    if spec.is_program() {
        let advice = format!(
            "a server runs only the programs that it is started with: give `serve` the option \
             --house \"NAME={name}\", and write house:NAME here"
        );
        return Err(WrongCall(advice).into());
    }
    let Some(level) = spec.level().filter(|_| name.parse::<BotSpec>().is_err()) else {
        return Ok(Player::House(name));
    };
    let path = Path::new(name.strip_suffix(&format!(":{level}")).unwrap_or(&name));
    let file = load::read(path, Personality::MAX_BYTES)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into();
    Ok(Player::Personality { name, level, file })
}

impl Command {
    pub fn run(self, out: &Output) -> Result<()> {
        match self {
            Self::Serve(args) => args.run(out),
            Self::Account(command) => command.run(out),
            Self::Game(command) => command.run(out),
            Self::Backup { file, folder } => {
                folder.open_existing()?.back_up(&file)?;
                let (path, bytes) = (file.display().to_string(), file.metadata()?.len());
                out.result(&json!({ "path": path, "bytes": bytes }), || {
                    format!("Wrote {path} ({} kB).", bytes / 1000)
                })
            }
            Self::Restore { file, folder } => restore(&file, &folder.path()?, out),
            Self::Check(folder) => {
                let contents = Data::check(&folder.path()?)?;
                out.result(&contents, || format!("The database is sound. {}", describe(contents)))
            }
        }
    }
}

fn restore(backup: &Path, folder: &Path, out: &Output) -> Result<()> {
    let restored = Data::restore(backup, folder).map_err(|error| match error {
        Error::AlreadyServed { .. } => anyhow!("{error}; stop it first"),
        _ => error.into(),
    })?;
    let previous = restored.previous.map(|path| path.display().to_string());
    let mut report = json!(restored.contents);
    report["previous"] = json!(previous);
    out.result(&report, || {
        let kept = previous.map(|path| format!("\nThe database that was there is kept as {path}."));
        let contents = describe(restored.contents);
        format!("Restored {}. {contents}{}", backup.display(), kept.unwrap_or_default())
    })
}

fn describe(Contents { accounts, maps, games, .. }: Contents) -> String {
    format!("Accounts: {accounts}. Maps: {maps}. Games: {games}.")
}
