//! A data folder, as its owner uses it.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tempi_rules::{Map, Replay};

use crate::error::{Error, Result};
use crate::model::{Account, ChatLine, Kind, Listing, NewGame, now};
use crate::store::maps::EncodedMap;
use crate::store::{
    Database, Folder, OpenedBy, accounts, backup, chat, check, games, history, maps, moderation,
    secrets,
};
use crate::{Contents, Restored};

/// The accounts, maps and games in a data folder. It works whether or not a server runs there.
///
/// Each change is on disk when its method returns. A method that fails has changed nothing.
#[derive(Debug)]
pub struct Data {
    db: Database,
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
        Folder::new(folder).database().exists()
    }

    /// The database of a folder, whether or not it is there.
    pub fn database_file(folder: &Path) -> PathBuf {
        Folder::new(folder).database()
    }

    /// Where a browser finds the server that runs on a folder, if one does.
    pub fn server_url(folder: &Path) -> Option<String> {
        Folder::new(folder).server_url()
    }

    /// Opens a folder, and makes it if need be. One written by an older Tempi is brought up to date.
    ///
    /// On a disk that is full or read-only it can be read and backed up, and changes are refused.
    ///
    /// # Errors
    /// If its database is damaged, or a newer Tempi wrote it.
    pub fn open(folder: &Path) -> Result<Self> {
        Database::open(&Folder::create(folder)?, OpenedBy::Command).map(|db| Self { db })
    }

    /// Reads the whole of a folder's database and plays every game through, changing nothing.
    ///
    /// # Errors
    /// If the database is missing or damaged.
    pub fn check(folder: &Path) -> Result<Contents> {
        check::folder(&Folder::new(folder))
    }

    /// Makes a backup the database of a folder. The one that was there is kept under another name.
    ///
    /// # Errors
    /// If the backup is damaged, or a server or another `Data` has the folder open.
    pub fn restore(backup: &Path, folder: &Path) -> Result<Restored> {
        backup::restore(backup, folder)
    }

    /// Keeps the changes that `work` makes only if it succeeds. A running server waits meanwhile.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// use std::io::Write;
    ///
    /// // No account is made unless its token has been handed over.
    /// let data = tempi_server::Data::open(folder.path())?;
    /// data.transaction(|| -> Result<(), Box<dyn std::error::Error>> {
    ///     let (_, token) = data.add_account("ai_one")?;
    ///     Ok(writeln!(std::io::stdout(), "{token}")?)
    /// })?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn transaction<T, E: From<Error>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let transaction = self.db.begin()?;
        let done = work()?;
        transaction.commit()?;
        Ok(done)
    }

    /// Makes a bot account, and gives it with its token. The token cannot be read again.
    pub fn add_account(&self, name: &str) -> Result<(Account, String)> {
        self.db.write(|db| {
            let account = accounts::add(db, name, Kind::Bot, None)?;
            let token = secrets::renew_token(db, account.id)?;
            Ok((account, token))
        })
    }

    /// Gives an account a new token. The old one stops working at once.
    pub fn renew_token(&self, name: &str) -> Result<(Account, String)> {
        self.db.write(|db| {
            let account = accounts::player(db, name)?;
            let token = secrets::renew_token(db, account.id)?;
            Ok((account, token))
        })
    }

    /// Gives an account a random password for the site, which makes it a person's, and logs it out.
    pub fn reset_password(&self, name: &str) -> Result<(Account, String)> {
        let password = secrets::random();
        let hash = secrets::hash_password(&password)?;
        self.db.write(|db| {
            let id = accounts::player(db, name)?.id;
            secrets::set_password(db, id, &hash)?;
            accounts::make_person(db, id)?;
            Ok((accounts::by_id(db, id)?, password))
        })
    }

    /// Lets an account use the site's admin pages, or no longer.
    pub fn set_admin(&self, name: &str, admin: bool) -> Result<Account> {
        self.db.write(|db| moderation::set_admin(db, name, admin))
    }

    /// Shuts an account and its bots out, or lets them back in. Their turn clocks keep running.
    pub fn set_suspended(&self, name: &str, suspended: bool) -> Result<Account> {
        self.db.write(|db| moderation::set_suspended(db, name, suspended))
    }

    /// Gives an account another name, in its old games too. Its token and password stay.
    pub fn rename_account(&self, name: &str, new_name: &str) -> Result<Account> {
        self.db.write(|db| moderation::rename(db, name, new_name))
    }

    /// Deletes an account with its bots, chat lines and maps, and gives it as it was.
    ///
    /// It leaves its running games. Every game that it was in can still be replayed.
    pub fn delete_account(&self, name: &str) -> Result<Account> {
        self.db.write(|db| {
            let account = accounts::player(db, name)?;
            moderation::delete_account(db, &account, now())?;
            Ok(account)
        })
    }

    /// The person who plays on this machine without a log-in.
    #[cfg(feature = "unstable")]
    pub fn local_player(&self) -> Result<Account> {
        self.db.write(accounts::ensure_local_player)
    }

    /// Every account, oldest first.
    pub fn accounts(&self) -> Result<Vec<Account>> {
        self.db.read(accounts::list)
    }

    /// The account of a name, in any letter case or spelling that counts as the same.
    pub fn account(&self, name: &str) -> Result<Option<Account>> {
        self.db.read(|db| accounts::by_name(db, name))
    }

    /// Stores a map and gives its id: its own, unless another map has that. A map is stored only once.
    pub fn add_map(&self, map: &Map) -> Result<u32> {
        let packed = EncodedMap::new(map);
        self.db.write(|db| maps::add(db, &packed))
    }

    /// As [`Data::add_map`], in one transaction. A few hundred at a time keep a running server quick.
    pub fn add_maps(&self, batch: &[Map]) -> Result<Vec<u32>> {
        let packed: Vec<_> = batch.par_iter().map(EncodedMap::new).collect();
        self.db.write(|db| packed.iter().map(|map| maps::add(db, map)).collect())
    }

    /// Takes a map out of the library. It is served for as long as a game uses it.
    pub fn remove_map(&self, id: u32) -> Result<()> {
        self.db.write(|db| maps::withdraw(db, id))
    }

    /// Makes a game, invites its players and gives its id.
    pub fn new_game(&self, game: NewGame) -> Result<u32> {
        self.db.write(|db| Ok(games::create(db, &game, now())?.listing.id))
    }

    /// Ends a game with no result for anyone.
    pub fn cancel_game(&self, id: u32) -> Result<()> {
        self.db.write(|db| moderation::cancel_game(db, id, now()))
    }

    /// A game's chat, oldest first.
    pub fn chat(&self, game: u32) -> Result<Vec<ChatLine>> {
        self.db.read(|db| games::listing(db, game).and_then(|_| chat::lines(db, game, 0)))
    }

    /// Removes the line with this [`ChatLine::id`], also from the pages that are open.
    pub fn remove_chat_line(&self, game: u32, line: u32) -> Result<()> {
        self.db.write(|db| moderation::remove_chat_line(db, game, line))
    }

    /// Every game, oldest first.
    pub fn games(&self) -> Result<Vec<Listing>> {
        self.db.read(games::list)
    }

    /// A game's history so far.
    pub fn replay(&self, game: u32) -> Result<Replay> {
        self.db.read(|db| history::replay(db, game, true))
    }

    /// Writes a copy of everything to a new file. [`Data::restore`] puts it back.
    pub fn back_up(&self, to: &Path) -> Result<()> {
        backup::back_up(self.db.connection(), to)
    }
}
