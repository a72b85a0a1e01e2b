//! Which job runs next, and when the army has finished. Nothing here waits or uses the network.
//!
//! Accounts with a turn to play take one each in rotation, so an account with a hundred games
//! delays another by one turn, not a hundred.

use std::time::{Duration, Instant};

use super::Until;
use super::crew::Crew;
use super::desk::{Desk, Progress, Trouble};
use super::poll::{Poll, Setbacks};
use super::turn::{Kit, Outcome};
use crate::ClientError;

const POLLS_AT_ONCE: usize = 8;
/// The first wait for an opponent, who may be a bot that answers at once.
const EAGER_GAP: Duration = Duration::from_millis(100);
/// Bad answers in a row, over about five seconds, after which a turn is passed.
const FAULTS_TO_PASS: u32 = 7;
/// A server that has never answered is more likely a wrong address than an outage.
const PATIENCE_AT_START: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Debug)]
pub(super) struct Policy {
    pub until: Until,
    pub poll_gap: Duration,
    pub turns_at_once: usize,
    pub patience: Duration,
}

pub(super) enum Job {
    Poll { account: usize, changes: u64, setbacks: Setbacks },
    Turn { account: usize, game: u32, kit: Box<Kit>, last_chance: bool },
}

pub(super) struct Schedule {
    pub desks: Vec<Desk>,
    pub stopped: bool,
    policy: Policy,
    polls: usize,
    pub turns: usize,
    /// The account that is first in line for a turn.
    rotation: usize,
    /// Counts what the army has done that could give one of its accounts something to do.
    changes: u64,
    reached_server: bool,
}

impl Schedule {
    pub fn new(accounts: usize, policy: Policy) -> Self {
        let desks = (0..accounts).map(|_| Desk::new(policy.poll_gap)).collect();
        Self {
            desks,
            stopped: false,
            policy,
            polls: 0,
            turns: 0,
            rotation: 0,
            changes: 0,
            reached_server: false,
        }
    }

    pub fn next_job(&mut self, now: Instant) -> Option<Job> {
        self.next_turn().or_else(|| self.next_poll(now))
    }

    fn next_turn(&mut self) -> Option<Job> {
        if self.turns >= self.policy.turns_at_once {
            return None;
        }
        let mut accounts = (self.rotation..self.desks.len()).chain(0..self.rotation);
        let (account, game) =
            accounts.find_map(|at| Some((at, self.desks[at].queue.pop_front()?)))?;
        self.rotation = account + 1;
        self.turns += 1;
        let table = self.desks[account].tables.get_mut(&game).expect("queued games are listed");
        table.progress = Progress::InHand { again: false };
        let last_chance = table.trouble.as_ref().is_some_and(|it| it.faults >= FAULTS_TO_PASS);
        Some(Job::Turn { account, game, kit: table.kit.take().unwrap_or_default(), last_chance })
    }

    fn first_to_poll(&self) -> Option<(Instant, usize)> {
        let free = self.desks.iter().enumerate().filter(|(_, desk)| !desk.polling);
        free.map(|(account, desk)| (desk.next_poll, account))
            .min()
            .filter(|_| self.polls < POLLS_AT_ONCE)
    }

    /// When a job falls due, unless one that is running ends sooner.
    pub fn next_due(&self) -> Option<Instant> {
        self.first_to_poll().map(|(due, _)| due)
    }

    fn next_poll(&mut self, now: Instant) -> Option<Job> {
        let (_, account) = self.first_to_poll().filter(|&(due, _)| due <= now)?;
        self.polls += 1;
        let desk = &mut self.desks[account];
        desk.polling = true;
        desk.next_poll = now + desk.poll_gap;
        desk.poll_gap = (desk.poll_gap * 2).min(self.policy.poll_gap);
        Some(Job::Poll { account, changes: self.changes, setbacks: desk.setbacks(now) })
    }

