//! The army on a terminal: a log that scrolls above a table that is redrawn.

use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};
use tempi_eliza::wire::Phase;
use tempi_eliza::{AccountStatus, GameStatus, Status};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::output::table;

/// Both tables and their headings fit a terminal of 24 lines.
const LIVE_ACCOUNTS: usize = 8;
const LIVE_GAMES: usize = 8;
const SUMMARY_GAMES: usize = 20;

/// The live table. Off a terminal only the log is written.
#[derive(Clone)]
pub struct LiveTable(ProgressBar);

impl LiveTable {
    pub fn begin(verbose: bool, with_table: bool) -> Self {
        let style = ProgressStyle::with_template("{msg}").expect("the template is well formed");
        let bar = if with_table { ProgressBar::no_length() } else { ProgressBar::hidden() };
        let live = Self(bar.with_style(style));
        // Tempi's own lines only: a library's could show a request's headers.
        let filter =
            Targets::new().with_target("tempi", if verbose { Level::DEBUG } else { Level::INFO });
        let log = live.clone();
        let lines = tracing_subscriber::fmt::layer().with_target(false).with_ansi(false);
        tracing_subscriber::registry()
            .with(lines.with_writer(move || log.clone()))
            .with(filter)
            .init();
        live
    }

    pub fn draw(&self, status: impl FnOnce() -> Status) {
        if !self.0.is_hidden() {
            self.0.set_message(format!("\n{}", tables(&status(), LIVE_ACCOUNTS, LIVE_GAMES)));
        }
    }

    pub fn end(&self) {
        self.0.finish_and_clear();
    }
}

impl Write for LiveTable {
    /// A log that nobody reads any more is no reason to stop playing.
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let _ = self.0.suspend(|| io::stderr().write_all(line));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn summary(status: &Status) -> String {
    tables(status, usize::MAX, SUMMARY_GAMES)
}

/// Each account or game that the army could not deal with, and why.
pub fn problems(status: &Status) -> Vec<String> {
    let mut problems = Vec::new();
    for AccountStatus { name, problem, games, .. } in &status.accounts {
        problems.extend(problem.iter().map(|problem| format!("{name}: {problem}")));
        for GameStatus { listing, problem, .. } in games {
            problems.extend(problem.iter().map(|it| format!("{name}, game {}: {it}", listing.id)));
        }
    }
    problems
}

/// What most needs a person's eye comes first, so it is what remains when rows are left out.
fn tables(status: &Status, most_accounts: usize, most_games: usize) -> String {
    let mut accounts: Vec<_> = status.accounts.iter().collect();
    accounts.sort_by_key(|account| account.problem.is_none());
    let mut rows: Vec<_> = accounts.iter().take(most_accounts).map(|it| account_row(it)).collect();
    if accounts.len() > 1 {
        let label = match accounts.len() - rows.len() {
            0 => "all".to_owned(),
            hidden => format!("all ({hidden} more)"),
        };
        let totals = accounts.iter().map(|account| figures(account));
        let totals = totals.fold([0; 6], |sum, row| std::array::from_fn(|at| sum[at] + row[at]));
        rows.push(
            [label, String::new()].into_iter().chain(totals.map(|it| it.to_string())).collect(),
        );
    }
    let header = ["account", "bot", "games", "invited", "turns", "won", "lost", "drawn"];
    let mut text = table(&header, 2, rows);

    let games = status.accounts.iter().flat_map(|it| it.games.iter().map(move |game| (it, game)));
    let mut games: Vec<_> = games.collect();
    games.sort_by_key(|(_, it)| {
        (it.problem.is_none(), !it.listing.is_live(), u32::MAX - it.listing.id)
    });
    if !games.is_empty() {
        let rows = games.iter().take(most_games).map(|(account, game)| game_row(account, game));
        text += "\n\n";
        text += &table(&["game", "name", "account", "state", "round"], 4, rows);
    }
    if games.len() > most_games {
        text += &format!("\n and {} more", games.len() - most_games);
    }
    let problems = problems(status);
    for problem in problems.iter().take(most_accounts / 4) {
        text += &format!("\n ! {problem}");
    }
    text
}

fn figures(account: &AccountStatus) -> [u32; 6] {
    let live = account.games.iter().filter(|game| game.listing.is_live());
    let count =
        |invited| live.clone().filter(|game| game.listing.invited == invited).count() as u32;
    [count(false), count(true), account.turns, account.wins, account.losses, account.draws]
}

fn account_row(account: &AccountStatus) -> Vec<String> {
    let mark = if account.problem.is_some() { " !" } else { "" };
    let names = [format!("{}{mark}", short(&account.name)), short(&account.bot)];
    names.into_iter().chain(figures(account).map(|figure| figure.to_string())).collect()
}

fn game_row(account: &AccountStatus, game: &GameStatus) -> [String; 5] {
    let listing = &game.listing;
    let state = match (listing.result, listing.phase) {
        (Some(result), _) => result.name(),
        _ if game.problem.is_some() => "failing !",
        _ if game.in_hand => "playing",
        _ if listing.invited => "invited",
        _ if listing.my_turn => "our turn",
        (_, Phase::Lobby) => "not begun",
        (_, Phase::Running) => "their turn",
        _ => "over",
    };
    let round = game.round.map(|round| round.to_string()).unwrap_or_default();
    [listing.id.to_string(), short(&listing.name), short(&account.name), state.to_owned(), round]
}

fn short(name: &str) -> String {
    const WIDTH: usize = 24;
    match name.char_indices().nth(WIDTH) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    }
}
