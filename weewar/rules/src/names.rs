//! Reading the names of units, terrains and seats as people type them.

/// A name that is none of those on offer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {what} {name:?}; choose from {}", choices.join(", "))]
pub struct UnknownName {
    what: &'static str,
    name: String,
    choices: Vec<&'static str>,
}

impl UnknownName {
    pub(crate) fn new(what: &'static str, name: &str, choices: Vec<&'static str>) -> Self {
        Self { what, name: name.chars().take(40).collect(), choices }
    }
}

/// Whether two names differ in letter case, spacing and punctuation at most.
pub(crate) fn alike(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let separator = |c: char| c.is_whitespace() || "-_.".contains(c);
        name.chars().filter(move |&c| !separator(c)).map(|c| c.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// Gives an enum with `ALL` and `name()` its text forms. `$others` lists further spellings.
macro_rules! named {
    ($type:ty, $what:literal, $others:expr) => {
        impl std::str::FromStr for $type {
            type Err = $crate::UnknownName;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let alike = |name: &str| $crate::names::alike(name, text);
                let others = $others;
                let meant = |&it: &Self| alike(it.name()) || others(it).into_iter().any(alike);
                Self::ALL.into_iter().find(meant).ok_or_else(|| {
                    $crate::UnknownName::new($what, text, Self::ALL.map(Self::name).to_vec())
                })
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use named;
