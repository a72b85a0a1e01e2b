//! A data folder, as its owner uses it.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rusqlite::Connection;
use tempi_rules::{Map, Replay};

use crate::error::{Error, Result};
use crate::model::{Account, Kind, Listing, NewGame};
use crate::store::maps::Packed;
use crate::store::{self, accounts, games, history, maps, secrets};

/// The accounts, maps and games in a data folder. It works whether or not a server runs there.
///
/// Each change is on disk when its method returns. A method that fails has changed nothing.
#[derive(Debug)]
pub struct Data {
    db: Connection,
}

impl Data {
    /// `tempi` in the user's data folder, such as `~/.local/share/tempi`.
    pub fn default_folder() -> Result<PathBuf> {
        let home = directories::BaseDirs::new();
        let home =
            home.ok_or_else(|| Error::invalid("there is no home folder; name a data folder"))?;
        Ok(home.data_local_dir().join("tempi"))
    }

    /// Whether a folder holds a database.
    pub fn exists(folder: &Path) -> bool {
        folder.join(store::FILE).exists()
    }

    /// Opens a folder, and makes it if need be. One written by an older Tempi is brought up to date.
    ///
    /// # Errors
    /// If it cannot be written, or a newer Tempi wrote it.
    pub fn open(folder: &Path) -> Result<Self> {
        store::open(folder).map(|db| Self { db })
    }

    /// Makes a bot account, and gives it with its token. The token cannot be read again.
    pub fn add_account(&self, name: &str) -> Result<(Account, String)> {
        store::write(&self.db, |db| {
            let account = accounts::add(db, name, Kind::Bot, None)?;
            let token = secrets::renew_token(db, account.id)?;
            Ok((account, token))
        })
    }

    /// Gives an account a new token. The old one stops working at once.
    pub fn renew_token(&self, name: &str) -> Result<(Account, String)> {
        store::write(&self.db, |db| {
            let account = accounts::guest(db, name)?;
            let token = secrets::renew_token(db, account.id)?;
            Ok((account, token))
        })
    }

    /// Gives an account a random password for the site, which makes it a person's, and logs it out.
    pub fn reset_password(&self, name: &str) -> Result<(Account, String)> {
        let password = secrets::random();
        let hash = secrets::hash_password(&password)?;
        store::write(&self.db, |db| {
            let id = accounts::guest(db, name)?.id;
            secrets::set_password(db, id, &hash)?;
            accounts::make_person(db, id)?;
            Ok((accounts::by_id(db, id)?, password))
        })
    }

    /// The person who plays on this machine without a log-in.
    ///
    /// It serves the `tempi` executable, and is no part of the interface.
    #[doc(hidden)]
    pub fn local_player(&self) -> Result<Account> {
        store::write(&self.db, accounts::ensure_local_player)
    }

    /// Every account, oldest first.
    pub fn accounts(&self) -> Result<Vec<Account>> {
        accounts::list(&self.db)
    }

    /// Stores a map and gives its id: its own, unless another map has that. A map is stored only once.
    pub fn add_map(&self, map: &Map) -> Result<u32> {
        let packed = Packed::new(map);
        store::write(&self.db, |db| maps::add(db, &packed))
    }

    /// As [`Data::add_map`], in one transaction. A few hundred at a time keep a running server quick.
    pub fn add_maps(&self, batch: &[Map]) -> Result<Vec<u32>> {
        let packed: Vec<_> = batch.par_iter().map(Packed::new).collect();
        store::write(&self.db, |db| packed.iter().map(|map| maps::add(db, map)).collect())
    }

    /// Makes a game, invites its players and gives its id.
    pub fn new_game(&self, game: NewGame) -> Result<u32> {
        store::write(&self.db, |db| Ok(games::create(db, &game)?.listing.id))
    }

    /// Every game, oldest first.
    pub fn games(&self) -> Result<Vec<Listing>> {
        store::read(&self.db, games::list)
    }

    /// A game's history so far.
    pub fn replay(&self, game: u32) -> Result<Replay> {
        store::read(&self.db, |db| history::replay(db, game, true))
    }

    /// Writes a copy of everything to a new file. As `tempi.sqlite` in an empty folder, it can be served.
    pub fn back_up(&self, to: &Path) -> Result<()> {
        store::back_up(&self.db, to)
    }
}
