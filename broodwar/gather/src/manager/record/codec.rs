//! Numbers and tables as bytes.

/// The most rows in a table. The game has room for 1700 units.
const MAX_ROWS: usize = 10_000;

/// Seven bits to a byte, the lowest first.
pub(super) fn put(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// With the sign in the lowest bit, so that small numbers of either sign are short.
pub(super) fn put_signed(out: &mut Vec<u8>, number: i32) {
    put(out, (number << 1 ^ number >> 31) as u32);
}

pub(super) fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put(out, bytes.len() as u32);
    out.extend_from_slice(bytes);
}

/// Each method gives `None` if the bytes run out or make no sense.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn number(&mut self) -> Option<u32> {
        let mut number = 0;
        for shift in (0..32).step_by(7) {
            let byte = self.byte()?;
            number |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    pub fn signed(&mut self) -> Option<i32> {
        self.number().map(|number| (number >> 1) as i32 ^ -((number & 1) as i32))
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let count = self.number()? as usize;
        self.0.split_off(..count)
    }

    pub fn text(&mut self) -> Option<&'a str> {
        std::str::from_utf8(self.bytes()?).ok()
    }
}

/// Rows of `N` numbers, stored as their differences from the same table a frame earlier.
#[derive(Default)]
pub(super) struct Table<const N: usize>(Vec<[i32; N]>);

impl<const N: usize> Table<N> {
    pub fn write(&mut self, out: &mut Vec<u8>, rows: impl ExactSizeIterator<Item = [i32; N]>) {
        self.0.resize(rows.len().min(MAX_ROWS), [0; N]);
        put(out, self.0.len() as u32);
        let mut step = 0;
        for (old, new) in self.0.iter_mut().zip(rows) {
            step += 1;
            let mask = (0..N).fold(0, |mask, at| mask | u32::from(old[at] != new[at]) << at);
            if mask != 0 {
                put(out, std::mem::take(&mut step));
                put(out, mask);
                for at in (0..N).filter(|at| mask >> at & 1 == 1) {
                    put_signed(out, new[at].wrapping_sub(old[at]));
                }
                *old = new;
            }
        }
        put(out, 0);
    }

    pub fn read(&mut self, reader: &mut Reader) -> Option<&[[i32; N]]> {
        let count = Some(reader.number()? as usize).filter(|&count| count <= MAX_ROWS)?;
        self.0.resize(count, [0; N]);
        let mut rows = self.0.iter_mut();
        while let Some(skipped) = reader.number()?.checked_sub(1) {
            let (row, mask) = (rows.nth(skipped as usize)?, reader.number()?);
            for at in (0..N).filter(|at| mask >> at & 1 == 1) {
                row[at] = row[at].wrapping_add(reader.signed()?);
            }
        }
        Some(&self.0)
    }

    /// Reads the table into `list`.
    pub fn read_into<T>(
        &mut self,
        reader: &mut Reader,
        list: &mut Vec<T>,
        item: impl Fn([i32; N]) -> Option<T>,
    ) -> Option<()> {
        list.clear();
        self.read(reader)?.iter().try_for_each(|&row| item(row).map(|item| list.push(item)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_come_back_as_they_grow_shrink_and_change() {
        let frames: [&[[i32; 2]]; 5] = [
            &[[1, -1]],
            &[[1, -1], [i32::MIN, i32::MAX], [0, 0]],
            &[[1, -1], [i32::MAX, 5]],
            &[],
            &[[0, 9]],
        ];
        let (mut out, mut written, mut read) = (Vec::new(), Table::default(), Table::default());
        frames.iter().for_each(|rows| written.write(&mut out, rows.iter().copied()));
        let mut reader = Reader(&out);
        frames.iter().for_each(|&rows| assert_eq!(read.read(&mut reader), Some(rows)));
        assert!(reader.0.is_empty());
    }
}
