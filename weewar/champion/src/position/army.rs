//! One side's units and means. A side is one player, or all of that player's rivals.

use std::cell::OnceCell;

use arrayvec::ArrayVec;
use tempi_rules::{Game, Seat, Terrain, Unit, UnitKind};

use super::area::{Area, Axial, near};
use super::matchups::{KINDS, Matchup, Target, cost, strike_distance};

/// The turns of income that count as much as an army of the same price.
pub const TURNS_OF_INCOME: f32 = 4.0;

/// The most units of one side that are weighed around a hex.
pub const NEAREST: usize = 12;

/// A unit, with what is often asked of it.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub unit: Unit,
    pub at: Axial,
    pub terrain: Terrain,
    /// How much its owner counts for within the side: 1 for a lone player.
    pub weight: f32,
}

impl Piece {
    pub fn new(game: &Game, unit: &Unit, weight: f32) -> Self {
        let board = game.board();
        Self {
            unit: *unit,
            at: Axial::of(board, unit.hex),
            terrain: board.terrain(unit.hex),
            weight,
        }
    }

    #[inline]
    pub fn quantity(&self) -> f32 {
        self.unit.quantity.into()
    }

    /// The price of what is left of it.
    #[inline]
    pub fn value(&self) -> f32 {
        0.1 * self.quantity() * cost(self.unit.kind)
    }

    /// Whether it is alive and free to fire.
    #[inline]
    pub fn is_armed(&self) -> bool {
        self.unit.quantity > 0 && !self.unit.is_capturing()
    }

    /// The quantity that it fires with in a turn.
    #[inline]
    pub fn shots(&self) -> f32 {
        self.quantity() * if self.unit.kind.attacks_twice() { 2.0 } else { 1.0 }
    }

    /// Where it can stop in one whole move, with only `others` in its way.
    pub fn moves<'a>(&self, game: &Game, others: impl Iterator<Item = &'a Unit>) -> Area {
        let fresh = Unit::new(self.unit.hex, self.unit.kind, self.unit.owner);
        Area::new(game.board(), self.at, &game.reach_among(&fresh, others))
    }

    /// The hexes that it can fire on from two or more away, if it can stop on `moves`.
    pub fn fire_from_afar(&self, game: &Game, moves: impl FnOnce() -> Area) -> Area {
        let stats = self.unit.kind.stats();
        if stats.range_max == 1 {
            Area::default()
        } else if self.unit.kind.attacks_after_move() {
            moves().widened(stats.range_max)
        } else {
            let here = Area::new(game.board(), self.at, &[]);
            here.widened(stats.range_max).without(here.widened(stats.range_min - 1))
        }
    }
}

/// Where a unit can stop in one move, and what it can then fire on from afar.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    pub moves: Area,
    pub afar: Area,
}

/// How a unit can get at a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    Afar,
    /// From these sides of its hex.
    Close(u8),
}

impl Coverage {
    pub fn new<'a>(game: &Game, piece: &Piece, others: impl Iterator<Item = &'a Unit>) -> Self {
        let mobile = piece.unit.kind.attacks_after_move();
        let moves = if mobile { piece.moves(game, others) } else { Area::default() };
        Self { moves, afar: piece.fire_from_afar(game, || moves) }
    }

    /// How the unit can get at a target that is `step` away from it, if at all.
    #[inline]
    pub fn approach(&self, fire: Matchup, step: Axial) -> Option<Approach> {
        if fire.range > 1 {
            return self.afar.contains(step).then_some(Approach::Afar);
        }
        let sides = if fire.close { self.moves.around(step) } else { 0 };
        (sides != 0).then_some(Approach::Close(sides))
    }
}

/// One side as a turn begins. The amounts of several rivals are a mean that leans to the strongest.
pub struct Army {
    /// Row by row, so that the order of a game's list of units makes no difference.
    pub pieces: Vec<Piece>,
    places: Vec<Axial>,
    /// Each piece's coverage on an empty board.
    open: Vec<OnceCell<(Coverage, Area)>>,
    /// The same with the other side in its way.
    opposed: Vec<OnceCell<Coverage>>,
    /// By seat; 0 for those that are not of this side.
    pub weights: [f32; Seat::ALL.len()],
    pub players: f32,
    /// By kind, the price of the units that are not capturing.
    pub kinds: [f32; KINDS],
    present: ArrayVec<UnitKind, KINDS>,
    pub value: f32,
    pub income: f32,
    pub credits: f32,
    pub bases: f32,
    pub airfields: f32,
    pub harbors: f32,
}

