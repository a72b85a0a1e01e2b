//! `tempi weewar run` against `tempi weewar serve`.
#![cfg(feature = "online")]

mod rig;

use std::process::Output;
use std::time::Duration;

use serde_json::Value;
use tempi_rules::Map;
use tempi_server::State;

use rig::Rig;
use rig::proxy::Proxy;
use rig::soak::Soak;

fn text(output: &Output) -> String {
    String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap()
}

fn duel(rounds: u32) -> Rig {
    let rig = Rig::new(2);
    rig.add_games(1, &[Map::bundled("lake").unwrap()], rounds, 0);
    rig
}

#[test]
fn games_end_through_a_faulty_proxy_while_both_sides_are_killed() {
    let maps = ["lake", "isles", "triad"].map(|name| Map::bundled(name).unwrap());
    let timeout = Duration::from_millis(500);
    let soak = Soak {
        accounts: 5,
        games: 6,
        maps: &maps,
        rounds: 6,
        pace: 600,
        kills: 3,
        bot: "scripted",
        timeout,
    };
    let traffic = soak.run().traffic;
    assert!(traffic.dropped > 0 && traffic.delayed > 0 && traffic.cut > 0, "{traffic:?}");
}

#[test]
fn accounts_from_the_command_line_play_and_no_token_is_shown() {
    let rig = duel(3);
    let (_server, address) = rig.serve();
    let [(_, first), (_, second)] = &rig.accounts[..] else { unreachable!() };
    let accounts = format!("--account ai_0:{first} --account ai_1 --account nobody:{first}");
    let words = format!("run --server {address} {accounts} --bot Scripted --until-idle --json -v");
    let output = rig.tempi(&words).env("TEMPI_TOKEN_AI_1", second).output().unwrap();

    let (said, status) = (text(&output), serde_json::from_slice::<Value>(&output.stdout).unwrap());
    assert_eq!(status["accounts"][1]["games"][0]["result"], "draw");
    assert_eq!(status["accounts"][1]["turns"], 3);
    assert_eq!(output.status.code(), Some(1));
    assert!(said.contains("error: nobody: the server does not accept"), "{said}");
    assert!(
        said.contains("the end of the turn") && !said.contains(first) && !said.contains(second)
    );
}

#[test]
fn init_writes_a_config_that_plays_once_it_is_filled_in() {
    let rig = duel(1);
    let (_server, address) = rig.serve();
    let tempi = |words: &str| rig.tempi(words).output().unwrap();
    assert!(text(&tempi("run")).contains("--init"));
    assert!(tempi(&format!("run --init --server {address} --bot scripted")).status.success());
    assert!(text(&tempi("run --init")).contains("already there"));
    assert!(text(&tempi("run")).contains("army.toml, line "));

    let path = rig.folder.path().join("army.toml");
    let config = std::fs::read_to_string(&path).unwrap().replace("ai_one", "ai_0");
    let config = config.replace(r#"token = """#, &format!("token = '{}'", rig.accounts[0].1));
    std::fs::write(
        &path,
        config + "[[account]]\nname = 'ai_1'\ntoken_env = 'SECOND'\nbot = 'random'",
    )
    .unwrap();
    let output =
        rig.tempi("run --until-finished").env("SECOND", &rig.accounts[1].1).output().unwrap();
    assert!(
        output.status.success() && text(&output).contains("ai_0, game 1: draw"),
        "{}",
        text(&output)
    );
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0);
}

#[test]
fn a_ladder_fills_from_a_config_alone_through_a_faulty_proxy_and_restarts() {
    let rig = Rig::new(2);
    let (_server, address) = rig.serve();
    let proxy = Proxy::start(address, Duration::from_millis(300));
    let [(_, first), (_, second)] = &rig.accounts[..] else { unreachable!() };
    let config = format!(
        "server = 'http://{}/ladder'\ntimeout_seconds = 0.2\n\
         [[account]]\nname = 'AI_0'\ntoken = '{first}'\nbot = 'scripted'\nmaps = ['Lake', 'pass']\n\
         opponents = ['ai_1', 'house:random']\nkeep_games = 3\nrounds = 2\n\
         [[account]]\nname = 'ai_1'\ntoken = '{second}'\nbot = 'scripted'",
        proxy.address
    );
    std::fs::write(rig.folder.path().join("army.toml"), config).unwrap();
    for wanted in [1, 2, 4, 7] {
        let mut runner = rig.run("run");
        loop {
            let games = rig.data.games().unwrap();
            assert!(games.iter().filter(|game| game.state != State::Finished).count() <= 3);
            if games.len() >= wanted {
                break;
            }
            assert!(runner.0.try_wait().unwrap().is_none(), "{}", rig.log());
            std::thread::sleep(Duration::from_millis(5));
        }
    }
    assert!(rig.data.account("ai_0").unwrap().unwrap().rated.draws > 0);
}

