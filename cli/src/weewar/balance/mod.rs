//! `maps balance`.

mod report;

use std::path::PathBuf;
use std::sync::Once;

use anyhow::{Context, Result};
use clap::value_parser;
use tempi_arena::{Balance, BalanceOptions, BalanceTest, Fairness, Phase, Sample};
use tempi_rules::{Credits, SetupError};

use super::{experiment, load};
use crate::output::{self, Output, WrongCall};

/// Let a bot play a map from every seat, and find the starting credits that make it fair
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tempi weewar maps balance lake --report lake.html\n  \
                        tempi weewar maps balance lake --credits 200,300 --seed 2 --no-search")]
pub struct Args {
    /// A map file, or a bundled map's name
    map: PathBuf,
    /// Games for the verdict; finding credits takes two to five times as many again
    #[arg(long, value_name = "N", default_value_t = BalanceOptions::DEFAULT_GAMES, value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    /// Decides the dice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Who plays every seat (see `bots`)
    #[arg(long, default_value = BalanceOptions::DEFAULT_BOT)]
    bot: String,
    /// What each seat starts with, in order of play [default: the map's]
    #[arg(long, value_name = "N,N,…", value_delimiter = ',', value_parser = experiment::credits)]
    credits: Option<Vec<Credits>>,
    /// The last round; a game is then drawn [default: 30 for each seat, and more on a large map]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// Play each game to its end, even when one seat is clearly winning
    #[arg(long)]
    play_out: bool,
    /// Give the verdict alone, and look for no credits
    #[arg(long)]
    no_search: bool,
    /// Also write a web page, with a heat map of the fighting
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<()> {
        let map = load::map(&self.map)?;
        let mut options = BalanceOptions::default();
        options.bot = load::bot(&self.bot)?;
        (options.games, options.seed, options.rounds) = (self.games, self.seed, self.rounds);
        options.credits = self.credits;
        (options.play_out, options.find_credits) = (self.play_out, !self.no_search);
        map.check_playable().with_context(|| self.map.display().to_string())?;
        let wrong = |error: SetupError| WrongCall(error.to_string());
        let balance = play(BalanceTest::new(map.clone(), options).map_err(wrong)?, out)?;
        // A report that cannot be written must not cost the result.
        let saved = self.report.map(|path| output::save(&path, report::page(&map, &balance)));
        out.result(&balance, || text(&balance))?;
        saved.unwrap_or(Ok(()))
    }
}

fn play(test: BalanceTest, out: &Output) -> Result<Balance> {
    let (bar, first_verdict) = (output::progress(test.progress().1.into(), "games"), Once::new());
    let balance = test.run(|test| {
        let (done, total) = test.progress();
        bar.set_length(total.into());
        bar.set_position(done.into());
        match test.phase() {
            Phase::Searching => bar.set_message("(looking for fair credits)"),
            Phase::Confirming => bar.set_message("(trying them in fresh games)"),
            Phase::Testing if !out.json && !first_verdict.is_completed() => {
                let sample = test.report().sample;
                if sample.verdict != Fairness::Unclear {
                    let said = format!("After {done} games: {}.", sample.headline().to_lowercase());
                    first_verdict.call_once(|| bar.suspend(|| output::note(said)));
                }
            }
            _ => {}
        }
    });
    bar.finish_and_clear();
    Ok(balance?)
}

fn shares(sample: &Sample) -> String {
    let rows = sample
        .seats
        .iter()
        .map(|it| [it.seat.to_string(), it.credits.to_string(), it.wins.to_string(), it.percent()]);
    output::table(&["seat", "credits", "wins", "share"], 1, rows)
}

/// The option that gives a game the suggested credits.
fn credits_option(balance: &Balance) -> Option<String> {
    let amounts: Vec<_> = balance.credits.iter().map(Credits::to_string).collect();
    balance.suggestion().map(|_| format!("--credits {}", amounts.join(",")))
}

fn text(balance: &Balance) -> String {
    let mut parts = vec![format!("{}.", balance.sample.headline()), shares(&balance.sample)];
    parts.push(balance.method());
    if !balance.builds.is_empty() {
        let rows = balance.builds.iter().map(|it| {
            let spending = format!("{:.0}%", it.spending * 100.0);
            [it.unit.to_string(), format!("{:.1}", it.per_game), spending]
        });
        parts.push(output::table(&["built", "a game", "of the credits"], 1, rows));
    }
    if let Some((advice, tried)) = balance.advice().zip(balance.tried.as_ref()) {
        parts.push(format!("{advice} In {} fresh games, with {} drawn:", tried.games, tried.draws));
        parts.push(shares(tried));
    }
    parts.extend(credits_option(balance).map(|it| format!("To play it that way, add {it}")));
    parts.join("\n\n")
}
