//! `tempi weewar account`.

use anyhow::Result;
use clap::Subcommand;
use serde_json::json;
use tempi_server::Account;

use super::Folder;
use crate::output::{self, Output};

#[derive(Subcommand)]
pub enum Command {
    /// Make an account and print its token, which cannot be shown again
    #[command(after_help = "Example:\n  tempi weewar account add ai_one")]
    Add(Named),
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
        let (what, (account, secret)) = match self {
            Self::List(folder) => return list(&folder.open()?.accounts()?, out),
            Self::Add(Named { name, folder }) => ("token", folder.open()?.add_account(&name)?),
            Self::Renew(Named { name, folder }) => {
                ("token", folder.open_existing()?.renew_token(&name)?)
            }
            Self::Password(Named { name, folder }) => {
                ("password", folder.open_existing()?.reset_password(&name)?)
            }
        };
        let Account { id, name, .. } = account;
        out.result(&json!({ "id": id, "name": name, what: secret }), || {
            format!("The {what} of {name} is {secret}")
        })
    }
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
