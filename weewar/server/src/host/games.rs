//! Reading games and giving orders.

use std::sync::Arc;

use rand::RngExt;
use tempi_rules::{Battle, Event, Replay};
use tokio::sync::watch;

use super::Host;
use crate::error::Result;
use crate::model::{AccountId, ChatLine, DAY, GameId, Listing, Match, NewGame, Order, State, now};
use crate::store::{accounts, chat, games, history, request_keys};

const MAX_OPEN_GAMES: u32 = 500;

/// What came of an order.
pub(crate) struct Outcome {
    /// The game just after it.
    pub game: Arc<Match>,
    pub battle: Option<Battle>,
}

impl Host {
    pub async fn new_game(&self, wanted: NewGame) -> Result<GameId> {
        self.check_house_bots(&wanted.players)?;
        let id = self
            .write(move |batch| Ok(games::create(batch.db, &wanted, batch.now)?.listing.id))
            .await?;
        self.wake_house(&*self.game(id).await?);
        Ok(id)
    }

    /// Creates a game, unless this account has done so with the same key. Gives the game either way.
    pub async fn new_game_once(
        &self,
        wanted: NewGame,
        by: AccountId,
        key: String,
    ) -> Result<GameId> {
        let create = move |batch: &mut super::Batch| {
            if let Some(id) = request_keys::game(batch.db, by, &key)? {
                return Ok(id);
            }
            let id = games::create(batch.db, &wanted, batch.now)?.listing.id;
            request_keys::add(batch.db, by, &key, id).map(|()| id)
        };
        let id = self.write(create).await?;
        self.wake_house(&*self.game(id).await?);
        Ok(id)
    }

    pub async fn game_with_key(&self, by: AccountId, key: String) -> Result<Option<GameId>> {
        self.read(move |db| request_keys::game(db, by, &key)).await
    }

    /// The game now and after each change, once that is on disk.
    pub async fn watch(&self, id: GameId) -> Result<watch::Receiver<Arc<Match>>> {
        loop {
            if let Some(game) = self.0.cache.watch(id) {
                return Ok(game);
            }
            let cache = self.0.cache.clone();
            self.read(move |db| cache.load(db, id)).await?;
        }
    }

    pub async fn game(&self, id: GameId) -> Result<Arc<Match>> {
        Ok(self.watch(id).await?.borrow().clone())
    }

    pub async fn order(&self, id: GameId, by: AccountId, order: Order) -> Result<Outcome> {
        // Loading a long history is not for the writer, whom every game waits for.
        let held = self.watch(id).await?;
        let seated = held.borrow().listing.place_of(by).and_then(|place| place.player.clone());
        let work = move |batch: &mut super::Batch| {
            let by = seated.map_or_else(|| accounts::by_id(batch.db, by).map(Into::into), Ok)?;
            // ChaCha, which the system seeds and reseeds: no roll tells anything about the next.
            let mut dice = || rand::rng().random_range(0..20);
            let now = batch.now;
            batch.change(id, |game| game.carry_out(&by, order, &mut dice, now))
        };
        let (game, effects) = self.write(work).await?;
        self.wake_house(&game);
        Ok(Outcome { game, battle: effects.battle })
    }

    pub async fn events(&self, id: GameId, from: u32) -> Result<Vec<Event>> {
        self.read(move |db| history::events(db, id, from)).await
    }

    /// The events that are final.
    pub async fn replay(&self, id: GameId) -> Result<Replay> {
        self.read(move |db| history::replay(db, id, false)).await
    }

    pub async fn chat(&self, id: GameId, from: u32) -> Result<Vec<ChatLine>> {
        self.read(move |db| chat::lines(db, id, from)).await
    }

    pub async fn mark_chat_read(&self, id: GameId, by: AccountId, lines: u32) -> Result<()> {
        let lines = lines.min(self.game(id).await?.chat);
        self.write(move |batch| chat::mark_read(batch.db, id, by, lines)).await
    }

    /// The games with chat that an account has not seen, and how many lines of it.
    pub async fn unread_chat(&self, account: AccountId) -> Result<Vec<(GameId, u32)>> {
        self.read(move |db| chat::unread(db, account, now() - 14 * DAY)).await
    }

    pub async fn games_waiting_for(&self, account: AccountId) -> Result<Vec<Listing>> {
        self.read(move |db| games::waiting_for(db, account)).await
    }

    pub async fn games_made_for_others(
        &self,
        account: AccountId,
        finished: u32,
    ) -> Result<Vec<Listing>> {
        self.read(move |db| games::made_for_others(db, account, finished)).await
    }

    pub async fn latest_games_of(&self, account: AccountId, limit: u32) -> Result<Vec<Listing>> {
        self.read(move |db| games::latest_of(db, account, limit)).await
    }

    /// All unfinished games, those that wait for the account first, then this many finished ones.
    pub async fn games_of(&self, account: AccountId, finished: u32) -> Result<Vec<Listing>> {
        self.read(move |db| games::of_account(db, account, finished)).await
    }

    /// Newest first.
    pub async fn games(&self, state: State, offset: u32, limit: u32) -> Result<Vec<Listing>> {
        self.read(move |db| games::in_state(db, state, offset, limit)).await
    }

    pub async fn open_games(&self) -> Result<Vec<Listing>> {
        self.read(|db| games::open(db, MAX_OPEN_GAMES)).await
    }
}
