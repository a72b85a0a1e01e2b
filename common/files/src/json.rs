//! JSON files. JSON has one kind of number, so `3.0` is as whole as `3`.

use std::borrow::Cow;
use std::fmt::Write;

use serde::de::DeserializeOwned;

use crate::{text, whole};

/// Reads a document.
pub fn parse<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_str(&without_points(text))
}

/// Reads one of many lines. The error is safe to show, and leaves naming the line to the caller.
pub fn parse_line<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    parse(line).map_err(|error| text::quotable(error).replace(" at line 1 column", " at column"))
}

/// The document with each whole number written plainly, and padded so that errors keep their columns.
///
/// Serde refuses a float for an integer field. Doing this to the text covers every field of every
/// format, also those of public types and tagged enums.
fn without_points(json: &str) -> Cow<'_, str> {
    let (bytes, mut at) = (json.as_bytes(), 0);
    let (mut plain, mut copied, mut in_string) = (String::new(), 0, false);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => at += 1,
            b'-' | b'0'..=b'9' if !in_string => {
                let is_mark = |byte: &u8| matches!(byte, b'.' | b'e' | b'E');
                let goes_on =
                    |byte: &&u8| matches!(byte, b'0'..=b'9' | b'+' | b'-') || is_mark(byte);
                at += bytes[at..].iter().take_while(goes_on).count();
                if bytes[start..at].iter().any(is_mark)
                    && let Some(number) = whole::parse::<i64>(&json[start..at])
                {
                    write!(plain, "{}{number:>width$}", &json[copied..start], width = at - start)
                        .expect("a string takes any text");
                    copied = at;
                }
            }
            _ => {}
        }
    }
    if copied == 0 { json.into() } else { (plain + &json[copied..]).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_is_dropped_from_numbers_and_kept_in_strings() {
        let json = r#"[2912.0, "é\"1.0\\", -3.00, 1e3, 0.5, 2.0, true]"#;
        let read: (u16, String, i8, u32, f32, f32, bool) = parse(json).unwrap();
        assert_eq!(read, (2912, r#"é"1.0\"#.into(), -3, 1000, 0.5, 2.0, true));
    }

    #[test]
    fn an_error_keeps_its_place() {
        let error = parse::<Vec<u8>>("[1.0,\n 2.00, 2.5]").unwrap_err();
        assert_eq!((error.line(), error.column()), (2, 10));
    }
}
