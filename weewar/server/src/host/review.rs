//! What the review of a finished game needs of the server.

use std::sync::Arc;

use tempi_bots::Level;

use super::Host;
use crate::blocking;
use crate::error::{Error, Result};
use crate::model::{AccountId, GameId, Match, Origin};
use crate::store::{accounts, continuation};

/// The most events that a game can take over. Every other game waits while they are copied.
const MAX_INHERITED: u32 = 50_000;

impl Host {
    /// Runs one piece of work among the bots' long thoughts, as part of an account's share.
    pub async fn think_for<T: Send + 'static>(
        &self,
        account: AccountId,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        self.0.house.pools.acquire(Some(account), Some(Level::Normal)).await?.run(work).await
    }

    /// Makes a game in which an account plays on after so many events of a finished one. The bot
    /// plays at `level` in the seats that other people had.
    pub async fn continue_game(
        &self,
        old: Arc<Match>,
        after: u32,
        by: AccountId,
        level: Level,
    ) -> Result<GameId> {
        if after > old.events {
            return Err(Error::Invalid(format!("the game has only {} steps", old.events)));
        } else if after > MAX_INHERITED {
            return Err(Error::Invalid(format!(
                "a game can be taken up within its first {MAX_INHERITED} steps only"
            )));
        }
        let origin = Origin { game: old.listing.id, events: after };
        let (mut board, events) = (old.start()?, self.events(origin.game, 0).await?);
        let replay = move || {
            events[..after as usize].iter().try_for_each(|&it| board.apply(it)).map(|()| board)
        };
        let board = blocking::run(None, replay).await??;
        self.write(move |batch| {
            let player = accounts::by_id(batch.db, by)?.into();
            let stand_in = || Ok(accounts::house(batch.db, &format!("tempi:{level}"))?.into());
            let game = old.continued(board, &player, stand_in, batch.now)?;
            continuation::create(batch.db, game, origin)
        })
        .await
    }
}
