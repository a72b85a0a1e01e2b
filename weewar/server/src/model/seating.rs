//! Taking and leaving seats, and calling a game off.

use super::{AccountId, CallOff, Listing, Match, Millis, Occupant, Place, State};
use crate::error::Denial;

impl Match {
    fn place_mut(&mut self, by: AccountId) -> Option<&mut Place> {
        self.listing.seats.iter_mut().find(|place| place.is_held_by(by))
    }

    pub(super) fn accept(&mut self, by: &Occupant) -> Result<(), Denial> {
        let Listing { seats, state, .. } = &mut self.listing;
        let own = seats.iter().position(|place| place.is_held_by(by.id));
        let index = own.or_else(|| seats.iter().position(|place| place.player.is_none()));
        let place = &mut seats[index.ok_or(Denial::NoSeat)?];
        if place.accepted {
            return Err(Denial::AlreadyAccepted);
        } else if *state != State::Lobby {
            return Err(Denial::NotRunning);
        }
        (place.player, place.accepted) = (Some(by.clone()), true);
        Ok(())
    }

    /// Gives an open seat back. Without somebody who was invited by name, the game is called off.
    pub(super) fn decline(&mut self, by: AccountId, now: Millis) -> Result<(), Denial> {
        let in_lobby = self.listing.state == State::Lobby;
        let place = self.place_mut(by).filter(|_| in_lobby).ok_or(Denial::CannotDecline)?;
        if place.open {
            (place.player, place.accepted) = (None, false);
        } else {
            place.removed = true;
            self.call_off(CallOff::Declined, now);
        }
        Ok(())
    }

    /// Whether an account may still cancel a game that it made. Nobody can escape a loss that way.
    pub fn can_be_cancelled_by(&self, by: AccountId) -> bool {
        let listing = &self.listing;
        let against_house = listing.seats.iter().all(|it| it.is_house() || it.is_held_by(by));
        let nothing_at_stake = against_house && (!listing.rated || listing.place_of(by).is_none());
        // On a map where the first round is peaceful, each player may have had one turn.
        let just_begun = listing.round <= 2
            && self.battles == 0
            && listing.seats.iter().all(|place| place.result.is_none());
        listing.creator == Some(by)
            && listing.state != State::Finished
            && (just_begun || nothing_at_stake)
    }

    pub(super) fn cancel(&mut self, by: AccountId, now: Millis) -> Result<(), Denial> {
        if !self.can_be_cancelled_by(by) {
            return Err(Denial::CannotCancel);
        }
        self.call_off(CallOff::Cancelled, now);
        if let Some(place) = self.place_mut(by) {
            place.removed = true;
        }
        Ok(())
    }

    /// Ends a game with no result, on the host's word.
    pub fn stop(&mut self, now: Millis) -> Result<(), Denial> {
        match self.listing.state {
            State::Finished => return Err(Denial::NotRunning),
            State::Running => self.call_off(CallOff::Stopped, now),
            State::Lobby => self.call_off(CallOff::Cancelled, now),
        }
        self.review_drafts();
        Ok(())
    }

    pub(super) fn call_off(&mut self, why: CallOff, now: Millis) {
        let listing = &mut self.listing;
        (listing.state, listing.called_off, listing.changed) = (State::Finished, Some(why), now);
        (listing.current, listing.deadline) = (None, None);
        for place in &mut listing.seats {
            place.removed |= !place.accepted;
            place.result = None;
        }
    }

    pub(super) fn remove(&mut self, by: AccountId) -> Result<(), Denial> {
        let over = self.listing.state == State::Finished;
        let place = self.place_mut(by).ok_or(Denial::NotAPlayer)?;
        if place.removed {
            return Err(Denial::AlreadyRemoved);
        } else if !over && place.result.is_none() {
            return Err(Denial::StillPlaying);
        }
        place.removed = true;
        Ok(())
    }
}
