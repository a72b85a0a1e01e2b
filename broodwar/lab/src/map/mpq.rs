//! Takes the scenario out of an MPQ archive.
//!
//! Many maps are "protected": bent so that the game opens them and ordinary tools do not. So this
//! is as lax as the game about what it does not need, and bounds every size before it allocates.

use std::io::Read;

use explode::ExplodeReader;
use flate2::read::ZlibDecoder;

use super::cipher::{Purpose, decrypt, hash};
use super::{MAX_SCENARIO_BYTES, MapError};

pub(super) const MAGIC: &[u8] = b"MPQ\x1A";
pub(super) const HEADER_BYTES: usize = 32;
pub(super) const PATH: &str = "staredit\\scenario.chk";
pub(super) const NAME: &str = "scenario.chk";
const ENTRY_BYTES: usize = 16;
/// Protectors set the top four bits of counts and indices; the game shifts them away.
const LOW_BITS: u32 = 0x0FFF_FFFF;
pub(super) const EMPTY_SLOT: u32 = 0xFFFF_FFFF;
const DELETED_SLOT: u32 = 0xFFFF_FFFE;

pub(super) const IMPLODED: u32 = 0x100;
pub(super) const COMPRESSED: u32 = 0x200;
pub(super) const ENCRYPTED: u32 = 0x1_0000;
pub(super) const ADJUSTED_KEY: u32 = 0x2_0000;

pub(super) const ZLIB: u8 = 0x02;
pub(super) const IMPLODE: u8 = 0x08;

pub(super) struct Archive<'a> {
    file: &'a [u8],
    /// Where the header starts. Offsets count from here, and may be negative.
    origin: usize,
}

/// The `index`th 32-bit word of `bytes`, which the caller knows to be there.
fn word(bytes: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[index])
}

impl<'a> Archive<'a> {
    /// Finds the header, which may follow other data.
    pub fn find(file: &'a [u8]) -> Result<Option<Self>, MapError> {
        for origin in (0..file.len()).step_by(512).filter(|&at| file[at..].starts_with(MAGIC)) {
            let header = file.get(origin..origin + HEADER_BYTES);
            let header = header.ok_or_else(|| MapError::CutOff("header".into()))?;
            if word(header, 1) >= HEADER_BYTES as u32 {
                return Ok(Some(Self { file, origin }));
            }
        }
        Ok(None)
    }

    fn header(&self, index: usize) -> u32 {
        word(&self.file[self.origin..], index)
    }

    /// The file from `offset` on, which is empty if that lies outside it.
    fn from(&self, offset: u32) -> &'a [u8] {
        self.file.get((self.origin as u32).wrapping_add(offset) as usize..).unwrap_or_default()
    }

    /// Up to `entries` entries of a table, decrypted: as many as the file holds.
    fn table(&self, name: &str, offset: u32, entries: u32) -> Vec<u8> {
        let rest = self.from(offset);
        let entries = (rest.len() / ENTRY_BYTES).min(entries as usize);
        let mut table = rest[..entries * ENTRY_BYTES].to_vec();
        decrypt(&mut table, hash(name, Purpose::Key));
        table
    }

    /// The scenario's index in the block table.
    fn look_up(&self) -> Result<u32, MapError> {
        let count = self.header(6) & LOW_BITS;
        let table = self.table("(hash table)", self.header(4), count);
        let slots = table.as_chunks::<ENTRY_BYTES>().0;
        let first = (hash(PATH, Purpose::Slot) & count.wrapping_sub(1)) as usize;
        let (before, after) = slots.split_at(first.min(slots.len()));
        let checks = [Purpose::FirstCheck, Purpose::SecondCheck].map(|check| hash(PATH, check));
        let found = (after.iter().chain(before))
            .take_while(|slot| word(*slot, 3) != EMPTY_SLOT)
            .filter(|slot| word(*slot, 3) != DELETED_SLOT)
            .filter(|slot| [word(*slot, 0), word(*slot, 1)] == checks)
            .last();
        match found {
            Some(slot) => Ok(word(slot, 3) & LOW_BITS),
            None if slots.len() < count as usize => Err(MapError::CutOff("list of files".into())),
            None => Err(MapError::Corrupt(format!("the archive holds no {PATH}"))),
        }
    }

    pub fn scenario(&self) -> Result<Vec<u8>, MapError> {
        let index = self.look_up()?;
        let table = self.table("(block table)", self.header(5), index + 1);
        let block = table.as_chunks::<ENTRY_BYTES>().0.get(index as usize);
        let block = block.ok_or_else(|| MapError::CutOff("table of blocks".into()))?;
        let [offset, _, size, flags] = std::array::from_fn(|index| word(block, index));
        if size as usize > MAX_SCENARIO_BYTES {
            return Err(MapError::TooLarge {
                what: "bytes of scenario",
                limit: MAX_SCENARIO_BYTES,
            });
        }
        let key = (flags & ENCRYPTED != 0).then(|| match hash(NAME, Purpose::Key) {
            key if flags & ADJUSTED_KEY != 0 => key.wrapping_add(offset) ^ size,
            key => key,
        });
        // Past 16 the shift makes one sector of the largest scenario allowed.
        let sector_bytes = 512 << self.file[self.origin + 14].min(16);
        let block = Block { archive: self, offset, size: size as usize, flags, key, sector_bytes };
        block.read()
    }
}

