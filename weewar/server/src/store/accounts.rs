//! Accounts and their records.

use std::fmt::Write;

use rusqlite::{Connection, Params};
use tempi_bots::{BotSpec, Level, Personality};
use tempi_rules::UnitKind;

use super::{all, count, first, note, one, parsed, run, set_note};
use crate::error::{Error, Result};
use crate::model::{
    Account, AccountId, Kind, Millis, Record, Results, SeatStats, Verdict, check_name, house_name,
    name_key, nickname_key, now,
};

const MAX_BOTS: u32 = 250;
const LOCAL_PLAYER: &str = "local player";

pub(super) fn select(
    db: &Connection,
    condition: &str,
    params: impl Params,
) -> Result<Vec<Account>> {
    let columns = "id, name, kind, owner, rating, victories, losses, draws, created, seen,
                   rated_victories, rated_losses, rated_draws, admin, suspended";
    all(db, &format!("SELECT {columns} FROM accounts WHERE {condition}"), params, |row| {
        Ok(Account {
            id: row.get(0)?,
            name: row.get(1)?,
            kind: parsed(row, 2, Kind::from_name)?,
            owner: row.get(3)?,
            rating: row.get(4)?,
            victories: row.get(5)?,
            losses: row.get(6)?,
            draws: row.get(7)?,
            created: row.get(8)?,
            seen: row.get(9)?,
            rated: Results { victories: row.get(10)?, losses: row.get(11)?, draws: row.get(12)? },
            admin: row.get(13)?,
            suspended: row.get(14)?,
        })
    })
}

pub(crate) fn by_id(db: &Connection, id: AccountId) -> Result<Account> {
    select(db, "id = ?", [id])?.pop().ok_or(Error::NotFound("account"))
}

/// In any letter case and spelling. Of two old accounts that count as the same, the nearer one.
pub(crate) fn by_name(db: &Connection, name: &str) -> Result<Option<Account>> {
    let nearest =
        "(name_key = ?1 OR nickname = ?2) AND NOT deleted ORDER BY name_key != ?1, id LIMIT 1";
    Ok(select(db, nearest, [name_key(name), nickname_key(name)])?.pop())
}

pub(super) fn fill_nicknames(db: &Connection) -> Result<()> {
    for (id, name) in
        all(db, "SELECT id, name FROM accounts", [], |row| <(u32, String)>::try_from(row))?
    {
        run(db, "UPDATE accounts SET nickname = ? WHERE id = ?", (nickname_key(&name), id))?;
    }
    Ok(())
}

/// An account that a person or a program plays on, with an error that repeats the name.
pub(crate) fn player(db: &Connection, name: &str) -> Result<Account> {
    let found = by_name(db, name)?.filter(|account| account.kind != Kind::House);
    let name = format!("{name:.40}");
    found.ok_or_else(|| Error::Invalid(format!("there is no account named {name:?}")))
}

pub(crate) fn list(db: &Connection) -> Result<Vec<Account>> {
    select(db, "NOT deleted ORDER BY id", [])
}

/// Those of people and their bots whose names hold some text, newest first.
pub(crate) fn search(db: &Connection, text: &str, offset: u32, limit: u32) -> Result<Vec<Account>> {
    let matching =
        "NOT deleted AND kind != 'house' AND instr(nickname, ?) ORDER BY id DESC LIMIT ? OFFSET ?";
    select(db, matching, (nickname_key(text), limit, offset))
}

pub(crate) fn bots_of(db: &Connection, owner: AccountId) -> Result<Vec<Account>> {
    select(db, "owner = ? AND NOT deleted ORDER BY id", [owner])
}

/// Those who have finished a rated game, best first.
pub(crate) fn ladder(db: &Connection, offset: u32, limit: u32) -> Result<Vec<Account>> {
    select(
        db,
        "rated_games > 0 AND NOT deleted AND NOT suspended ORDER BY rating DESC, id LIMIT ? OFFSET ?",
        [limit, offset],
    )
}

/// Best first.
pub(crate) fn seen_since(db: &Connection, since: Millis, limit: u32) -> Result<Vec<Account>> {
    select(
        db,
        "seen >= ? AND NOT deleted AND NOT suspended ORDER BY rating DESC, id LIMIT ?",
        (since, limit),
    )
}

pub(crate) fn add(
    db: &Connection,
    name: &str,
    kind: Kind,
    owner: Option<AccountId>,
) -> Result<Account> {
    let name = &check_name(name)?;
    check_free(db, name, None)?;
    if count(db, "SELECT count(*) FROM accounts WHERE owner = ? AND NOT deleted", [owner])?
        >= MAX_BOTS
    {
        return Err(Error::Invalid(format!("one person has at most {MAX_BOTS} bot accounts")));
    }
    insert(db, name, kind, owner, None)
}

/// Fails if an account other than `owner` has the name, or one that counts as the same.
pub(super) fn check_free(db: &Connection, name: &str, owner: Option<AccountId>) -> Result<()> {
    match by_name(db, name)?.filter(|account| Some(account.id) != owner) {
        Some(taken) => Err(Error::Invalid(format!("the name {} is taken", taken.name))),
        None => Ok(()),
    }
}

fn insert(
    db: &Connection,
    name: &str,
    kind: Kind,
    owner: Option<AccountId>,
    bot: Option<&str>,
) -> Result<Account> {
    let sql =
        "INSERT INTO accounts (name, name_key, nickname, kind, owner, house_bot, created, seen)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7)";
    run(db, sql, (name, name_key(name), nickname_key(name), kind.name(), owner, bot, now()))?;
    by_id(db, db.last_insert_rowid() as AccountId)
}

