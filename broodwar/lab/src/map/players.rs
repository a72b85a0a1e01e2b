//! Which of a scenario's eight slots are for players. The others are closed, or are for observers.

/// The values of a slot in which a person or the computer plays.
const PLAYED: [u8; 4] = [1, 2, 5, 6];

/// How the name of a force for observers begins a word: in English, and in Korean as UTF-8 and in
/// the game's older encoding.
const OBSERVER_WORDS: [&[u8]; 7] = [
    b"observ",
    b"spectat",
    b"watcher",
    "옵".as_bytes(),
    "관전".as_bytes(),
    b"\xBF\xC9",
    b"\xB0\xFC\xC0\xFC",
];

/// The game shows about 30 letters of a name.
const MAX_NAME: usize = 128;

/// The sections that tell, the last of each kind.
#[derive(Default)]
pub(super) struct Players<'a> {
    slots: Option<&'a [u8; 12]>,
    /// The force of each slot, and then the number of each force's name.
    forces: Option<&'a [u8; 16]>,
    /// A count and offsets of this many bytes each, and then the texts.
    texts: Option<(usize, &'a [u8])>,
}

impl<'a> Players<'a> {
    pub fn add(&mut self, name: &[u8], data: &'a [u8]) {
        match name {
            b"OWNR" => self.slots = data.try_into().ok().or(self.slots),
            b"FORC" => self.forces = data.first_chunk().or(self.forces),
            b"STR " => self.texts = Some((2, data)),
            b"STRx" => self.texts = Some((4, data)),
            _ => {}
        }
    }

    pub fn who_plays(&self) -> [bool; 8] {
        let is_open = |slot: usize| self.slots.is_none_or(|slots| PLAYED.contains(&slots[slot]));
        let plays = std::array::from_fn(|slot| is_open(slot) && !self.is_observer(slot));
        // A force that holds everybody is not for observers, whatever it is called.
        if plays.contains(&true) { plays } else { std::array::from_fn(is_open) }
    }

    /// Maps for games with an audience leave the observers' slots open, in a force of their own.
    fn is_observer(&self, slot: usize) -> bool {
        let name = self.force_name(slot).unwrap_or_default().to_ascii_lowercase();
        let mut words = name.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
        words.any(|word| {
            word == b"obs" || OBSERVER_WORDS.iter().any(|start| word.starts_with(start))
        })
    }

    fn force_name(&self, slot: usize) -> Option<&[u8]> {
        let (forces, (width, texts)) = (self.forces?, self.texts?);
        let number = |bytes: &[u8], at: usize, width: usize| {
            let digits = bytes.get(at..at + width)?.iter().rev();
            Some(digits.fold(0, |number, &byte| number << 8 | usize::from(byte)))
        };
        let name = number(forces, 8 + 2 * usize::from(forces[slot]), 2).filter(|&name| name > 0)?;
        let text = texts.get(number(texts, name * width, width)?..)?;
        text[..text.len().min(MAX_NAME)].split(|&byte| byte == 0).next()
    }
}
