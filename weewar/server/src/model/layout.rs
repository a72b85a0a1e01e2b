//! What a balance test belongs to.

use std::fmt;
use std::str::FromStr;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};
use tempi_rules::{Map, Seat};

use crate::error::Error;

/// A digest of all in a map that bears on play. Names, numbers and pictures do not.
///
/// It is stored, so the way in which it is worked out must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Layout(pub [u8; 32]);

impl Layout {
    pub fn of(map: &Map) -> Self {
        let info = map.info();
        let mut bytes = vec![info.players];
        bytes.extend(info.initial_credits.0.to_le_bytes());
        bytes.extend(info.per_base_credits.0.to_le_bytes());
        let seat = |seat: Option<Seat>| seat.map_or(0, |it| it.index() + 1);
        for tile in map.tiles() {
            let unit = tile.unit.map_or(0, |it| it.0.index() + 1);
            let owners = [seat(tile.owner), seat(tile.unit.map(|it| it.1))];
            bytes.extend([tile.at.x as u8, tile.at.y as u8]);
            bytes.extend([tile.terrain.index(), unit, owners[0], owners[1]].map(|it| it as u8));
        }
        Self(Sha256::digest(bytes).into())
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&BASE64_URL_SAFE_NO_PAD.encode(self.0))
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(text).ok();
        bytes.and_then(|it| it.try_into().ok()).map(Self).ok_or(Error::NotFound("test"))
    }
}