impl Army {
    pub fn new(game: &Game, belongs: impl Fn(Seat) -> bool) -> Self {
        let member = |seat| game.is_playing(seat) && belongs(seat);
        let mut weights = Seat::ALL.map(|seat| 1.0 + TURNS_OF_INCOME * game.income(seat).0 as f32);
        for unit in game.units() {
            weights[unit.owner.index()] +=
                (unit.kind.cost().0 * u32::from(unit.quantity) / 10) as f32;
        }
        let squares = Seat::ALL
            .map(|seat| f32::from(member(seat)) * weights[seat.index()] * weights[seat.index()]);
        let total = squares.iter().sum::<f32>().max(1.0);
        let weights = squares.map(|square| square / total);
        let piece = |unit: &Unit| Piece::new(game, unit, weights[unit.owner.index()]);
        let mut pieces: Vec<_> =
            game.units().iter().filter(|unit| member(unit.owner)).map(piece).collect();
        pieces.sort_unstable_by_key(|piece| piece.unit.hex);
        let mut kinds = [0.0; KINDS];
        for piece in pieces.iter().filter(|piece| piece.is_armed()) {
            kinds[piece.unit.kind.index()] += piece.weight * piece.value();
        }
        let mut held = [0.0; Terrain::ALL.len()];
        for &hex in game.board().buildings() {
            let weight = game.owner(hex).map_or(0.0, |owner| weights[owner.index()]);
            held[game.board().terrain(hex).index()] += weight;
        }
        let mean = |amount: fn(&Game, Seat) -> u32| {
            Seat::ALL.iter().map(|&seat| weights[seat.index()] * amount(game, seat) as f32).sum()
        };
        Self {
            places: pieces.iter().map(|piece| piece.at).collect(),
            open: vec![OnceCell::new(); pieces.len()],
            opposed: vec![OnceCell::new(); pieces.len()],
            pieces,
            weights,
            players: Seat::ALL.into_iter().filter(|&seat| member(seat)).count() as f32,
            kinds,
            present: UnitKind::ALL.into_iter().filter(|kind| kinds[kind.index()] > 0.0).collect(),
            value: kinds.iter().sum(),
            income: mean(|game, seat| game.income(seat).0),
            credits: mean(|game, seat| game.credits(seat).0),
            bases: held[Terrain::Base.index()],
            airfields: held[Terrain::Airfield.index()],
            harbors: held[Terrain::Harbor.index()],
        }
    }

    /// Its army and a few turns of its income, in credits.
    pub fn strength(&self) -> f32 {
        200.0 + self.value + TURNS_OF_INCOME * self.income
    }

    #[inline]
    pub fn has(&self, seat: Seat) -> bool {
        self.weights[seat.index()] > 0.0
    }

    /// How many it holds of a kind of building.
    pub fn holds(&self, building: Terrain) -> f32 {
        match building {
            Terrain::Airfield => self.airfields,
            Terrain::Harbor => self.harbors,
            _ => self.bases,
        }
    }

    /// The share of its army's price that is of such kinds.
    pub fn share(&self, such: impl Fn(UnitKind) -> bool) -> f32 {
        let kinds = self.present.iter().filter(|&&kind| such(kind));
        kinds.map(|kind| self.kinds[kind.index()]).sum::<f32>() / (100.0 + self.value)
    }

    /// The piece that began the turn on a hex.
    pub fn index_of(&self, at: Axial) -> Option<usize> {
        self.places.binary_search(&at).ok()
    }

    /// The pieces that began the turn within `radius` of a hex, and in a small army all others too.
    #[inline]
    pub fn near(&self, at: Axial, radius: i32) -> impl Iterator<Item = usize> {
        near(&self.places, at, radius)
    }

    /// The few pieces that are nearest to a hex and within `radius`. `now` has them as they are now.
    pub fn nearest(&self, now: &[Piece], at: Axial, radius: i32) -> ArrayVec<usize, NEAREST> {
        let mut best = ArrayVec::<(i32, usize), NEAREST>::new();
        self.near(at, radius).for_each(|index| {
            let entry = ((now[index].at - at).length(), index);
            if entry.0 <= radius && now[index].unit.quantity > 0 && best.try_push(entry).is_err() {
                let farthest = best.iter_mut().max().expect("the list is full");
                *farthest = entry.min(*farthest);
            }
        });
        best.into_iter().map(|entry| entry.1).collect()
    }

    /// What a piece covers on an empty board, and every hex that it could then fire on.
    #[inline]
    pub fn open(&self, game: &Game, index: usize) -> &(Coverage, Area) {
        self.open[index].get_or_init(|| {
            let piece = &self.pieces[index];
            let open = Coverage::new(game, piece, [].into_iter());
            (
                open,
                if piece.unit.kind.stats().range_max > 1 {
                    open.afar
                } else {
                    open.moves.widened(1)
                },
            )
        })
    }

    /// What a piece covers with `enemy` in its way. Its friends can make way for it.
    #[inline]
    pub fn opposed(&self, game: &Game, index: usize, enemy: &Self) -> &Coverage {
        self.opposed[index].get_or_init(|| {
            let piece = &self.pieces[index];
            let others = enemy.near(piece.at, strike_distance(piece.unit.kind) + 1);
            Coverage::new(game, piece, others.map(|other| &enemy.pieces[other].unit))
        })
    }

    /// The credits that a whole unit of a kind destroys in one attack on this army, on average.
    pub fn losses_to(&self, kind: UnitKind) -> f32 {
        let each =
            |target: UnitKind| Matchup::of(kind, Target::kind(target)).plain() * cost(target);
        self.mean(each)
    }

    /// The share of a unit of a kind that one of this army's destroys, on average.
    pub fn harm_to(&self, kind: UnitKind) -> f32 {
        self.mean(|shooter| Matchup::of(shooter, Target::kind(kind)).plain())
    }

    /// The mean of a figure over the army, by price.
    pub fn mean(&self, figure: impl Fn(UnitKind) -> f32) -> f32 {
        self.present.iter().map(|&kind| self.kinds[kind.index()] * figure(kind)).sum::<f32>()
            / (1.0 + self.value)
    }
}
