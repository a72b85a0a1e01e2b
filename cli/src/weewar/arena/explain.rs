//! `explain`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use tempi_rules::{Game, Replay, Seat};

use super::super::{board, load};
use crate::output::Output;

/// Show what a bot would do in a turn of a saved game, and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tempi weewar explain game.jsonl --round 8 --seat red")]
pub struct Args {
    /// A replay, from `match --save` or a server
    file: PathBuf,
    /// The round [default: the middle of the game]
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// Whose turn, by colour [default: the first to move in that round]
    #[arg(long, value_name = "COLOUR")]
    seat: Option<Seat>,
    /// The bot to ask
    #[arg(long, default_value = "tempi")]
    bot: String,
    /// Decides the bot's whims
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        let (bot, replay) = (load::bot(&self.bot)?, load::replay(&self.file)?);
        let rounds = replay.game().round();
        let round = self.round.unwrap_or(rounds.div_ceil(2));
        let game = turn(&replay, round, self.seat).with_context(|| {
            let whose = self.seat.map_or_else(String::new, |seat| format!(" of {seat}"));
            format!(
                "{}: there is no turn{whose} in round {round}; the game has rounds 1 to {rounds}",
                self.file.display()
            )
        })?;
        let seat = game.current();
        let explanation = tempi_bots::explain(&game, &mut bot.build(self.seed));
        let (chance, steps) = (explanation.win_chance, &explanation.steps);
        out.result(&json!({ "round": round, "seat": seat, "win_chance": chance, "steps": steps }), || {
            let mut text = format!(
                "{}\n\nRound {round}, {seat} to move, with about a {:.0}% chance to win.\nIf every battle goes as expected, {bot} plays:\n",
                board::draw(&game),
                100.0 * chance,
            );
            for (number, step) in (1..).zip(steps) {
                text += &format!("\n{number:>3}. {}\n     {}", step.summary, step.reasons.join("; "));
            }
            text + &format!("\n{:>3}. The turn ends", steps.len() + 1)
        })
    }
}

/// The game as a turn begins.
fn turn(replay: &Replay, round: u32, seat: Option<Seat>) -> Option<Game> {
    let (mut game, mut events) = (replay.start().clone(), replay.events().iter());
    while game.round() != round || seat.is_some_and(|seat| seat != game.current()) {
        game.apply(*events.next()?).ok()?;
    }
    Some(game).filter(|game| game.ending().is_none())
}
