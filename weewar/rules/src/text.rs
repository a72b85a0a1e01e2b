//! Files as text. This serves Tempi's own crates, and is no part of the interface.

use std::borrow::Cow;

/// What to say when [`decode`] fails.
pub const NOT_TEXT: &str = "this is not UTF-8 text; save it as UTF-8";

/// The text of a file, without its byte-order mark, and with `\n` at the end of each line.
///
/// The error is the first line that is not text.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, usize> {
    let (mut text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    if malformed {
        return Err(line_at(text.as_bytes(), text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0)));
    }
    Ok(text)
}

/// The line, from 1, that holds a byte.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// A parser's error, which may quote the file, made safe for a terminal. Its end names the place.
pub(crate) fn quotable(error: impl ToString) -> String {
    const KEPT: usize = 150;
    let text = error.to_string().replace(char::is_control, " ");
    if text.len() <= 2 * KEPT {
        return text;
    }
    let (head, tail) = (text.floor_char_boundary(KEPT), text.ceil_char_boundary(text.len() - KEPT));
    format!("{}…{}", &text[..head], &text[tail..])
}
