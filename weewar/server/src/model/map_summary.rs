//! Maps without their hexes, and questions about them.

use tempi_arena::Fairness;
use tempi_rules::Credits;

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
    /// The map from the library of which this is an edited copy.
    pub based_on: Option<MapId>,
    /// Whether it was only played from the editor. It then counts as withdrawn.
    pub draft: bool,
    /// What a balance test found, if it has had one.
    pub verdict: Option<Fairness>,
    /// The starting credits that the test suggests, in order of play.
    pub even_credits: Option<Vec<Credits>>,
}

impl MapSummary {
    pub fn is_uploaded_by(&self, account: Option<AccountId>) -> bool {
        self.uploader.as_ref().is_some_and(|(uploader, _)| Some(*uploader) == account)
    }

    /// Whether an account can make a new game on it.
    pub fn is_open_to(&self, account: Option<AccountId>) -> bool {
        !self.withdrawn || (self.draft && self.is_uploaded_by(account))
    }
}

/// What the balance test of a map must have found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VerdictFilter {
    Is(Fairness),
    /// Fair as it is, or with credits that were found for it.
    FairOrEvened,
    Untested,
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
    pub verdict: Option<VerdictFilter>,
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
