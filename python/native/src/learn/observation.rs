//! What one player sees, as planes of bytes.

use pyo3::prelude::*;
use tempi_rules::{
    Action, CAPTURE_TURNS, Game, Hex, MAX_QUANTITY, Seat, Stage, Terrain, Unit, UnitKind,
};

use super::choice::{Choice, END_TURN, number};
use super::grid::{FIXED_PLANES, Goal, Grid, NEAREST};

/// Declares the planes that follow the terrains and kinds, each with its name and greatest value.
macro_rules! declare {
    ($($plane:ident $name:literal $most:expr,)*) => {
        #[derive(Clone, Copy)]
        enum Plane { $($plane),* }
        const DECLARED: &[(&str, u8)] = &[$(($name, $most)),*];
    };
}

declare! {
    OwnHealth "own_health" MAX_QUANTITY,
    EnemyHealth "enemy_health" MAX_QUANTITY,
    OwnBuilding "own_building" 1,
    EnemyBuilding "enemy_building" 1,
    UnitOwner "unit_owner" 5,
    BuildingOwner "building_owner" 5,
    Ready "ready" 1,
    SecondAction "second_action" 1,
    CaptureLeft "capture_left" CAPTURE_TURNS,
    GangUp "gang_up" 10,
    Selected "selected" 1,
    Destination "destination" 1,
    Legal "legal" 1,
    CanCapture "can_capture" 1,
    Dealt "dealt" 100,
    Taken "taken" 100,
    NearEnemy "near_enemy" NEAREST,
    NearBuilding "near_building" NEAREST,
    Credits "credits" 200,
    Income "income" 100,
    EnemyIncome "enemy_income" 100,
    Round "round" 100,
}

const FIRST_DECLARED: usize = FIXED_PLANES + UnitKind::ALL.len();
pub const PLANES: usize = FIRST_DECLARED + DECLARED.len();

/// The name and the greatest value of each plane.
#[pyfunction]
pub fn planes() -> Vec<(&'static str, u8)> {
    let terrains = Terrain::ALL.map(Terrain::name).into_iter();
    let flags = terrains.chain(["odd_row"]).chain(UnitKind::ALL.map(UnitKind::name));
    flags.map(|name| (name, 1)).chain(DECLARED.iter().copied()).collect()
}

/// The arrays of one observation. They hold zeros until they are written.
pub struct Observation<'a> {
    pub planes: &'a mut [u8],
    pub mask: &'a mut [i8],
}

/// What a player is asked for.
#[derive(Clone, Copy)]
pub enum Asked<'a> {
    /// The next part of an order.
    Choice(&'a Choice),
    /// Nothing, since it is another's turn.
    Nothing,
    /// Nothing ever again. The mask still allows one action, as batched sampling needs.
    Over,
}

impl Observation<'_> {
    /// Of `game`, this reads nothing that [`Game::seen_by`] hides.
    pub fn write(self, grid: &Grid, game: &Game, seat: Seat, asked: Asked<'_>) {
        let Self { planes, mask } = self;
        planes[..grid.fixed_planes.len()].copy_from_slice(&grid.fixed_planes);
        let mut writer = Writer { planes, grid, game, seat };
        writer.pieces();
        writer.totals();
        match asked {
            Asked::Choice(choice) => {
                choice.write_mask(grid, mask);
                let legal = writer.plane(Plane::Legal).iter_mut();
                legal.zip(mask).for_each(|(cell, legal)| *cell = *legal as u8);
                writer.choice(choice);
            }
            Asked::Nothing => {}
            Asked::Over => mask[grid.cells + END_TURN] = 1,
        }
    }
}

struct Writer<'a> {
    planes: &'a mut [u8],
    grid: &'a Grid,
    game: &'a Game,
    seat: Seat,
}

