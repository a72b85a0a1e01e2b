//! The terrain of a map, laid out for speed.

use crate::{Class, Coord, Terrain};

/// A place on one [`Board`], as an index into flat arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hex(pub(crate) u16);

impl Hex {
    /// The index into an array of [`Board::slots`] entries.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) const fn shifted(self, by: i16) -> Self {
        Self(self.0.wrapping_add_signed(by))
    }
}

/// The hexes of a map and their terrain.
///
/// Rows follow one another in one array, with empty slots around them. Every second row starts one
/// slot earlier, so a neighbour is the same offset away from any hex and a search needs no test for
/// the edge.
///
/// Methods that take a [`Hex`] expect one of this board, and may panic on any other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    width: i16,
    height: i16,
    terrain: Vec<Option<Terrain>>,
    coords: Vec<Coord>,
    /// By class and slot: the points that entering costs, or 0 where the class cannot go.
    costs: [Vec<u8>; Class::ALL.len()],
    hexes: Vec<Hex>,
    buildings: Vec<Hex>,
}

impl Board {
    /// Lays out tiles that are known to be distinct and within bounds.
    pub(crate) fn new(
        width: u16,
        height: u16,
        tiles: impl Iterator<Item = (Coord, Terrain)>,
    ) -> Self {
        let slots = usize::from(width + 2) * usize::from(height + 2) + 1;
        let mut board = Self {
            width: width as i16,
            height: height as i16,
            terrain: vec![None; slots],
            coords: vec![Coord::new(-1, -1); slots],
            costs: std::array::from_fn(|_| vec![0; slots]),
            hexes: Vec::new(),
            buildings: Vec::new(),
        };
        for (at, terrain) in tiles {
            let hex = board.slot(at);
            board.terrain[hex.index()] = Some(terrain);
            board.coords[hex.index()] = at;
            for class in Class::ALL {
                board.costs[class.index()][hex.index()] =
                    terrain.move_cost(class).map_or(0, |cost| cost.0);
            }
            board.hexes.push(hex);
        }
        board.hexes.sort_unstable();
        board.buildings =
            board.hexes.iter().copied().filter(|&hex| board.terrain(hex).is_building()).collect();
        board
    }

    fn slot(&self, at: Coord) -> Hex {
        Hex(((i32::from(at.y) + 1) * i32::from(self.stride()) + at.diagonal() + 1) as u16)
    }

    /// The offset from a hex to its south-east neighbour.
    #[inline]
    pub(crate) fn stride(&self) -> i16 {
        self.width + 2
    }

    /// The offsets to the six slots around a hex, clockwise from the east.
    #[inline]
    pub(crate) fn offsets(&self) -> [i16; 6] {
        offsets(self.stride())
    }

    #[inline]
    pub(crate) fn costs(&self, class: Class) -> &[u8] {
        &self.costs[class.index()]
    }

    /// The length of an array that any [`Hex::index`] of this board fits.
    #[inline]
    pub fn slots(&self) -> usize {
        self.terrain.len()
    }

    /// The hex at a coordinate, if the map has one there.
    #[inline]
    pub fn hex(&self, at: Coord) -> Option<Hex> {
        let inside = (0..self.width).contains(&at.x) && (0..self.height).contains(&at.y);
        inside.then(|| self.slot(at)).filter(|&hex| self.contains(hex))
    }

    /// Whether `hex` is a place on this board.
    #[inline]
    pub fn contains(&self, hex: Hex) -> bool {
        self.terrain.get(hex.index()).is_some_and(Option::is_some)
    }

    /// The coordinate of a hex.
    #[inline]
    pub fn coord(&self, hex: Hex) -> Coord {
        self.coords[hex.index()]
    }

    /// The terrain of a hex.
    #[inline]
    pub fn terrain(&self, hex: Hex) -> Terrain {
        self.terrain[hex.index()].expect("the hex is of this board")
    }

    /// Every hex, row by row.
    pub fn hexes(&self) -> &[Hex] {
        &self.hexes
    }

    /// Every Base, Airfield and Harbor, row by row.
    pub fn buildings(&self) -> &[Hex] {
        &self.buildings
    }

    /// Plain distance, in hexes.
    #[inline]
    pub fn distance(&self, a: Hex, b: Hex) -> u32 {
        self.coord(a).distance(self.coord(b))
    }

    /// The hexes next to `hex`, clockwise from the east.
    #[inline]
    pub fn neighbours(&self, hex: Hex) -> impl Iterator<Item = Hex> + '_ {
        self.offsets()
            .into_iter()
            .map(move |by| hex.shifted(by))
            .filter(|&next| self.contains(next))
    }

    /// The hexes from `least` to `most` steps from `hex`, row by row.
    #[inline]
    pub fn ring(&self, hex: Hex, least: u8, most: u8) -> impl Iterator<Item = Hex> + '_ {
        let centre = self.coord(hex);
        let radius = i16::from(most);
        (-radius..=radius)
            .flat_map(move |dy| {
                let y = centre.y + dy;
                let left = centre.x - (centre.y >> 1) + (y >> 1) - radius - dy.min(0);
                (left..=left + 2 * radius - dy.abs()).map(move |x| Coord::new(x, y))
            })
            .filter(move |&at| centre.distance(at) >= u32::from(least))
            .filter_map(|at| self.hex(at))
    }
}

/// The offsets to the six neighbours in any array whose south-east step is `stride`.
#[inline]
pub(crate) const fn offsets(stride: i16) -> [i16; 6] {
    [1, stride, stride - 1, -1, -stride, 1 - stride]
}
