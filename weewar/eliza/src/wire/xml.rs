//! A message as a tree of elements, with limits, and errors that say what is missing where.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use encoding_rs::Encoding;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use tempi_rules::Coord;

/// How deep elements may nest. The protocol itself needs 4.
pub const MAX_DEPTH: usize = 16;
const MAX_ELEMENTS: usize = 100_000;
const MAX_ATTRIBUTES: usize = 64;

/// Why a message cannot be read, as a sentence that is fit to send back.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WireError(String);

impl WireError {
    pub(crate) fn new(text: impl Display) -> Self {
        Self(plain(&text.to_string()))
    }

    fn malformed(cause: impl Display) -> Self {
        Self::new(format!("Malformed XML: {cause}."))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Element {
    pub name: String,
    pub text: String,
    pub children: Vec<Element>,
    attributes: Vec<(String, String)>,
}

impl Element {
    /// The root of a document. Entities other than XML's own five are refused, never expanded.
    pub fn parse(bytes: &[u8]) -> Result<Self, WireError> {
        let text = to_utf8(bytes, None)?;
        let mut reader = Reader::from_str(&text);
        reader.config_mut().expand_empty_elements = true;
        let (mut open, mut parents, mut count) = (Self::default(), Vec::new(), 0);
        loop {
            match reader.read_event().map_err(WireError::malformed)? {
                Event::Start(start) => {
                    count += 1;
                    if parents.len() == MAX_DEPTH {
                        return Err(WireError::new(format!(
                            "Elements nest over {MAX_DEPTH} deep."
                        )));
                    } else if count > MAX_ELEMENTS {
                        return Err(WireError::new(format!("Over {MAX_ELEMENTS} elements.")));
                    }
                    parents.push(std::mem::replace(&mut open, Self::opened(&start)?));
                }
                Event::End(_) => {
                    let parent = parents.pop().expect("the reader matches end tags");
                    let closed = std::mem::replace(&mut open, parent);
                    open.children.push(closed);
                }
                Event::Text(text) => open.text += &text.xml10_content(),
                Event::CData(text) => open.text += &text.xml10_content(),
                Event::GeneralRef(name) => {
                    let entity = format!("&{};", name.xml10_content());
                    open.text +=
                        &quick_xml::escape::unescape(&entity).map_err(WireError::malformed)?;
                }
                Event::Eof => break,
                _ => {}
            }
        }
        if !parents.is_empty() {
            return Err(WireError::malformed(format!("<{}> is not closed", open.name)));
        }
        match <[Self; 1]>::try_from(open.children) {
            Ok([root]) if open.text.trim().is_empty() => Ok(root),
            _ => Err(WireError::malformed("there must be one root element")),
        }
    }

    fn opened(start: &BytesStart) -> Result<Self, WireError> {
        let mut element = Self { name: start.name().0.to_owned(), ..Self::default() };
        for attribute in start.attributes() {
            if element.attributes.len() == MAX_ATTRIBUTES {
                return Err(WireError::new(format!("Over {MAX_ATTRIBUTES} attributes.")));
            }
            let attribute = attribute.map_err(WireError::malformed)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.map_err(WireError::malformed)?;
            element.attributes.push((attribute.key.0.to_owned(), value.into_owned()));
        }
        Ok(element)
    }

    pub fn named(self, name: &str) -> Result<Self, WireError> {
        if self.name == name {
            Ok(self)
        } else {
            Err(WireError::new(format!("Expected <{name}>, not <{}>.", self.name)))
        }
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The names of its attributes and children.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let attributes = self.attributes.iter().map(|(key, _)| key.as_str());
        attributes.chain(self.children.iter().map(|child| child.name.as_str()))
    }

    /// An attribute, or else the text of a child: the protocol moved `id` from one to the other.
    /// A blank value counts as none.
    pub fn get(&self, name: &str) -> Option<&str> {
        let attribute = self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value);
        let child =
            || self.children.iter().find(|child| child.name == name).map(|child| &child.text);
        attribute.or_else(child).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn optional<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, WireError> {
        let bad = |cause| WireError::new(format!("Bad {name} in <{}>: {cause}.", self.name));
        self.get(name).map(str::parse).transpose().map_err(bad)
    }

    pub fn required<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, WireError> {
        self.optional(name)?
            .ok_or_else(|| WireError::new(format!("<{}> has no {name}.", self.name)))
    }

    pub fn flag(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    pub fn coord(&self) -> Result<Coord, WireError> {
        Ok(Coord::new(self.required("x")?, self.required("y")?))
    }
}

/// The text of a message. One that is not UTF-8 is read as its byte-order mark, its declaration or
/// else the `charset` of its HTTP header says.
///
/// What is valid UTF-8 is taken as that whatever it declares, since servers mislabel it and text in
/// another encoding is hardly ever valid by chance. So the result can be read again as it is.
pub(crate) fn to_utf8<'a>(
    bytes: &'a [u8],
    charset: Option<&str>,
) -> Result<Cow<'a, str>, WireError> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Ok(text.into());
    }
    let declaration = bytes.utf8_chunks().next().and_then(|start| {
        let Ok(Event::Decl(declaration)) = Reader::from_str(start.valid()).read_event() else {
            return None;
        };
        Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())
    });
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let labelled = charset.and_then(|label| Encoding::for_label(label.as_bytes()));
    let decode = |encoding: &'static Encoding| match encoding.decode(bytes) {
        (text, _, false) => Some(text),
        (_, _, true) => None,
    };
    let text = [marked, declaration, labelled].into_iter().flatten().find_map(decode);
    text.ok_or_else(|| WireError::malformed("not UTF-8, nor in an encoding that it declares"))
}

/// The other side's text, made safe for a log or a terminal: short, with no control characters.
pub(crate) fn plain(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(400).collect()
}

/// Text for an element. Characters that XML cannot hold are left out.
pub(crate) fn escape(text: &str) -> String {
    quick_xml::escape::partial_escape(tempi_files::text::fit_for_xml(text)).into_owned()
}

/// A place as two attributes.
pub(crate) fn xy(at: Coord) -> String {
    format!(r#"x="{}" y="{}""#, at.x, at.y)
}
