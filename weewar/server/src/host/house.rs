//! The bots that the server runs itself. They give orders like any player, and keep nothing that a
//! restart could lose.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use tempi_bots::{Bot, BotSpec};
use tempi_rules::{Action, Battle, Coord, Departure, Event, Game, Seat};
use tokio::sync::Semaphore;

use super::{Host, lock, offload};
use crate::error::{Denial, Error, Result};
use crate::model::{AccountId, GameId, Match, Order};
use crate::store::accounts;

/// Some maps cannot be won, so house bots left to themselves make peace in this round.
const WEARY_ROUND: u32 = 200;
/// What a Base counts for, in turns of its income, when a house bot weighs an offer of peace.
const BASE_WORTH: u64 = 5;

pub(super) struct House {
    thinkers: Arc<Semaphore>,
    /// The games in which a house bot is at work.
    busy: Mutex<HashSet<GameId>>,
}

impl House {
    pub fn new(thinkers: NonZeroUsize) -> Self {
        Self { thinkers: Arc::new(Semaphore::new(thinkers.get())), busy: Mutex::default() }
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
        let wanted = wants_peace(game, seat);
        if wanted != game.game.side(seat).offers_peace {
            *game = self.order(id, account, Order::Peace(wanted)).await?.game;
        }
        let spec = self.read(move |db| accounts::house_bot(db, account)).await?;
        let mut bot = spec.build(rand::random());
        while game.listing.current == Some(seat) {
            let seen = game.game.seen_by(seat);
            let (thought, same_bot) =
                offload(&self.0.house.thinkers, move || (think(&mut bot, seen), bot)).await?;
            bot = same_bot;
            *game = self
                .order(id, account, Order::Act { actions: thought?, after: Some(game.events) })
                .await?
                .game;
        }
        Ok(())
    }

    /// What the bot would do for a player who has in mind the actions in `after`.
    pub async fn hint(
        &self,
        id: GameId,
        by: AccountId,
        after: Vec<Action<Coord>>,
    ) -> Result<Vec<Action<Coord>>> {
        let game = self.game(id).await?;
        game.check_turn(by)?;
        let mut seen = game.latest().seen_by(game.game.current());
        let advise = move || {
            for action in after {
                if action == Action::EndTurn {
                    return Err(Denial::NotYourTurn.into());
                }
                seen.apply(Event::Act { action, battle: None })?;
            }
            think(&mut BotSpec::default().build(rand::random()), seen)
        };
        offload(&self.0.house.thinkers, advise).await?
    }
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

/// A house bot takes the peace that every guest offers, unless it is ahead of them all.
fn wants_peace(game: &Match, seat: Seat) -> bool {
    let board = &game.game;
    let worth = |seat| {
        let army = board
            .units_of(seat)
            .map(|unit| u64::from(unit.kind.cost().0) * u64::from(unit.quantity) / 10);
        army.sum::<u64>() + BASE_WORTH * u64::from(board.income(seat).0)
    };
    let guests =
        game.listing.seats.iter().filter(|place| !place.is_house() && place.result.is_none());
    let guests: Vec<_> = guests.map(|place| place.seat).collect();
    if guests.is_empty() {
        return board.round() >= WEARY_ROUND;
    }
    let ahead = board.players().all(|other| other == seat || worth(other) < worth(seat));
    guests.iter().all(|&guest| board.side(guest).offers_peace)
        && (!ahead || board.round() >= WEARY_ROUND)
}
