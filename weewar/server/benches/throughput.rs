//! Commands a second with 64 clients, beside bare SQLite's commits a second on the same disk.
//!
//! Each client plays both sides of its own games over HTTP, with random legal orders. Every order
//! is a row on disk before its reply. The three subjects take turns, so that they meet the same noise.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/client.rs"]
mod client;

use std::sync::Barrier;
use std::time::{Duration, Instant};

use client::Client;
use rand::seq::{IndexedRandom, IteratorRandom};
use rusqlite::Connection;
use tempfile::TempDir;
use tempi_eliza::wire::{Command, Reply};
use tempi_rules::{Action, Event, Game, Map, Settings, Stage, UnitKind};
use tempi_server::{Data, NewGame, Options, Player, Server};

const CLIENTS: usize = 64;
const STORED: [u32; 2] = [1_000, 10_000];
const LAPS: usize = 7;
const LAP: Duration = Duration::from_secs(2);
const ROUNDS: u32 = 20;
/// More games than a client can finish in a lap.
const GAMES_EACH: usize = 8;

/// Beside the build, since the usual temporary folder may be in memory.
fn folder() -> TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

/// One client: two accounts, and the games between them.
struct Pair {
    logins: [(String, String); 2],
    seats: Vec<Client>,
    waiting: Vec<u32>,
    playing: Option<(u32, Game)>,
    start: Game,
    orders: usize,
}

impl Pair {
    /// Gives one order and returns the time to its reply.
    fn step(&mut self) -> Duration {
        let (id, game) = self.playing.get_or_insert_with(|| {
            let id = self.waiting.pop().expect("raise GAMES_EACH");
            self.seats
                .iter_mut()
                .for_each(|seat| assert_eq!(seat.send(id, "<acceptInvitation/>"), "<ok/>"));
            (id, self.start.clone())
        });
        let action = choose(game).coords(game.board());
        let command = Command::from(action).to_string();
        let began = Instant::now();
        let reply = self.seats[game.current().index()].send(*id, &command);
        let took = began.elapsed();
        let battle = match Reply::parse(reply.as_bytes()).unwrap() {
            Reply::Ok => None,
            Reply::Acted { attack, .. } => attack.map(|attack| attack.battle),
            other => panic!("{command} got {other:?}"),
        };
        game.apply(Event::Act { action, battle }).unwrap();
        self.playing.take_if(|(_, game)| game.ending().is_some());
        self.orders += 1;
        took
    }
}

/// A random action of the next unit that has one, else a build, else the end of the turn.
fn choose(game: &Game) -> Action {
    let (mut actions, random) = (Vec::new(), &mut rand::rng());
    for unit in game.units_of(game.current()).filter(|unit| unit.stage != Stage::Done) {
        game.unit_actions(unit, &mut actions);
        if let Some(&action) = actions.choose(random) {
            return action;
        }
    }
    let build = |at| Some(Action::Build { at, unit: game.builds(at).choose(random)? });
    game.buildings_of(game.current()).find_map(build).unwrap_or(Action::EndTurn)
}

struct Subject {
    pairs: Vec<Pair>,
    server: Server,
    data: Data,
    game: NewGame,
    db: Connection,
    stored_events: usize,
    _folder: TempDir,
}

impl Subject {
    fn new(stored: u32) -> Self {
        let folder = folder();
        let server =
            Server::start(Options::new(folder.path()).listen(([127, 0, 0, 1], 0).into())).unwrap();
        let data = Data::open(folder.path()).unwrap();
        let map = Map::bundled("lake").unwrap();
        let mut game = NewGame::new(data.add_map(&map).unwrap(), Vec::new());
        // ELIZA joins a Battleship's move to its next attack, which this simple client does not follow.
        (game.round_limit, game.disabled) = (Some(ROUNDS), [UnitKind::Battleship].into());
        let mut settings = Settings::new(&map);
        (settings.round_limit, settings.disabled) = (game.round_limit, game.disabled.clone());
        let start = Game::new(map, &settings).unwrap();
        let pair = |index| Pair {
            logins: ["blue", "red"].map(|side| {
                let (account, token) = data.add_account(&format!("ai_{side}{index}")).unwrap();
                (account.name, token)
            }),
            seats: Vec::new(),
            waiting: Vec::new(),
            playing: None,
            start: start.clone(),
            orders: 0,
        };
        let pairs = (0..CLIENTS).map(pair).collect();
        let db = Connection::open(folder.path().join("tempi.sqlite")).unwrap();
        let mut subject = Self { pairs, server, data, game, db, stored_events: 0, _folder: folder };

        // Each client plays one game to its end, and the stored games are copies of those.
        subject.get_ready(1);
        in_parallel(&mut subject.pairs, |pair| {
            while pair.playing.is_some() || !pair.waiting.is_empty() {
                pair.step();
            }
            pair.orders = 0;
        });
        copy_games(&mut subject.db, stored);
        subject.stored_events = events(&subject.db);
        subject
    }

