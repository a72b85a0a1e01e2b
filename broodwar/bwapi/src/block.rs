//! Reading and writing the game's block of memory.
//!
//! A block's size is checked when it is opened, which covers every fixed offset. Each count, index
//! or size that comes out of it is checked here before it leads to another offset.

use std::ops::RangeInclusive;

use crate::Error;
use crate::layout::List;

pub(crate) trait Block {
    fn int(&self, at: usize) -> i32;
    fn float(&self, at: usize) -> f64;
    fn flag(&self, at: usize) -> bool;
    fn set_int(&mut self, at: usize, value: i32);
    fn set_short(&mut self, at: usize, value: u16);
    fn set_float(&mut self, at: usize, value: f64);
    fn set_flag(&mut self, at: usize, value: bool);

    /// The number at `at`, if it is in `range`.
    fn checked(
        &self,
        at: usize,
        field: &'static str,
        range: RangeInclusive<u32>,
    ) -> Result<u32, Error> {
        let value = self.int(at);
        let allowed = u32::try_from(value).ok().filter(|value| range.contains(value));
        allowed.ok_or(Error::Corrupt { field, value: value.into() })
    }

    /// The number at `at`, if it is not negative.
    fn amount(&self, at: usize, field: &'static str) -> Result<u32, Error> {
        self.checked(at, field, 0..=u32::MAX)
    }

    /// The records of `list`, each as its first `N` numbers.
    fn records<const N: usize>(&self, list: &List) -> Result<Vec<[i32; N]>, Error> {
        let count = self.checked(list.count, list.name, 0..=list.capacity as u32)? as usize;
        let record = |index| std::array::from_fn(|field| self.int(list.at(index) + 4 * field));
        Ok((0..count).map(record).collect())
    }

    /// Appends a record to `list`, and says whether there was room.
    fn push(&mut self, list: &List, record: &[i32]) -> Result<bool, Error> {
        let count = self.checked(list.count, list.name, 0..=list.capacity as u32)? as usize;
        if count < list.capacity {
            for (field, &value) in record.iter().enumerate() {
                self.set_int(list.at(count) + 4 * field, value);
            }
            self.set_int(list.count, count as i32 + 1);
        }
        Ok(count < list.capacity)
    }
}

impl Block for [u8] {
    fn int(&self, at: usize) -> i32 {
        i32::from_le_bytes(bytes(self, at))
    }

    fn float(&self, at: usize) -> f64 {
        f64::from_le_bytes(bytes(self, at))
    }

    fn flag(&self, at: usize) -> bool {
        self[at] != 0
    }

    fn set_int(&mut self, at: usize, value: i32) {
        self[at..at + 4].copy_from_slice(&value.to_le_bytes());
    }

    fn set_short(&mut self, at: usize, value: u16) {
        self[at..at + 2].copy_from_slice(&value.to_le_bytes());
    }

    fn set_float(&mut self, at: usize, value: f64) {
        self[at..at + 8].copy_from_slice(&value.to_le_bytes());
    }

    fn set_flag(&mut self, at: usize, value: bool) {
        self[at] = value.into();
    }
}

fn bytes<const N: usize>(block: &[u8], at: usize) -> [u8; N] {
    *block[at..].first_chunk().expect("the block's size was checked")
}
