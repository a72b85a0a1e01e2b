//! What units can do: where they get to, what they hit, and the list of all actions.

use super::{Game, Stage, Unit};
use crate::{Action, Class, Fight, Hex, MAX_QUANTITY, Points, Seat, UnitKind, battle, doubtful};

impl<At> Unit<At> {
    /// Whether its kind acts twice in a turn: an aircraft or a Battleship.
    #[inline]
    pub fn has_second_action(&self) -> bool {
        self.kind.attacks_twice() || self.kind.stats().second_move.0 > 0
    }

    /// The points that it can still move with in this turn.
    #[inline]
    pub fn points(&self) -> Points {
        match self.stage {
            _ if self.is_capturing() => Points(0),
            Stage::Ready => self.kind.stats().mobility,
            Stage::Second => self.kind.stats().second_move,
            Stage::Done => Points(0),
        }
    }

    /// Whether it can still attack in this turn.
    #[inline]
    pub fn can_attack(&self) -> bool {
        let shot_left = self.stage == Stage::Ready
            || (self.stage == Stage::Second && self.kind.attacks_twice());
        shot_left && !self.is_capturing()
    }
}

impl Game {
    /// Whether an enemy of `seat` ends the move of a unit of this class that enters `hex`.
    #[inline]
    pub fn is_controlled(&self, hex: Hex, seat: Seat, class: Class) -> bool {
        let controls =
            |by| self.unit(hex.shifted(by)).is_some_and(|unit| unit.controls(seat, class));
        self.board().offsets().into_iter().any(controls)
    }

    /// The enemies in range of a unit if it stood on `from`, whether or not it may still attack.
    #[inline]
    pub fn targets<'a>(
        &'a self,
        unit: &Unit,
        from: Hex,
    ) -> impl Iterator<Item = &'a Unit> + use<'a> {
        let Unit { kind, owner, .. } = *unit;
        self.board()
            .ring(from, kind.stats().range_min, kind.stats().range_max)
            .filter_map(|hex| self.unit(hex))
            .filter(move |other| {
                other.owner != owner
                    && kind.can_hit(other.class(), self.board().distance(from, other.hex))
            })
    }

    /// The bonus that this turn's earlier attacks on `target` give to one from `from`.
    #[inline]
    pub fn gang_up(&self, from: Hex, target: Hex) -> u8 {
        let coord = |hex| self.board().coord(hex);
        self.attacks
            .iter()
            .filter(|&&(on, _)| on == target)
            .map(|&(_, earlier)| battle::gang_up(coord(target), coord(earlier), coord(from)))
            .fold(0, u8::saturating_add)
    }

    /// The battle if `unit` attacked `target` from `from`; none if it is out of range.
    #[inline]
    pub fn fight(&self, unit: &Unit, from: Hex, target: &Unit) -> Option<Fight> {
        let board = self.board();
        let gang_up = if unit.owner == self.current() { self.gang_up(from, target.hex) } else { 0 };
        let (attacker, defender) =
            (unit.fighter(board.terrain(from)), target.fighter(board.terrain(target.hex)));
        Fight::new(attacker, defender, board.distance(from, target.hex), gang_up)
    }

    /// The quantity that a unit would regain by repairing on `hex`; 0 if it cannot.
    #[inline]
    pub fn repair_gain(&self, unit: &Unit, hex: Hex) -> u8 {
        let hostile = self.owner(hex).is_some_and(|owner| owner != unit.owner);
        if hostile && !doubtful::repairs_on_enemy_building(unit.kind.class()) {
            return 0;
        }
        self.board().terrain(hex).repair(unit.kind).min(MAX_QUANTITY.saturating_sub(unit.quantity))
    }

    /// Every action that the current player can take. [`Action::EndTurn`] comes last.
    pub fn actions(&self) -> Vec<Action> {
        let mut actions = Vec::new();
        if self.ending().is_some() {
            return actions;
        }
        for unit in self.units_of(self.current()) {
            self.unit_actions(unit, &mut actions);
        }
        for at in self.buildings_of(self.current()) {
            actions.extend(self.builds(at).map(|unit| Action::Build { at, unit }));
        }
        actions.push(Action::EndTurn);
        actions
    }

    /// Adds to `actions` all that one of the current player's units can do.
    pub fn unit_actions(&self, unit: &Unit, actions: &mut Vec<Action>) {
        if unit.stage == Stage::Done {
            return;
        }
        let (from, ready, reach) = (unit.hex, unit.stage == Stage::Ready, self.reach(unit));
        let (board, enemies) = (self.board(), self.possible_targets(unit, &reach));
        for to in std::iter::once(from).chain(reach.iter().copied()) {
            if to != from {
                actions.push(Action::Move { from, to });
            }
            if to == from || unit.kind.attacks_after_move() {
                for enemy in &enemies {
                    if unit.kind.can_hit(enemy.class(), board.distance(to, enemy.hex)) {
                        actions.push(Action::Attack { from, to, target: enemy.hex });
                    }
                }
            }
            if ready && self.can_capture(unit, to) {
                actions.push(Action::Capture { from, to });
            }
        }
        if ready && self.repair_gain(unit, from) > 0 {
            actions.push(Action::Repair { at: from });
        }
    }

    /// Row by row, every enemy that a unit can attack now from its own hex or one of `reach`, and
    /// perhaps some more that are near. Trying these is quicker than [`Game::targets`] for each hex.
    pub fn possible_targets(&self, unit: &Unit, reach: &[Hex]) -> Vec<&Unit> {
        if !unit.can_attack() {
            return Vec::new();
        }
        let (board, kind) = (self.board(), unit.kind);
        let firing = reach.iter().filter(|_| kind.attacks_after_move());
        let steps = firing.map(|&hex| board.distance(unit.hex, hex)).max().unwrap_or(0);
        let radius = steps + u32::from(kind.stats().range_max);
        let is_target = |other: &&Unit| {
            other.owner != unit.owner
                && board.distance(unit.hex, other.hex) <= radius
                && kind.attack(other.class()) > 0
        };
        // In a crowd there are fewer hexes to look at than units.
        if self.units().len() > 10 * (radius * radius) as usize + 50 {
            let near = board.ring(unit.hex, 1, radius as u8);
            return near.filter_map(|hex| self.unit(hex)).filter(is_target).collect();
        }
        let mut targets: Vec<_> = self.units().iter().filter(is_target).collect();
        targets.sort_unstable_by_key(|target| target.hex);
        targets
    }

    /// Whether `hex` is a building that this unit could capture once there.
    #[inline]
    pub fn can_capture(&self, unit: &Unit, hex: Hex) -> bool {
        self.check_capture(unit, hex).is_ok()
    }

    /// The kinds that the current player can build on a hex now.
    pub fn builds(&self, at: Hex) -> impl Iterator<Item = UnitKind> + '_ {
        UnitKind::ALL.into_iter().filter(move |&kind| self.check_build(at, kind).is_ok())
    }
}
