//! The machine's table of running games: eight rows of process id, whether it has a client, and
//! when it last showed a sign of life.

use std::cmp::Reverse;

use super::Memory;
use crate::Error;
use crate::block::Block;

const NAME: &str = "game_list";
const ROW: usize = 12;
const SIZE: usize = 8 * ROW;
const IS_CONNECTED: usize = 4;
const KEEP_ALIVE: usize = 8;

/// The games that have no client, the liveliest first. Some may have died.
pub fn waiting_servers() -> Result<Vec<u32>, Error> {
    Ok(super::open(NAME, SIZE)?.map(|table| waiting(&table[..SIZE])).unwrap_or_default())
}

fn waiting(table: &[u8]) -> Vec<u32> {
    let mut rows: Vec<_> =
        table.chunks(ROW).filter(|row| row.int(0) != 0 && !row.flag(IS_CONNECTED)).collect();
    rows.sort_by_key(|row| Reverse(row.int(KEEP_ALIVE) as u32));
    rows.iter().map(|row| row.int(0) as u32).collect()
}

/// Puts `server` in an empty row or else the stalest, and gives that row's offset.
fn enter(table: &mut [u8], server: u32) -> usize {
    let age = |&row: &usize| (table.int(row) != 0, table.int(row + KEEP_ALIVE) as u32);
    let row = (0..SIZE).step_by(ROW).min_by_key(age).unwrap_or(0);
    let latest = table.chunks(ROW).map(|row| row.int(KEEP_ALIVE) as u32).max().unwrap_or(0);
    table.set_int(row, server as i32);
    table.set_flag(row + IS_CONNECTED, false);
    table.set_int(row + KEEP_ALIVE, latest.saturating_add(1) as i32);
    row
}

/// A server's row, which is emptied when this is dropped.
pub struct Entry {
    table: Memory,
    row: usize,
    server: u32,
}

impl Entry {
    pub fn new(server: u32) -> Result<Self, Error> {
        let mut table = super::create(NAME, SIZE)?;
        Ok(Self { row: enter(&mut table[..SIZE], server), table, server })
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        if self.table.int(self.row) == self.server as i32 {
            self.table[self.row..][..ROW].fill(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_liveliest_game_without_a_client_comes_first() {
        let mut table = [0; SIZE];
        assert!(waiting(&table).is_empty());
        let rows: Vec<_> = (1..=9).map(|server| enter(&mut table, server)).collect();
        assert_eq!(rows[8], rows[0]);
        table.set_flag(rows[7] + IS_CONNECTED, true);
        assert_eq!(waiting(&table), [9, 7, 6, 5, 4, 3, 2]);
    }
}
