//! A set of the workers' turns in a frame, so that those with nothing to do cost nothing.

const BITS: usize = u64::BITS as usize;

#[derive(Clone, Debug, Default)]
pub(super) struct TurnSet {
    words: Vec<u64>,
}

impl TurnSet {
    /// Makes it the set of all of `turns` turns.
    pub fn fill(&mut self, turns: usize) {
        self.words.clear();
        self.words.resize(turns.div_ceil(BITS), 0);
        (0..turns).for_each(|turn| self.set(turn, true));
    }

    /// Makes room for `turns` turns, and keeps what it holds.
    pub fn resize(&mut self, turns: usize) {
        self.words.resize(turns.div_ceil(BITS), 0);
    }

    #[inline]
    pub fn set(&mut self, turn: usize, is_in: bool) {
        let word = &mut self.words[turn / BITS];
        *word = *word & !(1 << (turn % BITS)) | u64::from(is_in) << (turn % BITS);
    }

    /// The earliest turn from `first` on that `is_wanted` picks.
    #[inline(always)]
    pub fn find_from(
        &self,
        first: usize,
        mut is_wanted: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let mut index = first / BITS;
        let mut bits = self.words.get(index)? & u64::MAX << (first % BITS);
        loop {
            while bits == 0 {
                index += 1;
                bits = *self.words.get(index)?;
            }
            let turn = index * BITS + bits.trailing_zeros() as usize;
            if is_wanted(turn) {
                return Some(turn);
            }
            bits &= bits - 1;
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        // Nearly always there is one word, and then this spares a call.
        if let [word] = &mut self.words[..] { *word = 0 } else { self.words.fill(0) }
    }
}
