//! Playing one turn of one game, to its end, whatever the bot, the server and the network do.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::sleep;

use tempi_rules::{Action, Battle, Coord, Game, Map, Seat};
use tracing::{debug, warn};

use super::context::{Context, Session};
use super::deadline::Deadline;
use super::memory::{Memory, has_two_actions};
use super::order::{Effect, Order, describe, has_same_units, keeps_second_action};
use super::player::Player;
use super::refused::RefusedOrders;
use crate::ClientError;
use crate::client::backoff;
use crate::wire::{GameState, Reply};

/// Failures in a row after which a turn makes way for others, and is taken up again later.
const TRIES: u32 = 6;

/// What a game keeps between jobs.
#[derive(Default)]
pub(super) struct GameCache {
    pub player: Player,
    map: Option<Arc<Map>>,
    memory: Option<Memory>,
    deadline: Deadline,
    /// Failures since an order last went through.
    failures: u32,
    interrupted: Option<OpenTurn>,
}

/// A turn that has been begun.
struct OpenTurn {
    /// The game as the bot is shown it.
    game: Game,
    seat: Seat,
    round: u32,
    refused: RefusedOrders,
    /// More than any turn needs, so that a server which forgets orders cannot hold us for ever.
    orders_left: usize,
    /// The bot's last order, until it is known to have been carried out or is given up.
    order: Option<Order>,
}

impl OpenTurn {
    fn new(game: Game) -> Self {
        let (seat, round) = (game.current(), game.round());
        let orders_left = 8 * (game.units_of(seat).count() + game.buildings_of(seat).count()) + 50;
        Self { game, seat, round, refused: RefusedOrders::default(), orders_left, order: None }
    }

    fn is_over(&self) -> bool {
        self.game.ending().is_some() || self.game.current() != self.seat
    }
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
    pub fn play(mut self) -> Result<Outcome, ClientError> {
        let mut open = self.cache.interrupted.take();
        let outcome = loop {
            self.cache.deadline.start();
            let error = match self.read_and_play(&mut open) {
                Ok(Some(outcome)) => break outcome,
                Ok(None) => continue,
                Err(error) => error,
            };
            self.cache.failures += 1;
            if self.cache.failures > TRIES && !error.is_lockout() && self.pass_if_late(&error) {
                break Outcome::Played { round: None, next: None };
            } else if open.is_none() || error.is_lockout() || self.cache.failures >= TRIES {
                self.cache.interrupted = open;
                return Err(error);
            } else if !matches!(error, ClientError::Refused(_)) {
                // The wait also lets an order that is still on its way arrive first.
                sleep(backoff(self.cache.failures));
            }
        };
        self.cache.failures = 0;
        self.cache.deadline.stop();
        if let Outcome::Played { .. } = outcome {
            self.session.counts.turns.fetch_add(1, Relaxed);
        }
        Ok(outcome)
    }

    /// Shows the bot the end of its game, if that can be read.
    pub fn finish(self) {
        let seen = |_| {
            let state = self.read().ok()?;
            let own = state.factions.iter().find(|it| it.is_played_by(self.session.client.name()));
            Some(state.game(self.cache.map.as_ref()?).ok()?.seen_by(own?.seat))
        };
        if let Some(game) = (0..TRIES / 2).find_map(seen) {
            self.cache.player.finish(self.context, &game);
        }
    }

    /// Reads the state, and gives orders until one fails. With no outcome it must be read again.
    fn read_and_play(
        &mut self,
        open: &mut Option<OpenTurn>,
    ) -> Result<Option<Outcome>, ClientError> {
        let state = self.read()?;
        let is_ours = state.is_turn_of(self.session.client.name());
        if let Some(turn) = open.take_if(|turn| !is_ours || turn.round != state.round) {
            let next = state.factions.iter().find(|it| it.current).and_then(|it| it.player.clone());
            let next = next.filter(|name| state.is_turn_of(name));
            return Ok(Some(Outcome::Played { round: Some(turn.round), next }));
        } else if !is_ours {
            return Ok(Some(Outcome::NotOurs));
        }
        self.cache.deadline.set(state.clock);
        if let Some(turn) = open
            && let Some(error) = self.catch_up(turn, &state)?
        {
            // Whatever was given up on the way deserves another try, by a bot that has not seen it fail.
            *open = None;
            self.cache.player.stop();
            return Err(error);
        }
        let turn = match open {
            Some(turn) => turn,
            None => {
                self.recall();
                open.insert(OpenTurn::new(self.understand(&state, &RefusedOrders::default())?))
            }
        };
        self.give_orders(turn, &state)
    }