#[test]
fn a_newcomer_is_told_how_to_get_a_game_and_where_it_is() {
    let rig = Rig::new(1);
    let tempi = |words: &str| text(&rig.tempi(words).output().unwrap());
    let new_game = "game new --map lake --players house:random,open:";
    assert!(tempi(new_game).contains("Once `tempi weewar serve` runs"));
    let (_server, address) = rig.serve();
    let page = format!("http://{address}/game/2");
    assert!(tempi(new_game).contains(&page));

    let run = format!(
        "run --server {page} --account ai_0:{} --bot random --until-idle",
        rig.accounts[0].1
    );
    let said = tempi(&run);
    assert!(
        said.contains(&format!("http://{address}/new")) && said.contains("--opponents"),
        "{said}"
    );
    let said = tempi(&format!("{run} --opponents ai_0,scripted"));
    assert!(said.contains("error: ") && said.contains("write house:scripted"), "{said}");
}

#[test]
fn no_command_writes_over_the_usual_database() {
    let rig = duel(1);
    let mut save = rig.tempi("game save 1 data/tempi.sqlite");
    assert!(text(&save.output().unwrap()).contains("would be lost"));
    if cfg!(target_os = "linux") {
        let home = rig.folder.path();
        tempi_server::Data::open(&home.join("tempi")).unwrap();
        let mut save = rig.tempi("maps show lake --svg tempi/tempi.sqlite");
        let output = save.env_remove("TEMPI_DATA").env("XDG_DATA_HOME", home).output().unwrap();
        assert!(text(&output).contains("would be lost"));
    }
}

#[test]
fn a_wrong_call_exits_with_2_and_quotes_no_token() {
    let rig = Rig::new(0);
    for words in [
        "run --account SECRET",
        "run --account :SECRET",
        "run --account a:SECRET --account A:SECRET",
        "run --account a:SECRET --server http://a:SECRET@localhost",
        "run --account a:SECRET --config army.toml",
        "run --account a:SECRET --rate 0",
        "run --bot scripted",
        "run --opponents b",
        "run --account a:SECRET --opponents A",
    ] {
        let output = rig.tempi(words).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{words}");
        assert!(!text(&output).contains("SECRET"), "{words}");
    }
}

#[cfg(unix)]
mod signals {
    use rustix::process::{Pid, Signal, kill_process};
    use tempi_rules::{Action, Event};

    use super::*;
    use crate::rig::Process;

    fn wait_for(rig: &Rig, runner: &mut Process, line: &str) {
        while !rig.log().contains(line) {
            assert!(
                runner.0.try_wait().unwrap().is_none() || rig.log().contains(line),
                "{}",
                rig.log()
            );
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    fn interrupt(runner: &Process) {
        kill_process(Pid::from_child(&runner.0), Signal::INT).unwrap();
    }

    #[test]
    fn the_first_ctrl_c_leaves_no_turn_half_played() {
        let rig = duel(1000);
        let (_server, address) = rig.serve();
        rig.configure(address, "random", "requests_per_second = 10");
        let mut runner = rig.run("run --verbose");
        wait_for(&rig, &mut runner, "game 1: the ");
        interrupt(&runner);
        assert!(runner.0.wait().unwrap().success());
        let last = *rig.data.replay(1).unwrap().events().last().unwrap();
        assert!(matches!(last, Event::Act { action: Action::EndTurn, .. }), "{last:?}");
    }

    #[test]
    fn the_second_ctrl_c_stops_at_once() {
        let rig = duel(1000);
        let (server, address) = rig.serve();
        rig.configure(address, "random", "requests_per_second = 10\ntimeout_seconds = 600");
        let mut runner = rig.run("run --verbose");
        wait_for(&rig, &mut runner, "game 1: the ");
        // A frozen server keeps the turn in hand.
        kill_process(Pid::from_child(&server.0), Signal::STOP).unwrap();
        interrupt(&runner);
        wait_for(&rig, &mut runner, "finishing the turns in hand");
        interrupt(&runner);
        assert_eq!(runner.0.wait().unwrap().code(), Some(130));
    }
}
