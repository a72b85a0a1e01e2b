//! The results of balance tests.

use rusqlite::Connection;
use tempi_arena::Balance;
use tempi_rules::{Map, Terrain};

use super::{all, first, json, maps, one, parsed, run};
use crate::error::Result;
use crate::model::Layout;

/// How many tests are kept of drafts that have not been published.
const SPARE_TESTS: u32 = 1000;

pub(crate) fn save(db: &Connection, map: &Map, result: &Balance) -> Result<()> {
    fill_layouts(db, map)?;
    let credits = result.suggestion().map(|_| json(&result.credits));
    let sql = "REPLACE INTO balance_tests (layout, verdict, credits, report) VALUES (?, ?, ?, ?)";
    run(db, sql, (Layout::of(map).0, result.sample.verdict.name(), credits, json(result)))?;
    let forget = "DELETE FROM balance_tests WHERE id IN (
                      SELECT id FROM balance_tests AS test
                      WHERE NOT EXISTS (SELECT 1 FROM maps WHERE layout = test.layout)
                      ORDER BY id DESC LIMIT -1 OFFSET ?)";
    run(db, forget, [SPARE_TESTS]).map(drop)
}

pub(crate) fn load(db: &Connection, layout: Layout) -> Result<Option<Balance>> {
    one(db, "SELECT report FROM balance_tests WHERE layout = ?", [layout.0], |row| {
        parsed(row, 0, |report| serde_json::from_str(report).ok())
    })
}

/// Maps from before the third schema have no layout. This gives it to all that may be like `map`.
fn fill_layouts(db: &Connection, map: &Map) -> Result<()> {
    let info = map.info();
    let bases = map.tiles().iter().filter(|tile| tile.terrain == Terrain::Base).count() as u32;
    let sql = "SELECT id FROM maps JOIN map_files USING (id) WHERE layout IS NULL
               AND (hexes, bases, max_players, initial_credits, per_base_credits) = (?, ?, ?, ?, ?)";
    let hexes = map.tiles().len() as u32;
    let alike = (hexes, bases, info.players, info.initial_credits.0, info.per_base_credits.0);
    for id in all(db, sql, alike, first)? {
        run(
            db,
            "UPDATE maps SET layout = ? WHERE id = ?",
            (Layout::of(&maps::load(db, id)?).0, id),
        )?;
    }
    Ok(())
}