    /// Gives each client games to play, and new connections, since idle ones are closed.
    fn get_ready(&mut self, games: usize) {
        for pair in &mut self.pairs {
            self.game.players = pair.logins.clone().map(|(name, _)| Player::Account(name)).into();
            pair.waiting.resize_with(games, || self.data.new_game(self.game.clone()).unwrap());
        }
        for pair in &mut self.pairs {
            let connect = |(name, token): &(String, String)| {
                Client::new(self.server.address(), Some((name, token)))
            };
            pair.seats = pair.logins.iter().map(connect).collect();
        }
    }

    /// Orders a second, CPU microseconds for each, and the time that each took.
    fn lap(&mut self) -> (f64, f64, Vec<Duration>) {
        self.get_ready(GAMES_EACH);
        let (began, cpu_before) = (Instant::now(), cpu_seconds());
        let play = |pair: &mut Pair| {
            std::iter::from_fn(|| (began.elapsed() < LAP).then(|| pair.step())).collect()
        };
        let times: Vec<Vec<_>> = in_parallel(&mut self.pairs, play);
        let elapsed = began.elapsed();
        let times = times.concat();
        let orders = times.len() as f64;
        (orders / elapsed.as_secs_f64(), (cpu_seconds() - cpu_before) * 1e6 / orders, times)
    }

    fn check(&self) {
        let orders: usize = self.pairs.iter().map(|pair| pair.orders).sum();
        assert_eq!(events(&self.db), self.stored_events + orders, "every order is a stored event");
    }
}

/// Of the whole process. Not a number except on Linux.
fn cpu_seconds() -> f64 {
    let Ok(status) = std::fs::read_to_string("/proc/self/stat") else { return f64::NAN };
    status.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

fn events(db: &Connection) -> usize {
    db.query_row("SELECT count(*) FROM events", [], |row| row.get::<_, u32>(0)).unwrap() as usize
}

fn in_parallel<T: Send>(pairs: &mut [Pair], work: impl Fn(&mut Pair) -> T + Sync) -> Vec<T> {
    let (start, work) = (&Barrier::new(pairs.len()), &work);
    std::thread::scope(|scope| {
        let spawn = |pair| {
            scope.spawn(move || {
                start.wait();
                work(pair)
            })
        };
        let threads: Vec<_> = pairs.iter_mut().map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn copy_games(db: &mut Connection, total: u32) {
    for ids in (CLIENTS as u32 + 1..=total).collect::<Vec<_>>().chunks(500) {
        let copy = db.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate).unwrap();
        for (table, key) in [("games", "id"), ("seats", "game"), ("events", "game")] {
            let others = "SELECT group_concat(name) FROM pragma_table_info(?) WHERE cid > 0";
            let others: String = copy.query_row(others, [table], |row| row.get(0)).unwrap();
            let sql =
                format!("INSERT INTO {table} SELECT ?, {others} FROM {table} WHERE {key} = ?");
            let mut insert = copy.prepare(&sql).unwrap();
            for &id in ids {
                insert.execute([id, 1 + id % CLIENTS as u32]).unwrap();
            }
        }
        copy.commit().unwrap();
    }
}

/// Commits a second, of one row each, with the server's journal and syncing.
fn bare_lap(db: &Connection) -> f64 {
    let mut insert = db.prepare("INSERT INTO events VALUES (?)").unwrap();
    let (began, mut rows) = (Instant::now(), 0);
    while began.elapsed() < LAP {
        rows += insert.execute([r#"{"event":"act","do":"move","from":[1,3],"to":[3,4]}"#]).unwrap();
    }
    rows as f64 / began.elapsed().as_secs_f64()
}

fn spread(mut values: Vec<f64>, places: usize) -> String {
    values.sort_by(f64::total_cmp);
    let [least, median, most] = [0, values.len() / 2, values.len() - 1].map(|index| values[index]);
    format!("{median:.places$} ({least:.places$} to {most:.places$})")
}

fn main() {
    let bare_folder = folder();
    let bare = Connection::open(bare_folder.path().join("bare.sqlite")).unwrap();
    let set_up = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; CREATE TABLE events (event)";
    bare.execute_batch(set_up).unwrap();
    let mut subjects = STORED.map(Subject::new);

    let (mut commits, mut laps) = (Vec::new(), [Vec::new(), Vec::new()]);
    for lap in 0..LAPS {
        commits.push(bare_lap(&bare));
        for index in [lap % 2, 1 - lap % 2] {
            let (rate, cpu, mut times) = subjects[index].lap();
            times.sort_unstable();
            let percentile =
                |percent: usize| times[times.len() * percent / 100].as_secs_f64() * 1000.0;
            laps[index].push([rate, rate / commits[lap], percentile(50), percentile(99), cpu]);
        }
    }

    println!(
        "Median of {LAPS} laps (least to most)\nbare SQLite, commits a second: {}",
        spread(commits, 0)
    );
    for ((subject, laps), stored) in subjects.iter().zip(&laps).zip(STORED) {
        subject.check();
        println!(
            "server with {stored} finished games ({} events), {CLIENTS} clients",
            subject.stored_events
        );
        let figures = [
            ("commands a second", 0),
            ("times bare SQLite", 2),
            ("median reply, ms", 1),
            ("99th percentile, ms", 1),
            ("CPU for a command, its client's included, µs", 0),
        ];
        for (column, (name, places)) in figures.into_iter().enumerate() {
            println!("  {name}: {}", spread(laps.iter().map(|lap| lap[column]).collect(), places));
        }
    }
}
