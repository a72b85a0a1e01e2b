//! All that is worked out once about a position.

use std::cell::OnceCell;
use std::sync::Arc;

use tempi_rules::{Class, Game, Hex, Seat, UnitKind};

use super::area::{Axial, near};
use super::army::{Army, Piece};
use super::distances::{TurnDistances, TurnsTo, range_to_building};
use super::matchups::{KINDS, Matchup, Target, cost, trade};
use super::sites::{self, Goals, RACE_RADIUS, Site};

/// The side of the player whose view it is.
pub const OURS: usize = 0;
/// The side of all rivals.
pub const THEIRS: usize = 1;

/// What a unit may head for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Any enemy that it can fire on.
    Enemy,
    /// An enemy that it would get the better of.
    Prey,
    /// An enemy that is capturing, or could be next turn.
    Intruder,
    EnemyBuilding,
    FreeBuilding,
    /// A building of ours that builds its kind.
    Factory,
    /// Where it repairs fastest.
    Repair,
}

impl Aim {
    pub const ALL: [Self; 7] = [
        Self::Enemy,
        Self::Prey,
        Self::Intruder,
        Self::EnemyBuilding,
        Self::FreeBuilding,
        Self::Factory,
        Self::Repair,
    ];
}

/// A position as one player sees it. It holds for the rest of the turn in which it was made.
pub struct Survey {
    /// The player whose view it is.
    pub me: Seat,
    pub(crate) distances: Arc<TurnDistances>,
    pub(crate) armies: [Army; 2],
    /// What a Base pays, or a stand-in where Bases pay little and must still be taken.
    pub(crate) pay: f32,
    pub(crate) sites: Vec<Site>,
    site_places: Vec<Axial>,
    /// By side and piece.
    pub(crate) goals: [Vec<Goals>; 2],
    /// The cheapest capturers that the game allows: one on foot, and one that is not.
    recruits: [Option<UnitKind>; 2],
    /// By side, aim and kind.
    ways: Box<[[[OnceCell<TurnsTo>; KINDS]; Aim::ALL.len()]; 2]>,
}

impl Survey {
    /// Surveys a game for one of its players. `distances` must be those of its map.
    pub fn new(game: &Game, me: Seat, distances: &Arc<TurnDistances>) -> Self {
        let armies = [Army::new(game, |seat| seat == me), Army::new(game, |seat| seat != me)];
        let pay = game.players().map(|seat| game.side(seat).per_base.0).fold(50, u32::max) as f32;
        let (sites, goals) = sites::survey(game, distances, &armies, pay);
        let site_places = sites.iter().map(|site| site.at).collect();
        let recruits = [true, false].map(|walks| {
            let fits =
                |kind: &UnitKind| kind.can_capture() && (kind.class() == Class::Soft) == walks;
            UnitKind::ALL.into_iter().filter(fits).find(|&kind| !game.is_disabled(kind))
        });
        Self {
            me,
            recruits,
            distances: distances.clone(),
            armies,
            pay,
            sites,
            site_places,
            goals,
            ways: Box::default(),
        }
    }

    /// Both sides' strength together, in credits.
    pub(crate) fn strength(&self) -> f32 {
        self.armies[OURS].strength() + self.armies[THEIRS].strength()
    }

    pub(crate) fn site(&self, at: Axial) -> Option<&Site> {
        self.site_places.binary_search(&at).ok().map(|index| &self.sites[index])
    }

    pub(crate) fn sites_near(&self, at: Axial) -> impl Iterator<Item = &Site> {
        near(&self.site_places, at, RACE_RADIUS).map(|index| &self.sites[index])
    }

    /// The goals of one of our units. A capturer's leave out those that a friend has begun to capture.
    pub(crate) fn open_goals(&self, game: &Game, index: usize) -> impl Iterator<Item = &Site> {
        let captures = self.armies[OURS].pieces[index].unit.kind.can_capture();
        let is_taken =
            |hex| game.unit(hex).is_some_and(|unit| unit.owner == self.me && unit.is_capturing());
        let goals = self.goals[OURS][index].sites().map(|site| &self.sites[site]);
        goals.filter(move |site| !(captures && is_taken(site.hex)))
    }

    /// What a whole unit is worth, with the capture that it has under way.
    #[inline]
    pub(crate) fn worth(&self, piece: &Piece) -> f32 {
        cost(piece.unit.kind) + 3.0 * self.pay * f32::from(piece.unit.is_capturing())
    }

    /// The turns until a kind on `from` has reached a building.
    #[inline]
    pub(crate) fn turns_to(&self, kind: UnitKind, from: Hex, site: &Site) -> f32 {
        self.distances.to_building(kind, from, site.number)
    }

    /// About the turns until a side could have a new capturer at a building.
    pub(crate) fn recruit(&self, side: usize, site: &Site) -> f32 {
        let income = self.armies[side].income.max(1.0);
        let turns = |kind| {
            (cost(kind) / income).clamp(1.0, 4.0)
                + self.way(side, Aim::Factory, kind).from(site.hex)
        };
        self.recruits.into_iter().flatten().map(turns).fold(TurnsTo::NEVER, f32::min)
    }

    /// The turns that a side's units of one kind need to the nearest place of some sort.
    #[inline]
    pub(crate) fn way(&self, side: usize, aim: Aim, kind: UnitKind) -> &TurnsTo {
        self.ways[side][aim as usize][kind.index()].get_or_init(|| self.find_way(side, aim, kind))
    }

    fn find_way(&self, side: usize, aim: Aim, kind: UnitKind) -> TurnsTo {
        let enemies = |wanted: &dyn Fn(usize, &Piece) -> bool| {
            let pieces = self.armies[1 - side].pieces.iter().enumerate();
            let goals = pieces.filter(|(index, piece)| wanted(*index, piece)).map(|(_, piece)| {
                (piece.unit.hex, Matchup::of(kind, Target::of(&piece.unit)).range)
            });
            self.distances.to_nearest(kind, goals.filter(|goal| goal.1 > 0))
        };
        let buildings = |range: u8, wanted: &dyn Fn(&Site) -> bool| {
            let goals = self.sites.iter().filter(|site| wanted(site)).map(|site| (site.hex, range));
            self.distances.to_nearest(kind, goals)
        };
        let range = range_to_building(kind);
        let wanted = |site: &Site| site.races[side].open || !kind.can_capture();
        match aim {
            Aim::Enemy => enemies(&|_, _| true),
            Aim::Prey => enemies(&|_, piece| trade(kind, piece.unit.kind) > 0.1 * cost(kind)),
            Aim::Intruder => enemies(&|index, piece| {
                let goal = self.goals[1 - side][index].assigned;
                piece.unit.is_capturing() || goal.is_some_and(|(_, turns)| turns <= 1.0)
            }),
            Aim::EnemyBuilding => {
                buildings(range, &|site| site.holder == Some(1 - side) && wanted(site))
            }
            Aim::FreeBuilding => buildings(range, &|site| site.holder.is_none() && wanted(site)),
            Aim::Factory => {
                buildings(0, &|site| site.holder == Some(side) && site.terrain.builds(kind))
            }
            Aim::Repair if kind.class() == Class::Air => {
                buildings(0, &|site| site.holder != Some(1 - side) && site.terrain.repair(kind) > 0)
            }
            Aim::Repair => self
                .distances
                .to_nearest(kind, self.distances.repairshops.iter().map(|&hex| (hex, 0))),
        }
    }
}
