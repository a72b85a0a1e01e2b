//! `bots` and `bench`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::value_parser;
use serde_json::json;
use tempi_arena::Match;
use tempi_bots::{BotSpec, Level};
use tempi_rules::Settings;

use super::load;
use crate::output::{self, Output, WrongCall};

/// List the bots, personalities and levels
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tempi weewar bots\n  tempi weewar bots turtle > mine.toml")]
pub struct BotsArgs {
    /// Print this personality's file, to start your own from
    personality: Option<String>,
}

impl BotsArgs {
    pub fn run(self, out: &Output) -> Result<()> {
        let bots = BotSpec::catalogue();
        if let Some(name) = self.personality {
            let files = || bots.iter().filter_map(|bot| Some((bot.name, bot.file?)));
            let Some((name, file)) = files().find(|file| file.0.eq_ignore_ascii_case(name.trim()))
            else {
                let names: Vec<_> = files().map(|file| file.0).collect();
                return Err(WrongCall(format!(
                    "unknown personality {name:?}; choose from {}",
                    names.join(", ")
                ))
                .into());
            };
            return out.result(&json!({ "name": name, "file": file }), || file.trim_end());
        }
        let bot = |bot: &tempi_bots::Listing| json!({ "name": bot.name, "description": bot.description, "has_levels": bot.has_levels });
        let level =
            |level: &Level| json!({ "name": level.name(), "description": level.description() });
        let value = json!({ "bots": Vec::from_iter(bots.iter().map(bot)), "levels": Vec::from_iter(Level::ALL.iter().map(level)) });
        out.result(&value, || {
            let bots = bots.iter().map(|bot| {
                [
                    format!("{}{}", bot.name, if bot.has_levels { "[:LEVEL]" } else { "" }),
                    bot.description.into(),
                ]
            });
            let levels =
                Level::ALL.iter().map(|level| [level.name().into(), level.description().into()]);
            format!(
                "{}\n\n{}",
                output::table(&["Bot", ""], 2, bots),
                output::table(&["Level", ""], 2, levels)
            )
        })
    }
}

/// Time a bot in fixed games, and print a fingerprint of its play
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tempi weewar bench --bot scripted")]
pub struct Args {
    /// The bot, which takes every seat
    #[arg(long, default_value = "tempi:quick")]
    bot: String,
    /// Map files, folders or bundled names [default: the bundled maps for two]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    maps: Vec<PathBuf>,
    /// The last round of each game
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// Cut the search short after so long in a turn
    #[arg(long, value_name = "MS")]
    time_limit: Option<u64>,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        let mut bot = load::bot(&self.bot)?;
        if let Some(limit) = self.time_limit {
            bot = bot.with_time_limit(Duration::from_millis(limit));
        }
        let maps = super::maps(&self.maps)?;
        let progress = output::progress(maps.len() as u64, "games");
        let (mut fingerprint, mut total, mut turns) = (0_u32, Duration::ZERO, 0);
        let mut slowest = (Duration::ZERO, "");
        for (name, map) in &maps {
            let mut settings = Settings::new(map);
            settings.round_limit = Some(self.rounds);
            let bots = vec![bot.clone(); settings.seats.len()];
            let mut game = Match::new(map.clone(), settings, &bots, 1)?;
            let mut before = Duration::ZERO;
            while game.play_turn()? {
                let now = game.thinking().map(|bot| bot.0).sum();
                slowest = slowest.max((now - before, name));
                (before, turns) = (now, turns + 1);
            }
            total += before;
            fingerprint = fingerprint.rotate_left(5) ^ game.fingerprint();
            progress.inc(1);
        }
        progress.finish_and_clear();
        let (fingerprint, games) = (format!("{fingerprint:08x}"), maps.len());
        let (mean, most, map) = (
            total.as_secs_f64() * 1e3 / f64::from(turns),
            slowest.0.as_secs_f64() * 1e3,
            slowest.1,
        );
        let value = json!({
            "fingerprint": fingerprint, "games": games, "turns": turns,
            "ms_per_turn": mean, "slowest_ms": most, "slowest_map": map,
        });
        out.result(&value, || {
            format!("{bot}: {games} games, {turns} turns, {mean:.2} ms a turn; the slowest took {most:.1} ms, on {map}\nFingerprint {fingerprint}")
        })
    }
}
