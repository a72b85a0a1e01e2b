//! Maps. One that is stored never changes, because clients keep maps by id.

use std::io::Read;

use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use rusqlite::{Connection, Row, params, params_from_iter};
use sha2::{Digest, Sha256};
use tempi_rules::{Class, Map, MapInfo, Terrain};

use super::{all, count, first, nullable, one, parsed, run};
use crate::error::{Error, Result};
use crate::model::{
    AccountId, Layout, MapId, MapOrder, MapPage, MapQuery, MapSummary, VerdictFilter,
};

/// Ids below this are those of the public archive and the bundled maps.
const FIRST_OWN_ID: MapId = 1_000_000;
const MAX_UPLOADS: u32 = 200;
const MAX_SEARCH_WORDS: usize = 10;

const SUMMARY_COLUMNS: &str =
    "id, title, maker, players, max_players, width, height, hexes, bases, air, sea,
                    initial_credits, per_base_credits, revision, bundled, playable";

/// A map made ready for storing, which is too slow to do inside a transaction.
pub(crate) struct EncodedMap {
    summary: MapSummary,
    digest: [u8; 32],
    layout: Layout,
    file: Vec<u8>,
}

impl EncodedMap {
    pub fn new(map: &Map) -> Self {
        let text = edited(map, |info| info.id = 0).to_json();
        let mut file = Vec::new();
        let mut packer = ZlibEncoder::new(text.as_bytes(), Compression::new(3));
        packer.read_to_end(&mut file).expect("memory can be read");
        let info = map.info();
        let number_of =
            |terrain| map.tiles().iter().filter(|tile| tile.terrain == terrain).count() as u32;
        let (air, sea) = forces(map);
        let summary = MapSummary {
            id: info.id,
            title: map.title(),
            maker: map.maker(),
            players: map.seats().len() as u8,
            max_players: info.players,
            width: info.width,
            height: info.height,
            hexes: map.tiles().len() as u32,
            bases: number_of(Terrain::Base),
            air,
            sea,
            initial_credits: info.initial_credits.0,
            per_base_credits: info.per_base_credits.0,
            revision: info.revision,
            bundled: false,
            playable: map.check_playable().is_ok(),
            uploader: None,
            withdrawn: false,
            replaced_by: None,
            based_on: None,
            draft: false,
            verdict: None,
            even_credits: None,
        };
        Self { summary, digest: Sha256::digest(&text).into(), layout: Layout::of(map), file }
    }

    pub fn based_on(mut self, original: Option<MapId>) -> Self {
        self.summary.based_on = original;
        self
    }
}

/// Whether a game on the map can have aircraft, and ships.
fn forces(map: &Map) -> (bool, bool) {
    let has = |building, classes: &[Class]| {
        map.tiles().iter().any(|tile| {
            tile.terrain == building
                || tile.unit.is_some_and(|(kind, _)| classes.contains(&kind.class()))
        })
    };
    (
        has(Terrain::Airfield, &[Class::Air]),
        has(Terrain::Harbor, &[Class::Speedboat, Class::Boat, Class::Sub]),
    )
}

/// Schema 1 looked at buildings alone.
pub(super) fn count_starting_forces(db: &Connection) -> Result<()> {
    for id in all(db, "SELECT id FROM maps WHERE NOT (air AND sea)", [], first)? {
        let (air, sea) = forces(&load(db, id)?);
        run(db, "UPDATE maps SET air = ?, sea = ? WHERE id = ?", (air, sea, id))?;
    }
    Ok(())
}

/// A copy with another id or maker.
pub(crate) fn edited(map: &Map, edit: impl FnOnce(&mut MapInfo)) -> Map {
    let mut info = map.info().clone();
    edit(&mut info);
    Map::new(info, map.tiles().to_vec()).expect("the hexes were checked before")
}

/// Stores a map under its own id if that is free, and else under a new one. Adding it again changes nothing.
pub(crate) fn add(db: &Connection, map: &EncodedMap) -> Result<MapId> {
    let id = map.summary.id;
    if (1..FIRST_OWN_ID).contains(&id)
        && count(db, "SELECT count(*) FROM maps WHERE id = ?", [id])? == 0
    {
        return insert(db, id, map, None);
    }
    twin(db, map)?.map_or_else(|| insert(db, next_id(db)?, map, None), Ok)
}

