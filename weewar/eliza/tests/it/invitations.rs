use std::time::Duration;

use tempi_eliza::Until;
use tempi_eliza::wire::Command;

use crate::mock::{Fate, Match, Mock, account, both, duel, eager, game};

fn invitation(map: &str, players: &[&str]) -> Match {
    Match::new(game(map, 1), players).inviting("a")
}

#[test]
fn only_games_with_friends_and_the_army_are_accepted() {
    let mock = Mock::new([
        invitation("lake", &["ANN", "a"]),
        invitation("lake", &["eve", "a"]),
        invitation("triad", &["ann", "eve", "a"]),
        invitation("triad", &["ann", "b", "a"]),
        invitation("lake", &["b", "a"]),
    ]);
    mock.run([account("a", eager).with_accept_from(["Ann"]), account("b", eager)]);
    assert_eq!(mock.states(), ["running", "finished", "finished", "running", "finished"]);
}

#[test]
fn other_maps_are_declined_and_games_over_the_limit_wait() {
    let mock = Mock::new([(); 5].map(|()| invitation("lake", &["eve", "a"])));
    let status = mock.run([account("a", eager).with_maps([1, 2, 3]).with_max_games(2)]);
    assert_eq!(mock.states(), ["finished", "running", "running", "lobby", "finished"]);
    assert!(status.accounts[0].games[3].listing.invited);
}

#[test]
fn maps_may_be_named_by_id_title_or_bundled_name_in_any_case() {
    let mock =
        Mock::new(["lake", "pass", "isles", "oasis"].map(|map| invitation(map, &["eve", "a"])));
    mock.run([account("a", eager).with_named_maps(["0", "PASS", " coral isles "])]);
    assert_eq!(mock.states(), ["running", "running", "running", "finished"]);
}

#[test]
fn a_name_is_the_same_in_any_letter_case_and_alphabet() {
    let mock = Mock::new([Match::new(game("lake", 1), &["é", "ZOË"]).inviting("é")]);
    mock.run([account("é", eager).with_accept_from(["zoë"])]);
    assert_eq!(mock.states(), ["running"]);
    let state = mock.world().games[0].game_state(0, "é");
    assert!(tempi_eliza::wire::GameState::parse(state.as_bytes()).unwrap().is_turn_of("Zoë"));
}

#[test]
fn accounts_with_room_for_one_game_play_theirs_in_order_though_answers_are_lost() {
    let mock = Mock::new([(); 3].map(|()| duel(1).inviting("a").inviting("b")));
    let mut count = 0;
    mock.spoil(move |heard| {
        count += i32::from(heard.command() == Some(&Command::AcceptInvitation));
        match (heard.command(), count % 3) {
            (Some(Command::AcceptInvitation), 1) => Fate::Unheard,
            (Some(Command::AcceptInvitation), 2) => Fate::Unanswered,
            _ => Fate::Served,
        }
    });
    let status = mock.run(both().map(|account| account.with_max_games(1)));
    assert_eq!((mock.states(), status.accounts[1].draws), (vec!["finished"; 3], 3));
    let world = mock.world();
    assert!(world.heard.iter().filter_map(|(_, it)| Some(it.request.as_ref()?.game)).is_sorted());
}

#[test]
fn an_invitation_that_cannot_be_accepted_gives_up_its_place() {
    let mock = Mock::new([(); 2].map(|()| invitation("lake", &["eve", "a"])));
    mock.spoil(|heard| match &heard.request {
        Some(request) if request.game == 0 => Fate::refused("No."),
        _ => Fate::Served,
    });
    let army = mock.army([account("a", eager).with_max_games(1)]);
    let running = army.until(Until::Stopped).start().unwrap();
    let joined = (0..6000).any(|_| {
        running.wait_for(Duration::from_millis(10));
        mock.states() == ["lobby", "running"]
    });
    running.stop();
    assert!(joined);
}
