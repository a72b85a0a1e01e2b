//! Which job runs next, and when the army has finished. Nothing here waits or uses the network.
//!
//! Accounts with a turn to play take one each in rotation, so an account with a hundred games
//! delays another by one turn, not a hundred.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tracing::info;

use super::Until;
use super::account_state::{AccountState, TurnState};
use super::context::{Context, Session};
use super::failures::Failures;
use super::poll::{FailingGames, Poll};
use super::turn::{GameCache, Outcome};
use crate::ClientError;

const POLLS_AT_ONCE: usize = 8;
/// The first wait for an opponent, who may be a bot that answers at once.
const EAGER_GAP: Duration = Duration::from_millis(100);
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
    Poll {
        account: usize,
        changes: u64,
        failing: FailingGames,
    },
    Turn {
        account: usize,
        game: u32,
        cache: Box<GameCache>,
    },
    /// Tells a bot that its game is over, and stops it.
    Finish {
        account: usize,
        game: u32,
        cache: Box<GameCache>,
    },
}

pub(super) struct Schedule {
    pub accounts: Vec<AccountState>,
    pub stopped: bool,
    policy: Policy,
    polls: usize,
    /// The jobs under way that have a bot.
    pub turns: usize,
    /// Games that are over, and whose bots have yet to be told.
    finished: VecDeque<(usize, u32, Box<GameCache>)>,
    /// The account that is first in line for a turn.
    rotation: usize,
    /// Counts what the army has done that could give one of its accounts something to do.
    changes: u64,
    reached_server: bool,
}