    pub fn polled(
        &mut self,
        crew: &Crew,
        account: usize,
        changes: u64,
        poll: Result<Poll, ClientError>,
    ) {
        let (member, now) = (&crew.members[account], Instant::now());
        let (desk, name) = (&mut self.desks[account], member.client.name());
        self.polls -= 1;
        desk.polling = false;
        let Poll { games, answers } = match poll {
            Ok(poll) => poll,
            Err(error) => {
                desk.next_poll = Trouble::note(&mut desk.trouble, error, format_args!("{name}"));
                return;
            }
        };
        self.reached_server = true;
        desk.update(games, member);
        (desk.trouble, desk.seen_changes) = (None, Some(changes));
        for (id, answer) in answers {
            let table = desk.tables.get_mut(&id).expect("answered games are listed");
            match answer {
                Ok(()) => {
                    table.trouble = None;
                    self.changes += 1;
                    (desk.next_poll, desk.poll_gap) = (now, EAGER_GAP.min(self.policy.poll_gap));
                }
                Err(error) => {
                    // It may have been carried out all the same.
                    self.changes += u64::from(table.trouble.is_none() || !error.is_fault());
                    Trouble::note(&mut table.trouble, error, format_args!("{name}, game {id}"));
                }
            }
        }
        desk.queue_turns(now);
    }

    pub fn played(
        &mut self,
        crew: &Crew,
        (account, game): (usize, u32),
        kit: Box<Kit>,
        outcome: Result<Outcome, ClientError>,
    ) {
        self.turns -= 1;
        let (desk, member) = (&mut self.desks[account], &crew.members[account]);
        let Some(table) = desk.tables.get_mut(&game).filter(|table| table.listing.is_live()) else {
            // The game ended under the turn.
            self.changes += 1;
            return;
        };
        let again = table.progress == Progress::InHand { again: true };
        (table.progress, table.kit) = (Progress::Waiting, Some(kit));
        match outcome {
            Ok(Outcome::NotOurs) => (table.trouble, table.listing.my_turn) = (None, false),
            Ok(Outcome::Played { round, next }) => {
                (table.trouble, table.listing.my_turn) = (None, false);
                table.round = round.or(table.round);
                self.changes += 1;
                let comrade = next.and_then(|name| crew.member_named(&name));
                if !comrade.is_some_and(|comrade| self.desks[comrade].call(game)) {
                    let desk = &mut self.desks[account];
                    desk.poll_gap = EAGER_GAP.min(self.policy.poll_gap);
                    desk.poll_by(Instant::now() + desk.poll_gap);
                }
            }
            Err(error) => {
                let hopeless =
                    table.trouble.as_ref().is_some_and(|it| it.is_hopeless(self.policy.patience));
                self.changes += u64::from(!hopeless);
                let task = format_args!("{}, game {game}", member.client.name());
                let retry = Trouble::note(&mut table.trouble, error, task);
                desk.poll_by(retry);
            }
        }
        if again {
            self.desks[account].call(game);
        }
    }

    /// Whether the army should end. If only a fresh look at some accounts is missing, asks for it.
    pub fn is_over(&mut self, now: Instant) -> bool {
        let Policy { until, patience, .. } = self.policy;
        let locked_out =
            |desk: &Desk| desk.trouble.as_ref().is_some_and(|it| it.error.is_lockout());
        if !self.reached_server && self.desks.iter().all(locked_out) {
            return true;
        }
        if until == Until::Stopped || self.turns > 0 {
            return false;
        }
        let patience = if self.reached_server { patience } else { patience.min(PATIENCE_AT_START) };
        let hopeless =
            |trouble: &Option<Trouble>| trouble.as_ref().map(|it| it.is_hopeless(patience));
        let has_work = |desk: &Desk| {
            desk.tables.values().any(|table| match hopeless(&table.trouble) {
                Some(hopeless) => !hopeless,
                None => {
                    let joined = table.listing.is_live() && !table.listing.invited;
                    table.progress == Progress::Queued || (until == Until::Finished && joined)
                }
            })
        };
        let counted = |desk: &Desk| hopeless(&desk.trouble) != Some(true);
        if self.desks.iter().any(|desk| counted(desk) && has_work(desk)) {
            return false;
        }
        let mut over = true;
        for desk in self.desks.iter_mut().filter(|desk| counted(desk)) {
            if desk.seen_changes != Some(self.changes) || desk.trouble.is_some() {
                over = false;
                if !desk.polling {
                    desk.poll_by(now);
                }
            }
        }
        over
    }
}
