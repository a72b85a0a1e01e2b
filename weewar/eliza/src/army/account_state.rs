//! What the schedule knows of one account: its games, and what is due when.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tracing::info;

use super::context::Session;
use super::failures::Failures;
use super::poll::FailingGames;
use super::turn::GameCache;
use super::{AccountStatus, GameStatus};
use crate::wire::{Listing, Verdict};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TurnState {
    Waiting,
    Queued,
    /// `again` is set if its next turn comes before this one has reported back.
    Playing {
        again: bool,
    },
}

pub(super) struct GameEntry {
    pub listing: Listing,
    pub turn: TurnState,
    pub cache: Option<Box<GameCache>>,
    pub round: Option<u32>,
    pub failures: Option<Failures>,
}

pub(super) struct AccountState {
    pub entries: BTreeMap<u32, GameEntry>,
    /// The games whose turn waits for a free thread, longest wait first.
    pub queue: VecDeque<u32>,
    pub polling: bool,
    /// When the latest poll began.
    pub polled_at: Instant,
    pub next_poll: Instant,
    /// The wait between polls: short after the account has acted, then doubling.
    pub poll_gap: Duration,
    /// The army's count of changes when the last good poll began.
    pub seen_changes: Option<u64>,
    pub failures: Option<Failures>,
    pub creation_failures: Option<Failures>,
    /// Why the server would not create a game.
    pub creation_refusal: Option<String>,
    wins: u32,
    losses: u32,
    draws: u32,
}

impl AccountState {
    pub fn new(poll_gap: Duration) -> Self {
        Self {
            entries: BTreeMap::new(),
            queue: VecDeque::new(),
            polling: false,
            polled_at: Instant::now(),
            next_poll: Instant::now(),
            poll_gap,
            seen_changes: None,
            failures: None,
            creation_failures: None,
            creation_refusal: None,
            wins: 0,
            losses: 0,
            draws: 0,
        }
    }

    /// Brings the next poll forward, unless polls are failing and have their own time.
    pub fn poll_by(&mut self, time: Instant) {
        if self.failures.is_none() {
            self.next_poll = self.next_poll.min(time);
        }
    }

    /// Whether the server has turned it away from the start.
    pub fn is_locked_out(&self) -> bool {
        self.seen_changes.is_none() && self.failures.as_ref().is_some_and(Failures::is_locked_out)
    }

    pub fn failing(&self, now: Instant) -> FailingGames {
        let such = |test: &dyn Fn(&Failures) -> bool| {
            let entries =
                self.entries.iter().filter(|(_, it)| it.failures.as_ref().is_some_and(test));
            entries.map(|(&id, _)| id).collect()
        };
        FailingGames {
            backing_off: such(&|it| it.retry > now),
            broken: such(&|it| it.is_broken()),
            no_new_game: self.creation_failures.as_ref().is_some_and(|it| it.retry > now),
        }
    }

    /// Takes in a list of games that is sorted by id. Gives the caches of those that are over.
    pub fn update(&mut self, games: Vec<Listing>, session: &Session) -> Vec<(u32, Box<GameCache>)> {
        let first = self.seen_changes.is_none();
        let live =
            |id| games.binary_search_by_key(&id, |it| it.id).is_ok_and(|at| games[at].is_live());
        if first || self.entries.iter().any(|(&id, entry)| entry.listing.is_live() && !live(id)) {
            session.store.keep_only(live);
        }
        self.queue.retain(|&id| live(id));
        let over = self.entries.iter_mut().filter(|(id, _)| !live(**id));
        let over = over.filter_map(|(&id, entry)| Some((id, entry.cache.take()?))).collect();
        let mut old = std::mem::take(&mut self.entries);
        for listing in games {
            let known = old.remove(&listing.id);
            if let Some(verdict) = listing.result
                && known.as_ref().is_none_or(|entry| entry.listing.result.is_none())
            {
                self.count(verdict);
                if !first {
                    info!("{}, game {}: {}", session.client.name(), listing.id, verdict.name());
                }
            }
            let (turn, cache, round, failures) = match known {
                Some(it) if listing.is_live() => (it.turn, it.cache, it.round, it.failures),
                _ => (TurnState::Waiting, None, known.and_then(|entry| entry.round), None),
            };
            let failures = failures.filter(|_| listing.my_turn || listing.invited);
            self.entries.insert(listing.id, GameEntry { listing, turn, cache, round, failures });
        }
        // A turn in hand must not be begun twice, even if its game drops out of one list.
        let in_hand = |entry: &GameEntry| matches!(entry.turn, TurnState::Playing { .. });
        self.entries.extend(old.into_iter().filter(|(_, entry)| in_hand(entry)));
        over
    }

    fn count(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Victory => self.wins += 1,
            Verdict::Draw => self.draws += 1,
            _ => self.losses += u32::from(verdict.is_loss()),
        }
    }

    /// Queues every turn that the list shows, and has those that must rest looked at afterwards.
    pub fn queue_turns(&mut self, now: Instant) {
        for (&id, entry) in &mut self.entries {
            if let Some(failures) = entry.failures.as_ref().filter(|failures| failures.retry > now)
            {
                self.next_poll = self.next_poll.min(failures.retry);
            } else if entry.listing.my_turn && entry.turn == TurnState::Waiting {
                entry.turn = TurnState::Queued;
                self.queue.push_back(id);
            }
        }
    }

    /// Queues a turn that is known to have come, with no poll. False if the game is not listed.
    pub fn queue_turn(&mut self, id: u32) -> bool {
        let joined = |entry: &&mut GameEntry| entry.listing.is_live() && !entry.listing.invited;
        let Some(entry) = self.entries.get_mut(&id).filter(joined) else { return false };
        entry.listing.my_turn = true;
        match &mut entry.turn {
            TurnState::Waiting => {
                entry.turn = TurnState::Queued;
                self.queue.push_back(id);
            }
            TurnState::Queued => {}
            TurnState::Playing { again } => *again = true,
        }
        true
    }

    pub fn status(&self, session: &Session) -> AccountStatus {
        let problem =
            |failures: &Option<Failures>| failures.as_ref().map(|it| it.error.to_string());
        let game = |entry: &GameEntry| GameStatus {
            listing: entry.listing.clone(),
            round: entry.round,
            in_hand: matches!(entry.turn, TurnState::Playing { .. }),
            problem: problem(&entry.failures),
        };
        AccountStatus {
            name: session.client.name().to_owned(),
            bot: session.account.bot_name.clone(),
            problem: problem(&self.failures)
                .or_else(|| {
                    Some(format!("cannot create a game: {}", problem(&self.creation_failures)?))
                })
                .or_else(|| self.creation_refusal.clone()),
            wins: self.wins,
            losses: self.losses,
            draws: self.draws,
            turns: session.counts.turns.load(Relaxed),
            refused_orders: session.counts.refused.load(Relaxed),
            lost_replies: session.counts.lost.load(Relaxed),
            bot_failures: session.counts.bot_failures.load(Relaxed),
            games: self.entries.values().map(game).collect(),
        }
    }
}
