//! Seeded damage to well-formed text. `TEMPI_FUZZ_SECONDS` makes each fuzzer run that long.

use std::time::{Duration, Instant};

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;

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

/// The seeds below `short`, or as many as there is time for.
pub fn seeds(short: u64) -> impl Iterator<Item = u64> {
    let seconds = std::env::var("TEMPI_FUZZ_SECONDS").ok().map(|text| text.parse().unwrap());
    let end = seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds));
    (0..).take_while(move |&seed| {
        let goes_on = end.map_or(seed < short, |end| Instant::now() < end);
        if !goes_on {
            println!("{}: {seed} seeds", std::thread::current().name().unwrap_or_default());
        }
        goes_on
    })
}

/// One to four changes. Half of them swap a word, which keeps the syntax and so gets further.
pub fn mutate(text: &str, random: &mut Pcg32) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..*[1, 1, 1, 2, 2, 3, 4].choose(random).unwrap() {
        let (at, other) =
            (random.random_range(0..=bytes.len()), random.random_range(0..text.len()));
        let (word, line) = (|byte: u8| byte.is_ascii_alphanumeric(), |byte| byte != b'\n');
        let borrowed =
            |within: fn(u8) -> bool| &text.as_bytes()[run(text.as_bytes(), other, within)];
        let (range, new): (_, &[u8]) = match random.random_range(0..12) {
            0..4 => (run(&bytes, at, word), WORDS.choose(random).unwrap().as_bytes()),
            4..6 => (run(&bytes, at, word), borrowed(word)),
            6 => (run(&bytes, at, line), borrowed(line)),
            7 => (
                at..at,
                &text.as_bytes()[other..text.len().min(other + random.random_range(1..80))],
            ),
            8 => (at..bytes.len().min(at + random.random_range(1..40)), b""),
            9 => (at..bytes.len().min(at + 1), &[random.random()]),
            _ => (at..at, SCRAPS.choose(random).unwrap().as_bytes()),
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
