//! Keys of a map file that were typed in another letter case.

use std::borrow::Cow;

/// The keys of both formats.
const KEYS: [&str; 22] = [
    "creator",
    "direction",
    "height",
    "id",
    "initialCredits",
    "maxPlayers",
    "name",
    "perBaseCredits",
    "players",
    "revision",
    "startFaction",
    "startUnit",
    "startUnitOwner",
    "terrain",
    "terrains",
    "type",
    "unit",
    "unitOwner",
    "version",
    "width",
    "x",
    "y",
];

/// A JSON or XML map with each key as its format spells it. Nothing moves, so errors keep their places.
pub(super) fn respelled(text: &str) -> Cow<'_, str> {
    let (bytes, is_xml) = (text.as_bytes(), text.trim_start().starts_with('<'));
    let (mut fixed, mut at, mut in_tag) = (Cow::Borrowed(text), 0, false);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += bytes[at..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        if at == start {
            at += 1;
            if let b'<' | b'>' = byte {
                in_tag = byte == b'<' && !matches!(bytes.get(at), Some(b'!' | b'?'));
            }
            continue;
        }
        let (before, word, after) = (&text[..start], &text[start..at], &text[at..]);
        let is_key = if is_xml {
            in_tag
                && (before.ends_with('<')
                    || before.ends_with("</")
                    || after.trim_start().starts_with('='))
        } else {
            before.ends_with('"')
                && after.strip_prefix('"').is_some_and(|it| it.trim_start().starts_with(':'))
        };
        if is_key
            && let Some(key) = KEYS.iter().find(|key| key.eq_ignore_ascii_case(word))
            && *key != word
        {
            fixed.to_mut().replace_range(start..at, key);
        }
    }
    fixed
}
