//! The running programs of house bots, kept from one turn to the next.
//!
//! A game can last for weeks, so only so many are kept, and only for so long. A program that was
//! stopped is started again when its turn comes.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use tempi_bots::Bot;
use tempi_rules::Seat;

use super::lock;
use crate::model::{GameId, Match, State};

const MOST_WAITING: usize = 16;
const LONGEST_WAIT: Duration = Duration::from_secs(600);

struct Waiting {
    game: GameId,
    seat: Seat,
    bot: Box<dyn Bot>,
    since: Instant,
}

/// The programs that wait for their next turn, the longest waiting first.
#[derive(Default)]
pub(super) struct WaitingPrograms(Mutex<Vec<Waiting>>);

impl WaitingPrograms {
    pub fn take(&self, game: GameId, seat: Seat) -> Option<Box<dyn Bot>> {
        let mut waiting = lock(&self.0);
        let place = waiting.iter().position(|it| (it.game, it.seat) == (game, seat))?;
        Some(waiting.remove(place).bot)
    }

    pub fn keep(&self, game: &Match, seat: Seat, bot: Box<dyn Bot>) {
        lock(&self.0).push(Waiting { game: game.listing.id, seat, bot, since: Instant::now() });
        self.finish(game);
        self.sweep();
    }

    /// Tells a game's programs the result, if it is over.
    pub fn finish(&self, game: &Match) {
        if game.listing.state != State::Finished {
            return;
        }
        for mut it in lock(&self.0).extract_if(.., |it| it.game == game.listing.id) {
            let end = game.game.seen_by(it.seat);
            // A game that is called off has no result. Stopping a program can take seconds.
            tokio::task::spawn_blocking(move || end.ending().map(|_| it.bot.finish(&end)));
        }
    }

    /// Stops the programs that are too many, or have waited too long.
    pub fn sweep(&self) {
        let mut waiting = lock(&self.0);
        let stale = waiting.partition_point(|it| it.since.elapsed() > LONGEST_WAIT);
        let stopped = stale.max(waiting.len().saturating_sub(MOST_WAITING));
        for it in waiting.drain(..stopped) {
            tokio::task::spawn_blocking(move || drop(it));
        }
    }
}
