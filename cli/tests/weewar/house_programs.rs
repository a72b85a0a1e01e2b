//! Programs as a server's house bots.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use tempi_eliza::wire;
use tempi_rules::{Ending, Seat};
use tempi_server::{Data, State};

use crate::Desk;
use crate::hosting::Serving;
use crate::programs::{all_end, answering, engine, script, wait_until};

fn start(desk: &Desk, args: &str) -> Serving {
    let mut tempi = Command::new(env!("CARGO_BIN_EXE_tempi"));
    tempi.arg("weewar").args(args.split(' ')).args(["--data", "data", "--json"]);
    tempi.stderr(std::fs::File::create(desk.0.path().join("log")).unwrap());
    Serving::of(desk, tempi)
}

fn ending(desk: &Desk, id: u32) -> Option<Ending> {
    let data = Data::open(&desk.0.path().join("data")).unwrap();
    let is_over = |game: &tempi_server::Listing| game.id == id && game.state == State::Finished;
    wait_until("the game ends", || data.games().unwrap().iter().any(is_over));
    data.replay(id).unwrap().game().ending()
}

/// The page for a new game, or the answer to its form.
fn new_game_page(server: &Serving, form: Option<&str>) -> String {
    let host = server.url.split('/').nth(2).unwrap();
    let (method, body) = form.map_or(("GET", ""), |form| ("POST", form));
    let mut stream = TcpStream::connect(host).unwrap();
    let request = format!(
        "{method} /new HTTP/1.0\r\nHost: {host}\r\nOrigin: http://{host}\r\n\
         Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut page = String::new();
    stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_string(&mut page)).unwrap();
    page
}

#[test]
fn a_house_program_plays_a_whole_game_in_one_process_or_forfeits_it() {
    let desk = Desk::new();
    let (good, bad) = (engine("scripted"), script(&desk, "echo oh dear >&2; exit 4"));
    let _server = start(
        &desk,
        &format!("serve --listen 0 --house Good={good} --house bad={bad} --transcript t"),
    );
    desk.json("game new --map lake --players house:good,house:random --rounds 5 --data data");
    assert_eq!(ending(&desk, 1), Some(Ending::RoundLimit));
    wait_until("the program hears the result", || desk.read("t").contains(r#""result":"draw""#));
    assert_eq!(desk.read("t").matches(r#""type":"start""#).count(), 1);

    desk.json("game new --map lake --players house:bad,house:random --data data");
    assert_eq!(ending(&desk, 2), Some(Ending::Victory(Seat::Red)));
    let log = desk.read("log");
    assert!(log.contains("game 2: blue forfeits: crash") && log.contains("oh dear"), "{log}");
}

#[test]
fn the_network_can_only_name_a_program_and_only_while_it_is_offered() {
    let desk = Desk::new();
    let bot =
        script(&desk, &format!("echo $$ >> pids\n{}", answering(r#"echo '{"do":"end_turn"}'"#)));
    let offering = format!("serve --listen 0 --house mine={bot}");
    let server = start(&desk, &offering);
    assert!(new_game_page(&server, None).contains(r#"<option value="mine">"#));
    let map = desk.json("game new --map lake --players open:,open: --data data")["map"].clone();
    let form =
        |server, bot| new_game_page(server, Some(&format!("map={map}&seat0={bot}&seat1=me")));
    let refused = form(&server, "cmd:touch+ran");
    assert!(refused.contains("Unknown bot") && !desk.0.path().join("ran").exists(), "{refused}");
    assert!(form(&server, "mine").starts_with("HTTP/1.0 303"));
    wait_until("the program starts", || desk.0.path().join("pids").exists());
    desk.fails(
        &format!("game new --map lake --players house:{bot},open: --data data"),
        2,
        "--house",
    );
    drop(server);
    all_end(&desk);

    let server = start(&desk, "serve --listen 0");
    assert!(
        new_game_page(&server, Some(&format!("map={map}&seat0=mine&seat1=me")))
            .contains("Unknown bot")
    );
    let account = desk.json("account add ai_a --data data");
    desk.json("game new --map lake --players house:mine,ai_a --data data");
    server.client(&account).send(3, wire::Command::AcceptInvitation).unwrap();
    wait_until("the game waits", || desk.read("log").contains("the games of mine wait"));
    drop(server);
    let data = Data::open(&desk.0.path().join("data")).unwrap();
    assert!(data.replay(3).unwrap().events().is_empty());
    let _server = start(&desk, &offering);
    wait_until("the game goes on", || !data.replay(3).unwrap().events().is_empty());
}

#[test]
fn play_offers_its_program_under_the_name_of_its_file() {
    let desk = Desk::new();
    let play = format!("play --port 0 --no-browser --bot {}", script(&desk, ""));
    let server = start(&desk, &play);
    assert!(new_game_page(&server, None).contains(r#"<option value="cmd-bot.sh">"#));
    assert!(desk.run("game list --data data", 0).0.contains("cmd-bot.sh (house)"));
    desk.fails(&format!("{play} --data data"), 1, "stop it, or name another folder");
    desk.fails("serve --listen 0 --data other --house Scripted=random", 1, "the name is taken");
    desk.fails("serve --listen 0 --data other --house cmd:sh", 2, "give the bot a name");
}
