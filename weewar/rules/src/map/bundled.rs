//! The maps that come with Tempi.

use std::sync::Arc;

use super::{Map, MapError};
use crate::{UnknownName, names};

macro_rules! bundle {
    ($($name:literal),*) => {
        [$(($name, include_bytes!(concat!("../../maps/", $name, ".json")))),*]
    };
}

const BUNDLED: [(&str, &[u8]); 10] = bundle![
    "lake",
    "crossroads",
    "pass",
    "river",
    "oasis",
    "ridge",
    "strait",
    "isles",
    "triad",
    "quarters"
];

impl Map {
    /// The names of the maps that come with Tempi.
    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        BUNDLED.into_iter().map(|(name, _)| name)
    }

    /// A map that comes with Tempi. Their ids start at 100001, above those of the public archive.
    ///
    /// # Errors
    /// If there is none of that name. The error lists the names.
    pub fn bundled(name: &str) -> Result<Arc<Self>, MapError> {
        let found = BUNDLED.into_iter().find(|(known, _)| names::alike(known, name));
        let (_, file) =
            found.ok_or_else(|| UnknownName::new("map", name, Self::bundled_names().collect()))?;
        Self::parse(file).map(Arc::new)
    }
}
