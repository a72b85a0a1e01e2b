//! What the schedule knows of one account: its games, and what is due when.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tracing::{info, warn};

use super::crew::Member;
use super::poll::Setbacks;
use super::turn::Kit;
use super::{AccountStatus, GameStatus};
use crate::ClientError;
use crate::client::backoff;
use crate::wire::{Listing, Verdict};

/// So many bad answers in a row are no accident, as a single cut reply may be.
const BROKEN: u32 = 3;

/// A run of failures at one task.
pub(super) struct Trouble {
    pub error: ClientError,
    pub since: Instant,
    pub retry: Instant,
    failures: u32,
    /// Those of the failures that were bad answers, rather than none.
    pub faults: u32,
}

impl Trouble {
    /// Adds a failure to a run, or begins one. Gives the time for the next try.
    pub fn note(run: &mut Option<Self>, error: ClientError, task: std::fmt::Arguments) -> Instant {
        let now = Instant::now();
        let old = run.take();
        let (since, failures, faults) =
            old.as_ref().map_or((now, 0, 0), |it| (it.since, it.failures, it.faults));
        let faults = faults + u32::from(error.is_fault());
        let newly_locked_out = error.is_lockout() && old.is_none_or(|old| old.error != error);
        if newly_locked_out || (error.is_fault() && faults == BROKEN) {
            warn!("{task}: {error}");
        }
        // A wrong token is tried again, since the account may yet be made, but at the slowest pace.
        let failures = if error.is_lockout() { u32::MAX } else { failures.saturating_add(1) };
        let retry = now + backoff(failures);
        *run = Some(Self { error, since, retry, failures, faults });
        retry
    }

    /// Whether it has gone on for too long to keep an army from ending.
    pub fn is_hopeless(&self, patience: Duration) -> bool {
        self.error.is_lockout() || self.since.elapsed() >= patience
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Waiting,
    Queued,
    /// `again` is set if its next turn comes before this one has reported back.
    InHand {
        again: bool,
    },
}

pub(super) struct Table {
    pub listing: Listing,
    pub progress: Progress,
    pub kit: Option<Box<Kit>>,
    pub round: Option<u32>,
    pub trouble: Option<Trouble>,
}

pub(super) struct Desk {
    pub tables: BTreeMap<u32, Table>,
    /// The games whose turn waits for a free hand, longest wait first.
    pub queue: VecDeque<u32>,
    pub polling: bool,
    pub next_poll: Instant,
    /// The wait between polls: short after the account has acted, then doubling.
    pub poll_gap: Duration,
    /// The army's count of changes when the last good poll began.
    pub seen_changes: Option<u64>,
    pub trouble: Option<Trouble>,
    wins: u32,
    losses: u32,
    draws: u32,
}

impl Desk {
    pub fn new(poll_gap: Duration) -> Self {
        Self {
            tables: BTreeMap::new(),
            queue: VecDeque::new(),
            polling: false,
            next_poll: Instant::now(),
            poll_gap,
            seen_changes: None,
            trouble: None,
            wins: 0,
            losses: 0,
            draws: 0,
        }
    }

    /// Brings the next poll forward, unless polls are failing and have their own time.
    pub fn poll_by(&mut self, time: Instant) {
        if self.trouble.is_none() {
            self.next_poll = self.next_poll.min(time);
        }
    }

    pub fn setbacks(&self, now: Instant) -> Setbacks {
        let such = |test: &dyn Fn(&Trouble) -> bool| {
            let tables = self.tables.iter().filter(|(_, it)| it.trouble.as_ref().is_some_and(test));
            tables.map(|(&id, _)| id).collect()
        };
        Setbacks { resting: such(&|it| it.retry > now), broken: such(&|it| it.faults >= BROKEN) }
    }

    /// Takes in a list of games that is sorted by id.
    pub fn update(&mut self, games: Vec<Listing>, member: &Member) {
        let first = self.seen_changes.is_none();
        let live =
            |id| games.binary_search_by_key(&id, |it| it.id).is_ok_and(|at| games[at].is_live());
        if first || self.tables.iter().any(|(&id, table)| table.listing.is_live() && !live(id)) {
            member.store.keep_only(live);
        }
        self.queue.retain(|&id| live(id));
        let mut old = std::mem::take(&mut self.tables);
        for listing in games {
            let known = old.remove(&listing.id);
            if let Some(verdict) = listing.result
                && known.as_ref().is_none_or(|table| table.listing.result.is_none())
            {
                self.count(verdict);
                if !first {
                    info!("{}, game {}: {}", member.client.name(), listing.id, verdict.name());
                }
            }
            let (progress, kit, round, trouble) = match known {
                Some(it) if listing.is_live() => (it.progress, it.kit, it.round, it.trouble),
                _ => (Progress::Waiting, None, known.and_then(|table| table.round), None),
            };
            let trouble = trouble.filter(|_| listing.my_turn || listing.invited);
            self.tables.insert(listing.id, Table { listing, progress, kit, round, trouble });
        }
        // A turn in hand must not be begun twice, even if its game drops out of one list.
        let in_hand = |table: &Table| matches!(table.progress, Progress::InHand { .. });
        self.tables.extend(old.into_iter().filter(|(_, table)| in_hand(table)));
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
        for (&id, table) in &mut self.tables {
            if let Some(trouble) = table.trouble.as_ref().filter(|trouble| trouble.retry > now) {
                self.next_poll = self.next_poll.min(trouble.retry);
            } else if table.listing.my_turn && table.progress == Progress::Waiting {
                table.progress = Progress::Queued;
                self.queue.push_back(id);
            }
        }
    }

    /// Queues a turn that is known to have come, with no poll. False if the game is not listed.
    pub fn call(&mut self, id: u32) -> bool {
        let joined = |table: &&mut Table| table.listing.is_live() && !table.listing.invited;
        let Some(table) = self.tables.get_mut(&id).filter(joined) else { return false };
        table.listing.my_turn = true;
        match &mut table.progress {
            Progress::Waiting => {
                table.progress = Progress::Queued;
                self.queue.push_back(id);
            }
            Progress::Queued => {}
            Progress::InHand { again } => *again = true,
        }
        true
    }

    pub fn status(&self, member: &Member) -> AccountStatus {
        let problem = |trouble: &Option<Trouble>| trouble.as_ref().map(|it| it.error.to_string());
        let game = |table: &Table| GameStatus {
            listing: table.listing.clone(),
            round: table.round,
            in_hand: matches!(table.progress, Progress::InHand { .. }),
            problem: problem(&table.trouble),
        };
        AccountStatus {
            name: member.client.name().to_owned(),
            bot: member.account.bot_name.clone(),
            problem: problem(&self.trouble),
            wins: self.wins,
            losses: self.losses,
            draws: self.draws,
            turns: member.counts.turns.load(Relaxed),
            refused_orders: member.counts.refused.load(Relaxed),
            lost_replies: member.counts.lost.load(Relaxed),
            games: self.tables.values().map(game).collect(),
        }
    }
}
