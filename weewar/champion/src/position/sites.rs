//! The race for each building, in turns, and the buildings that each unit has most to do with.

use std::cmp::Reverse;

use tempi_rules::{Game, Hex, Terrain};

use super::area::Axial;
use super::army::Army;
use super::distances::{TurnDistances, TurnsTo, whole};

/// In a large army, units farther than this from a building take no part in the race for it.
pub const RACE_RADIUS: i32 = 14;

/// The buildings that are described to one unit.
pub const GOALS: usize = 3;

/// How soon one side can be at a building.
#[derive(Clone, Copy, Debug)]
pub struct Race {
    /// The turns until a capturer stands on it.
    pub capturer: f32,
    /// The turns until a unit can fire on it.
    pub fighter: f32,
    /// The price of the side's units, each counting for less the more turns it needs.
    pub force: f32,
    /// The turns of the capturer that was given this building.
    pub assigned: f32,
    /// Whether the side could still start a capture here.
    pub open: bool,
}

/// A building.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// Its place among the board's buildings.
    pub number: usize,
    pub hex: Hex,
    pub at: Axial,
    pub terrain: Terrain,
    /// The side that holds it, if a player who is still in the game does.
    pub holder: Option<usize>,
    pub races: [Race; 2],
}

impl Site {
    /// A side's share of the force that can get there soon.
    #[inline]
    pub fn control(&self, side: usize) -> f32 {
        self.races[side].force / (self.races[0].force + self.races[1].force)
    }

    /// Its worth as a share of a Base's. Airfields and Harbors build, but pay nothing.
    #[inline]
    pub fn worth(&self) -> f32 {
        if self.terrain == Terrain::Base { 1.0 } else { 0.6 }
    }

    /// A rough order of a capturer's goals. The policy chooses among the first few.
    #[inline]
    pub fn appeal(&self, side: usize, turns: f32) -> f32 {
        let unowned = f32::from(self.holder.is_none());
        self.worth() * (0.1 + 0.3 * unowned + self.control(side))
            / (0.7 + whole(turns) + 0.3 * turns)
    }
}

/// The buildings that one unit has most to do with, as indices of sites, the foremost first.
#[derive(Clone, Debug, Default)]
pub struct Goals {
    /// Each is an appeal and a site in one number, or 0.
    ranked: [u64; GOALS],
    /// The building that it was given, if it is a capturer, with its turns. No other has the same.
    pub assigned: Option<(usize, f32)>,
}

impl Goals {
    pub fn sites(&self) -> impl Iterator<Item = usize> {
        let given = self.assigned.map(|(site, _)| site);
        let others = self
            .ranked
            .iter()
            .filter(|&&entry| entry != 0)
            .map(|&entry| entry as u32 as usize)
            .filter(move |&site| Some(site) != given);
        given.into_iter().chain(others).take(GOALS)
    }

    #[inline]
    fn offer(&mut self, appeal: f32, site: usize) {
        // A positive number sorts as its bits do, and whole numbers are sorted without a branch.
        let mut entry = u64::from(appeal.to_bits()) << 32 | site as u64;
        for kept in &mut self.ranked {
            (*kept, entry) = (entry.max(*kept), entry.min(*kept));
        }
    }
}

/// Every building, row by row, and for each side the goals of each of its pieces.
pub fn survey(
    game: &Game,
    distances: &TurnDistances,
    armies: &[Army; 2],
    pay: f32,
) -> (Vec<Site>, [Vec<Goals>; 2]) {
    let board = game.board();
    let mut goals = armies.each_ref().map(|army| vec![Goals::default(); army.pieces.len()]);
    let mut sites = Vec::with_capacity(board.buildings().len());
    let (mut trips, mut bids) = (Vec::with_capacity(64), Vec::with_capacity(128));
    for (number, &hex) in board.buildings().iter().enumerate() {
        let (at, owner) = (Axial::of(board, hex), game.owner(hex));
        let holder = owner.and_then(|owner| armies.iter().position(|army| army.has(owner)));
        let capturing = game.unit(hex).filter(|unit| unit.is_capturing());
        trips.clear();
        let races = [0, 1].map(|side| {
            let (army, never) = (&armies[side], TurnsTo::NEVER);
            let open = holder != Some(side) && capturing.is_none_or(|unit| !army.has(unit.owner));
            // A building defends itself with what it builds.
            let force = 30.0 + pay * f32::from(holder == Some(side));
            let mut race = Race { capturer: never, fighter: never, force, assigned: never, open };
            army.near(at, RACE_RADIUS).for_each(|index| {
                let piece = &army.pieces[index];
                let kind = piece.unit.kind;
                let turns = distances.to_building(kind, piece.unit.hex, number);
                if piece.is_armed() && turns < never {
                    if kind.can_capture() {
                        race.capturer = race.capturer.min(turns);
                    }
                    race.fighter = race.fighter.min(turns);
                    race.force += piece.value() / (1.0 + 0.3 * turns * turns);
                    trips.push((side, index, turns));
                }
            });
            race
        });
        let site = Site { number, hex, at, terrain: board.terrain(hex), holder, races };
        for &(side, index, turns) in &trips {
            if armies[side].pieces[index].unit.kind.can_capture() {
                if races[side].open {
                    bids.push((site.appeal(side, turns), side, index, number, turns));
                    goals[side][index].offer(site.appeal(side, turns), number);
                }
            } else {
                let contested = 0.03 + site.control(0) * site.control(1);
                let urgent = 1.0 + f32::from(capturing.is_some()) + f32::from(holder != Some(side));
                goals[side][index].offer(site.worth() * contested * urgent / (2.0 + turns), number);
            }
        }
        sites.push(site);
    }
    bids.sort_by_key(|bid| Reverse(bid.0.to_bits()));
    for (_, side, index, number, turns) in bids {
        let (race, goals) = (&mut sites[number].races[side], &mut goals[side][index]);
        if race.assigned == TurnsTo::NEVER && goals.assigned.is_none() {
            (race.assigned, goals.assigned) = (turns, Some((number, turns)));
        }
    }
    (sites, goals)
}
