//! Outside programs as the bots of an army.
#![cfg(unix)]

use std::path::Path;

use tempi_eliza::{Army, Status, Until};
use tempi_rules::Action;

use crate::mock::{Mock, TOKEN, account, duel, eager, finish};

/// Plays `a` with a shell script, which runs in the mock's folder, against `b`.
fn play(mock: &Mock, script: &str, settings: &str) -> Status {
    let folder = mock.data.path();
    std::fs::write(folder.join("bot.sh"), format!("echo $$ >> pids\n{script}")).unwrap();
    let config =
        format!("[[account]]\nname = 'a'\ntoken = '{TOKEN}'\nbot = 'cmd:sh bot.sh'\n{settings}");
    std::fs::write(folder.join("army.toml"), config).unwrap();
    let army =
        Army::from_config(&folder.join("army.toml")).unwrap().with_account(account("b", eager));
    finish(army.unwrap().with_server(mock.server()).with_data(folder).until(Until::Idle))
}

/// How many processes were started. None may be left.
fn started(folder: &Path) -> usize {
    let pids = std::fs::read_to_string(folder.join("pids")).unwrap();
    for pid in pids.lines() {
        let probe =
            std::process::Command::new("sh").args(["-c", &format!("kill -0 {pid}")]).output();
        assert!(!probe.unwrap().status.success(), "{pid} is left");
    }
    pids.lines().count()
}

const PASSES: &str = r#"while read -r line; do case "$line" in
    *'"type":"act"'*) echo '{"do":"end_turn"}' ;;
    *'"type":"end"'*) echo "$line" > end ;;
esac; done"#;

#[test]
fn one_process_plays_a_game_and_is_told_its_end() {
    let mock = Mock::new([duel(3)]);
    assert_eq!(play(&mock, PASSES, "").accounts[0].bot_failures, 0);
    assert_eq!((mock.states(), started(mock.data.path())), (vec!["finished"], 1));
    let end = std::fs::read_to_string(mock.data.path().join("end")).unwrap();
    assert!(end.contains(r#""result":"draw""#), "{end}");
}

#[test]
fn a_program_whose_game_goes_on_is_stopped_with_the_army_even_if_it_will_not_exit() {
    let mut unanswered = duel(3);
    unanswered.players[1] = "stranger".into();
    let mock = Mock::new([unanswered]);
    play(&mock, &format!("{PASSES}\nexec sleep 600"), "");
    assert_eq!((mock.states(), started(mock.data.path())), (vec!["running"], 1));
}

#[test]
fn a_program_that_fails_is_started_again_and_costs_at_most_its_turn() {
    for script in
        ["exit 3", "exec sleep 600", "exec yes", r#"echo '{"do":"repair","at":[0,0]}'; read x"#]
    {
        let mock = Mock::new([duel(1)]);
        let status = play(&mock, script, "bot_timeout_seconds = 1");
        assert_eq!((status.accounts[0].bot_failures, mock.states()), (2, vec!["finished"]));
        assert_eq!(mock.world().games[0].played[0], Action::EndTurn);
        assert!(started(mock.data.path()) <= 2, "{script}");
    }
}
