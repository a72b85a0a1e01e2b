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
    /// List the accounts with their ratings, and their records in rated games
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
    /// Shut an account and its bots out, and take them off the ladder
    #[command(after_help = "Example:\n  tempi weewar account suspend ann")]
    Suspend(Named),
    /// Let a suspended account back in
    #[command(
        visible_alias = "unsuspend",
        after_help = "Example:\n  tempi weewar account resume ann"
    )]
    Resume(Named),
    /// Give an account another name; its token, password and games stay
    #[command(after_help = "Example:\n  tempi weewar account rename ann Anna")]
    Rename {
        #[command(flatten)]
        account: Named,
        /// Its new name
        new_name: String,
    },
    /// Delete an account with its bots, chat and maps; its games can still be replayed
    #[command(after_help = "Example:\n  tempi weewar account delete ann")]
    Delete(Named),
    /// Let an account use the site's admin pages
    #[command(after_help = "Example:\n  tempi weewar account promote ann")]
    Promote(Named),
    /// Take the admin pages away from an account
    #[command(after_help = "Example:\n  tempi weewar account demote ann")]
    Demote(Named),
}

#[derive(clap::Args)]
pub struct Named {
    /// The account's name
    name: String,
    #[command(flatten)]
    folder: Folder,
}

impl Named {
    /// Changes the account, and prints its name with `done`.
    fn change(
        self,
        change: impl FnOnce(&Data, &str) -> Result<Account, Error>,
        done: &str,
        out: &Output,
    ) -> Result<()> {
        let account = change(&self.folder.open_existing()?, &self.name)?;
        out.result(&account, || format!("{} {done}.", account.name))
    }
}

impl Command {
    pub fn run(self, out: &Output) -> Result<()> {
        match self {
            Self::List(folder) => list(&folder.open()?.accounts()?, out),
            Self::Suspend(it) => {
                it.change(|data, name| data.set_suspended(name, true), "is suspended", out)
            }
            Self::Resume(it) => {
                it.change(|data, name| data.set_suspended(name, false), "can log in again", out)
            }
            Self::Promote(it) => {
                it.change(|data, name| data.set_admin(name, true), "can use the page /admin", out)
            }
            Self::Demote(it) => {
                it.change(|data, name| data.set_admin(name, false), "is no admin now", out)
            }
            Self::Delete(it) => it.change(Data::delete_account, "is deleted", out),
            Self::Rename { account, new_name } => account.change(
                |data, name| data.rename_account(name, &new_name),
                "is its name now",
                out,
            ),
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
        let (rated, mut kind) = (it.rated, it.kind.name().to_owned());
        kind.extend(
            [(it.admin, ", admin"), (it.suspended, ", suspended")]
                .map(|(is, text)| if is { text } else { "" }),
        );
        let record = [rated.victories, rated.losses, rated.draws].map(|games| games.to_string());
        [it.name.clone(), kind, it.rating.to_string()].into_iter().chain(record)
    };
    let header = ["name", "kind", "rating", "won", "lost", "drawn"];
    out.result(&accounts, || output::table(&header, 2, accounts.iter().map(row)))
}
