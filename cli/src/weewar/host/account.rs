//! `tempi weewar account`.

use anyhow::Result;
use clap::Subcommand;
use serde_json::json;
use tempi_server::Account;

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
                names.iter().try_for_each(|name| reveal("token", data.add_account(name)?, out))
            }
            Self::Renew(Named { name, folder }) => {
                reveal("token", folder.open_existing()?.renew_token(&name)?, out)
            }
            Self::Password(Named { name, folder }) => {
                reveal("password", folder.open_existing()?.reset_password(&name)?, out)
            }
        }
    }
}

fn reveal(what: &str, (account, secret): (Account, String), out: &Output) -> Result<()> {
    let Account { id, name, .. } = account;
    out.result(&json!({ "id": id, "name": name, what: secret }), || {
        format!("The {what} of {name} is {secret}")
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
