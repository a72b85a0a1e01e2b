//! Tokens, passwords and log-in sessions. Only their hashes are stored.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use rand::distr::{Alphanumeric, SampleString};
use rusqlite::Connection;
use sha2::{Digest, Sha256};

use super::{accounts, first, moderation, one, run};
use crate::error::{Error, Result};
use crate::model::{Account, AccountId, DAY, Millis, check_name, check_password, name_key, now};

/// The length of the original site's tokens, which is 148 bits.
const SECRET_LENGTH: usize = 25;
const SESSION_LIFE: Millis = 30 * DAY;
/// An account's oldest session ends when it opens one more than this.
const MAX_SESSIONS: u32 = 50;

pub(crate) fn random() -> String {
    Alphanumeric.sample_string(&mut rand::rng(), SECRET_LENGTH)
}

/// A random secret cannot be guessed from a list, so it needs neither salt nor a slow hash.
fn digest(secret: &str) -> [u8; 32] {
    Sha256::digest(secret).into()
}

/// Gives the account a new token, in place of any that it had.
pub(crate) fn renew_token(db: &Connection, account: AccountId) -> Result<String> {
    let token = random();
    run(db, "UPDATE accounts SET token = ? WHERE id = ?", (digest(&token), account))?;
    Ok(token)
}

/// The name must match in letter case too: a bot finds itself in a game by the name it logs in with.
pub(crate) fn token_holder(db: &Connection, name: &str, token: &str) -> Result<Option<Account>> {
    let is_named = |it: &Account| {
        let is_same = |name: &str| name_key(name) == name_key(&it.name);
        is_same(name) || check_name(name).is_ok_and(|name| is_same(&name))
    };
    Ok(accounts::select(db, "token = ? AND NOT suspended", [digest(token)])?.pop().filter(is_named))
}

/// Slow on purpose, so not for the writer's thread or a request's.
pub(crate) fn hash_password(password: &str) -> Result<String> {
    check_password(password)?;
    Ok(Argon2::default().hash_password(password.as_bytes()).map_err(Error::internal)?.to_string())
}

/// As slow without a hash as with one.
pub(crate) fn password_matches(password: &str, hash: Option<&str>) -> bool {
    match hash.and_then(|hash| PasswordHash::new(hash).ok()) {
        Some(hash) => Argon2::default().verify_password(password.as_bytes(), &hash).is_ok(),
        None => {
            std::hint::black_box(hash_password(&random())).ok();
            false
        }
    }
}

pub(crate) fn password_hash(db: &Connection, account: AccountId) -> Result<Option<String>> {
    Ok(one(db, "SELECT password FROM accounts WHERE id = ?", [account], first)?.flatten())
}

/// Also ends every session of the account.
pub(crate) fn set_password(db: &Connection, account: AccountId, hash: &str) -> Result<()> {
    run(db, "UPDATE accounts SET password = ? WHERE id = ?", (hash, account))?;
    close_sessions(db, account)
}

pub(super) fn close_sessions(db: &Connection, account: AccountId) -> Result<()> {
    run(db, "DELETE FROM sessions WHERE account = ?", [account])?;
    moderation::announce(db, None)
}

pub(crate) fn open_session(db: &Connection, account: AccountId) -> Result<String> {
    let trim = "DELETE FROM sessions WHERE key IN
                (SELECT key FROM sessions WHERE account = ? ORDER BY expires DESC LIMIT -1 OFFSET ?)";
    run(db, trim, (account, MAX_SESSIONS - 1))?;
    let key = random();
    run(
        db,
        "INSERT INTO sessions VALUES (?, ?, ?)",
        (digest(&key), account, now() + SESSION_LIFE),
    )?;
    Ok(key)
}

pub(crate) fn session_holder(db: &Connection, key: &str) -> Result<Option<Account>> {
    let holder =
        "NOT suspended AND id = (SELECT account FROM sessions WHERE key = ? AND expires > ?)";
    Ok(accounts::select(db, holder, (digest(key), now()))?.pop())
}

pub(crate) fn close_session(db: &Connection, key: &str) -> Result<()> {
    run(db, "DELETE FROM sessions WHERE key = ?", [digest(key)])?;
    moderation::announce(db, None)
}
