//! The orders that a player has given on the site and can still take back.
//!
//! The server is their one owner, so every tab and device shows the same ones. An order leaves a
//! draft in three ways only: it is confirmed, it is taken back, or it no longer holds and is listed
//! with the reason until the player has seen that.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use tempi_rules::{Action, Coord, Departure, Event, Game, Refusal, Seat, Status};

use super::{Match, State};
use crate::error::{Error, Result};

const MAX_ACTIONS: usize = 5000;
/// Far more than a player gives in other tabs while one of them waits to send a request again.
const REMEMBERED_REQUESTS: usize = 32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Draft {
    pub actions: Vec<Action<Coord>>,
    pub dropped: Vec<Dropped>,
    /// How often it has changed.
    pub edits: u32,
    /// The ids of the latest requests that changed it.
    requests: VecDeque<u32>,
}

/// An order that no longer holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Dropped {
    action: Action<Coord>,
    why: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Edit {
    /// Add actions that roll no dice and do not end the turn.
    Add(Vec<Action<Coord>>),
    TakeBack,
    /// Play the draft, and then these.
    Confirm(Vec<Action<Coord>>),
    /// The player has seen what was dropped.
    Dismiss,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct DraftRequest {
    pub edit: Edit,
    /// The [`Match::basis`] of the board on which the player gave it.
    pub basis: u32,
    /// A random number. A request that is sent again, as after a lost reply, is carried out once.
    pub id: u32,
}

fn preview(board: &mut Game, action: Action<Coord>) -> Result<(), Refusal> {
    board.apply(Event::Act { action, battle: None })
}

impl Draft {
    pub(super) fn has_answered(&self, request: u32) -> bool {
        self.requests.contains(&request)
    }

    /// Carries out a request on `board`, and gives the actions that are now to be played for good.
    pub(super) fn edit(
        &mut self,
        request: DraftRequest,
        board: &Game,
    ) -> Result<Vec<Action<Coord>>> {
        self.edits += 1;
        self.requests.push_front(request.id);
        self.requests.truncate(REMEMBERED_REQUESTS);
        match request.edit {
            Edit::Add(more) => self.add(more, board)?,
            Edit::TakeBack => drop(self.actions.pop()),
            Edit::Confirm(more) => return Ok([std::mem::take(&mut self.actions), more].concat()),
            Edit::Dismiss => self.dropped.clear(),
        }
        Ok(Vec::new())
    }

    fn add(&mut self, more: Vec<Action<Coord>>, board: &Game) -> Result<()> {
        if more.iter().any(|action| matches!(action, Action::Attack { .. } | Action::EndTurn)) {
            return Err(Error::invalid("this order cannot be taken back"));
        }
        self.actions.extend(more);
        if self.actions.len() > MAX_ACTIONS {
            return Err(Error::Invalid(format!("confirm these {MAX_ACTIONS} orders first")));
        }
        self.played_on(board).map(drop)
    }

    fn played_on(&self, board: &Game) -> Result<Game> {
        let mut board = board.clone();
        self.actions.iter().try_for_each(|&action| preview(&mut board, action))?;
        Ok(board)
    }

    /// Keeps the actions that can still be played. `closed` is the reason why none can, if so.
    fn review(&mut self, board: &Game, closed: Option<&str>) {
        let (mut board, before) = (board.clone(), self.actions.len());
        self.actions.retain(|&action| {
            let why = closed
                .map(str::to_owned)
                .or_else(|| preview(&mut board, action).err().map(|refusal| refusal.to_string()));
            why.map(|why| self.dropped.push(Dropped { action, why })).is_none()
        });
        self.edits += u32::from(self.actions.len() < before);
    }
}

impl Match {
    pub fn draft(&self, seat: Seat) -> &Draft {
        &self.drafts[seat.index()]
    }

    /// A number that grows whenever the board that a seat gives its orders on changes. Chat and
    /// offers of peace leave it as it is.
    pub fn basis(&self, seat: Seat) -> u32 {
        self.board_changes() + self.draft(seat).edits
    }

    /// The board as a viewer is shown it: for the player to move, with their draft.
    pub fn board_for(&self, viewer: Option<Seat>) -> Result<Game> {
        match viewer.filter(|&seat| self.listing.current == Some(seat)) {
            Some(seat) => self.draft(seat).played_on(self.latest()),
            None => Ok(self.game.clone()),
        }
    }

    /// Brings the drafts in line with whatever else has happened to the game.
    pub(super) fn review_drafts(&mut self) {
        for seat in Seat::ALL {
            if !self.draft(seat).actions.is_empty() {
                let (board, closed) = (self.latest().clone(), self.why_no_orders(seat));
                self.drafts[seat.index()].review(&board, closed);
            }
        }
    }

    fn why_no_orders(&self, seat: Seat) -> Option<&'static str> {
        Some(match self.game.side(seat).status {
            _ if self.listing.current == Some(seat) => return None,
            Status::Left(Departure::VotedOut) => "your time ran out",
            Status::Left(_) => "you left the game",
            _ if self.listing.state == State::Finished => "the game is over",
            _ => "your turn was ended from somewhere else",
        })
    }
}
