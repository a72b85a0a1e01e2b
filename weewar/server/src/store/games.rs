//! Games and their seats.

use rusqlite::{Connection, Params, Row, params};
use tempi_rules::Settings;

use super::{accounts, all, count, first, history, json, maps, nullable, one, parsed, run, seat};
use crate::error::{Error, Result};
use crate::model::{
    Account, AccountId, CallOff, DAY, Effects, GameId, Kind, LOBBY_LIFE, Listing, Match, Millis,
    NewGame, Occupant, Place, Player, State, Verdict, rating_changes,
};

/// The most games of one creator that are unfinished at once.
const MAX_UNFINISHED: u32 = 500;

impl From<Account> for Occupant {
    fn from(Account { id, name, kind, .. }: Account) -> Self {
        Self { id, name, kind }
    }
}

pub(super) fn check_room(db: &Connection, creator: Option<AccountId>) -> Result<()> {
    let unfinished =
        "SELECT count(*) FROM games WHERE creator = ? AND state IN ('lobby', 'running')";
    if count(db, unfinished, [creator])? >= MAX_UNFINISHED {
        return Err(Error::Invalid(format!(
            "one person has at most {MAX_UNFINISHED} unfinished games"
        )));
    }
    Ok(())
}

pub(crate) fn create(db: &Connection, wanted: &NewGame, now: Millis) -> Result<Match> {
    check_room(db, wanted.creator)?;
    let summary = maps::summary(db, wanted.map)?;
    if !summary.is_open_to(wanted.creator) {
        return Err(Error::Invalid(format!("map {} has been removed", wanted.map)));
    }
    // Nobody but the host is to make a rated game with credits of their own choice.
    let has_own_credits = wanted.credits.is_some() && wanted.credits != summary.even_credits;
    if wanted.rated && wanted.creator.is_some() && has_own_credits {
        return Err(Error::invalid(
            "a rated game has the map's own credits, or those that its balance test suggests",
        ));
    }
    let map = maps::load(db, wanted.map)?;
    wanted.settings(&map)?;
    let occupant = |player: &Player| match player {
        Player::Account(name) => match accounts::player(db, name)? {
            it if it.suspended => Err(Error::Invalid(format!("{} is suspended", it.name))),
            it => Ok(Some(it.into())),
        },
        Player::House(bot) => Ok(Some(accounts::house(db, bot)?.into())),
        Player::Personality { name, level, file } => {
            Ok(Some(accounts::personality(db, name, *level, file)?.into()))
        }
        Player::Open => Ok(None),
    };
    let occupants = wanted.players.iter().map(occupant).collect::<Result<_>>()?;
    let mut game = wanted.open(map.into(), occupants, now)?;
    insert(db, &mut game)?;
    Ok(game)
}

/// Stores a new game, and gives it its id.
pub(super) fn insert(db: &Connection, game: &mut Match) -> Result<()> {
    let it = &game.listing;
    let sql = "INSERT INTO games (name, map, settings, pace, rated, creator, created, state, round, house_turn, changed)
               VALUES (?, ?, ?, ?, ?, ?, ?, '', 0, 0, 0)";
    run(
        db,
        sql,
        (&it.name, it.map, json(&game.settings), it.pace, it.rated, it.creator, it.created),
    )?;
    game.listing.id = db.last_insert_rowid() as GameId;
    save_progress(db, &game.listing)?;
    save_seats(db, &game.listing)
}

/// Stores the change from `before` to `after`. If it ends the game, settles records and ratings.
pub(crate) fn save(
    db: &Connection,
    before: &Match,
    after: &mut Match,
    effects: &Effects,
) -> Result<()> {
    history::append(db, before, after, effects)?;
    let ended = after.listing.state == State::Finished && before.listing.state != State::Finished;
    if ended {
        settle(db, after)?;
    }
    if after.listing != before.listing {
        save_progress(db, &after.listing)?;
    }
    if ended || after.listing.seats != before.listing.seats {
        save_seats(db, &after.listing)?;
    }
    Ok(())
}

fn save_progress(db: &Connection, game: &Listing) -> Result<()> {
    let sql = "UPDATE games SET state = ?, round = ?, current = ?, house_turn = ?, changed = ?, deadline = ?,
               rated = ?, called_off = ? WHERE id = ?";
    let current = game.current.map(|seat| seat.index() as u8);
    let values = (
        game.state.name(),
        game.round,
        current,
        game.waits_for_house(),
        game.changed,
        game.deadline,
        game.rated,
        game.called_off.map(CallOff::name),
        game.id,
    );
    run(db, sql, values).map(drop)
}