    fn give_orders(
        &mut self,
        turn: &mut OpenTurn,
        state: &GameState,
    ) -> Result<Option<Outcome>, ClientError> {
        loop {
            let action = match &turn.order {
                Some(order) => order.action,
                None => self.next_action(turn),
            };
            self.remember(Memory::before(action, &turn.game, state.map));
            let order = turn.order.get_or_insert_with(|| Order::new(action));
            let battle =
                self.carry_out(order, &turn.game).inspect_err(|error| order.failed(error))?;
            (turn.order, self.cache.failures) = (None, 0);
            if !turn.is_over() {
                // Unchecked, because the server's dice count even where its odds are not ours.
                turn.game.play_unchecked(action, battle);
            }
            if action == Action::EndTurn {
                let seat = turn.game.ending().is_none().then(|| turn.game.current());
                let next = state.factions.iter().find(|it| Some(it.seat) == seat);
                let next = next.and_then(|faction| faction.player.clone());
                return Ok(Some(Outcome::Played { round: Some(turn.round), next }));
            } else if turn.is_over() {
                // The server's rules for defeat may differ from ours, and leave the turn to be ended.
                return Ok(None);
            }
        }
    }

    fn next_action(&mut self, turn: &mut OpenTurn) -> Action {
        if turn.orders_left == 0 || turn.is_over() {
            return Action::EndTurn;
        }
        turn.orders_left -= 1;
        self.cache.player.act(self.context, self.session, self.id, &turn.game)
    }

    /// Sends an order, and gives the dice of its battle if it has one.
    fn carry_out(&self, order: &Order, game: &Game) -> Result<Battle, ClientError> {
        let on_map = order.action.coords(game.board());
        let (attack, finished) = match self.send(on_map)? {
            Reply::Acted { attack, finished } => (attack, finished),
            _ => (None, false),
        };
        if matches!(order.action, Action::Attack { .. }) && attack.is_none() {
            return Err(ClientError::unreadable("it does not say how the battle went"));
        }
        let battle = attack.map(|report| report.battle).unwrap_or_default();
        if let Action::Move { from, .. } | Action::Attack { from, .. } = order.action
            && finished
            && game.unit(from).is_some_and(|it| has_two_actions(it) && it.quantity > battle.taken)
        {
            return Err(ClientError::unreadable("it takes away a unit's second action"));
        }
        Ok(battle)
    }

    /// Brings an open turn in step with the server, after an order has failed. Gives the error if
    /// it is the end of the turn that has to be given up.
    fn catch_up(
        &mut self,
        turn: &mut OpenTurn,
        state: &GameState,
    ) -> Result<Option<ClientError>, ClientError> {
        let Some(order) = &turn.order else { return Ok(None) };
        let map = turn.game.map().clone();
        let shown = state.position(&map, &state.settings(&map)).map_err(ClientError::unreadable)?;
        let (action, refused) = (order.action, order.was_refused());
        // A server that fails over one order for long, and still answers, will never take it.
        let breaks_server =
            order.faults >= TRIES && order.given.elapsed() >= self.context.patience / 2;
        let given_up = order.last_error.clone().filter(|_| refused || breaks_server);
        let mut in_step = true;
        let effect = match order.effect(&turn.game, &shown) {
            Effect::None if self.probe_shows_it_played(order, &turn.game)? => {
                Effect::Played(Battle::default())
            }
            effect => effect,
        };
        match effect {
            Effect::Played(battle) => {
                turn.game.play_unchecked(action, battle);
                (turn.order, self.cache.failures) = (None, 0);
                in_step = keeps_second_action(action, &turn.game, &shown);
            }
            Effect::PlayedTwice(battle) => {
                turn.game.play_unchecked(action, Battle::default());
                // Nothing has changed, so most likely the bot wants the second attack too.
                let wanted = self.next_action(turn);
                turn.game.play_unchecked(action, battle);
                let still_due = wanted != action && turn.game.check(wanted).is_ok();
                (turn.order, self.cache.failures) = (still_due.then(|| Order::new(wanted)), 0);
            }
            Effect::None => {
                if let Some(error) = given_up {
                    return self.give_up(turn, state, action, error);
                }
            }
        }
        if !in_step || !has_same_units(&turn.game, &shown) {
            self.show_afresh(turn, state)?;
        }
        Ok(None)
    }

