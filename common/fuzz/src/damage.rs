//! Seeded damage to sound files.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use serde_json::{Value, json};

use crate::Dice;

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "0", "1", "2", "3", "5", "6", "7", "10", "11", "100", "199", "200", "201", "255", "256", "-1",
    "32767", "-32768", "65536", "4294967295", "4294967296", "9223372036854775807", "1e308", "0.5",
    "nan", "inf", "null", "true", "false", "", "Jet", "Battleship", "Hovercraft", "DFA", "Water",
    "Harbor", "Airfield", "blue", "red", "purple", "white", "defeat", "victory", "finished",
];

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "<", ">", "/", "</", "/>", "&", "&#0;", "&#x1b;", "&#xFFFF;", "&#xD800;", "&lt;", "<![CDATA[",
    "]]>", "<!--", "-->", "<?x?>", "<!DOCTYPE a [<!ENTITY b 'c'>]>", "&b;", "<a>", "<a/>", " a:b='c'",
    " xmlns='x'", "'", "\"", "'''", "\\", "\\u001b", "\\ud800", "{", "}", "[", "]", "[[", ",", ":",
    "=", ".", "#", " ", "\n", "\r", "\0", "\x1b", "é", "😀", "\u{feff}", "\u{a0}",
];

#[rustfmt::skip]
const EDGES: &[i64] = &[
    i32::MIN as i64, -1, 0, 1, 255, 256, 4999, 8191, 65_535, i32::MAX as i64, 1 << 31, 0xFFFF_FFFF,
];

/// One to four changes. Half of them swap a word, which keeps the syntax and so gets further.
pub fn text(text: &str, dice: &mut Dice) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..*[1, 1, 1, 2, 2, 3, 4].choose(dice).unwrap() {
        let (at, other) = (dice.random_range(0..=bytes.len()), dice.random_range(0..text.len()));
        let (word, line) = (|byte: u8| byte.is_ascii_alphanumeric(), |byte| byte != b'\n');
        let borrowed =
            |within: fn(u8) -> bool| &text.as_bytes()[run(text.as_bytes(), other, within)];
        let (range, new): (_, &[u8]) = match dice.random_range(0..12) {
            0..4 => (run(&bytes, at, word), WORDS.choose(dice).unwrap().as_bytes()),
            4..6 => (run(&bytes, at, word), borrowed(word)),
            6 => (run(&bytes, at, line), borrowed(line)),
            7 => {
                (at..at, &text.as_bytes()[other..text.len().min(other + dice.random_range(1..80))])
            }
            8 => (at..bytes.len().min(at + dice.random_range(1..40)), b""),
            9 => (at..bytes.len().min(at + 1), &[dice.random()]),
            _ => (at..at, SCRAPS.choose(dice).unwrap().as_bytes()),
        };
        bytes.splice(range, new.iter().copied());
    }
    bytes
}

/// The run of like bytes around a place.
fn run(bytes: &[u8], at: usize, within: fn(u8) -> bool) -> std::ops::Range<usize> {
    let before = bytes[..at].iter().rev().take_while(|&&byte| within(byte)).count();
    at - before..at + bytes[at..].iter().take_while(|&&byte| within(byte)).count()
}

/// Changes one to five values, and keeps the syntax.
pub fn json(mut json: Value, dice: &mut Dice) -> Vec<u8> {
    (0..dice.random_range(1..=5)).for_each(|_| damage_value(&mut json, dice));
    json.to_string().into()
}

/// Changes one value somewhere in `value`, most often to another that is nearly right.
fn damage_value(value: &mut Value, dice: &mut Dice) {
    match value {
        _ if dice.random_ratio(1, 100) => {
            *value = [json!(null), json!([]), json!({}), json!("")].choose(dice).unwrap().clone()
        }
        Value::Object(fields) if !fields.is_empty() => {
            damage_value(fields.values_mut().choose(dice).unwrap(), dice)
        }
        Value::Array(items) if !items.is_empty() => {
            let [at, other] = [(); 2].map(|()| dice.random_range(0..items.len()));
            match dice.random_range(0..12) {
                0 => items.truncate(at),
                1 => items.push(items[at].clone()),
                2 => items.swap(at, other),
                _ => damage_value(&mut items[at], dice),
            }
        }
        Value::Number(number) => {
            let reach = 1_i64 << dice.random_range(0..10);
            let near = number.as_i64().unwrap_or(0) + dice.random_range(-reach..=reach);
            *value =
                json!(if dice.random_ratio(1, 4) { *EDGES.choose(dice).unwrap() } else { near });
        }
        Value::Bool(flag) => *flag = !*flag,
        Value::String(text) => *text = text.replace('.', "#").replace('0', "2"),
        _ => {}
    }
}

/// Changes a few bytes, most often in the headers and tables at either end.
pub fn binary(file: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut file = file.to_vec();
    for _ in 0..dice.random_range(1..=4) {
        let near = dice.random_range(0..file.len().min(600));
        let at = [near % 48, near, file.len() - 1 - near, dice.random_range(0..file.len())];
        let at = at[dice.random_range(0..4)].min(file.len() - 1);
        match dice.random_range(0..8) {
            0 => file.truncate(at + 1),
            1 => drop(file.splice(at..at, [0xFF; 3])),
            2..=3 => {
                let edges = [0, 1, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFF8, u32::MAX];
                let edge = edges[dice.random_range(0..edges.len())].to_le_bytes();
                file[at & !3..].iter_mut().zip(edge).for_each(|(byte, new)| *byte = new);
            }
            _ => file[at] ^= 1 << dice.random_range(0..8),
        }
    }
    file
}
