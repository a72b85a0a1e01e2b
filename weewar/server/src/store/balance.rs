//! The results of balance tests.

use rusqlite::Connection;
use tempi_arena::Balance;

use super::{json, one, parsed, run};
use crate::error::Result;
use crate::model::{Layout, MapId};

/// How many tests are kept of drafts that have not been published.
const SPARE_TESTS: u32 = 1000;

pub(crate) fn save(db: &Connection, layout: Layout, result: &Balance) -> Result<()> {
    let credits = result.suggestion().map(|_| json(&result.credits));
    let sql = "REPLACE INTO balance_tests (layout, verdict, credits, report) VALUES (?, ?, ?, ?)";
    run(db, sql, (layout.0, result.sample.verdict.name(), credits, json(result)))?;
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

/// A map from before the third schema has no layout until this gives it one.
pub(crate) fn link(db: &Connection, map: MapId, layout: Layout) -> Result<()> {
    run(db, "UPDATE maps SET layout = ? WHERE id = ? AND layout IS NULL", (layout.0, map)).map(drop)
}
