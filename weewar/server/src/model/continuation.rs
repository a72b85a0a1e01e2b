//! A game that goes on from a point of a finished one.

use tempi_rules::{Game, Seat};

use super::{GameId, Kind, Match, Millis, NewGame, Occupant, Player};
use crate::error::{Error, Result};

/// Where a game came from. Its history starts with a copy of that game's first events.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub game: GameId,
    pub events: u32,
}

impl Match {
    /// An unrated game with no clock and an id of 0, on `board`, which this game once had.
    /// `player` takes the seat that is to move. House bots keep theirs, and `stand_in` takes those
    /// of everyone else. It lacks its history until it has been stored and loaded.
    pub fn continued(
        &self,
        board: Game,
        player: &Occupant,
        stand_in: impl Fn() -> Result<Occupant>,
        now: Millis,
    ) -> Result<Self> {
        if board.ending().is_some() {
            return Err(Error::invalid("the game was over by then"));
        }
        let occupant = |seat: Seat, was: &Option<Occupant>| match was {
            _ if seat == board.current() => Ok(Some(player.clone())),
            Some(bot) if bot.kind == Kind::House => Ok(Some(bot.clone())),
            _ => stand_in().map(Some),
        };
        let seats = &self.listing.seats;
        let occupants =
            seats.iter().map(|it| occupant(it.seat, &it.player)).collect::<Result<_>>()?;
        let mut wanted = NewGame::new(self.listing.map, vec![Player::Open; seats.len()]);
        (wanted.creator, wanted.pace) = (Some(player.id), 0);
        let mut game = wanted.open(board.map().clone(), occupants, now)?;
        game.listing.name = format!("{}, from round {}", game.listing.name, board.round());
        (game.settings, game.game) = (self.settings.clone(), board);
        game.update_listing(now);
        Ok(game)
    }
}