/// An upload never takes the id in its file, which may be that of a map yet to be imported.
pub(crate) fn upload(db: &Connection, map: &EncodedMap, by: AccountId) -> Result<MapId> {
    if let Some(id) = twin(db, map)? {
        return Ok(id);
    }
    if count(db, "SELECT count(*) FROM maps WHERE uploader = ? AND NOT withdrawn", [by])?
        >= MAX_UPLOADS
    {
        return Err(Error::Invalid(format!("one person uploads at most {MAX_UPLOADS} maps")));
    }
    insert(db, next_id(db)?, map, Some(by))
}

/// Stores a draft for a game to be played on, outside the library.
pub(crate) fn add_draft(db: &Connection, map: &EncodedMap, by: AccountId) -> Result<MapId> {
    let same =
        "SELECT id FROM map_files JOIN maps USING (id) WHERE digest = ? AND draft AND uploader = ?";
    if let Some(id) = twin(db, map)?.or(one(db, same, (map.digest, by), first)?) {
        return Ok(id);
    }
    let id = insert(db, next_id(db)?, map, Some(by))?;
    run(db, "UPDATE maps SET draft = 1, withdrawn = 1 WHERE id = ?", [id])?;
    Ok(id)
}

/// Puts a revision in the place of an upload. It gets an id of its own, since bots keep maps by id.
pub(crate) fn replace(
    db: &Connection,
    old: MapId,
    new: &EncodedMap,
    by: AccountId,
) -> Result<MapId> {
    // A form that is sent twice finds its work done.
    let successor = successor(db, old)?;
    if let Some(same) = twin(db, new)?.filter(|&id| id == old || Some(id) == successor) {
        return Ok(same);
    }
    check_uploader(db, old, by)?;
    withdraw(db, old)?;
    let id = upload(db, new, by)?;
    run(db, "UPDATE maps SET replaced_by = ?1 WHERE id = ?2 OR replaced_by = ?2", [id, old])?;
    let inherit = "UPDATE maps SET based_on = (SELECT based_on FROM maps WHERE id = ?2) WHERE id = ?1 AND uploader = ?3";
    run(db, inherit, [id, old, by])?;
    Ok(id)
}

/// The map that has taken the place of another.
pub(crate) fn successor(db: &Connection, id: MapId) -> Result<Option<MapId>> {
    Ok(one(db, "SELECT replaced_by FROM maps WHERE id = ?", [id], first)?.flatten())
}

pub(crate) fn check_uploader(db: &Connection, id: MapId, by: AccountId) -> Result<()> {
    let own = summary(db, id)?.is_uploaded_by(Some(by));
    own.then_some(()).ok_or(Error::NotFound("map of yours"))
}

/// Takes a map out of the library. It is still served if a game uses it.
pub(crate) fn withdraw(db: &Connection, id: MapId) -> Result<()> {
    match summary(db, id)? {
        it if it.bundled => {
            return Err(Error::invalid("a map that comes with Tempi cannot be removed"));
        }
        it if it.withdrawn => {
            return Err(Error::Invalid(format!("map {id} has been removed already")));
        }
        _ => {}
    }
    run(db, "UPDATE maps SET withdrawn = 1 WHERE id = ?", [id])?;
    let unused =
        "DELETE FROM map_files WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM games WHERE map = ?1)";
    run(db, unused, [id]).map(drop)
}

pub(super) fn add_bundled(db: &Connection) -> Result<()> {
    let pack = |name| EncodedMap::new(&Map::bundled(name).expect("bundled maps are valid"));
    let maps: Vec<_> = Map::bundled_names().map(pack).collect();
    let stored = |map| Ok::<_, Error>(twin(db, map)?.is_some());
    if maps.iter().map(stored).all(|stored| stored.unwrap_or(false)) {
        return Ok(());
    }
    super::write(db, |db| {
        run(db, "UPDATE maps SET bundled = 0 WHERE bundled", [])?;
        maps.iter().try_for_each(|map| {
            run(db, "UPDATE maps SET bundled = 1 WHERE id = ?", [add(db, map)?]).map(drop)
        })
    })
}

