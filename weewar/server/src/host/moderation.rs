//! What an admin does from the site, and people to their own accounts.

use rusqlite::Connection;

use super::Host;
use crate::error::Result;
use crate::model::{Account, ChatLine, GameId, Listing, Millis};
use crate::store::{accounts, chat, games};

impl Host {
    /// Runs one of [`crate::store::moderation`]'s changes. Games in memory follow it at once.
    pub async fn moderate(
        &self,
        change: impl FnOnce(&Connection, Millis) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.write(move |batch| {
            change(batch.db, batch.now)?;
            batch.take_pending_changes()
        })
        .await
    }

    /// The accounts of people and their bots whose names hold some text, newest first.
    pub async fn find_accounts(&self, text: &str, offset: u32, limit: u32) -> Result<Vec<Account>> {
        let text = text.to_owned();
        self.read(move |db| accounts::search(db, &text, offset, limit)).await
    }

    pub async fn unfinished_games(&self, offset: u32, limit: u32) -> Result<Vec<Listing>> {
        self.read(move |db| games::unfinished(db, offset, limit)).await
    }

    pub async fn latest_chat(
        &self,
        game: Option<GameId>,
        offset: u32,
        limit: u32,
    ) -> Result<Vec<ChatLine>> {
        self.read(move |db| chat::latest(db, game, offset, limit)).await
    }
}
