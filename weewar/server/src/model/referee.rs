//! One game, and what each order does to it.

use std::sync::Arc;

use serde::Serialize;
use tempi_rules::{
    Action, Battle, Coord, Departure, Dice, Event, Game, Map, Refusal, Seat, Settings, UnitKind,
};

use super::{
    AccountId, CallOff, Draft, DraftRequest, Edit, Listing, Millis, Occupant, Origin, SECOND,
    State, Verdict, one_line,
};
use crate::error::{Denial, Error, Result};

const MAX_CHAT_LENGTH: usize = 500;
const MAX_CHAT_LINES: u32 = 10_000;
/// Keeps every game within the size of a replay file. Past it, players can only leave.
const MAX_EVENTS: u32 = 1_000_000;

/// What a player can ask of a game.
#[derive(Clone, Debug)]
pub(crate) enum Order {
    /// Accept an invitation, or take an open seat.
    Accept,
    /// Leave a game that has not started.
    Decline,
    /// The same, for one who has not yet accepted.
    DeclineInvitation,
    /// Call off a game that one has made.
    Cancel,
    /// Change the orders that can still be taken back, or play them.
    Draft(DraftRequest),
    /// Play all of these or none. With `after`, only if the game has exactly that many events.
    Act {
        actions: Vec<Action<Coord>>,
        after: Option<u32>,
    },
    /// Play one action the way ELIZA allows: a move, and the attack or capture that goes with it,
    /// may come as two orders in a row.
    Step(Action<Coord>),
    Leave(Departure),
    Peace(bool),
    Chat(String),
    /// Take the game off one's own list.
    Remove,
    Remind,
}

/// One line of a game's chat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ChatLine {
    /// The id of its game.
    pub game: u32,
    /// Its number in that game, from 0.
    pub id: u32,
    /// Who wrote it.
    pub name: String,
    /// Their seat.
    pub seat: Seat,
    /// What they wrote.
    pub text: String,
    /// When, in Unix milliseconds.
    pub at: i64,
}

/// A row of a game's history.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub index: u32,
    pub event: Event,
    /// Whether, as long as it is the last, the next order may replace it. See [`Order::Step`].
    pub open: bool,
}

/// What an order added to a game.
#[derive(Debug, Default)]
pub(crate) struct Effects {
    pub entries: Vec<Entry>,
    pub line: Option<ChatLine>,
    pub battle: Option<Battle>,
}

/// What one seat has done, for its player's record.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SeatStats {
    pub bases_captured: u32,
    pub built: [u32; UnitKind::ALL.len()],
}

/// A move that the next order may turn into an attack or a capture.
#[derive(Clone, Debug)]
struct OpenMove {
    from: Coord,
    to: Coord,
    after: Game,
}

/// A game with its players.
#[derive(Clone, Debug)]
pub(crate) struct Match {
    pub listing: Listing,
    pub settings: Settings,
    /// The board after `events` events. It holds every player's credits.
    pub game: Game,
    /// How many events are final. An open move is not, so onlookers never see history change.
    pub events: u32,
    /// How many lines of chat there are.
    pub chat: u32,
    /// The numbers of the lines that have been removed.
    pub removed_chat: Vec<u32>,
    pub seat_stats: [SeatStats; 6],
    pub drafts: [Draft; 6],
    pub origin: Option<Origin>,
    pub(super) battles: u32,
    /// The round of the latest battle or capture.
    pub(super) last_progress: u32,
    peace_events: u32,
    open_move: Option<Arc<OpenMove>>,
    reminded: bool,
}

impl Match {
    /// A game before its first event.
    pub fn new(listing: Listing, settings: Settings, map: Arc<Map>) -> Result<Self> {
        let game = Game::new(map, &settings)?;
        let seat_stats = Default::default();
        Ok(Self {
            listing,
            settings,
            game,
            events: 0,
            chat: 0,
            removed_chat: Vec::new(),
            seat_stats,
            drafts: Default::default(),
            origin: None,
            battles: 0,
            last_progress: 0,
            peace_events: 0,
            open_move: None,
            reminded: false,
        })
    }

    /// The board before the first event.
    pub fn start(&self) -> Result<Game> {
        Ok(Game::new(self.game.map().clone(), &self.settings)?)
    }

    /// The board with the open move made, as its player knows it.
    pub fn latest(&self) -> &Game {
        self.open_move.as_ref().map_or(&self.game, |open| &open.after)
    }

    /// How many events have changed the board or whose turn it is.
    pub(super) fn board_changes(&self) -> u32 {
        self.events - self.peace_events + u32::from(self.open_move.is_some())
    }

    /// Whether the unit on this hex has just moved there, and may yet attack or capture.
    pub fn has_open_move_to(&self, at: Coord) -> bool {
        self.open_move.as_ref().is_some_and(|open| open.to == at)
    }