/// A stored map that differs in its id at most.
fn twin(db: &Connection, map: &EncodedMap) -> Result<Option<MapId>> {
    one(
        db,
        "SELECT id FROM map_files JOIN maps USING (id) WHERE digest = ? AND NOT withdrawn ORDER BY id != ?, id",
        (map.digest, map.summary.id),
        first,
    )
}

fn next_id(db: &Connection) -> Result<MapId> {
    Ok(count(db, "SELECT coalesce(max(id), 0) + 1 FROM maps", [])?.max(FIRST_OWN_ID))
}

fn insert(
    db: &Connection,
    id: MapId,
    map: &EncodedMap,
    uploader: Option<AccountId>,
) -> Result<MapId> {
    let summary = &map.summary;
    let search = format!("{}\n{}", summary.title, summary.maker).to_lowercase();
    let values = params![
        id,
        summary.title,
        summary.maker,
        summary.players,
        summary.max_players,
        summary.width,
        summary.height,
        summary.hexes,
        summary.bases,
        summary.air,
        summary.sea,
        summary.initial_credits,
        summary.per_base_credits,
        summary.revision,
        summary.bundled,
        summary.playable,
        search,
        uploader,
        summary.based_on,
        map.layout.0
    ];
    let marks = vec!["?"; values.len()].join(", ");
    run(
        db,
        &format!(
            "INSERT INTO maps ({SUMMARY_COLUMNS}, search, uploader, based_on, layout) VALUES ({marks})"
        ),
        values,
    )?;
    run(db, "INSERT INTO map_files VALUES (?, ?, ?)", (id, map.digest, &map.file))?;
    Ok(id)
}

pub(crate) fn load(db: &Connection, id: MapId) -> Result<Map> {
    let file: Option<Vec<u8>> = one(db, "SELECT file FROM map_files WHERE id = ?", [id], first)?;
    let mut text = Vec::new();
    ZlibDecoder::new(&file.ok_or(Error::NotFound("map"))?[..])
        .read_to_end(&mut text)
        .map_err(Error::storage)?;
    let map = serde_json::from_slice(&text)
        .map_err(|error| Error::Storage(format!("map {id}: {error}")))?;
    Ok(edited(&map, |info| info.id = id))
}

fn decode_summary(row: &Row) -> rusqlite::Result<MapSummary> {
    Ok(MapSummary {
        id: row.get(0)?,
        title: row.get(1)?,
        maker: row.get(2)?,
        players: row.get(3)?,
        max_players: row.get(4)?,
        width: row.get(5)?,
        height: row.get(6)?,
        hexes: row.get(7)?,
        bases: row.get(8)?,
        air: row.get(9)?,
        sea: row.get(10)?,
        initial_credits: row.get(11)?,
        per_base_credits: row.get(12)?,
        revision: row.get(13)?,
        bundled: row.get(14)?,
        playable: row.get(15)?,
        uploader: row.get::<_, Option<_>>(16)?.zip(row.get(17)?),
        withdrawn: row.get(18)?,
        replaced_by: row.get(19)?,
        based_on: row.get(20)?,
        draft: row.get(21)?,
        verdict: nullable(row, 22, || {
            parsed(row, 22, |it| serde_json::from_value(it.into()).ok())
        })?,
        even_credits: nullable(row, 23, || parsed(row, 23, |it| serde_json::from_str(it).ok()))?,
    })
}

pub(crate) fn summary(db: &Connection, id: MapId) -> Result<MapSummary> {
    let sql = format!(
        "SELECT {SUMMARY_COLUMNS}, uploader, (SELECT name FROM accounts WHERE id = uploader AND NOT deleted), withdrawn, replaced_by,
                based_on, draft, verdict, credits
         FROM maps JOIN map_files USING (id)
         LEFT JOIN (SELECT layout, verdict, credits FROM balance_tests) USING (layout) WHERE id = ?"
    );
    one(db, &sql, [id], decode_summary)?.ok_or(Error::NotFound("map"))
}

