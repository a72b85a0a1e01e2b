//! Text as people save it, and text made safe to show.

use std::borrow::Cow;
use std::fmt;

/// A file that is not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotText {
    /// The first line that is not, from 1.
    pub line: usize,
}

impl NotText {
    /// What is wrong, without the line.
    pub const PROBLEM: &str = "this is not UTF-8 text; save it as UTF-8";
}

impl fmt::Display for NotText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, Self::PROBLEM)
    }
}

impl std::error::Error for NotText {}

/// The text of a file, as [`clean`] leaves it.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = with_line_feeds(text);
    if malformed {
        let first = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(NotText { line: line_at(text.as_bytes(), first) });
    }
    Ok(text)
}

/// Text without its byte-order mark, and with `\n` at the end of each line.
pub fn clean(text: &str) -> Cow<'_, str> {
    with_line_feeds(text.trim_start_matches('\u{feff}').into())
}

fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// The lines that are not blank, each with its number from 1.
pub fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty())
}

/// The line, from 1, that holds a byte.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// A parser's error, which may quote the file, made safe for a terminal. Its end names the place.
pub fn quotable(error: impl ToString) -> String {
    const KEPT: usize = 150;
    let text = error.to_string().replace(char::is_control, " ");
    if text.len() <= 2 * KEPT {
        return text;
    }
    let (head, tail) = (text.floor_char_boundary(KEPT), text.ceil_char_boundary(text.len() - KEPT));
    format!("{}…{}", &text[..head], &text[tail..])
}

/// Text without the characters that XML, and so SVG, cannot hold even when they are escaped.
pub fn fit_for_xml(text: &str) -> Cow<'_, str> {
    let is_barred = |c| !matches!(c, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..);
    if text.contains(is_barred) { text.replace(is_barred, "").into() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let wide: Vec<_> = "\u{feff}é\r\nb\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in ["é\nb\n", "é\r\nb\r\n", "é\rb\r", "\u{feff}é\rb\r\n"] {
            assert_eq!(decode(saved.as_bytes()).unwrap(), "é\nb\n");
            assert_eq!(clean(saved), "é\nb\n");
        }
        assert_eq!(decode(&wide).unwrap(), "é\nb\n");
    }

    #[test]
    fn what_is_not_text_is_refused_with_its_line() {
        assert_eq!(decode(b"a\rb\r\nJos\xE9"), Err(NotText { line: 3 }));
    }

    #[test]
    fn xml_gets_only_what_it_can_hold() {
        assert_eq!(fit_for_xml("a\u{FFFF}\u{FFFE}\0\x1b<\t\u{FFFD}😀"), "a<\t\u{FFFD}😀");
    }
}
