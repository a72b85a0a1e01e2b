//! `tempi weewar account`.

use anyhow::{Result, anyhow};
use clap::Subcommand;
use serde_json::json;
use tempi_server::{Account, Data, Error};

use super::Folder;
use crate::output::{self, Output};

#[derive(Subcommand)]
pub enum Command {
    /// Make accounts and print their tokens, which cannot be shown again
    #[command(after_help = "Example:\n  tempi weewar account add ai_one ai_two")]
    Add {
        /// The name of each account
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
        #[command(flatten)]
        folder: Folder,
    },
    /// List the accounts with their ratings
    #[command(after_help = "Example:\n  tempi weewar account list")]
    List(Folder),
    /// Give an account a new token; the old one stops working at once
    #[command(
        visible_alias = "token",
        after_help = "Example:\n  tempi weewar account renew ai_one"
    )]
    Renew(Named),
    /// Give an account a new password for the site, and log it out everywhere
    #[command(after_help = "Example:\n  tempi weewar account password ann")]
    Password(Named),
}

#[derive(clap::Args)]
pub struct Named {
    /// The account's name
    name: String,
    #[command(flatten)]
    folder: Folder,
}

impl Command {
    pub fn run(self, out: &Output) -> Result<()> {
        match self {
            Self::List(folder) => list(&folder.open()?.accounts()?, out),
            Self::Add { names, folder } => {
                let data = folder.open()?;
                names
                    .iter()
                    .try_for_each(|name| issue("token", &data, Data::add_account, name, out))
            }
            Self::Renew(Named { name, folder }) => {
                issue("token", &folder.open_existing()?, Data::renew_token, &name, out)
            }
            Self::Password(Named { name, folder }) => {
                issue("password", &folder.open_existing()?, Data::reset_password, &name, out)
            }
        }
    }
}

type MakeSecret = fn(&Data, &str) -> Result<(Account, String), Error>;

/// Makes a secret and prints it. Only its hash is stored, so one that cannot be printed is not kept.
fn issue(what: &str, data: &Data, make: MakeSecret, name: &str, out: &Output) -> Result<()> {
    data.transaction(|| {
        let (Account { id, name, .. }, secret) = make(data, name)?;
        out.result(&json!({ "id": id, "name": name, what: secret }), || {
            format!("The {what} of {name} is {secret}")
        })
        .map_err(|error| {
            anyhow!("the {what} of {name} could not be printed, so it was not made: {error}")
        })
    })
}

fn list(accounts: &[Account], out: &Output) -> Result<()> {
    let row = |it: &Account| {
        let numbers =
            [it.rating.into(), it.victories.into(), it.losses.into(), i64::from(it.draws)];
        [it.name.clone(), it.kind.name().into()]
            .into_iter()
            .chain(numbers.map(|number| number.to_string()))
    };
    let header = ["name", "kind", "rating", "won", "lost", "drawn"];
    out.result(&accounts, || output::table(&header, 2, accounts.iter().map(row)))
}