/// One file in the archive.
struct Block<'a> {
    archive: &'a Archive<'a>,
    offset: u32,
    size: usize,
    flags: u32,
    key: Option<u32>,
    sector_bytes: usize,
}

impl Block<'_> {
    /// A copy of `length` bytes from `start`, decrypted with the key of sector `number`.
    fn piece(&self, start: u32, length: usize, number: u32) -> Result<Vec<u8>, MapError> {
        let piece = self.archive.from(self.offset.wrapping_add(start)).get(..length);
        let mut piece = piece.ok_or_else(|| MapError::CutOff("scenario".into()))?.to_vec();
        if let Some(key) = self.key {
            decrypt(&mut piece, key.wrapping_add(number));
        }
        Ok(piece)
    }

    fn read(&self) -> Result<Vec<u8>, MapError> {
        let sectors = self.size.div_ceil(self.sector_bytes);
        // The table of sectors is encrypted as if it were sector -1.
        let starts = (self.flags & (IMPLODED | COMPRESSED) != 0)
            .then(|| self.piece(0, 4 * (sectors + 1), u32::MAX))
            .transpose()?;
        let mut scenario = Vec::new();
        for number in 0..sectors {
            let wanted = self.sector_bytes.min(self.size - scenario.len());
            let (start, stored) =
                starts.as_ref().map_or((scenario.len() as u32, wanted), |starts| {
                    let start = word(starts, number);
                    (start, wanted.min(word(starts, number + 1).wrapping_sub(start) as usize))
                });
            let sector = self.piece(start, stored, number as u32)?;
            let end = scenario.len() + wanted;
            if stored == wanted {
                scenario.extend(sector);
            } else {
                self.unpacker(&sector)?.take(wanted as u64).read_to_end(&mut scenario).map_err(
                    |_| {
                        MapError::Corrupt(format!(
                            "sector {number} of the scenario does not unpack"
                        ))
                    },
                )?;
            }
            scenario.resize(end, 0);
        }
        Ok(scenario)
    }

    fn unpacker<'s>(&self, sector: &'s [u8]) -> Result<Box<dyn Read + 's>, MapError> {
        match sector {
            _ if self.flags & COMPRESSED == 0 => Ok(Box::new(ExplodeReader::new(sector))),
            [IMPLODE, packed @ ..] => Ok(Box::new(ExplodeReader::new(packed))),
            [ZLIB, packed @ ..] => Ok(Box::new(ZlibDecoder::new(packed))),
            [method, ..] => Err(MapError::Compression(*method)),
            [] => Err(MapError::Corrupt("a sector of the scenario is empty".into())),
        }
    }
}
