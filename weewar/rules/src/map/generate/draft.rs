//! One attempt at a map: land, then buildings, then roads between them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use super::symmetry::Symmetry;
use super::{Generator, Theme};
use crate::{Class, Coord, Direction, Seat, Terrain, Tile, UnitKind};

/// Hexes of map for each unowned Base.
const HEXES_PER_BASE: usize = 28;
/// Hexes of map for each Airfield or Harbor, and for each Repairshop.
const HEXES_PER_PORT: usize = 110;
const HEXES_PER_REPAIRSHOP: usize = 250;

pub(super) struct Draft<'a> {
    symmetry: Symmetry,
    tiles: BTreeMap<Coord, Tile>,
    players: usize,
    theme: Theme,
    rng: &'a mut Pcg32,
}

impl<'a> Draft<'a> {
    /// The tiles of a map, or none if this attempt left no room for something that it needs.
    pub(super) fn make(wish: &Generator, rng: &'a mut Pcg32) -> Option<Vec<Tile>> {
        let symmetry = Symmetry::new(wish.players, wish.width, wish.height);
        let grid = (0..wish.width as i16)
            .flat_map(|x| (0..wish.height as i16).map(move |y| Coord::new(x, y)));
        let inside = grid.filter(|&at| symmetry.outwardness(at) <= 1.0);
        let tiles = inside.map(|at| (at, Tile::new(at, Terrain::Plains))).collect();
        let mut draft =
            Self { symmetry, tiles, players: wish.players.into(), theme: wish.theme, rng };
        draft.shape_land();
        let home = draft.settle()?;
        draft.scatter_buildings(home)?;
        draft.lay_roads(home);
        Some(draft.tiles.into_values().collect())
    }

    fn around(&self, at: Coord) -> impl Iterator<Item = &Tile> {
        at.neighbours().into_iter().filter_map(|next| self.tiles.get(&next))
    }

    /// Changes a hex and its copies, each with the seat that it belongs to.
    fn edit(&mut self, at: Coord, change: impl Fn(&mut Tile, Seat)) {
        for (copy, seat) in self.symmetry.copies(at).zip(Seat::ALL) {
            if let Some(tile) = self.tiles.get_mut(&copy) {
                change(tile, seat);
            }
        }
    }

    /// Symmetric noise, from 0 to about 1000, smoothed so many times.
    fn noise(&mut self, smoothing: usize) -> BTreeMap<Coord, i64> {
        let mut drawn = BTreeMap::new();
        let mut draw = |at| {
            *drawn
                .entry(self.symmetry.copies(at).max())
                .or_insert_with(|| self.rng.random_range(0..1000))
        };
        let mut field: BTreeMap<_, i64> = self.tiles.keys().map(|&at| (at, draw(at))).collect();
        for _ in 0..smoothing {
            let near = |at: Coord| {
                at.neighbours().iter().map(|next| field.get(next).unwrap_or(&500)).sum::<i64>()
            };
            field = field.iter().map(|(&at, own)| (at, (2 * own + near(at)) / 8)).collect();
        }
        field
    }

    fn shape_land(&mut self) {
        let mut height = self.noise(3);
        let mut water = self.rng.random_range(0.0..0.12);
        if self.theme.has_sea() {
            // One sea that all can sail: in the middle, or all round.
            let slope = if self.rng.random() { 260.0 } else { -260.0 };
            for (&at, height) in &mut height {
                *height += (slope * self.symmetry.outwardness(at)) as i64;
            }
            water = self.rng.random_range(0.3..0.4);
        }
        let [rock, trees, sand] =
            [0.04..0.13, 0.08..0.18, 0.0..0.14].map(|share| self.rng.random_range(share));
        let (rough, wet) = (self.noise(1), self.noise(1));
        let layers = [
            (lowest(&wet, sand), Terrain::Desert),
            (highest(&wet, trees), Terrain::Woods),
            (highest(&rough, rock), Terrain::Mountains),
            (&lowest(&height, water + 0.06) & &lowest(&rough, 0.4), Terrain::Swamp),
            (lowest(&height, water), Terrain::Water),
        ];
        for (places, terrain) in layers {
            self.tiles.extend(places.into_iter().map(|at| (at, Tile::new(at, terrain))));
        }
    }

    /// Gives each seat a Base in a clearing and two Troopers. Returns the first seat's Base.
    fn settle(&mut self) -> Option<Coord> {
        let angle = if self.players == 4 {
            self.rng.random_range(0.1..0.15)
        } else {
            self.rng.random_range(0.0..0.12)
        };
        let home = self.symmetry.towards(angle, self.rng.random_range(0.6..0.8));
        self.symmetry.copies(home).all(|copy| self.tiles.contains_key(&copy)).then_some(())?;
        let mut yard: Vec<_> = self.around(home).map(|tile| tile.at).collect();
        yard.sort_by(|&a, &b| {
            self.symmetry.outwardness(a).total_cmp(&self.symmetry.outwardness(b))
        });
        for &at in &yard {
            self.edit(at, |tile, _| tile.terrain = Terrain::Plains);
        }
        for &at in yard.get(..2)? {
            self.edit(at, |tile, seat| tile.unit = Some((UnitKind::Trooper, seat)));
        }
        self.edit(home, |tile, seat| (tile.terrain, tile.owner) = (Terrain::Base, Some(seat)));
        Some(home)
    }

