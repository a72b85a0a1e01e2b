//! Playing one turn of one game, to its end, whatever the bot, the server and the network do.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::sleep;

use tempi_bots::Bot;
use tempi_rules::{Action, Coord, Game, Map, Stage};
use tracing::{debug, warn};

use super::context::{Context, Session};
use super::memory::Memory;
use super::refused::RefusedOrders;
use crate::ClientError;
use crate::client::backoff;
use crate::wire::{GameState, Reply};

/// Tries at one order, or at one reading of the state, before the turn does without it.
const TRIES: u32 = 6;

/// What a game keeps between turns.
#[derive(Default)]
pub(super) struct GameCache {
    bot: Option<Box<dyn Bot>>,
    map: Option<Arc<Map>>,
    memory: Option<Memory>,
}

/// How a call for a turn ended.
pub(super) enum Outcome {
    /// The game was not waiting for this account after all.
    NotOurs,
    /// The turn is over. `next` is whose turn it is now, where that is known.
    Played { round: Option<u32>, next: Option<String> },
}

pub(super) struct Turn<'a> {
    pub context: &'a Context,
    pub session: &'a Session,
    pub id: u32,
    pub cache: &'a mut GameCache,
}

impl Turn<'_> {
    /// Plays the turn, or the rest of it. After an error it can be called again.
    ///
    /// With `last_chance`, a game that the server still cannot show is passed, not left to the clock.
    pub fn play(mut self, last_chance: bool) -> Result<Outcome, ClientError> {
        let outcome = match self.give_orders() {
            Err(error) if last_chance && error.is_fault() => {
                self.send(Action::EndTurn).map_err(|_| error.clone())?;
                self.warn(format_args!("passed the turn: {error}"));
                Outcome::Played { round: None, next: None }
            }
            outcome => outcome?,
        };
        if let Outcome::Played { .. } = outcome {
            self.session.counts.turns.fetch_add(1, Relaxed);
        }
        Ok(outcome)
    }

    fn give_orders(&mut self) -> Result<Outcome, ClientError> {
        let mut state = self.read()?;
        if !state.is_turn_of(self.session.client.name()) {
            return Ok(Outcome::NotOurs);
        }
        self.recall();
        let mut refusals = RefusedOrders::default();
        let mut game = self.understand(&state, &refusals)?;
        let (me, round) = (game.current(), game.round());
        // More than any turn needs, so that a server which forgets orders cannot hold us for ever.
        let mut orders_left = 8 * (game.units_of(me).count() + game.buildings_of(me).count()) + 50;
        // The last order that went wrong, and how many times running it has.
        let mut failing = (Action::EndTurn, 0);
        loop {
            let action = if orders_left > 0 { self.think(&game) } else { Action::EndTurn };
            orders_left = orders_left.saturating_sub(1);
            self.remember(Memory::before(action, &game, state.map));
            let Err(error) = self.order(action, &mut game) else {
                if action == Action::EndTurn {
                    let seat = game.ending().is_none().then(|| game.current());
                    let next = state.factions.into_iter().find(|it| Some(it.seat) == seat);
                    let next = next.and_then(|faction| faction.player);
                    return Ok(Outcome::Played { round: Some(round), next });
                } else if game.ending().is_some() || game.current() != me {
                    return self.confirm_over(round);
                }
                failing.1 = 0;
                continue;
            };
            let tries = if failing.0 == action { failing.1 + 1 } else { 1 };
            failing = (action, tries);
            let refused = matches!(error, ClientError::Refused(_));
            if error.is_lockout() {
                return Err(error);
            } else if error == ClientError::Throttled {
                // Not the order's fault. The next request waits out the pause.
                (failing.1, orders_left) = (tries - 1, orders_left + 1);
                self.forget_order();
            } else if refused {
                self.forget_order();
            } else {
                // The wait also lets an order that is still on its way arrive first.
                sleep(backoff(tries));
            }

            // Only the server knows where the game stands now.
            state = self.read_again()?;
            if !state.is_turn_of(self.session.client.name()) || state.round != round {
                return Ok(Outcome::Played { round: Some(round), next: None });
            }
            let believed = game.position();
            game = self.understand(&state, &refusals)?;
            // A refusal that a wrong picture of the game explains is no reason to give the order up.
            if failing.1 >= TRIES || (refused && game.position() == believed) {
                if action == Action::EndTurn {
                    return Err(error);
                }
                refusals.add(action, &game, &error);
                game = self.understand(&state, &refusals)?;
            }
        }
    }

    /// Has the server carry an action out, and does the same in `game`.
    fn order(&self, action: Action, game: &mut Game) -> Result<(), ClientError> {
        let order = action.coords(game.board());
        let (attack, finished) = match self.send(order) {
            Ok(Reply::Acted { attack, finished }) => (attack, finished),
            Ok(_) => (None, false),
            Err(ClientError::Refused(text)) => {
                self.session.counts.refused.fetch_add(1, Relaxed);
                self.warn(format_args!("the server refuses {}: {text}", describe(order)));
                return Err(ClientError::Refused(text));
            }
            Err(error) => return Err(error),
        };
        if matches!(action, Action::Attack { .. }) && attack.is_none() {
            return Err(ClientError::unreadable("it does not say how the battle went"));
        }
        // Unchecked, because the server's dice count even where its odds are not ours.
        game.play_unchecked(action, attack.map(|report| report.battle).unwrap_or_default());
        if let Action::Move { to, .. } | Action::Attack { to, .. } = action
            && finished
            && game.unit(to).is_some_and(|unit| unit.stage == Stage::Second)
        {
            return Err(ClientError::unreadable("it takes away a unit's second action"));
        }
        Ok(())
    }

    /// Ends the turn if the server has not, as where its rules for defeat differ from ours.
    fn confirm_over(&self, round: u32) -> Result<Outcome, ClientError> {
        let state = self.read_again()?;
        if state.is_turn_of(self.session.client.name()) && state.round == round {
            self.send(Action::EndTurn)?;
        }
        Ok(Outcome::Played { round: Some(round), next: None })
    }

    fn send(&self, order: Action<Coord>) -> Result<Reply, ClientError> {
        debug!("{}, game {}: {}", self.session.client.name(), self.id, describe(order));
        self.context.ask(self.session, |client| client.send(self.id, order.into()))
    }

    fn read(&self) -> Result<GameState, ClientError> {
        self.context.ask(self.session, |client| client.game_state(self.id))
    }

    /// Reads the state in the middle of a turn, which is worth holding on to through a few failures.
    fn read_again(&self) -> Result<GameState, ClientError> {
        for failures in 1..TRIES {
            match self.read() {
                Err(error) if !error.is_lockout() => sleep(backoff(failures)),
                state => return state,
            }
        }
        self.read()
    }

    /// The game that the server's state, our memory and the refused orders make together.
    fn understand(
        &mut self,
        state: &GameState,
        refusals: &RefusedOrders,
    ) -> Result<Game, ClientError> {
        let map = self.context.map(self.session, state.map)?;
        let with = |memory| {
            let mut settings = state.settings(&map);
            let mut position = state.position(&map, &settings)?;
            Memory::restore(memory, &mut position, state.map);
            refusals.apply(&mut settings, &mut position);
            Game::at(map.clone(), &settings, &position)
        };
        let game = with(self.cache.memory.as_ref()).or_else(|_| with(None)).map_err(|error| {
            self.context.evict_map(state.map);
            ClientError::unreadable(format!("the game does not fit map {}: {error}", state.map))
        })?;
        // A bot may have learnt its map.
        if self.cache.map.replace(map.clone()).is_some_and(|old| !Arc::ptr_eq(&old, &map)) {
            self.cache.bot = None;
        }
        Ok(game.seen_by(game.current()))
    }

    /// The bot's next action, or the end of the turn if it has none that the rules allow.
    fn think(&mut self, game: &Game) -> Action {
        let (bot, make) = (&mut self.cache.bot, &self.session.account.make_bot);
        let act = AssertUnwindSafe(|| bot.get_or_insert_with(|| make()).act(game));
        let fault = match self.context.bot_pool.install(|| catch_unwind(act)) {
            Ok(action) => match game.check(action) {
                Ok(_) => return action,
                Err(refusal) => format!("gave an order against the rules ({refusal})"),
            },
            Err(_) => "crashed".to_owned(),
        };
        self.warn(format_args!("the bot {fault}; ending its turn"));
        self.cache.bot = None;
        Action::EndTurn
    }

    fn recall(&mut self) {
        if self.cache.memory.is_none() {
            self.cache.memory = self.session.store.load(self.id).unwrap_or_else(|error| {
                self.warn(format_args!("going on without the memory of this game: {error}"));
                None
            });
        }
    }

    fn remember(&mut self, memory: Memory) {
        if self.cache.memory.as_ref() == Some(&memory) {
            return;
        }
        if let Err(error) = self.session.store.save(self.id, &memory)
            && !self.context.warned_of_disk.swap(true, Relaxed)
        {
            warn!("cannot save what the bots remember, so a restart will forget it: {error}");
        }
        self.cache.memory = Some(memory);
    }

    /// Notes that the last order is known not to have been carried out.
    fn forget_order(&mut self) {
        if let Some(mut memory) = self.cache.memory.clone() {
            memory.sent = None;
            self.remember(memory);
        }
    }

    fn warn(&self, what: std::fmt::Arguments) {
        warn!("{}, game {}: {what}", self.session.client.name(), self.id);
    }
}

fn describe(order: Action<Coord>) -> String {
    match order {
        Action::Move { from, to } => format!("the move from {from} to {to}"),
        Action::Attack { from, target, .. } => format!("the attack by {from} on {target}"),
        Action::Capture { from, to } => format!("the capture of {to} by {from}"),
        Action::Repair { at } => format!("the repair at {at}"),
        Action::Build { at, unit } => format!("the {unit} at {at}"),
        Action::EndTurn => "the end of the turn".to_owned(),
    }
}
