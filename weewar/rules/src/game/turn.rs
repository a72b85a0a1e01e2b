//! The passing of turns, and the end of the game.

use super::{Ending, Game, Stage, Status};
use crate::{Departure, Refusal, Seat, doubtful};

impl Game {
    /// Takes a player out, in or out of turn. Their pieces stay and their captures stop.
    ///
    /// # Errors
    /// If the game is over or the seat is not in it.
    pub fn leave(&mut self, seat: Seat, how: Departure) -> Result<(), Refusal> {
        self.check_playing(seat)?;
        self.table.sides[seat.index()].status = Status::Left(how);
        for unit in self.units.iter_mut().filter(|unit| unit.owner == seat) {
            unit.capture_left = 0;
        }
        self.look_for_ending();
        self.skip_absent_player();
        Ok(())
    }

    /// Makes or withdraws an offer of peace. The game is drawn once all who remain offer it.
    ///
    /// # Errors
    /// If the game is over or the seat is not in it.
    pub fn offer_peace(&mut self, seat: Seat, offered: bool) -> Result<(), Refusal> {
        self.check_playing(seat)?;
        self.table.sides[seat.index()].offers_peace = offered;
        self.look_for_ending();
        Ok(())
    }

    fn check_playing(&self, seat: Seat) -> Result<(), Refusal> {
        if self.ending().is_some() {
            Err(Refusal::GameOver)
        } else if self.is_playing(seat) {
            Ok(())
        } else {
            Err(Refusal::NotPlaying(seat))
        }
    }

    pub(super) fn end_turn(&mut self) {
        self.clear_turn_marks();
        let later = self.players().find(|&seat| seat > self.current());
        let first = self.players().next().expect("a running game has players");
        match later {
            Some(seat) => self.start_turn(seat),
            None if self.round_limit().is_some_and(|last| self.round() >= last) => {
                self.table.ending = Some(Ending::RoundLimit);
            }
            None => {
                self.table.round = self.round().saturating_add(1);
                self.start_turn(first);
            }
        }
    }

    fn clear_turn_marks(&mut self) {
        self.attacks.clear();
        for unit in &mut self.units {
            unit.stage = Stage::Ready;
        }
        for hex in self.map.board().buildings() {
            self.cells[hex.index()].built = false;
        }
    }

    pub(super) fn start_turn(&mut self, seat: Seat) {
        self.table.current = seat;
        let old_income = self.income(seat);
        self.advance_captures();
        let income = if doubtful::NEW_BASE_PAYS { self.income(seat) } else { old_income };
        self.set_credits(seat, self.credits(seat) + income);
        self.retire_the_beaten();
    }

    fn advance_captures(&mut self) {
        let seat = self.current();
        // Backwards, because removing a unit moves the last one into its place.
        for index in (0..self.units.len()).rev() {
            let unit = &mut self.units[index];
            if unit.owner != seat || !unit.is_capturing() {
                continue;
            }
            unit.capture_left -= 1;
            if unit.is_capturing() {
                unit.stage = Stage::Done;
                continue;
            }
            let hex = unit.hex;
            self.give_building(hex, seat);
            if doubtful::CAPTURE_USES_UP_UNIT {
                self.remove_unit(hex);
            }
        }
    }

    pub(super) fn retire_the_beaten(&mut self) {
        for (side, has) in self.table.sides.iter_mut().zip(self.table.holdings) {
            if side.status == Status::Playing && doubtful::is_defeated(has.units, has.buildings) {
                side.status = Status::Defeated;
            }
        }
        self.look_for_ending();
    }

    fn look_for_ending(&mut self) {
        let left = (self.players().next(), self.players().count());
        self.table.ending = match left {
            (None, _) => Some(Ending::NobodyLeft),
            (Some(last), 1) => Some(Ending::Victory(last)),
            _ => self.players().all(|seat| self.side(seat).offers_peace).then_some(Ending::Peace),
        };
    }

    /// Hands the turn on if its player has just gone out.
    pub(super) fn skip_absent_player(&mut self) {
        if self.ending().is_none() && !self.is_playing(self.current()) {
            self.end_turn();
        }
    }
}
