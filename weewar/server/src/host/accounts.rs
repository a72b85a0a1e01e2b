//! Accounts, log-ins and the ladder.

use tokio::sync::watch;

use super::Host;
use crate::blocking::{self, boxed};
use crate::error::{Denial, Error, Result};
use crate::model::{Account, AccountId, Kind, MINUTE, Millis, Record, check_name, now};
use crate::store::{accounts, secrets};

/// How far behind an account's time of last use may be. Keeping it exact would make each read a write.
pub(crate) const SEEN_STEP: Millis = 5 * MINUTE;

impl Host {
    pub async fn sign_up(&self, name: &str, password: &str) -> Result<Account> {
        if !self.options().sign_up {
            return Err(Error::invalid("sign-up is closed on this server"));
        }
        let name = check_name(name)?;
        let hash = self.hash(password).await?;
        let account = self.write(move |batch| {
            let account = accounts::add(batch.db, &name, Kind::Person, None)?;
            secrets::set_password(batch.db, account.id, &hash)?;
            Ok(account)
        });
        account.await.inspect(|account| tracing::info!("{} signed up", account.name))
    }

    pub async fn log_in(&self, name: &str, password: &str) -> Result<Account> {
        let (name, password) = (name.to_owned(), password.to_owned());
        let find = move |db: &_| match accounts::by_name(db, &name)? {
            Some(account) => Ok((secrets::password_hash(db, account.id)?, Some(account))),
            None => Ok((None, None)),
        };
        let (hash, account) = self.read(find).await?;
        let right = blocking::run(Some(&self.0.hashers), move || {
            secrets::password_matches(&password, hash.as_deref())
        })
        .await?;
        match account.filter(|_| right).ok_or(Error::WrongLogin)? {
            account if account.suspended => Err(Denial::Suspended.into()),
            account => Ok(account),
        }
    }

    /// Also ends every session of the account.
    pub async fn set_password(&self, account: AccountId, password: &str) -> Result<()> {
        let hash = self.hash(password).await?;
        self.write(move |batch| secrets::set_password(batch.db, account, &hash)).await
    }

    async fn hash(&self, password: &str) -> Result<String> {
        let password = password.to_owned();
        blocking::run(Some(&self.0.hashers), move || secrets::hash_password(&password)).await?
    }

    /// Gives the key for the cookie.
    pub async fn open_session(&self, account: AccountId) -> Result<String> {
        self.write(move |batch| secrets::open_session(batch.db, account)).await
    }

    pub async fn session(&self, key: &str) -> Result<Option<Account>> {
        let key = key.to_owned();
        Ok(self
            .read(move |db| secrets::session_holder(db, &key))
            .await?
            .inspect(|it| self.mark_seen(it)))
    }

    /// Changes whenever somebody's log-in has ended.
    pub fn watch_log_outs(&self) -> watch::Receiver<()> {
        self.0.cache.watch_log_outs()
    }

    pub async fn close_session(&self, key: &str) -> Result<()> {
        let key = key.to_owned();
        self.write(move |batch| secrets::close_session(batch.db, &key)).await
    }

    /// Always asks the database, so a token that another process has renewed fails at once.
    pub async fn token_holder(&self, name: String, token: String) -> Result<Option<Account>> {
        Ok(self
            .read(move |db| secrets::token_holder(db, &name, &token))
            .await?
            .inspect(|it| self.mark_seen(it)))
    }

    fn mark_seen(&self, &Account { id, seen, .. }: &Account) {
        if now() - seen > SEEN_STEP {
            drop(
                self.0
                    .writer
                    .submit(Box::new(move |batch| accounts::mark_seen(batch.db, id).map(boxed))),
            );
        }
    }

    /// The person who plays on this machine without a log-in.
    pub async fn local_player(&self) -> Result<Account> {
        match self.read(accounts::local_player).await? {
            Some(account) => Ok(account),
            None => self.write(|batch| accounts::ensure_local_player(batch.db)).await,
        }
    }

    /// Gives the new account and its token.
    pub async fn add_bot(&self, owner: AccountId, name: &str) -> Result<(Account, String)> {
        let name = name.to_owned();
        self.write(move |batch| {
            let account = accounts::add(batch.db, &name, Kind::Bot, Some(owner))?;
            let token = secrets::renew_token(batch.db, account.id)?;
            Ok((account, token))
        })
        .await
    }

    pub async fn bots_of(&self, owner: AccountId) -> Result<Vec<Account>> {
        self.read(move |db| accounts::bots_of(db, owner)).await
    }

    /// For one's own account, or a bot's that one owns.
    pub async fn renew_token(&self, by: AccountId, account: AccountId) -> Result<String> {
        self.write(move |batch| {
            if by != account && accounts::by_id(batch.db, account)?.owner != Some(by) {
                return Err(Error::NotFound("bot of yours"));
            }
            secrets::renew_token(batch.db, account)
        })
        .await
    }

    pub async fn account(&self, name: &str) -> Result<Account> {
        let name = name.to_owned();
        self.read(move |db| accounts::by_name(db, &name)?.ok_or(Error::NotFound("account"))).await
    }

    pub async fn record(&self, account: AccountId) -> Result<Record> {
        self.read(move |db| accounts::record(db, account)).await
    }

    /// Those who have finished a rated game, best first.
    pub async fn ladder(&self, offset: u32, limit: u32) -> Result<Vec<Account>> {
        self.read(move |db| accounts::ladder(db, offset, limit)).await
    }

    /// Best first.
    pub async fn seen_since(&self, since: Millis, limit: u32) -> Result<Vec<Account>> {
        self.read(move |db| accounts::seen_since(db, since, limit)).await
    }
}