/// The map that a text names: by its id, as a bundled map, or by a title that no other map has.
pub(crate) fn named(db: &Connection, name: &str) -> Result<MapId> {
    let missing = || {
        let bundled = Map::bundled_names().collect::<Vec<_>>().join(", ");
        Error::Invalid(format!(
            "there is no map \"{name:.100}\"; give a map's id or title, or one of {bundled}"
        ))
    };
    if let Ok(id) = name.parse::<MapId>() {
        return one(db, "SELECT id FROM map_files WHERE id = ?", [id], first)?.ok_or_else(missing);
    } else if let Ok(map) = Map::bundled(name) {
        return twin(db, &EncodedMap::new(&map))?.ok_or_else(missing);
    }
    let sql = "SELECT id FROM maps WHERE playable AND NOT withdrawn AND instr(search, ?) = 1 ORDER BY bundled DESC, id LIMIT 5";
    let found: Vec<MapId> = all(db, sql, [format!("{}\n", name.to_lowercase())], first)?;
    match found[..] {
        [] => Err(missing()),
        [id] => Ok(id),
        _ => Err(Error::Invalid(format!(
            "several maps are called {name:?}; give an id, such as one of {found:?}"
        ))),
    }
}

fn verdict_test(wanted: VerdictFilter) -> String {
    let tested = "EXISTS (SELECT 1 FROM balance_tests WHERE layout = maps.layout";
    match wanted {
        VerdictFilter::Is(verdict) => format!(" AND {tested} AND verdict = '{}')", verdict.name()),
        VerdictFilter::FairOrEvened => {
            format!(" AND {tested} AND (verdict = 'fair' OR credits IS NOT NULL))")
        }
        VerdictFilter::Untested => format!(" AND NOT {tested})"),
    }
}

/// Reads every summary, which for the whole public archive takes about 10 ms.
pub(crate) fn search(db: &Connection, query: &MapQuery) -> Result<MapPage> {
    let text = query.text.to_lowercase();
    let mut words: Vec<_> = text.split_whitespace().take(MAX_SEARCH_WORDS).collect();
    let mut filter = "playable AND NOT withdrawn".to_owned();
    let numbers = [
        ("players =", query.players.map(u32::from)),
        ("hexes >=", query.min_hexes),
        ("hexes <=", query.max_hexes),
        ("air =", query.air.map(u32::from)),
        ("sea =", query.sea.map(u32::from)),
        ("uploader >=", query.uploaded.then_some(0)),
        ("bundled =", query.bundled.then_some(1)),
    ];
    for (test, number) in numbers {
        filter.extend(number.map(|number| format!(" AND {test} {number}")));
    }
    filter.extend(query.verdict.map(verdict_test));
    let id: MapId = text.trim().parse().unwrap_or(0);
    filter += &format!(" AND (id = {id} OR true{})", " AND instr(search, ?)".repeat(words.len()));
    if let Some(maker) = &query.maker {
        filter += " AND maker = ?";
        words.push(maker);
    }
    let order = match query.order {
        MapOrder::Featured => "bundled DESC, id",
        MapOrder::Newest => "id DESC",
        MapOrder::Title => "search, id",
        MapOrder::Smallest => "hexes, id",
        MapOrder::Largest => "hexes DESC, id",
    };
    let order = if id == 0 { order.into() } else { format!("id != {id}, {order}") };
    let (offset, limit) = (query.offset, if query.limit == 0 { 24 } else { query.limit.min(100) });
    // Sorting ids alone keeps a late page as quick as the first.
    let page = format!(
        "SELECT id FROM maps WHERE {filter} ORDER BY {order} LIMIT {limit} OFFSET {offset}"
    );
    let ids = all(db, &page, params_from_iter(&words), first)?;
    Ok(MapPage {
        total: count(
            db,
            &format!("SELECT count(*) FROM maps WHERE {filter}"),
            params_from_iter(&words),
        )?,
        maps: ids.into_iter().map(|id| summary(db, id)).collect::<Result<_>>()?,
    })
}
