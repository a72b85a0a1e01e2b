//! The client and the bot, against stand-ins that the tests start and name.
#![cfg(any(target_os = "linux", windows))]

mod builders;
mod dumps;
mod economy;
mod forecast;
mod others;
mod protocol;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::{self, JoinHandle};

use tempi_bwapi::stand_in::{Rules, Score, Server, Start};
use tempi_bwapi::{Bot, Client, Income};

/// With `TEMPI_FIGURES` set, the tests that make figures run at full size.
fn sized<T>(quick: T, full: T) -> T {
    if std::env::var_os("TEMPI_FIGURES").is_some() { full } else { quick }
}

/// Plays all games at once, since each end of a connection spends most of its time waiting.
fn side_by_side<G: Send, T: Send>(
    games: impl Iterator<Item = G>,
    play: impl Fn(G) -> T + Sync,
) -> Vec<T> {
    thread::scope(|scope| {
        let threads: Vec<_> = games.map(|game| scope.spawn(|| play(game))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn shared(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/broodwar").join(path)
}

fn dump(map: &str) -> Start {
    let path = shared(&format!("bwapi-fixtures/{map}_frame0_buffer.bin"));
    Start::from_dump(&std::fs::read(path).unwrap()).unwrap()
}

fn python() -> Start {
    Start::from_base(&tempi_lab::bundled_base("python_start1").unwrap()).unwrap()
}

fn rules(frames: u32, change: impl FnOnce(&mut Rules)) -> Rules {
    let mut rules = Rules::default();
    rules.frames = frames;
    change(&mut rules);
    rules
}

/// An id that no other test has, and no real game: process ids end at 2^22.
fn fresh_id() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed) << 22 | std::process::id()
}

/// Starts a stand-in that plays one match under each of `matches`.
fn serve(start: &Start, matches: &[Rules]) -> (u32, JoinHandle<Vec<Option<Score>>>) {
    let (id, start, matches) = (fresh_id(), start.clone(), matches.to_vec());
    let server = Server::listen(id).unwrap();
    let game = thread::spawn(move || {
        let mut session = server.accept().unwrap();
        matches.iter().map(|rules| session.play(&start, rules).unwrap()).collect()
    });
    (id, game)
}

/// Lets `client` play one match.
fn with_client<T>(
    start: &Start,
    rules: Rules,
    play: impl FnOnce(&mut Client) -> T,
) -> (T, Option<Score>) {
    let (id, game) = serve(start, &[rules]);
    let outcome = play(&mut Client::connect(Some(id)).unwrap().unwrap());
    (outcome, game.join().unwrap()[0])
}

fn play(bot: Bot, start: &Start, rules: Rules) -> (Income, Score) {
    let (income, score) =
        with_client(start, rules, |client| bot.play(client, |_| ()).unwrap().unwrap());
    assert_eq!(income.minerals, score.unwrap().minerals);
    (income, score.unwrap())
}