/// The account of a house bot, made when the bot first plays. Each level has its own.
pub(crate) fn house(db: &Connection, bot: &str) -> Result<Account> {
    let spec: BotSpec = match bot.parse() {
        Ok(spec) => spec,
        // A personality or program that the host has given the server goes by its name from then on.
        Err(unknown) => {
            return select(db, "name_key = ?", [name_key(&house_name(bot.trim()))])?
                .pop()
                .ok_or_else(|| Error::invalid(unknown));
        }
    };
    let mut bot = spec.to_string();
    if let Some(level) = spec.level().filter(|_| !bot.contains(':')) {
        write!(bot, ":{level}").expect("a string takes any text");
    }
    house_account(db, &bot)
}

pub(crate) fn house_account(db: &Connection, bot: &str) -> Result<Account> {
    let name = house_name(bot);
    let found = select(db, "name_key = ?", [name_key(&name)])?.pop();
    found.map_or_else(|| insert(db, &name, Kind::House, None, Some(bot)), Ok)
}

/// The same for a personality of the owner's, whose file is stored with it.
pub(crate) fn personality(
    db: &Connection,
    name: &str,
    level: Level,
    file: &[u8],
) -> Result<Account> {
    let name = &check_name(name)?;
    if name.parse::<BotSpec>().is_ok() {
        return Err(Error::Invalid(format!("{name} is the name of a built-in bot")));
    }
    Personality::parse(file).map_err(Error::invalid)?;
    let account = house_account(db, &format!("{name}:{level}"))?;
    run(db, "REPLACE INTO personalities VALUES (?, ?)", (account.id, file))?;
    Ok(account)
}

pub(crate) fn house_bot(db: &Connection, id: AccountId) -> Result<BotSpec> {
    let sql =
        "SELECT house_bot, file FROM accounts LEFT JOIN personalities ON account = id WHERE id = ?";
    let found = one(db, sql, [id], |row| <(String, Option<Vec<u8>>)>::try_from(row))?;
    let (bot, file) = found.ok_or(Error::NotFound("account"))?;
    let Some((file, (name, level))) = file.zip(bot.split_once(':')) else {
        return bot.parse().map_err(Error::invalid);
    };
    let mut personality = Personality::parse(&file).map_err(Error::invalid)?;
    personality.level = level.parse().map_err(Error::invalid)?;
    Ok(BotSpec::with_personality(name, personality))
}

/// The person who plays on the server's own machine without a log-in, once somebody has.
pub(crate) fn local_player(db: &Connection) -> Result<Option<Account>> {
    Ok(select(db, "id = ? AND NOT deleted", [note(db, LOCAL_PLAYER)?])?.pop())
}

pub(crate) fn ensure_local_player(db: &Connection) -> Result<Account> {
    if let Some(account) = local_player(db)? {
        return Ok(account);
    }
    let (mut name, mut number) = ("Player".to_owned(), 1);
    while by_name(db, &name)?.is_some() {
        number += 1;
        name = format!("Player {number}");
    }
    let account = add(db, &name, Kind::Person, None)?;
    set_note(db, LOCAL_PLAYER, account.id.into())?;
    Ok(account)
}

pub(crate) fn make_person(db: &Connection, account: AccountId) -> Result<()> {
    run(db, "UPDATE accounts SET kind = ? WHERE id = ?", (Kind::Person.name(), account)).map(drop)
}

pub(crate) fn mark_seen(db: &Connection, account: AccountId) -> Result<()> {
    run(db, "UPDATE accounts SET seen = ? WHERE id = ?", (now(), account)).map(drop)
}

/// Adds a finished game to an account's record. `points` is none for an unrated game.
pub(super) fn add_result(
    db: &Connection,
    account: AccountId,
    verdict: Verdict,
    points: Option<i32>,
    tally: &SeatStats,
) -> Result<()> {
    let sql = "UPDATE accounts SET victories = victories + ?1, losses = losses + ?2, draws = draws + ?3,
               rated_victories = rated_victories + ?1 * ?5, rated_losses = rated_losses + ?2 * ?5,
               rated_draws = rated_draws + ?3 * ?5, rated_games = rated_games + ?5, rating = rating + ?4,
               bases_captured = bases_captured + ?6 WHERE id = ?7";
    let (won, lost, drawn) =
        (verdict == Verdict::Victory, verdict.is_loss(), verdict == Verdict::Draw);
    run(
        db,
        sql,
        (won, lost, drawn, points.unwrap_or(0), points.is_some(), tally.bases_captured, account),
    )?;
    for (unit, built) in UnitKind::ALL.into_iter().zip(tally.built).filter(|&(_, built)| built > 0)
    {
        let sql = "INSERT INTO builds VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count";
        run(db, sql, (account, unit.name(), built))?;
    }
    Ok(())
}

pub(crate) fn record(db: &Connection, account: AccountId) -> Result<Record> {
    let sql = "SELECT unit, count FROM builds WHERE account = ? ORDER BY count DESC, unit";
    let builds: Vec<(UnitKind, i64)> = all(db, sql, [account], |row| {
        Ok((parsed(row, 0, |unit| unit.parse().ok())?, row.get(1)?))
    })?;
    Ok(Record {
        bases_captured: count(db, "SELECT bases_captured FROM accounts WHERE id = ?", [account])?,
        credits_spent: builds.iter().map(|(unit, built)| i64::from(unit.cost().0) * built).sum(),
        favourites: builds.into_iter().map(|(unit, _)| unit).collect(),
        maps: all(
            db,
            "SELECT id FROM maps WHERE uploader = ? AND NOT withdrawn ORDER BY id",
            [account],
            first,
        )?,
    })
}
