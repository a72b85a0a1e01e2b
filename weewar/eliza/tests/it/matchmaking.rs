//! Accounts that create their own games.

use std::time::Duration;

use tempi_eliza::{Account, Matchmaking, Until};

use crate::mock::{Fate, Match, Mock, account, eager, game, until};

fn keeping(name: &str, games: usize, opponents: &[&str]) -> Account {
    let mut settings = Matchmaking::against(opponents);
    (settings.games, settings.round_limit) = (games, Some(1));
    account(name, eager).with_matchmaking(settings)
}

/// Game 0 is no game of the army's, as no real server has one.
fn mock() -> Mock {
    Mock::new([Match::new(game("lake", 1), &["x", "y"])])
}

fn created(mock: &Mock) -> Vec<String> {
    let line = |it: &Match| format!("{}: {}", it.game.map().title(), it.players.join(" "));
    mock.world().games[1..].iter().map(line).collect()
}

#[test]
fn games_are_replaced_as_they_end_with_maps_seats_and_opponents_in_rotation() {
    let mock = mock();
    let a = keeping("a", 1, &["b", "A", "c"]).with_named_maps(["lake", "PASS"]);
    // Were any step left to a poll, this would take a day.
    let army = mock.army([a, account("b", eager), account("c", eager)]);
    let running =
        army.with_poll_gap(Duration::from_secs(86_400)).until(Until::Stopped).start().unwrap();
    until(|| {
        let states = mock.states();
        assert!(states[1..].iter().filter(|&&state| state != "finished").count() <= 1);
        states.len() > 6
    });
    running.stop();
    let pass = "Mountain Pass";
    let meant = [
        ("Lake", "a b"),
        (pass, "a c"),
        ("Lake", "b a"),
        (pass, "c a"),
        (pass, "a b"),
        ("Lake", "a c"),
    ];
    assert_eq!(created(&mock)[..6], meant.map(|(map, players)| format!("{map}: {players}")));
}

#[test]
fn no_game_is_doubled_by_a_lost_reply_or_a_restart() {
    let (mock, mut count) = (mock(), 0);
    mock.spoil(move |heard| {
        count += u32::from(heard.new_game.is_some());
        match count % 3 {
            _ if heard.new_game.is_none() => Fate::Served,
            1 => Fate::Unheard,
            2 => Fate::Replaced("502 Bad Gateway"),
            _ => Fate::Replaced("429 Slow"),
        }
    });
    for _ in 0..2 {
        let status = mock.run([keeping("a", 3, &["ann", "bob"])]);
        assert_eq!((created(&mock).len(), &status.accounts[0].problem), (3, &None));
    }
}

#[test]
fn a_request_that_arrives_late_has_the_key_of_its_repeat_even_after_a_restart() {
    let mock = mock();
    mock.run([keeping("a", 1, &["ann"])]);
    mock.spoil(|heard| if heard.new_game.is_some() { Fate::Unheard } else { Fate::Served });
    crate::mock::finish(mock.army([keeping("a", 2, &["ann"])]).with_patience(Duration::ZERO));
    mock.spoil(|_| Fate::Served);
    mock.run([keeping("a", 2, &["ann"])]);
    let world = mock.world();
    let keys: Vec<_> = world.heard.iter().filter_map(|(_, it)| it.new_game.clone()?.key).collect();
    assert!(
        keys.len() >= 3 && keys[0] != keys[1] && keys[2..].iter().all(|key| *key == keys[1]),
        "{keys:?}"
    );
}

#[test]
fn a_game_that_was_taken_off_the_list_is_replaced() {
    let mock = mock();
    for games in 1..=3 {
        mock.run([keeping("a", 1, &["ann"])]);
        assert_eq!(created(&mock).len(), games);
        mock.world().games[games].removed = true;
    }
}

#[test]
fn an_opponent_who_declines_or_is_unknown_is_left_alone_and_holds_up_no_other() {
    let mock = mock();
    let unwilling = account("b", eager).with_accept_from(["ann"]);
    let army = mock.army([keeping("a", 1, &["nobody", "b", "c"]), unwilling, account("c", eager)]);
    let running = army.until(Until::Stopped).start().unwrap();
    until(|| created(&mock).len() >= 4);
    running.stop();
    let problem = running.wait().accounts[0].problem.clone().unwrap();
    assert_eq!(problem, "cannot create a game against nobody: There is no such account.");
    let asked = |name: &str| {
        let world = mock.world();
        let wanted = world.heard.iter().filter_map(|(_, it)| it.new_game.as_ref());
        wanted.filter(|game| game.players.contains(&name.into())).count()
    };
    assert_eq!((asked("nobody"), asked("b")), (1, 1));
}

#[test]
fn two_accounts_with_room_for_one_game_do_not_wait_for_each_other() {
    let waiting = |[from, to]: [&str; 2]| {
        let mut game = Match::new(game("lake", 1), &[from, to]).inviting(to);
        game.name = format!("{from} v {to}");
        game
    };
    let mock = Mock::new([["a", "b"], ["b", "a"]].map(waiting));
    mock.run(
        [("a", "b"), ("b", "a")].map(|(name, other)| keeping(name, 1, &[other]).with_max_games(1)),
    );
    assert_eq!(mock.states(), ["finished"; 2]);
}

#[test]
fn a_server_that_creates_no_games_is_reported_and_the_rest_is_played() {
    let mock = Mock::new([crate::mock::duel(1)]);
    mock.spoil(|heard| match heard.new_game {
        Some(_) => Fate::Answered("404 Not Found", String::new()),
        None => Fate::Served,
    });
    let status = mock.run([keeping("a", 5, &["b"]), account("b", eager)]);
    assert!(status.accounts[0].problem.as_ref().unwrap().contains("does not let bots create"));
    assert_eq!(mock.states(), ["finished"]);
}