    fn scatter_buildings(&mut self, home: Coord) -> Option<()> {
        let mut sites: Vec<_> = self.tiles.keys().copied().collect();
        sites.shuffle(self.rng);
        let each = |hexes: usize| sites.len() / hexes / self.players;
        let (bases, ports, shops) =
            (each(HEXES_PER_BASE), each(HEXES_PER_PORT).max(1), each(HEXES_PER_REPAIRSHOP));
        if self.theme.has_sea() {
            let sea = self.largest_sea();
            let shore = |at: &Coord| {
                self.symmetry
                    .copies(*at)
                    .all(|copy| copy.neighbours().iter().any(|next| sea.contains(next)))
            };
            let shore: Vec<_> = sites.iter().copied().filter(shore).collect();
            self.scatter(Terrain::Harbor, ports, &shore)?;
        }
        // One Base is near home, so that every opening has a first goal.
        let near: Vec<_> = sites.iter().copied().filter(|at| at.distance(home) <= 3).collect();
        self.scatter(Terrain::Base, 1, &near)?;
        // Another lies midway between two homes, to be fought over.
        let homes: Vec<_> = self.symmetry.copies(home).take(2).collect();
        let mut midway = sites.clone();
        midway.sort_by_key(|at| homes.iter().map(|&home| at.distance(home) / 2).max());
        self.scatter(Terrain::Base, 1, &midway);
        if self.theme.has_air() {
            self.scatter(Terrain::Airfield, ports, &sites)?;
        }
        self.scatter(Terrain::Base, bases.saturating_sub(2), &sites);
        self.scatter(Terrain::Repairshop, shops, &sites);
        Some(())
    }

    /// Puts up to `count` of a terrain for each seat on dry sites with no building next to them.
    fn scatter(&mut self, terrain: Terrain, count: usize, sites: &[Coord]) -> Option<()> {
        let mut placed = 0;
        for &site in sites {
            if placed == count {
                break;
            }
            let copies: Vec<_> = self.symmetry.copies(site).collect();
            let plain =
                |tile: &Tile| !tile.terrain.is_building() && tile.terrain != Terrain::Repairshop;
            let free = |at: &Coord| {
                let dry = |tile: &Tile| {
                    plain(tile) && tile.terrain != Terrain::Water && tile.unit.is_none()
                };
                self.tiles.get(at).is_some_and(dry) && self.around(*at).all(plain)
            };
            if copies.iter().all(free) && copies[1..].iter().all(|copy| copy.distance(site) > 1) {
                self.edit(site, |tile, _| tile.terrain = terrain);
                placed += 1;
            }
        }
        (placed > 0).then_some(())
    }

    fn largest_sea(&self) -> BTreeSet<Coord> {
        let wet = self.tiles.values().filter(|tile| tile.terrain == Terrain::Water);
        let mut water: BTreeSet<_> = wet.map(|tile| tile.at).collect();
        let seas = std::iter::from_fn(|| {
            let mut open = vec![water.pop_first()?];
            let mut sea = BTreeSet::new();
            while let Some(at) = open.pop() {
                sea.insert(at);
                open.extend(at.neighbours().into_iter().filter(|next| water.remove(next)));
            }
            Some(sea)
        });
        seas.max_by_key(BTreeSet::len).unwrap_or_default()
    }

    /// Bridges water and levels mountains until a Tank can drive to every building.
    fn lay_roads(&mut self, home: Coord) {
        /// A road goes round an obstacle if that takes fewer points than this for each hex of it.
        const DIGGING: u32 = 40;
        let mut came_from = BTreeMap::from([(home, home)]);
        let mut open = BinaryHeap::from([Reverse((0, home))]);
        while let Some(Reverse((spent, here))) = open.pop() {
            for tile in self.around(here) {
                came_from.entry(tile.at).or_insert_with(|| {
                    let cost =
                        tile.terrain.move_cost(Class::Hard).map_or(DIGGING, |cost| cost.0.into());
                    open.push(Reverse((spent + cost, tile.at)));
                    here
                });
            }
        }
        let buildings: Vec<_> = self
            .tiles
            .values()
            .filter(|tile| tile.terrain.is_building())
            .map(|tile| tile.at)
            .collect();
        for mut at in buildings {
            while let Some(before) = came_from.remove(&at) {
                self.level(at, before);
                at = before;
            }
        }
    }

    fn level(&mut self, at: Coord, before: Coord) {
        for (at, before) in self.symmetry.copies(at).zip(self.symmetry.copies(before)) {
            let Some(tile) = self.tiles.get_mut(&at) else { continue };
            if tile.terrain == Terrain::Mountains {
                tile.terrain = Terrain::Plains;
            } else if tile.terrain == Terrain::Water {
                let side = at.neighbours().iter().position(|&next| next == before).unwrap_or(0);
                (tile.terrain, tile.direction) = (Terrain::Bridge, Some(Direction::ALL[side % 3]));
            }
        }
    }
}

/// The share of hexes with the lowest values. Equal values go together, which keeps the symmetry.
fn lowest(field: &BTreeMap<Coord, i64>, share: f64) -> BTreeSet<Coord> {
    let mut values: Vec<_> = field.values().copied().collect();
    values.sort_unstable();
    let limit = values[(share * values.len() as f64) as usize];
    field.iter().filter(|&(_, &value)| value < limit).map(|(&at, _)| at).collect()
}

fn highest(field: &BTreeMap<Coord, i64>, share: f64) -> BTreeSet<Coord> {
    lowest(&field.iter().map(|(&at, value)| (at, -value)).collect(), share)
}