impl Writer<'_> {
    #[inline]
    fn plane(&mut self, plane: Plane) -> &mut [u8] {
        &mut self.planes[(FIRST_DECLARED + plane as usize) * self.grid.cells..][..self.grid.cells]
    }

    #[inline]
    fn set(&mut self, plane: Plane, hex: Hex, value: u8) {
        let cell = self.grid.cell(hex);
        self.plane(plane)[cell] = value;
    }

    /// For each seat, how many turns after the observer it plays. Those who are out play last.
    fn turn_order(&self) -> [u8; 6] {
        let (mut order, mut next) = ([5; 6], 0);
        for seat in Seat::ALL.into_iter().cycle().skip(self.seat.index()).take(6) {
            if seat == self.seat || self.game.is_playing(seat) {
                order[seat.index()] = next;
                next += 1;
            }
        }
        order
    }

    fn pieces(&mut self) {
        let (game, order) = (self.game, self.turn_order());
        for unit in game.units() {
            let (hex, own) = (unit.hex, unit.owner == self.seat);
            self.planes
                [(FIXED_PLANES + unit.kind.index()) * self.grid.cells + self.grid.cell(hex)] = 1;
            self.set(if own { Plane::OwnHealth } else { Plane::EnemyHealth }, hex, unit.quantity);
            self.set(Plane::UnitOwner, hex, order[unit.owner.index()]);
            self.set(Plane::CaptureLeft, hex, unit.capture_left);
            match unit.stage {
                _ if unit.owner != game.current() => self.gang_up(hex),
                Stage::Ready => self.set(Plane::Ready, hex, 1),
                Stage::Second => self.set(Plane::SecondAction, hex, 1),
                Stage::Done => {}
            }
        }
        for &hex in game.board().buildings() {
            if let Some(owner) = game.owner(hex) {
                self.set(
                    if owner == self.seat { Plane::OwnBuilding } else { Plane::EnemyBuilding },
                    hex,
                    1,
                );
                self.set(Plane::BuildingOwner, hex, order[owner.index()]);
            }
        }
    }

    /// Marks each hex beside an enemy with the bonus that an attack from there would have.
    fn gang_up(&mut self, target: Hex) {
        let game = self.game;
        // Every earlier attack adds something from any hex, so this spares most units the loop.
        if game.gang_up(target, target) > 0 {
            for from in game.board().neighbours(target) {
                let cell = self.grid.cell(from);
                let bonus = &mut self.plane(Plane::GangUp)[cell];
                *bonus =
                    game.gang_up(from, target).clamp(*bonus, DECLARED[Plane::GangUp as usize].1);
            }
        }
    }

    fn totals(&mut self) {
        let (game, seat) = (self.game, self.seat);
        let enemies = game.players().filter(|&other| other != seat);
        let richest = enemies.map(|other| game.income(other).0).max().unwrap_or(0);
        for (plane, value) in [
            (Plane::Credits, game.credits(seat).0 / 25),
            (Plane::Income, game.income(seat).0 / 50),
            (Plane::EnemyIncome, richest / 50),
            (Plane::Round, game.round()),
        ] {
            self.plane(plane).fill(value.min(DECLARED[plane as usize].1.into()) as u8);
        }
    }

    fn choice(&mut self, choice: &Choice) {
        let Some(selected) = choice.selected else { return };
        self.set(Plane::Selected, selected, 1);
        if let Some(cell) = choice.destination {
            self.plane(Plane::Destination)[cell] = 1;
        }
        if let Some(unit) = self.game.unit(selected) {
            self.prospects(unit, choice);
            self.nearness(unit);
        }
    }

    /// Marks each legal cell with the capture and the best attack that choosing it leads to.
    fn prospects(&mut self, unit: &Unit, choice: &Choice) {
        let game = self.game;
        for &order in &choice.orders {
            match order {
                Action::Capture { to, .. } => self.set(Plane::CanCapture, to, 1),
                Action::Attack { to, target, .. } => {
                    let fight = game.unit(target).and_then(|enemy| game.fight(unit, to, enemy));
                    let Some(fight) = fight else { continue };
                    let [dealt, taken] =
                        [fight.dealt, fight.taken].map(|fire| (10.0 * fire.mean() + 0.5) as u8);
                    let cell = number(self.grid, order, choice.made());
                    let best = (self.plane(Plane::Dealt)[cell], self.plane(Plane::Taken)[cell]);
                    if best == (0, 0) || dealt + best.1 > best.0 + taken {
                        self.plane(Plane::Dealt)[cell] = dealt;
                        self.plane(Plane::Taken)[cell] = taken;
                    }
                }
                _ => {}
            }
        }
    }

    fn nearness(&mut self, unit: &Unit) {
        let (grid, game, seat) = (self.grid, self.game, self.seat);
        let target = |enemy: &Unit| {
            Some(Goal { hex: enemy.hex, range: *unit.kind.range(enemy.class())?.end() })
        };
        let enemies = game.units().iter().filter(|other| other.owner != seat).filter_map(target);
        grid.write_nearness(unit.kind, enemies, self.plane(Plane::NearEnemy));
        let is_ours = |hex| {
            game.owner(hex) == Some(seat)
                || game.unit(hex).is_some_and(|it| it.owner == seat && it.is_capturing())
        };
        let wanted = game.board().buildings().iter().filter(|&&hex| !is_ours(hex));
        grid.write_nearness(
            unit.kind,
            wanted.map(|&hex| Goal { hex, range: 0 }),
            self.plane(Plane::NearBuilding),
        );
    }
}