fn save_seats(db: &Connection, game: &Listing) -> Result<()> {
    let ended = (game.state == State::Finished).then_some(game.changed);
    for Place { seat, player, accepted, removed, result, rating_change, open } in &game.seats {
        let (account, result) =
            (player.as_ref().map(|player| player.id), result.map(Verdict::name));
        let values = params![
            game.id,
            seat.index() as u8,
            account,
            accepted,
            removed,
            result,
            rating_change,
            ended,
            open
        ];
        run(db, "REPLACE INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values)?;
    }
    Ok(())
}

fn settle(db: &Connection, game: &mut Match) -> Result<()> {
    let Match { listing, seat_stats, .. } = game;
    let finisher = |place: &Place| Some((place.player.as_ref()?.id, place.result?));
    let Some(players) = listing.seats.iter().map(finisher).collect::<Option<Vec<_>>>() else {
        return Ok(());
    };
    let standing = |&(id, verdict)| Ok((accounts::by_id(db, id)?.rating, verdict));
    let changes = rating_changes(&players.iter().map(standing).collect::<Result<Vec<_>>>()?);
    for ((place, (id, verdict)), change) in listing.seats.iter_mut().zip(players).zip(changes) {
        place.rating_change = listing.rated.then_some(change);
        accounts::add_result(
            db,
            id,
            verdict,
            place.rating_change,
            &seat_stats[place.seat.index()],
        )?;
        if place.is_house() {
            accounts::mark_seen(db, id)?;
        }
    }
    Ok(())
}

pub(super) fn settings(db: &Connection, id: GameId) -> Result<Settings> {
    let decode = |row: &Row| parsed(row, 0, |settings| serde_json::from_str(settings).ok());
    one(db, "SELECT settings FROM games WHERE id = ?", [id], decode)?.ok_or(Error::NotFound("game"))
}

pub(crate) fn listing(db: &Connection, id: GameId) -> Result<Listing> {
    let sql = "SELECT games.id, name, map, title, state, round, current, pace, rated, creator, created, changed, deadline, called_off
               FROM games JOIN maps ON maps.id = map WHERE games.id = ?";
    let mut game = one(db, sql, [id], decode_listing)?.ok_or(Error::NotFound("game"))?;
    let sql = "SELECT seat, account, name, kind, accepted, removed, result, rating_change, open
               FROM seats LEFT JOIN accounts ON id = account WHERE game = ? ORDER BY seat";
    game.seats = all(db, sql, [id], decode_place)?;
    Ok(game)
}

fn decode_listing(row: &Row) -> rusqlite::Result<Listing> {
    Ok(Listing {
        id: row.get(0)?,
        name: row.get(1)?,
        map: row.get(2)?,
        map_title: row.get(3)?,
        state: parsed(row, 4, State::from_name)?,
        round: row.get(5)?,
        current: nullable(row, 6, || seat(row, 6))?,
        pace: row.get(7)?,
        rated: row.get(8)?,
        creator: row.get(9)?,
        created: row.get(10)?,
        changed: row.get(11)?,
        deadline: row.get(12)?,
        seats: Vec::new(),
        called_off: nullable(row, 13, || parsed(row, 13, CallOff::from_name))?,
    })
}

fn decode_place(row: &Row) -> rusqlite::Result<Place> {
    let player = || {
        Ok(Occupant { id: row.get(1)?, name: row.get(2)?, kind: parsed(row, 3, Kind::from_name)? })
    };
    Ok(Place {
        seat: seat(row, 0)?,
        player: nullable(row, 1, player)?,
        accepted: row.get(4)?,
        removed: row.get(5)?,
        result: nullable(row, 6, || parsed(row, 6, Verdict::from_name))?,
        rating_change: row.get(7)?,
        open: row.get(8)?,
    })
}

/// The games whose ids a query gives.
fn listings(db: &Connection, sql: &str, params: impl Params) -> Result<Vec<Listing>> {
    all(db, sql, params, first)?.into_iter().map(|id| listing(db, id)).collect()
}

pub(crate) fn list(db: &Connection) -> Result<Vec<Listing>> {
    listings(db, "SELECT id FROM games ORDER BY id", [])
}

/// Newest first.
pub(crate) fn in_state(
    db: &Connection,
    state: State,
    offset: u32,
    limit: u32,
) -> Result<Vec<Listing>> {
    listings(
        db,
        "SELECT id FROM games WHERE state = ? ORDER BY id DESC LIMIT ? OFFSET ?",
        (state.name(), limit, offset),
    )
}

/// Games with a seat that anyone may take, newest first.
pub(crate) fn open(db: &Connection, limit: u32) -> Result<Vec<Listing>> {
    let sql =
        "SELECT DISTINCT game FROM seats WHERE account IS NULL AND ended IS NULL AND NOT removed
               ORDER BY game DESC LIMIT ?";
    listings(db, sql, [limit])
}

/// An account's unfinished games, those that wait for it first, and then its latest finished ones.
pub(crate) fn of_account(
    db: &Connection,
    account: AccountId,
    finished: u32,
) -> Result<Vec<Listing>> {
    let sql = "SELECT DISTINCT game FROM seats WHERE account = ? AND NOT removed AND ended IS NULL ORDER BY game";
    let (mut games, others): (Vec<_>, Vec<_>) =
        listings(db, sql, [account])?.into_iter().partition(|game| game.waits_for(account));
    games.extend(others);
    let sql =
        "SELECT DISTINCT game FROM seats WHERE account = ? AND NOT removed AND ended IS NOT NULL
               ORDER BY ended DESC LIMIT ?";
    games.extend(listings(db, sql, [account, finished])?);
    Ok(games)
}

/// Newest first.
pub(crate) fn unfinished(db: &Connection, offset: u32, limit: u32) -> Result<Vec<Listing>> {
    let sql = "SELECT id FROM games WHERE state IN ('lobby', 'running') ORDER BY id DESC LIMIT ? OFFSET ?";
    listings(db, sql, [limit, offset])
}

/// An account's games that changed last. It reads no more of them than it gives.
pub(crate) fn latest_of(db: &Connection, account: AccountId, limit: u32) -> Result<Vec<Listing>> {
    let sql = "SELECT game FROM (
                   SELECT game, changed FROM seats JOIN games ON id = game
                   WHERE account = ?1 AND NOT removed AND ended IS NULL
                   UNION SELECT * FROM (
                       SELECT DISTINCT game, ended FROM seats WHERE account = ?1 AND NOT removed AND ended IS NOT NULL
                       ORDER BY ended DESC LIMIT ?2)
               ) ORDER BY changed DESC LIMIT ?2";
    listings(db, sql, [account, limit])
}

