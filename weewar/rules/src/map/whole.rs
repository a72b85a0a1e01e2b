//! Whole numbers as map files give them.

use serde::{Deserialize, Deserializer, Serialize};
use tempi_files::whole;

/// A whole number, which a script that made the file may have written as `3.0` or `"3"`.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub(super) struct Whole<T>(pub T);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a whole number")]
enum Written {
    Exact(i64),
    WithPoint(f64),
    Text(String),
    XmlElement {
        #[serde(rename = "$text")]
        text: String,
    },
}

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let wrong = |problem| serde::de::Error::custom(problem);
        let number = match Written::deserialize(from)? {
            Written::Exact(number) => Some(number),
            Written::WithPoint(number) => whole::from_float(number),
            Written::Text(text) | Written::XmlElement { text } => whole::parse(&text),
        };
        let number = number.ok_or_else(|| wrong("expected a whole number".into()))?;
        T::try_from(number).map(Self).map_err(|_| wrong(format!("{number} is out of range")))
    }
}