    /// Plays the next row of the history.
    pub fn follow(&mut self, event: Event, open: bool) -> Result<Entry, Refusal> {
        if let Some(made) = self.open_move.take() {
            self.game = Arc::unwrap_or_clone(made).after;
            self.events += 1;
        }
        let entry = Entry { index: self.events, event, open };
        match event {
            Event::Act { action: Action::Move { from, to }, .. } if open => {
                let mut after = self.game.clone();
                after.apply(event)?;
                self.open_move = Some(Arc::new(OpenMove { from, to, after }));
            }
            _ => self.apply(event)?,
        }
        Ok(entry)
    }

    fn apply(&mut self, event: Event) -> Result<(), Refusal> {
        let (mover, bases) = (self.game.current(), Seat::ALL.map(|seat| self.game.bases(seat)));
        self.game.apply(event)?;
        self.events += 1;
        match event {
            Event::Act { action: Action::Build { unit, .. }, .. } => {
                self.seat_stats[mover.index()].built[unit.index()] += 1;
            }
            Event::Act { action: Action::Attack { .. } | Action::Capture { .. }, battle } => {
                self.battles += u32::from(battle.is_some());
                self.last_progress = self.game.round();
            }
            Event::Peace { .. } => self.peace_events += 1,
            _ => {}
        }
        for (seat, before) in Seat::ALL.into_iter().zip(bases) {
            self.seat_stats[seat.index()].bases_captured +=
                self.game.bases(seat).saturating_sub(before);
        }
        Ok(())
    }

    /// Carries out an order. After an error the game may be half changed, so call it on a copy.
    pub fn carry_out(
        &mut self,
        by: &Occupant,
        order: Order,
        dice: &mut impl Dice,
        now: Millis,
    ) -> Result<Effects> {
        let mut effects = Effects::default();
        match order {
            Order::Accept => self.accept(by)?,
            Order::DeclineInvitation if !self.listing.invites(by.id) => Err(Denial::CannotDecline)?,
            Order::Decline | Order::DeclineInvitation => self.decline(by.id, now)?,
            Order::Act { actions, after } => {
                self.check_turn(by.id)?;
                if after.is_some_and(|seen| seen != self.events) {
                    Err(Denial::Stale)?;
                }
                self.act_all(actions, dice, &mut effects)?;
            }
            Order::Draft(request) => {
                let confirmed = self.edit_draft(by.id, request)?;
                self.act_all(confirmed, dice, &mut effects)?;
            }
            Order::Cancel => self.cancel(by.id, now)?,
            Order::Step(action) => {
                self.check_turn(by.id)?;
                let action = self.join_with_open_move(action);
                self.act(action, matches!(action, Action::Move { .. }), dice, &mut effects)?;
            }
            Order::Leave(how) => {
                let seat = self.playing_seat(by.id)?;
                effects.entries.push(self.follow(Event::Leave { seat, how }, false)?);
            }
            Order::Peace(offered) => {
                let seat = self.playing_seat(by.id)?;
                if self.game.side(seat).offers_peace != offered {
                    self.check_room()?;
                    effects.entries.push(self.follow(Event::Peace { seat, offered }, false)?);
                }
            }
            Order::Chat(text) => effects.line = Some(self.say(by, &text, now)?),
            Order::Remove => self.remove(by.id)?,
            Order::Remind => effects.line = self.remind(by, now)?,
        }
        self.update_listing(now);
        self.review_drafts();
        Ok(effects)
    }

    /// If the deadline has passed, removes the current player or calls off the lobby.
    pub fn check_clock(&mut self, now: Millis) -> Result<Effects> {
        let mut effects = Effects::default();
        match self.listing.current {
            _ if self.listing.deadline.is_none_or(|deadline| deadline > now) => {}
            None => self.call_off(CallOff::Expired, now),
            Some(seat) => {
                effects
                    .entries
                    .push(self.follow(Event::Leave { seat, how: Departure::VotedOut }, false)?);
                self.update_listing(now);
                self.review_drafts();
            }
        }
        Ok(effects)
    }

    /// Starts the game once all have accepted, and keeps turn, clock and results in step with the board.
    pub(super) fn update_listing(&mut self, now: Millis) {
        let Self { listing, game, .. } = self;
        if listing.state == State::Finished || !listing.seats.iter().all(|place| place.accepted) {
            return;
        }
        for place in &mut listing.seats {
            place.result = Verdict::of(game, place.seat);
        }
        let current = game.ending().is_none().then(|| game.current());
        if (current, game.round()) != (listing.current, listing.round) {
            listing.state = if current.is_some() { State::Running } else { State::Finished };
            (listing.current, listing.round, listing.changed) = (current, game.round(), now);
            // A house bot waits for the server's cores, which is no fault of its own.
            let timed = current.is_some() && listing.pace > 0 && !listing.waits_for_house();
            listing.deadline = timed.then(|| now + Millis::from(listing.pace) * SECOND);
            self.reminded = false;
            self.listing.rated &= !self.is_unearned_draw();
        }
    }

