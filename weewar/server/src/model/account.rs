//! Accounts, and what a password may be.

use serde::Serialize;
use tempi_rules::UnitKind;

use super::words;
use crate::error::{Error, Result};

const PASSWORD_LENGTHS: std::ops::RangeInclusive<usize> = 8..=200;

/// Who plays on an account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Somebody in a browser.
    Person,
    /// A program that speaks ELIZA.
    Bot,
    /// A bot that the server runs itself.
    House,
}

words!(Kind { Person = "person", Bot = "bot", House = "house" });

/// An account, without its secrets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Account {
    /// Its number.
    pub id: u32,
    /// Its name. No two differ in letter case alone.
    pub name: String,
    /// Who plays on it.
    pub kind: Kind,
    /// The id of the person who made this bot account on the site.
    pub owner: Option<u32>,
    /// Its Elo rating, 1500 at first.
    pub rating: i32,
    /// Games won, rated or not.
    pub victories: u32,
    /// Games lost or left.
    pub losses: u32,
    /// Games drawn.
    pub draws: u32,
    /// When it was made, in Unix milliseconds.
    pub created: i64,
    /// When it was last used, to a few minutes.
    pub seen: i64,
    /// Its record, in which only rated games count.
    pub rated: Results,
    /// Whether it may use the site's admin pages.
    pub admin: bool,
    /// Whether the host has shut it out.
    pub suspended: bool,
}

impl Account {
    /// The account whose limits it shares: its owner's, or else its own.
    pub(crate) fn person(&self) -> u32 {
        self.owner.unwrap_or(self.id)
    }
}

/// How some games came out for one account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Results {
    /// Games won.
    pub victories: u32,
    /// Games lost or left.
    pub losses: u32,
    /// Games drawn.
    pub draws: u32,
}

/// What an account has done in its finished games, and the maps that it has uploaded.
pub(crate) struct Record {
    pub bases_captured: u32,
    pub credits_spent: i64,
    /// Most built first.
    pub favourites: Vec<UnitKind>,
    pub maps: Vec<u32>,
}

pub(crate) fn check_password(password: &str) -> Result<()> {
    if PASSWORD_LENGTHS.contains(&password.chars().count()) {
        return Ok(());
    }
    let (least, most) = PASSWORD_LENGTHS.into_inner();
    Err(Error::Invalid(format!("a password has {least} to {most} characters")))
}
