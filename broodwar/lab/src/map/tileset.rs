//! What each tile of the eight classic tilesets means for a worker.
//!
//! A map holds only tile ids. The tables are in `data/tilesets`, one zlib stream a tileset: for
//! each id from 0, three little-endian masks over the tile's 4 x 4 walk cells (walkable, middle
//! ground, high ground), then a byte that says whether it can be built on.

use std::io::Read;

use flate2::read::ZlibDecoder;

macro_rules! tilesets {
    ($($name:literal),*) => {
        [$(($name, include_bytes!(concat!("../../data/tilesets/", $name, ".zlib")))),*]
    };
}

/// In the order of a scenario's `ERA` value.
const TILESETS: [(&str, &[u8]); 8] =
    tilesets!["badlands", "platform", "install", "ashworld", "jungle", "desert", "ice", "twilight"];

/// How many groups of 16 tiles each has in the classic game. The tables leave out the blank tiles at
/// the end, and StarCraft: Remastered added groups beyond those.
const CLASSIC_GROUPS: [usize; 8] = [1665, 1513, 1265, 1262, 1578, 1520, 1415, 1494];

const TILE_BYTES: usize = 7;
/// The top bit of a tile id is no part of it.
const ID_BITS: u16 = 0x7FFF;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tile([u8; TILE_BYTES]);

impl Tile {
    /// Low ground that cannot be walked on.
    pub const BLANK: Self = Self([0; TILE_BYTES]);

    fn bit(self, mask: usize, x: usize, y: usize) -> bool {
        u16::from_le_bytes(self.0.as_chunks().0[mask]) >> (4 * y + x) & 1 == 1
    }

    /// Whether its cell `(x, y)`, each from 0 to 3, can be walked on.
    pub fn is_walkable(self, x: usize, y: usize) -> bool {
        self.bit(0, x, y)
    }

    pub fn height(self, x: usize, y: usize) -> u8 {
        if self.bit(2, x, y) { 2 } else { self.bit(1, x, y).into() }
    }

    pub fn is_buildable(self) -> bool {
        self.0[6] == 1 && self.0[..2] == [0xFF; 2]
    }
}

pub(super) struct Tileset {
    pub name: &'static str,
    table: Vec<u8>,
}

impl Tileset {
    pub fn load(era: usize) -> Self {
        let (name, packed) = TILESETS[era];
        let mut table = Vec::new();
        ZlibDecoder::new(packed).read_to_end(&mut table).expect("the embedded table unpacks");
        table.resize(CLASSIC_GROUPS[era] * 16 * TILE_BYTES, 0);
        Self { name, table }
    }

    /// Nothing for an id past the end of the classic tileset.
    pub fn tile(&self, id: u16) -> Option<Tile> {
        self.table.as_chunks().0.get(usize::from(id & ID_BITS)).copied().map(Tile)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::{Compression, write::ZlibEncoder};

    use super::*;

    /// With `TEMPI_BLESS=1` this writes the tables anew.
    #[test]
    #[ignore = "needs ../shared"]
    fn the_tables_hold_the_reference_facts() {
        let root = env!("CARGO_MANIFEST_DIR");
        for (era, (name, _)) in TILESETS.iter().enumerate() {
            let path = format!("{root}/../../../shared/broodwar/walkability/{name}.csv");
            let mut table = Vec::new();
            for row in csv::Reader::from_path(path).unwrap().deserialize() {
                let (id, a, b, c, buildable): (usize, String, String, String, u8) = row.unwrap();
                table.resize(id * TILE_BYTES, 0);
                table.extend(
                    [a, b, c]
                        .iter()
                        .flat_map(|mask| u16::from_str_radix(mask, 16).unwrap().to_le_bytes()),
                );
                table.push(buildable);
            }
            assert!(table.len() <= CLASSIC_GROUPS[era] * 16 * TILE_BYTES, "{name}");
            table.resize(CLASSIC_GROUPS[era] * 16 * TILE_BYTES, 0);
            if std::env::var_os("TEMPI_BLESS").is_some() {
                let mut packer = ZlibEncoder::new(Vec::new(), Compression::best());
                packer.write_all(&table).unwrap();
                let path = format!("{root}/data/tilesets/{name}.zlib");
                std::fs::write(path, packer.finish().unwrap()).unwrap();
            } else {
                assert!(Tileset::load(era).table == table, "{name}");
            }
        }
    }
}
