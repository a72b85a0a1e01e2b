//! Files as text.

use std::borrow::Cow;

pub(crate) const NOT_TEXT: &str = "this is not UTF-8 text; save it as UTF-8";

/// The text of a file, without its byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed).then_some(text)
}