    /// Gives the actions that the request confirms.
    fn edit_draft(&mut self, by: AccountId, request: DraftRequest) -> Result<Vec<Action<Coord>>> {
        let seat = self.listing.place_of(by).ok_or(Denial::NotAPlayer)?.seat;
        if self.draft(seat).has_answered(request.id) {
            return Ok(Vec::new());
        }
        if !matches!(request.edit, Edit::Dismiss) {
            self.check_turn(by)?;
        }
        if request.basis != self.basis(seat) {
            return Err(Denial::Stale.into());
        }
        let board = self.latest().clone();
        self.drafts[seat.index()].edit(request, &board)
    }

    fn act_all(
        &mut self,
        actions: Vec<Action<Coord>>,
        dice: &mut impl Dice,
        effects: &mut Effects,
    ) -> Result<()> {
        check_batch(&actions)?;
        actions.into_iter().try_for_each(|action| self.act(action, false, dice, effects))
    }

    fn act(
        &mut self,
        action: Action<Coord>,
        open: bool,
        dice: &mut impl Dice,
        effects: &mut Effects,
    ) -> Result<()> {
        self.check_room()?;
        let game = self.latest();
        effects.battle = game.check(action.hexes(game.board())?)?.map(|fight| fight.roll(dice));
        effects.entries.push(self.follow(Event::Act { action, battle: effects.battle }, open)?);
        Ok(())
    }

    /// Takes the open move back into an action that continues it. The rules then judge the whole,
    /// so two orders can do nothing that one could not.
    fn join_with_open_move(&mut self, action: Action<Coord>) -> Action<Coord> {
        let Some(&OpenMove { from: start, to: here, .. }) = self.open_move.as_deref() else {
            return action;
        };
        let whole = match action {
            Action::Attack { from, to, target } if [from, to] == [here; 2] => {
                Action::Attack { from: start, to, target }
            }
            Action::Capture { from, to } if [from, to] == [here; 2] => {
                Action::Capture { from: start, to }
            }
            _ => return action,
        };
        self.open_move = None;
        whole
    }

    pub fn check_turn(&self, by: AccountId) -> Result<(), Denial> {
        self.listing.place_of(by).ok_or(Denial::NotAPlayer)?;
        let to_move = self.listing.to_move().ok_or(Denial::NotRunning)?;
        to_move.is_held_by(by).then_some(()).ok_or(Denial::NotYourTurn)
    }

    fn check_room(&self) -> Result<(), Denial> {
        (self.events < MAX_EVENTS).then_some(()).ok_or(Denial::HistoryFull)
    }

    /// The seat in which an account still plays. Of a house bot's several, the one to move.
    fn playing_seat(&self, by: AccountId) -> Result<Seat, Denial> {
        let first = self.listing.place_of(by).ok_or(Denial::NotAPlayer)?;
        let to_move = self.listing.to_move().ok_or(Denial::NotRunning)?;
        let place = if to_move.is_held_by(by) { to_move } else { first };
        place.result.is_none().then_some(place.seat).ok_or(Denial::AlreadyOut)
    }

    fn say(&mut self, by: &Occupant, text: &str, now: Millis) -> Result<ChatLine> {
        let seat = self.listing.place_of(by.id).ok_or(Denial::NotAPlayer)?.seat;
        let text = one_line(text);
        if !(1..=MAX_CHAT_LENGTH).contains(&text.chars().count()) {
            return Err(Error::Invalid(format!("a message has 1 to {MAX_CHAT_LENGTH} characters")));
        } else if self.chat >= MAX_CHAT_LINES {
            return Err(Error::Invalid(format!("a game has at most {MAX_CHAT_LINES} messages")));
        }
        self.chat += 1;
        Ok(ChatLine {
            game: self.listing.id,
            id: self.chat - 1,
            name: by.name.clone(),
            seat,
            text,
            at: now,
        })
    }

    /// A reminder is a line of chat, once a turn.
    fn remind(&mut self, by: &Occupant, now: Millis) -> Result<Option<ChatLine>> {
        let playing = self.playing_seat(by.id).is_ok();
        let slow = self.listing.to_move().filter(|place| playing && !place.is_held_by(by.id));
        let text = format!("It is your turn, {}.", slow.ok_or(Denial::CannotRemind)?.name());
        let again = std::mem::replace(&mut self.reminded, true);
        (!again).then(|| self.say(by, &text, now)).transpose()
    }
}

/// If an action could follow an attack, a refusal of it would take back dice that fell badly.
fn check_batch(actions: &[Action<Coord>]) -> Result<()> {
    let must_be_last =
        |action: &Action<Coord>| matches!(action, Action::Attack { .. } | Action::EndTurn);
    if actions.iter().rev().skip(1).any(must_be_last) {
        return Err(Error::invalid("an attack or the end of the turn must come last"));
    }
    Ok(())
}
