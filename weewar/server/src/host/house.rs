//! The bots that the server runs itself. They give orders like any player, and keep nothing that a
//! restart could lose.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use tempi_bots::{Bot, BotSpec};
use tempi_rules::{Action, Battle, Coord, Departure, Game, Seat};

use super::thinking::{BotPools, QuotaOwner};
use super::{Host, lock};
use crate::error::{Denial, Error, Result};
use crate::model::{AccountId, GameId, Listing, Match, Order};
use crate::store::accounts;

pub(super) struct House {
    pools: BotPools,
    /// The games in which a house bot is at work.
    busy: Mutex<HashSet<GameId>>,
}

impl House {
    pub fn new(thinkers: NonZeroUsize) -> Self {
        Self { pools: BotPools::new(thinkers), busy: Mutex::default() }
    }
}

impl Host {
    pub(super) fn wake_house(&self, game: &Match) {
        if game.listing.waits_for_house() {
            self.start_house(game.listing.id);
        }
    }

    /// Plays the house's turns in a game, unless that is under way. If it fails, the clock calls again.
    pub(super) fn start_house(&self, id: GameId) {
        if !lock(&self.0.house.busy).insert(id) {
            return;
        }
        let host = self.clone();
        tokio::spawn(async move {
            tokio::select! {
                _ = async { while let Ok(true) = host.play_house_turn(id).await {} } => {}
                () = host.stopping() => {}
            }
            lock(&host.0.house.busy).remove(&id);
        });
    }

    /// Returns whether there was a turn to play.
    async fn play_house_turn(&self, id: GameId) -> Result<bool> {
        let mut game = self.game(id).await?;
        let to_move = game.listing.to_move().filter(|place| place.is_house());
        let Some((seat, account)) =
            to_move.and_then(|place| Some((place.seat, place.player.as_ref()?.id)))
        else {
            return Ok(false);
        };
        match self.play_seat(&mut game, seat, account).await {
            Ok(())
            | Err(Error::Denied(Denial::Stale | Denial::NotYourTurn | Denial::NotRunning)) => {}
            Err(error @ Error::Storage(_)) => return Err(error),
            // A bot that is broken must not hold up the others.
            Err(error) => {
                tracing::warn!("game {id}: the house bot of {seat} gives up its turn: {error}");
                let pass = Order::Act { actions: vec![Action::EndTurn], after: Some(game.events) };
                match self.order(id, account, pass).await {
                    Err(Error::Denied(Denial::HistoryFull)) => {
                        self.order(id, account, Order::Leave(Departure::Abandoned)).await?
                    }
                    passed => passed?,
                };
            }
        }
        Ok(true)
    }

    async fn play_seat(&self, game: &mut Arc<Match>, seat: Seat, account: AccountId) -> Result<()> {
        let id = game.listing.id;
        let wanted = game.house_wants_peace(seat);
        if wanted != game.game.side(seat).offers_peace {
            *game = self.order(id, account, Order::Peace(wanted)).await?.game;
        }
        let spec = self.read(move |db| accounts::house_bot(db, account)).await?;
        // The permit is kept for the whole turn, or the bot would queue again after every battle.
        let permit = self.0.house.pools.acquire(quota_owner(&game.listing), spec.level()).await?;
        *game = self.game(id).await?;
        let mut bot = spec.build(rand::random());
        while game.listing.current == Some(seat) {
            let seen = game.game.seen_by(seat);
            let (thought, same_bot) = permit.run(move || (think(&mut bot, seen), bot)).await?;
            bot = same_bot;
            *game = self
                .order(id, account, Order::Act { actions: thought?, after: Some(game.events) })
                .await?
                .game;
        }
        Ok(())
    }

    /// What the bot would do for a player, after the orders of their draft.
    pub async fn hint(&self, id: GameId, by: AccountId) -> Result<Vec<Action<Coord>>> {
        let game = self.game(id).await?;
        game.check_turn(by)?;
        let (seat, spec) = (game.game.current(), BotSpec::default());
        let seen = game.board_for(Some(seat))?.seen_by(seat);
        let permit = self.0.house.pools.acquire(Some(by), spec.level()).await?;
        permit.run(move || think(&mut spec.build(rand::random()), seen)).await?
    }
}

/// A game's thinking is charged to its maker. If the host made it, to its first player.
fn quota_owner(game: &Listing) -> QuotaOwner {
    let mut players = game.seats.iter().filter(|place| !place.is_house());
    game.creator.or_else(|| Some(players.next()?.player.as_ref()?.id))
}

/// A bot's actions up to the first that needs dice or ends the turn.
fn think(bot: &mut impl Bot, mut seen: Game) -> Result<Vec<Action<Coord>>> {
    let mut actions = Vec::new();
    loop {
        let action = bot.act(&seen);
        let fight = seen.check(action)?;
        actions.push(action.coords(seen.board()));
        if fight.is_some() || action == Action::EndTurn {
            return Ok(actions);
        }
        seen.play_unchecked(action, Battle::default());
    }
}
