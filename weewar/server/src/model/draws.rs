//! When a house bot agrees to a draw. A draw against a strong bot is worth points, so it must be earned.

use tempi_rules::{Ending, MAX_QUANTITY, Seat};

use super::Match;

/// A game has been played in earnest once it has come this far.
const MIN_DRAW_ROUND: u32 = 10;
const MIN_DRAW_BATTLES: u32 = 5;
/// Some maps cannot be won. From this round on a game may be given up as stuck.
const STALEMATE_ROUND: u32 = 200;
/// It is stuck after so many rounds without a battle or a capture.
const STALEMATE_QUIET_ROUNDS: u32 = 50;
/// What a Base counts for, in turns of its income.
const BASE_WORTH: u64 = 5;

impl Match {
    /// Whether the house bot in a seat offers peace.
    pub fn house_wants_peace(&self, seat: Seat) -> bool {
        let playing = self.listing.seats.iter().filter(|place| place.result.is_none());
        let mut others = playing.filter(|place| !place.is_house()).peekable();
        if others.peek().is_none() {
            return self.game.round() >= STALEMATE_ROUND;
        }
        others.all(|place| self.game.side(place.seat).offers_peace) && self.draw_is_fair_to(seat)
    }

    /// Whether the game was drawn by a round limit that its maker chose, against a house bot that
    /// would have refused peace. Such a game is not rated.
    pub(super) fn is_unearned_draw(&self) -> bool {
        let mut bots =
            self.listing.seats.iter().filter(|it| it.is_house() && self.game.is_playing(it.seat));
        self.game.ending() == Some(Ending::RoundLimit)
            && self.listing.creator.is_some()
            && !self.listing.seats.iter().all(|place| place.is_house())
            && bots.any(|place| !self.draw_is_fair_to(place.seat))
    }

    fn draw_is_fair_to(&self, seat: Seat) -> bool {
        let round = self.game.round();
        let well_fought = round >= MIN_DRAW_ROUND && self.battles >= MIN_DRAW_BATTLES;
        let stuck =
            round >= STALEMATE_ROUND && round - self.last_progress >= STALEMATE_QUIET_ROUNDS;
        stuck || (well_fought && !self.is_winning(seat))
    }

    /// By what the seat can see, which leaves out the credits of the others.
    fn is_winning(&self, seat: Seat) -> bool {
        let game = &self.game;
        let worth = |seat| {
            let army =
                game.units_of(seat).map(|it| u64::from(it.kind.cost().0) * u64::from(it.quantity));
            army.sum::<u64>() / u64::from(MAX_QUANTITY)
                + BASE_WORTH * u64::from(game.income(seat).0)
        };
        let own = worth(seat) + u64::from(game.credits(seat).0);
        game.players().all(|other| other == seat || worth(other) < own)
    }
}

#[cfg(test)]
mod tests {
    use tempi_rules::{Action, Event, Game, Map, Seat::*};

    use crate::model::{Kind, NewGame, Occupant, Player};

    /// A person who offers peace to a house bot that has its first army, or has lost it.
    fn offer(round: u32, battles: u32, last_progress: u32, bot_is_ahead: bool) -> bool {
        let map = Map::bundled("lake").unwrap();
        let players = [Kind::Person, Kind::House]
            .map(|kind| Some(Occupant { id: kind as u32, name: String::new(), kind }));
        let mut game =
            NewGame::new(0, vec![Player::Open; 2]).open(map.clone(), players.into(), 0).unwrap();
        game.follow(Event::Peace { seat: Blue, offered: true }, false).unwrap();
        game.follow(Event::Act { action: Action::EndTurn, battle: None }, false).unwrap();
        let mut position = game.game.position();
        position.round = round;
        position.units.retain(|unit| unit.owner == if bot_is_ahead { Red } else { Blue });
        position.sides[Red.index()].credits.0 = 0;
        game.game = Game::at(map, &game.settings, &position).unwrap();
        (game.battles, game.last_progress) = (battles, last_progress);
        game.house_wants_peace(Red)
    }

    #[test]
    fn peace_is_taken_only_when_not_winning_after_real_play_or_in_a_stalemate() {
        assert!(offer(10, 5, 10, false));
        assert!(!offer(1, 0, 0, false) && !offer(9, 50, 9, false) && !offer(50, 4, 9, false));
        assert!(!offer(10, 5, 10, true) && !offer(300, 90, 290, true));
        assert!(offer(200, 0, 0, true));
    }
}
