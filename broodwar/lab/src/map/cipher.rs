//! The hash and the stream cipher of MPQ archives. All arithmetic wraps at 32 bits.

/// What a name is hashed for.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Slot,
    FirstCheck,
    SecondCheck,
    Key,
}

/// Four rows of 256 words for the hash, and a fifth for the cipher.
const TABLE: [[u32; 256]; 5] = {
    let mut table = [[0; 256]; 5];
    let mut state = 0x0010_0001;
    let mut halves = 0;
    while halves < 2 * 5 * 256 {
        state = (125 * state + 3) % 0x002A_AAAB;
        let word = &mut table[halves / 2 % 5][halves / 10];
        *word = (*word << 16) | (state & 0xFFFF);
        halves += 1;
    }
    table
};

const SEED: u32 = 0xEEEE_EEEE;

pub(super) fn hash(name: &str, purpose: Purpose) -> u32 {
    let (mut a, mut b) = (0x7FED_7FED_u32, SEED);
    for byte in name.bytes().map(|byte| byte.to_ascii_uppercase()) {
        a = TABLE[purpose as usize][usize::from(byte)] ^ a.wrapping_add(b);
        b = b.wrapping_mul(33).wrapping_add(a).wrapping_add(u32::from(byte) + 3);
    }
    a
}

/// Decrypts whole words in place; bytes left over are not encrypted.
pub(super) fn decrypt(bytes: &mut [u8], key: u32) {
    apply(bytes, key, |_, output| output);
}

#[cfg(test)]
pub(super) fn encrypt(bytes: &mut [u8], key: u32) {
    apply(bytes, key, |input, _| input);
}

/// The cipher feeds back the plain word, which `plain` picks from its input and its output.
fn apply(bytes: &mut [u8], mut key: u32, plain: impl Fn(u32, u32) -> u32) {
    let mut state = SEED;
    for word in bytes.as_chunks_mut().0 {
        state = state.wrapping_add(TABLE[4][key as usize & 0xFF]);
        let input = u32::from_le_bytes(*word);
        let output = input ^ key.wrapping_add(state);
        *word = output.to_le_bytes();
        key = (!key << 21).wrapping_add(0x1111_1111) | (key >> 11);
        state = state.wrapping_mul(33).wrapping_add(plain(input, output)).wrapping_add(3);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_keys_are_the_well_known_ones() {
        assert_eq!(hash("(hash table)", Purpose::Key), 0xC3AF_3770);
        assert_eq!(hash("(block table)", Purpose::Key), 0xEC83_B3A3);
    }
}
