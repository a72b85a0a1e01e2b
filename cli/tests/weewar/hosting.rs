//! A server as its owner runs it: the commands, crashes, a full disk and the manual's bot.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command as Process, Stdio};
use std::sync::mpsc;

use serde_json::{Value, json};
use tempi_eliza::wire::Command;
use tempi_eliza::{Client, ClientError, Login, Server};
use tempi_rules::Map;
use tempi_server::{Data, NewGame, Player, State};

use crate::Desk;

/// `serve` on the folder `data`. Dropping it is `kill -9`.
pub struct Serving {
    pub child: Child,
    pub url: String,
}

impl Serving {
    /// `limit` is the size past which no file may grow, in blocks of 512 bytes.
    pub fn start(desk: &Desk, limit: &str) -> Self {
        let script = format!(
            r#"ulimit -S -f {limit} && exec "$0" weewar serve --listen 0 --data data --json --log debug 2>log"#
        );
        let mut shell = Process::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_tempi")]);
        Self::of(desk, shell)
    }

    pub fn of(desk: &Desk, mut serve: Process) -> Self {
        serve.current_dir(&desk.0).stdout(Stdio::piped());
        let (mut child, mut line) = (serve.spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let started: Value =
            serde_json::from_str(&line).unwrap_or_else(|_| panic!("{}", desk.read("log")));
        Self { child, url: started["url"].as_str().unwrap().into() }
    }

    pub fn client(&self, account: &Value) -> Client {
        let [name, token] = ["name", "token"].map(|field| account[field].as_str().unwrap());
        Client::new(Server::new(&self.url).unwrap(), Login::new(name, token).unwrap())
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub fn accounts(desk: &Desk) -> [Value; 2] {
    ["ai_a", "ai_b"].map(|name| desk.json(&format!("account add {name} --data data")))
}

#[test]
fn the_owners_commands_work_while_the_server_runs() {
    let desk = Desk::new();
    let mut server = Serving::start(&desk, "unlimited");
    let [a, b] = accounts(&desk);
    assert_eq!(desk.run("account add ai_x ai_y --data data", 0).0.lines().count(), 2);
    let id = desk.json("game new --map lake --players AI_A,ai_b --basic --rated --data data")["id"]
        .as_u64()
        .unwrap() as u32;
    let renewed = desk.json("account renew ai_b --data data");
    assert_eq!(server.client(&b).headquarters().unwrap_err(), ClientError::Unauthorized);
    for (account, command) in [
        (&a, Command::AcceptInvitation),
        (&renewed, Command::AcceptInvitation),
        (&a, Command::Surrender),
    ] {
        server.client(account).send(id, command).unwrap();
    }

    assert!(
        desk.run("game list --player ai_b --data data", 0)
            .0
            .contains("ai_a [surrendered], ai_b [victory]")
    );
    assert_eq!(desk.json("game list --unfinished --data data"), json!([]));
    desk.run("game save 1 --data data", 0);
    assert_eq!(desk.json("replay game-1.replay")["winner"], 1);
    desk.run("backup tempi.sqlite --data data", 0);
    assert_eq!(desk.json("account list --data .")[1]["rating"], 1516);

    desk.fails(
        "serve --listen 0 --data data",
        1,
        &format!("already runs on this data folder, at {}", server.url),
    );
    desk.fails("account add AI_A --data data", 1, "the name ai_a is taken");
    desk.fails(
        "game new --map lake --players ai_a,ai_c --data data",
        1,
        "no account named \"ai_c\"",
    );
    desk.fails(
        "game new --map lake --players ai_a,ai_b --disable tnak --data data",
        2,
        "Heavy Tank",
    );
    desk.fails("game new --map 5 --players ai_a,ai_b --data data", 1, "no map 5; `maps import`");
    desk.fails("game new --map lake --players ai_a,turtle --data data", 1, "house:turtle");
    desk.fails("game save 2 --data data", 1, "game 2: there is no such game");
    desk.fails("backup copy --data mistyped", 1, "mistyped: no server has data");
    desk.fails("serve --public-url example.org/a --data other", 1, "https://example.org");

    assert!(
        Process::new("sh")
            .args(["-c", &format!("kill -TERM {}", server.child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert!(server.child.wait().unwrap().success());
    assert!(!desk.0.path().join("data/tempi.sqlite-wal").exists());
    let log = desk.read("log");
    assert!(log.contains("POST /api1/eliza 200") && log.contains("ai_b: victory"), "{log}");
    assert!(!log.contains(a["token"].as_str().unwrap()));
}

#[test]
fn the_owner_changes_accounts_games_maps_and_chat() {
    let desk = Desk::new();
    let (server, [a, _]) = (Serving::start(&desk, "unlimited"), accounts(&desk));
    desk.write("own.json", &Map::bundled("lake").unwrap().to_json().replace("Lake", "Pond"));
    let map = &desk.json("game new --map own.json --players ai_a,ai_b --data data")["map"];
    for text in ["first", "second"] {
        server.client(&a).send(1, Command::Chat(text.into())).unwrap();
    }
    desk.fails("game chat 1 --remove 0,7 --data data", 1, "game 1, line 7: there is no such");
    assert_eq!(desk.json("game chat 1 --remove 0 --data data")[0]["text"], "second");
    desk.run("game cancel 1 --data data", 0);
    desk.fails("game cancel 1 --data data", 1, "not running");
    desk.run(&format!("maps remove {map} --data data"), 0);
    desk.fails(&format!("game new --map {map} --players open:,open: --data data"), 1, "removed");
    for change in ["promote ai_a", "suspend ai_a", "rename ai_a ai_c", "delete ai_b"] {
        desk.run(&format!("account {change} --data data"), 0);
    }
    let list = desk.run("account list --data data", 0).0;
    assert!(list.contains("ai_c  bot, admin, suspended") && list.lines().count() == 2, "{list}");
}

#[test]
fn an_import_keeps_ids_and_makers_and_names_bad_files() {
    let desk = Desk::new();
    let mut map: Value = serde_json::from_str(&Map::bundled("lake").unwrap().to_json()).unwrap();
    (map["id"], map["creator"]) = (json!(38234), json!("A maker"));
    desk.write("a.json", &map.to_string());
    map["name"] = json!("Edited");
    desk.write("b.json", &map.to_string());
    desk.write("c.json", "{\n\"id\": 5,,");
    for _ in 0..2 {
        let (report, problems) = desk.run("maps import . --data data", 1);
        assert_eq!(report, "./b.json is map 1000000\nImported 2 of 3 maps.\n");
        assert!(problems.contains("c.json") && problems.contains("line 2"), "{problems}");
    }
    desk.run("game new --map 38234 --players house:random,open: --data data", 0);
    let replay = Data::open(&desk.0.path().join("data")).unwrap().replay(1).unwrap();
    assert_eq!(
        (replay.game().map().info().id, replay.game().map().maker()),
        (38234, "A maker".into())
    );
}

#[test]
fn the_server_plays_a_personality_after_its_file_is_gone() {
    let desk = Desk::new();
    desk.write(
        "mine.toml",
        "favourites = ['Raider']\ndislikes = ['Trooper', 'Tank']\nlevel = 'deep'",
    );
    let players = "house:mine.toml:quick,house:random";
    desk.run(&format!("game new --map lake --players {players} --rounds 6 --data data"), 0);
    std::fs::remove_file(desk.0.path().join("mine.toml")).unwrap();
    let _server = Serving::start(&desk, "unlimited");
    let data = Data::open(&desk.0.path().join("data")).unwrap();
    while data.games().unwrap()[0].state != State::Finished {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let replay = data.replay(1).unwrap();
    let (seat, name) = replay.players().next().unwrap();
    assert_eq!(name, "mine.toml:quick (house)");
    assert!(replay.game().units_of(seat).any(|unit| unit.kind.name() == "Raider"));
    desk.fails(&format!("game new --map lake --players {players} --data data"), 1, "mine.toml");
}

/// Short rated games, played only by ending turns, with a count of what the server acknowledged.
struct Ledger {
    data: Data,
    accounts: [Value; 2],
    /// For each game from id 1, its acknowledged turns.
    turns: Vec<usize>,
}

impl Ledger {
    const TURNS: usize = 6;

    fn new(desk: &Desk, games: usize) -> Self {
        let (accounts, data) = (accounts(desk), Data::open(&desk.0.path().join("data")).unwrap());
        let players = ["ai_a", "ai_b"].map(|name| Player::Account(name.into()));
        let mut game =
            NewGame::new(data.add_map(&Map::bundled("lake").unwrap()).unwrap(), players.into());
        (game.rated, game.round_limit) = (true, Some(Self::TURNS as u32 / 2));
        let turns = (0..games).map(|_| data.new_game(game.clone()).map(|_| 0).unwrap()).collect();
        Self { data, accounts, turns }
    }

    /// Plays on four threads, each until its first error. `meanwhile` hears of each turn.
    fn play(
        &mut self,
        server: Serving,
        meanwhile: impl FnOnce(Serving, mpsc::Receiver<()>),
    ) -> Vec<ClientError> {
        let ((tell, hear), share) = (mpsc::channel(), self.turns.len().div_ceil(4));
        std::thread::scope(|scope| {
            let mut threads = Vec::new();
            for (first, games) in (1..).step_by(share).zip(self.turns.chunks_mut(share)) {
                let (seats, tell) =
                    (self.accounts.each_ref().map(|account| server.client(account)), tell.clone());
                threads.push(scope.spawn(move || {
                    for (id, turns) in
                        (first..).zip(games).filter(|(_, turns)| **turns < Self::TURNS)
                    {
                        for seat in &seats {
                            match seat.send(id, Command::AcceptInvitation) {
                                Ok(_) | Err(ClientError::Refused(_)) => {}
                                Err(error) => return Err(error),
                            }
                        }
                        while *turns < Self::TURNS {
                            seats[*turns % 2].send(id, Command::FinishTurn)?;
                            *turns += 1;
                            let _ = tell.send(());
                        }
                    }
                    Ok(())
                }));
            }
            drop(tell);
            meanwhile(server, hear);
            threads.into_iter().filter_map(|thread| thread.join().unwrap().err()).collect()
        })
    }

    /// Each game has its acknowledged turns and at most `unanswered` more, and all tables agree.
    fn audit(&mut self, unanswered: usize) {
        let mut draws = 0;
        for (listing, turns) in self.data.games().unwrap().into_iter().zip(&mut self.turns) {
            let replay = self.data.replay(listing.id).unwrap();
            let (stored, game) = (replay.events().len(), replay.game());
            assert!(
                (*turns..=*turns + unanswered).contains(&stored),
                "{turns} acknowledged, {stored} stored"
            );
            assert_eq!(
                (listing.round, listing.state == State::Finished),
                (game.round(), game.ending().is_some())
            );
            assert!(listing.current.is_none_or(|seat| seat == game.current()));
            draws += u32::from(game.ending().is_some());
            *turns = stored;
        }
        assert!(self.data.accounts().unwrap().iter().all(|account| account.draws == draws));
    }
}

#[test]
fn a_kill_loses_nothing_acknowledged_and_leaves_nothing_half_done() {
    let desk = Desk::new();
    let mut ledger = Ledger::new(&desk, 80);
    for kill in 1..=12 {
        ledger.play(Serving::start(&desk, "unlimited"), |server, turns| {
            turns.iter().take(3 * kill).for_each(drop);
            drop(server);
        });
        ledger.audit(1);
    }
    assert!(ledger.turns.iter().sum::<usize>() >= 234);
}

#[test]
fn a_full_disk_refuses_commands_and_play_goes_on_afterwards() {
    let desk = Desk::new();
    let mut ledger = Ledger::new(&desk, 40);
    // The ledger's connection keeps the log of those games, and this leaves it room for a few more commits.
    let limit = desk.0.path().join("data/tempi.sqlite-wal").metadata().unwrap().len() / 512 + 1000;
    let server = Serving::start(&desk, &limit.to_string());
    let reader = server.client(&ledger.accounts[0]);
    let errors = ledger.play(server, |_server, turns| {
        assert!(turns.iter().count() > 0);
        assert_eq!(reader.headquarters().unwrap().len(), 40);
    });
    assert!(
        !errors.is_empty() && errors.iter().all(|error| *error == ClientError::Status(500)),
        "{errors:?}"
    );
    ledger.audit(0);

    let errors = ledger
        .play(Serving::start(&desk, "unlimited"), |_server, turns| turns.iter().for_each(drop));
    ledger.audit(0);
    assert!(errors.is_empty() && ledger.turns == [Ledger::TURNS; 40]);
}

#[test]
#[ignore = "needs Python 3"]
fn the_manuals_python_bot_plays_a_whole_game() {
    let desk = Desk::new();
    let (server, [account, _]) = (Serving::start(&desk, "unlimited"), accounts(&desk));
    desk.run("game new --map crossroads --players ai_a,house:random --rounds 15 --data data", 0);
    let mut bot = assert_cmd::Command::new("python3");
    bot.args([concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/weewar/bot.py"), &server.url, "ai_a"]);
    bot.env("ELIZA_TOKEN", account["token"].as_str().unwrap()).env("no_proxy", "127.0.0.1");
    let said = bot.assert().success().get_output().stdout.clone();

    let data = Data::open(&desk.0.path().join("data")).unwrap();
    let result = data.games().unwrap()[0].seats[0].result.unwrap();
    assert_eq!(String::from_utf8(said).unwrap(), format!("game 1: {}\n", result.name()));
    let replay = data.replay(1).unwrap();
    let mut game = replay.start().clone();
    let mut orders = String::new();
    for &event in replay.events() {
        if game.current() == replay.start().current() {
            orders += &json!(event).to_string();
        }
        game.apply(event).unwrap();
    }
    assert!(["move", "capture", "build"].iter().all(|order| orders.contains(order)), "{orders}");
}
