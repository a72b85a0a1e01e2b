//! The bot of one account in one game, and what is done when it fails.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use tempi_bots::Bot;
use tempi_rules::{Action, Forfeit, Game};
use tracing::warn;

use super::context::{Context, Session};
use crate::wire::plain;

/// A bot that fails so often in one turn has that turn ended for it.
const FAILURES_IN_A_TURN: u32 = 2;

#[derive(Default)]
pub(super) struct Player {
    bot: Option<Box<dyn Bot>>,
    /// The round in which it last failed, and how often it did.
    failures: (u32, u32),
}

impl Player {
    /// The bot's next action, or the end of the turn if it has none that the rules allow.
    pub fn act(&mut self, context: &Context, session: &Session, id: u32, game: &Game) -> Action {
        let name = session.client.name();
        loop {
            let make = || (session.account.make_bot)(seed(name, id));
            let act = AssertUnwindSafe(|| self.bot.get_or_insert_with(make).try_act(game));
            let failure = match context.bot_pool.install(|| catch_unwind(act)) {
                Ok(Ok(action)) => match game.check(action) {
                    Ok(_) => return action,
                    Err(refusal) => format!("it gave an order against the rules ({refusal})"),
                },
                Ok(Err(forfeit)) => explain(&forfeit),
                Err(_) => "it crashed".to_owned(),
            };
            self.stop();
            session.counts.bot_failures.fetch_add(1, Relaxed);
            let earlier = if self.failures.0 == game.round() { self.failures.1 } else { 0 };
            self.failures = (game.round(), earlier + 1);
            if earlier + 1 >= FAILURES_IN_A_TURN {
                warn!("{name}, game {id}: the bot failed again, so its turn is ended: {failure}");
                return Action::EndTurn;
            }
            warn!("{name}, game {id}: the bot failed, and is started afresh: {failure}");
        }
    }

    pub fn is_started(&self) -> bool {
        self.bot.is_some()
    }

    /// Shows the bot how its game ended.
    pub fn finish(&mut self, context: &Context, game: &Game) {
        if let Some(bot) = &mut self.bot {
            let _ =
                context.bot_pool.install(|| catch_unwind(AssertUnwindSafe(|| bot.finish(game))));
        }
    }

    /// Drops the bot, which for a program means waiting a moment for it to exit.
    pub fn stop(&mut self) {
        let _ = catch_unwind(AssertUnwindSafe(|| drop(self.bot.take())));
    }
}

/// The cause, and the end of the program's standard error, made safe for a terminal.
fn explain(forfeit: &Forfeit) -> String {
    let stderr = forfeit.stderr.lines().map(|line| format!("\n  | {}", plain(line)));
    plain(&forfeit.message) + &stderr.collect::<String>()
}

/// A bot's luck depends on its account and its game alone, so that games can be repeated.
fn seed(account: &str, game: u32) -> u64 {
    // FNV-1a, since the standard library's hash may change with the compiler.
    let bytes = account.to_lowercase().into_bytes().into_iter().chain(game.to_le_bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
