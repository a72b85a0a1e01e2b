//! Playing actions.

use super::{Game, NO_UNIT, Stage, Unit};
use crate::{Action, Battle, Dice, Event, Hex, Refusal, doubtful};

impl Game {
    /// Plays an action for the current player. An attack gives its battle.
    ///
    /// # Errors
    /// If the rules forbid it. Then nothing has changed and no die is rolled.
    pub fn play(
        &mut self,
        action: Action,
        dice: &mut (impl Dice + ?Sized),
    ) -> Result<Option<Battle>, Refusal> {
        let battle = self.check(action)?.map(|fight| fight.roll(dice));
        self.play_unchecked(action, battle.unwrap_or_default());
        Ok(battle)
    }

    /// Plays a step of a known history, with the battle as it fell.
    ///
    /// # Errors
    /// If the rules forbid it, or the dice could not have fallen so. Then nothing has changed.
    pub fn apply(&mut self, event: Event) -> Result<(), Refusal> {
        match event {
            Event::Act { action, battle } => {
                let action = action.hexes(self.board())?;
                match (self.check(action)?, battle) {
                    (None, None) => {}
                    (Some(fight), Some(battle)) if fight.allows(battle) => {}
                    _ => return Err(Refusal::ImpossibleBattle),
                }
                self.play_unchecked(action, battle.unwrap_or_default());
                Ok(())
            }
            Event::Leave { seat, how } => self.leave(seat, how),
            Event::Peace { seat, offered } => self.offer_peace(seat, offered),
        }
    }

    /// Plays an action that is known to be allowed: the fast path for search.
    ///
    /// An attack ends as `battle` says; other actions ignore it. An action that [`Game::check`]
    /// would refuse may panic or leave the game in nonsense.
    pub fn play_unchecked(&mut self, action: Action, battle: Battle) {
        match action {
            Action::Move { from, to } => {
                let unit = self.shift(from, to);
                if doubtful::BARE_MOVE_ENDS_ACTION {
                    unit.use_action();
                }
            }
            Action::Attack { from, to, target } => {
                self.shift(from, to).use_action();
                self.attacks.push((target, to));
                if self.wound(target, battle.dealt) | self.wound(to, battle.taken) {
                    self.attacks.retain(|&(on, _)| self.cells[on.index()].unit != NO_UNIT);
                    self.retire_the_beaten();
                    self.skip_absent_player();
                }
            }
            Action::Capture { from, to } => {
                let unit = self.shift(from, to);
                unit.stage = Stage::Done;
                unit.capture_left = doubtful::CAPTURE_TURNS;
            }
            Action::Repair { at } => {
                let unit = *self.unit_mut(at);
                let quantity = unit.quantity + self.repair_gain(&unit, at);
                *self.unit_mut(at) = Unit { quantity, stage: Stage::Done, ..unit };
            }
            Action::Build { at, unit } => {
                let seat = self.current();
                self.set_credits(seat, self.credits(seat) - unit.cost());
                self.cells[at.index()].built = true;
                self.add_unit(Unit { stage: Stage::Done, ..Unit::new(at, unit, seat) });
            }
            Action::EndTurn => self.end_turn(),
        }
    }

    fn shift(&mut self, from: Hex, to: Hex) -> &mut Unit {
        self.cells[to.index()].unit =
            std::mem::replace(&mut self.cells[from.index()].unit, NO_UNIT);
        let unit = self.unit_mut(to);
        unit.hex = to;
        unit
    }

    /// Returns whether the unit is destroyed.
    fn wound(&mut self, hex: Hex, loss: u8) -> bool {
        let unit = self.unit_mut(hex);
        unit.quantity = unit.quantity.saturating_sub(loss);
        let destroyed = unit.quantity == 0;
        if destroyed {
            self.remove_unit(hex);
        }
        destroyed
    }
}

impl Unit {
    fn use_action(&mut self) {
        let second = self.stage == Stage::Ready && self.has_second_action();
        self.stage = if second { Stage::Second } else { Stage::Done };
    }
}