/// The games that an account made and has no seat in: all unfinished ones, and the latest others.
pub(crate) fn made_for_others(
    db: &Connection,
    account: AccountId,
    finished: u32,
) -> Result<Vec<Listing>> {
    let made = "SELECT id FROM games WHERE creator = ?1 AND called_off IS NOT 'cancelled'
                AND NOT EXISTS (SELECT 1 FROM seats WHERE game = id AND account = ?1)";
    let sql = format!(
        "{made} AND state IN ('lobby', 'running')
         UNION ALL SELECT * FROM ({made} AND state = 'finished' ORDER BY id DESC LIMIT ?2)"
    );
    listings(db, &sql, [account, finished])
}

/// The games in which it is an account's turn, or it has an invitation to answer.
pub(crate) fn waiting_for(db: &Connection, account: AccountId) -> Result<Vec<Listing>> {
    let sql = "SELECT game FROM seats JOIN games ON id = game WHERE account = ? AND NOT removed AND ended IS NULL
               AND (current = seat OR NOT accepted) ORDER BY game";
    listings(db, sql, [account])
}

pub(crate) fn overdue(db: &Connection, now: Millis) -> Result<Vec<GameId>> {
    all(db, "SELECT id FROM games WHERE deadline <= ?", [now], first)
}

pub(crate) fn waiting_for_house(db: &Connection) -> Result<Vec<GameId>> {
    all(db, "SELECT id FROM games WHERE house_turn", [], first)
}

/// Moves every deadline by a time that is not to count, and returns the new ones.
///
/// A lobby may have been made meanwhile, by the clock as it then was, so it keeps at least a day.
pub(crate) fn move_deadlines(
    db: &Connection,
    by: Millis,
    now: Millis,
) -> Result<Vec<(GameId, Millis)>> {
    let sql = "UPDATE games SET deadline = CASE state
                   WHEN 'running' THEN min(deadline + ?1, ?2 + pace * 1000)
                   ELSE max(min(deadline + ?1, ?2 + ?3), ?2 + ?4) END
               WHERE deadline IS NOT NULL RETURNING id, deadline";
    all(db, sql, [by, now, LOBBY_LIFE, DAY], |row| Ok((row.get(0)?, row.get(1)?)))
}
