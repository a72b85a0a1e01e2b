//! Writing replies: no padding and no line breaks, both of which trip old clients.

use std::fmt::{Display, Write};

use axum::http::header;
use axum::response::{IntoResponse, Response};
use quick_xml::escape::escape;
use tempi_eliza::wire::Reply;
use tempi_files::text::fit_for_xml;

pub(super) struct Xml(String);

/// A start tag that can still take attributes.
#[must_use]
pub(super) struct Tag<'a> {
    xml: &'a mut Xml,
    name: &'static str,
}

/// Escapes what is written to it, and leaves out the characters that XML forbids.
struct Escaped<'a>(&'a mut String);

impl Write for Escaped<'_> {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        fit_for_xml(text).split(char::is_control).for_each(|part| self.0.push_str(&escape(part)));
        Ok(())
    }
}

impl Xml {
    pub fn document(content: impl FnOnce(&mut Self)) -> Self {
        let mut xml = Self(r#"<?xml version="1.0" encoding="UTF-8"?>"#.into());
        content(&mut xml);
        xml
    }

    /// The reply to a command. It has no declaration, so that plain success is `<ok/>` and no more.
    pub fn of(reply: &Reply) -> Self {
        Self(reply.to_string())
    }

    pub fn tag(&mut self, name: &'static str) -> Tag<'_> {
        self.0.extend(["<", name]);
        Tag { xml: self, name }
    }

    /// An element that holds only text.
    pub fn field(&mut self, name: &'static str, text: impl Display) {
        self.tag(name).text(text);
    }

    fn escaped(&mut self, text: impl Display) {
        write!(Escaped(&mut self.0), "{text}").expect("a string takes any text");
    }
}

impl Tag<'_> {
    pub fn with(self, attribute: &str, value: impl Display) -> Self {
        self.xml.0.extend([" ", attribute, "=\""]);
        self.xml.escaped(value);
        self.xml.0.push('"');
        self
    }

    pub fn with_some(self, attribute: &str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.with(attribute, value),
            None => self,
        }
    }

    /// An attribute that is left out when false, because one client takes any value for true.
    pub fn flag(self, attribute: &str, set: bool) -> Self {
        self.with_some(attribute, set.then_some(true))
    }

    pub fn empty(self) {
        self.xml.0.push_str("/>");
    }

    pub fn text(self, text: impl Display) {
        self.around(|xml| xml.escaped(text));
    }

    pub fn around(self, content: impl FnOnce(&mut Xml)) {
        self.xml.0.push('>');
        content(self.xml);
        self.xml.0.extend(["</", self.name, ">"]);
    }

    /// An element with a child for each item.
    pub fn list<T>(self, items: impl IntoIterator<Item = T>, mut child: impl FnMut(&mut Xml, T)) {
        self.around(|xml| items.into_iter().for_each(|item| child(xml, item)));
    }
}

impl IntoResponse for Xml {
    fn into_response(self) -> Response {
        let headers = [
            (header::CONTENT_TYPE, "application/xml; charset=utf-8"),
            (header::CACHE_CONTROL, "no-store"),
        ];
        (headers, self.0).into_response()
    }
}
