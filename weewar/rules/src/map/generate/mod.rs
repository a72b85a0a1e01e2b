//! Fair maps from a seed.

mod draft;
mod symmetry;

use rand::SeedableRng;
use rand_pcg::Pcg32;

use self::draft::Draft;
use super::{Map, MapError, MapInfo, check_size};
use crate::names::named;
use crate::{Credits, Ground, Seat, Terrain, UnitKind};

/// Which arms a generated map has room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theme {
    /// Bases alone.
    Land,
    /// Bases and Airfields.
    Air,
    /// Bases, and Harbors on one sea.
    Sea,
    /// All three.
    Mixed,
}

impl Theme {
    /// Every theme.
    pub const ALL: [Self; 4] = [Self::Land, Self::Air, Self::Sea, Self::Mixed];

    /// The name, in lower case.
    pub const fn name(self) -> &'static str {
        ["land", "air", "sea", "mixed"][self as usize]
    }

    fn has_air(self) -> bool {
        matches!(self, Self::Air | Self::Mixed)
    }

    fn has_sea(self) -> bool {
        matches!(self, Self::Sea | Self::Mixed)
    }
}

named!(Theme, "theme", |_| []);

/// What to generate.
///
/// Every seat gets the same pieces, and a Tank can drive to every building. For 2, 3, 4 and 6
/// players each share of the map is an exact copy. For 5 it is a near copy, and the most even of
/// many attempts is taken.
///
/// ```
/// use tempi_rules::{Generator, Theme};
///
/// let mut wish = Generator::new(3);
/// wish.theme = Theme::Air;
/// assert_eq!(wish.generate(7)?.seats().len(), 3);
/// # Ok::<(), tempi_rules::MapError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generator {
    /// 2 to 6.
    pub players: u8,
    /// The most columns. Maps for 3, 5 and 6 are round, and fit the smaller side.
    pub width: u16,
    /// The most rows.
    pub height: u16,
    /// Which arms it has room for.
    pub theme: Theme,
}

/// Attempts are made until this many hexes have been drafted, or the map is even.
const EFFORT_IN_HEXES: usize = 200_000;

impl Generator {
    /// A land map of a size that suits so many players.
    pub fn new(players: u8) -> Self {
        let (width, height) = match players {
            ..=2 => (17, 13),
            3 | 4 => (21, 21),
            _ => (25, 27),
        };
        Self { players, width, height, theme: Theme::Land }
    }

    /// The map of a seed.
    ///
    /// # Errors
    /// If the number of players or the size is out of range, or too small for them.
    pub fn generate(&self, seed: u64) -> Result<Map, MapError> {
        let Self { players, width, height, theme } = *self;
        check_size(width.into(), height.into())?;
        if !(2..=6).contains(&players) {
            return Err(MapError::Invalid(format!("a game is for 2 to 6 players, not {players}")));
        }
        let too_small = || {
            MapError::Invalid(format!(
                "{width} by {height} is too small for a {theme} map for {players}"
            ))
        };
        if width.min(height) < 3 {
            return Err(too_small());
        }
        let mut info = MapInfo::new(format!("Generated {theme} {seed}"), width, height);
        (info.creator, info.players) = ("Tempi".into(), players);
        if theme != Theme::Land {
            // Ships and aircraft are dear.
            (info.initial_credits, info.per_base_credits) = (Credits(300), Credits(150));
        }
        let mut rng = Pcg32::seed_from_u64(seed);
        let mut best: Option<(u32, Map)> = None;
        for _ in 0..(EFFORT_IN_HEXES / (usize::from(width) * usize::from(height))).max(12) {
            let Some(tiles) = Draft::make(self, &mut rng) else { continue };
            let map = Map::new(info.clone(), tiles)?;
            match unevenness(&map) {
                Some(0) => return Ok(map),
                Some(gap) if best.as_ref().is_none_or(|(least, _)| gap < *least) => {
                    best = Some((gap, map))
                }
                _ => {}
            }
        }
        best.map(|(_, map)| map).ok_or_else(too_small)
    }
}

/// How much the seats differ in a Trooper's turns to their first, second, third… nearest Base,
/// with near ones counting most. None if the seats' pieces differ or they start too close.
fn unevenness(map: &Map) -> Option<u32> {
    let board = map.board();
    let ground = Ground::terrain(board, UnitKind::Trooper);
    let bases = || board.buildings().iter().filter(|&&hex| board.terrain(hex) == Terrain::Base);
    let homes: Vec<_> =
        map.tiles().iter().filter_map(|tile| Some((tile.owner?, tile.at))).collect();
    let mut profiles = Vec::new();
    for seat in Seat::ALL.into_iter().take(map.info().players.into()) {
        let &(_, home) = homes.iter().find(|(owner, _)| *owner == seat)?;
        let units = map.tiles().iter().filter(|tile| tile.unit.is_some_and(|unit| unit.1 == seat));
        let crowded = homes.iter().any(|&(other, at)| other != seat && at.distance(home) < 4);
        if units.count() != 2 || crowded {
            return None;
        }
        let to_home = ground.turns_to(board.hex(home));
        let mut turns =
            bases().map(|&hex| Some(to_home.turns(hex)?.0)).collect::<Option<Vec<_>>>()?;
        turns.sort_unstable();
        profiles.push(turns);
    }
    let gap = |rank: usize| {
        let turns = || profiles.iter().map(|turns| turns[rank]);
        Some(((turns().max()? - turns().min()?) * 1000).div_ceil(rank as u32 + 1))
    };
    (0..profiles[0].len()).map(gap).sum()
}