impl Schedule {
    pub fn new(accounts: usize, policy: Policy) -> Self {
        let accounts = (0..accounts).map(|_| AccountState::new(policy.poll_gap)).collect();
        Self {
            accounts,
            stopped: false,
            policy,
            polls: 0,
            turns: 0,
            finished: VecDeque::new(),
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
        while let Some((account, game, cache)) = self.finished.pop_front() {
            if cache.player.is_started() {
                self.turns += 1;
                return Some(Job::Finish { account, game, cache });
            }
        }
        let mut accounts = (self.rotation..self.accounts.len()).chain(0..self.rotation);
        let (account, game) =
            accounts.find_map(|at| Some((at, self.accounts[at].queue.pop_front()?)))?;
        self.rotation = account + 1;
        self.turns += 1;
        let entry = self.accounts[account].entries.get_mut(&game).expect("queued games are listed");
        entry.turn = TurnState::Playing { again: false };
        Some(Job::Turn { account, game, cache: entry.cache.take().unwrap_or_default() })
    }

    fn first_to_poll(&self) -> Option<(Instant, usize)> {
        let free = self.accounts.iter().enumerate().filter(|(_, state)| !state.polling);
        free.map(|(account, state)| (state.next_poll, account))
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
        let state = &mut self.accounts[account];
        (state.polling, state.polled_at) = (true, now);
        state.next_poll = now + state.poll_gap;
        state.poll_gap = (state.poll_gap * 2).min(self.policy.poll_gap);
        Some(Job::Poll { account, changes: self.changes, failing: state.failing(now) })
    }

    /// Has an account look at its list after this long, and then often for a while.
    fn wake(&mut self, account: usize, after: Duration) {
        let state = &mut self.accounts[account];
        state.poll_gap = EAGER_GAP.min(self.policy.poll_gap);
        state.poll_by(Instant::now() + after.min(state.poll_gap));
    }

    pub fn polled(
        &mut self,
        context: &Context,
        account: usize,
        changes: u64,
        poll: Result<Poll, ClientError>,
    ) {
        let (session, now) = (&context.sessions[account], Instant::now());
        let (state, name) = (&mut self.accounts[account], session.client.name());
        self.polls -= 1;
        state.polling = false;
        let Poll { games, answers, creation, refusal, mut concerned } = match poll {
            Ok(poll) => poll,
            Err(error) => {
                state.next_poll =
                    Failures::note(&mut state.failures, error, format_args!("{name}"));
                return;
            }
        };
        self.reached_server = true;
        let first = state.seen_changes.is_none();
        let over = state.update(games, session);
        self.finished.extend(over.into_iter().map(|(game, cache)| (account, game, cache)));
        (state.failures, state.seen_changes) = (None, Some(changes));
        for (id, answer) in answers {
            let entry = state.entries.get_mut(&id).expect("answered games are listed");
            match answer {
                Ok(()) => {
                    entry.failures = None;
                    self.changes += 1;
                    concerned.push(account);
                }
                Err(error) => {
                    // It may have been carried out all the same.
                    self.changes += u64::from(entry.failures.is_none() || !error.is_fault());
                    Failures::note(&mut entry.failures, error, format_args!("{name}, game {id}"));
                }
            }
        }
        state.creation_refusal = refusal;
        match creation {
            Some(Ok(())) => {
                state.creation_failures = None;
                self.changes += 1;
                concerned.push(account);
            }
            Some(Err(error)) => {
                self.changes += u64::from(state.creation_failures.is_none());
                Failures::note(
                    &mut state.creation_failures,
                    error,
                    format_args!("{name}, new game"),
                );
            }
            // A game that was in doubt is in the list, or no longer needed.
            None => {
                self.changes += u64::from(
                    state.creation_failures.take_if(|it| it.retry <= state.polled_at).is_some(),
                )
            }
        }
        if let Some(retry) = state.creation_failures.as_ref().map(|it| it.retry) {
            state.poll_by(retry);
        }
        state.queue_turns(now);
        concerned.into_iter().for_each(|other| self.wake(other, Duration::ZERO));
        if first {
            self.advise_if_idle(context);
        }
    }

    /// Says how to get a game, once every account has turned out to have none.
    fn advise_if_idle(&self, context: &Context) {
        let has_none = |(state, session): (&AccountState, &Session)| {
            let listed = state.entries.values().any(|entry| entry.listing.is_live());
            state.seen_changes.is_some() && !listed && session.matchmaker.is_none()
        };
        if self.accounts.iter().zip(&context.sessions).all(has_none) {
            let client = &context.sessions[0].client;
            let (name, server) = (client.name(), client.server().address());
            info!(
                "there are no games to play. To get one, do one of these:\n  \
                 - invite {name} at {server}/new\n  \
                 - let it create its own: put opponents = [\"house:scripted\"] under its [[account]], \
                 or with --account add --opponents house:scripted\n  \
                 - on the server's computer: tempi weewar game new --map lake --players \"{name},house:scripted\""
            );
        }
    }

    /// Gives up the caches of all games, so that their bots can be stopped.
    pub fn take_caches(&mut self) -> Vec<GameCache> {
        let entries = self.accounts.iter_mut().flat_map(|state| state.entries.values_mut());
        let finished = self.finished.drain(..).map(|(_, _, cache)| cache);
        entries.filter_map(|entry| entry.cache.take()).chain(finished).map(|it| *it).collect()
    }

    pub fn played(
        &mut self,
        context: &Context,
        (account, game): (usize, u32),
        cache: Box<GameCache>,
        outcome: Result<Outcome, ClientError>,
    ) {
        self.turns -= 1;
        let (state, session) = (&mut self.accounts[account], &context.sessions[account]);
        let Some(entry) = state.entries.get_mut(&game).filter(|entry| entry.listing.is_live())
        else {
            // The game ended under the turn.
            self.changes += 1;
            self.finished.push_back((account, game, cache));
            return;
        };
        let again = entry.turn == TurnState::Playing { again: true };
        (entry.turn, entry.cache) = (TurnState::Waiting, Some(cache));
        match outcome {
            Ok(Outcome::NotOurs) => (entry.failures, entry.listing.my_turn) = (None, false),
            Ok(Outcome::Played { round, next }) => {
                (entry.failures, entry.listing.my_turn) = (None, false);
                entry.round = round.or(entry.round);
                self.changes += 1;
                let own = next.and_then(|name| context.account_named(&name));
                if !own.is_some_and(|own| self.accounts[own].queue_turn(game)) {
                    // Whoever plays next may be a quick bot, and any of ours may come after it.
                    let plays = |&at: &usize| self.accounts[at].entries.contains_key(&game);
                    let players: Vec<_> =
                        (0..self.accounts.len()).filter(plays).chain(own).collect();
                    players.into_iter().for_each(|player| self.wake(player, EAGER_GAP));
                }
            }
            Err(error) => {
                let hopeless =
                    entry.failures.as_ref().is_some_and(|it| it.is_hopeless(self.policy.patience));
                self.changes += u64::from(!hopeless);
                let task = format_args!("{}, game {game}", session.client.name());
                let retry = Failures::note(&mut entry.failures, error, task);
                state.poll_by(retry);
            }
        }
        if again {
            self.accounts[account].queue_turn(game);
        }
    }

    /// Whether the army should end. If only a fresh look at some accounts is missing, asks for it.
    pub fn is_over(&mut self, now: Instant) -> bool {
        let Policy { until, patience, .. } = self.policy;
        if self.accounts.iter().all(AccountState::is_locked_out) {
            return true;
        }
        if until == Until::Stopped || self.turns > 0 || !self.finished.is_empty() {
            return false;
        }
        let patience = if self.reached_server { patience } else { patience.min(PATIENCE_AT_START) };
        let hopeless =
            |failures: &Option<Failures>| failures.as_ref().map(|it| it.is_hopeless(patience));
        let has_work = |state: &AccountState| {
            hopeless(&state.creation_failures) == Some(false)
                || state.entries.values().any(|entry| match hopeless(&entry.failures) {
                    Some(hopeless) => !hopeless,
                    None => {
                        let joined = entry.listing.is_live() && !entry.listing.invited;
                        entry.turn == TurnState::Queued || (until == Until::Finished && joined)
                    }
                })
        };
        let counted = |state: &AccountState| {
            !state.is_locked_out() && hopeless(&state.failures) != Some(true)
        };
        if self.accounts.iter().any(|state| counted(state) && has_work(state)) {
            return false;
        }
        let mut over = true;
        for state in self.accounts.iter_mut().filter(|state| counted(state)) {
            if state.seen_changes != Some(self.changes) || state.failures.is_some() {
                over = false;
                if !state.polling {
                    state.poll_by(now);
                }
            }
        }
        over
    }
}
