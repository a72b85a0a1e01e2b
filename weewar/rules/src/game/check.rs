//! Whether an action is allowed, and if not, why.

use super::{Game, Stage, Unit};
use crate::{Action, Fight, Hex, MAX_QUANTITY, Refusal, UnitKind};

impl Game {
    /// Checks an action without playing it. For an attack, gives the fight that it would start.
    ///
    /// # Errors
    /// The reason why the rules forbid it.
    pub fn check(&self, action: Action) -> Result<Option<Fight>, Refusal> {
        if self.ending().is_some() {
            return Err(Refusal::GameOver);
        }
        action
            .try_map(|hex| self.board().contains(hex).then_some(hex).ok_or(Refusal::OtherBoard))?;
        let coord = |hex| self.board().coord(hex);
        match action {
            Action::Move { from, to } => {
                let unit = self.actor(from, |unit| unit.points().0 > 0)?;
                if from == to {
                    return Err(Refusal::NoMove(coord(from)));
                }
                self.check_move(unit, to)?;
            }
            Action::Attack { from, to, target } => {
                let unit = self.actor(from, |unit| unit.can_attack() && from == to)?;
                self.check_move(unit, to)?;
                return self.check_attack(unit, to, target).map(Some);
            }
            Action::Capture { from, to } => {
                let unit = self.actor(from, |_| false)?;
                self.check_move(unit, to)?;
                self.check_capture(unit, to)?;
            }
            Action::Repair { at } => {
                let unit = self.actor(at, |_| false)?;
                if unit.quantity == MAX_QUANTITY {
                    return Err(Refusal::NotDamaged(coord(at)));
                }
                if self.repair_gain(unit, at) == 0 {
                    return Err(Refusal::CannotRepair { unit: unit.kind, at: coord(at) });
                }
            }
            Action::Build { at, unit } => self.check_build(at, unit)?,
            Action::EndTurn => {}
        }
        Ok(None)
    }

    /// The unit that is to act. `fits_second` says whether the order can be its second action.
    fn actor(&self, hex: Hex, fits_second: impl Fn(&Unit) -> bool) -> Result<&Unit, Refusal> {
        let at = self.board().coord(hex);
        let unit = self.unit(hex).ok_or(Refusal::NoUnit(at))?;
        match unit.stage {
            _ if unit.owner != self.current() => Err(Refusal::NotYourUnit(at)),
            Stage::Done => Err(Refusal::UnitDone(at)),
            Stage::Second if !fits_second(unit) => Err(Refusal::NotSecondAction(unit.kind)),
            _ => Ok(unit),
        }
    }

    fn check_move(&self, unit: &Unit, to: Hex) -> Result<(), Refusal> {
        if to == unit.hex {
            Ok(())
        } else if self.unit(to).is_some() {
            Err(Refusal::Occupied(self.board().coord(to)))
        } else if self.reach(unit).contains(&to) {
            Ok(())
        } else {
            Err(Refusal::OutOfReach { unit: unit.kind, to: self.board().coord(to) })
        }
    }

    fn check_attack(&self, unit: &Unit, from: Hex, target: Hex) -> Result<Fight, Refusal> {
        if from != unit.hex && !unit.kind.attacks_after_move() {
            return Err(Refusal::MovedArtillery(unit.kind));
        }
        let enemy = self.unit(target).filter(|other| other.owner != unit.owner);
        let enemy = enemy.ok_or(Refusal::NoEnemy(self.board().coord(target)))?;
        if unit.kind.attack(enemy.class()) == 0 {
            return Err(Refusal::CannotAttack { unit: unit.kind, target: enemy.kind });
        }
        let distance = self.board().distance(from, target);
        self.fight(unit, from, enemy).ok_or(Refusal::OutOfRange {
            unit: unit.kind,
            target: enemy.kind,
            distance,
        })
    }

    #[inline]
    pub(super) fn check_capture(&self, unit: &Unit, hex: Hex) -> Result<(), Refusal> {
        if !unit.kind.can_capture() {
            Err(Refusal::CannotCapture(unit.kind))
        } else if !self.board().terrain(hex).is_building() || self.owner(hex) == Some(unit.owner) {
            Err(Refusal::NothingToCapture(self.board().coord(hex)))
        } else {
            Ok(())
        }
    }

    pub(super) fn check_build(&self, hex: Hex, unit: UnitKind) -> Result<(), Refusal> {
        let (at, terrain) = (self.board().coord(hex), self.board().terrain(hex));
        let credits = self.credits(self.current());
        if self.owner(hex) != Some(self.current()) {
            Err(Refusal::NotYourBuilding(at))
        } else if !terrain.builds(unit) {
            Err(Refusal::CannotBuild { terrain, unit })
        } else if self.is_disabled(unit) {
            Err(Refusal::Disabled(unit))
        } else if self.has_built(hex) {
            // Before the next test, which a new unit on its building would always fail.
            Err(Refusal::AlreadyBuilt(at))
        } else if self.unit(hex).is_some() {
            Err(Refusal::Occupied(at))
        } else if credits < unit.cost() {
            Err(Refusal::TooDear { unit, credits })
        } else {
            Ok(())
        }
    }
}
