//! Maps without their hexes, and questions about them.

use super::{AccountId, MapId};

#[derive(Clone, Debug)]
pub(crate) struct MapSummary {
    pub id: MapId,
    pub title: String,
    pub maker: String,
    /// The seats that start with something.
    pub players: u8,
    /// What the file says, which can be more.
    pub max_players: u8,
    pub width: u16,
    pub height: u16,
    pub hexes: u32,
    pub bases: u32,
    /// Whether it has Airfields or starts with aircraft.
    pub air: bool,
    /// Whether it has Harbors or starts with ships.
    pub sea: bool,
    pub initial_credits: u32,
    pub per_base_credits: u32,
    pub revision: u32,
    pub bundled: bool,
    pub playable: bool,
    pub uploader: Option<(AccountId, String)>,
    /// Whether it has been taken out of the library. Games that use it go on.
    pub withdrawn: bool,
    pub replaced_by: Option<MapId>,
}

/// A search among the playable maps.
#[derive(Clone, Debug, Default)]
pub(crate) struct MapQuery {
    /// Words that must all be in the title or the maker, or an id.
    pub text: String,
    /// The whole name of the maker.
    pub maker: Option<String>,
    pub players: Option<u8>,
    pub min_hexes: Option<u32>,
    pub max_hexes: Option<u32>,
    pub air: Option<bool>,
    pub sea: Option<bool>,
    /// Only the maps that come with Tempi.
    pub bundled: bool,
    /// Only the maps that people have uploaded.
    pub uploaded: bool,
    pub order: MapOrder,
    pub offset: u32,
    /// At most 100; 0 stands for 24.
    pub limit: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MapOrder {
    /// The bundled maps, then the rest by id.
    #[default]
    Featured,
    Newest,
    Title,
    Smallest,
    Largest,
}

pub(crate) struct MapPage {
    /// How many maps match, on all pages.
    pub total: u32,
    pub maps: Vec<MapSummary>,
}