    fn probe_shows_it_played(&self, order: &Order, game: &Game) -> Result<bool, ClientError> {
        let Some((probe, if_played)) = order.probe(game) else { return Ok(false) };
        match self.send(probe.coords(game.board())) {
            Err(ClientError::Refused(text)) => Ok(text == if_played),
            Err(error) if !error.is_fault() => Err(error),
            _ => Ok(false),
        }
    }

    /// Deals with an order that the server will not take.
    fn give_up(
        &mut self,
        turn: &mut OpenTurn,
        state: &GameState,
        action: Action,
        error: ClientError,
    ) -> Result<Option<ClientError>, ClientError> {
        self.forget_order();
        let believed = turn.game.position();
        self.show_afresh(turn, state)?;
        let order = describe(action.coords(turn.game.board()));
        if let ClientError::Refused(text) = &error {
            self.session.counts.refused.fetch_add(1, Relaxed);
            self.warn(format_args!("the server refuses {order}: {text}"));
            // A refusal that a wrong picture of the game explains is no reason to give the order up.
            if turn.game.position() != believed {
                return Ok(None);
            }
        } else {
            self.warn(format_args!("giving up {order}: {error}"));
        }
        if action == Action::EndTurn {
            return Ok(Some(error));
        }
        turn.refused.add(action, &turn.game, &error);
        (turn.order, self.cache.failures) = (None, 0);
        self.show_afresh(turn, state).map(|()| None)
    }

    /// Takes the server's word for the whole game. An order that is still legal stays due.
    fn show_afresh(&mut self, turn: &mut OpenTurn, state: &GameState) -> Result<(), ClientError> {
        turn.game = self.understand(state, &turn.refused)?;
        turn.order.take_if(|order| turn.game.check(order.action).is_err());
        Ok(())
    }

    /// Ends a turn that cannot be played, but only if the clock is about to remove the player.
    fn pass_if_late(&mut self, error: &ClientError) -> bool {
        if let Ok(clock) = self.context.ask(self.session, |client| client.clock(self.id)) {
            self.cache.deadline.set(clock);
        }
        if !self.cache.deadline.is_near() {
            return false;
        }
        let passed = self.send(Action::EndTurn).is_ok();
        if passed {
            self.warn(format_args!("passed the turn, as its time is nearly up: {error}"));
        }
        passed
    }

    fn send(&self, order: Action<Coord>) -> Result<Reply, ClientError> {
        debug!("{}, game {}: {}", self.session.client.name(), self.id, describe(order));
        self.context.ask(self.session, |client| client.send(self.id, order.into()))
    }

    fn read(&self) -> Result<GameState, ClientError> {
        self.context.ask(self.session, |client| client.game_state(self.id))
    }

    /// The game that the server's state, our memory and the refused orders make together.
    fn understand(
        &mut self,
        state: &GameState,
        refused: &RefusedOrders,
    ) -> Result<Game, ClientError> {
        let map = self.context.map(self.session, state.map)?;
        let with = |memory| {
            let mut settings = state.settings(&map);
            let mut position = state.position(&map, &settings)?;
            Memory::restore(memory, &mut position, state.map);
            refused.apply(&mut settings, &mut position);
            Game::at(map.clone(), &settings, &position)
        };
        let game = with(self.cache.memory.as_ref()).or_else(|_| with(None)).map_err(|error| {
            self.context.evict_map(state.map);
            ClientError::unreadable(format!("the game does not fit map {}: {error}", state.map))
        })?;
        // A bot may have learnt its map.
        if self.cache.map.replace(map.clone()).is_some_and(|old| old != map) {
            self.cache.player.stop();
        }
        Ok(game.seen_by(game.current()))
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
