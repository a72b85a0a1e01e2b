//! What goes wrong in one account, game or order stops nothing else.

use std::time::Duration;

use tempi_eliza::wire::{Command, errors};
use tempi_eliza::{Account, Login, Until};
use tempi_rules::{Action, Seat, UnitKind};

use crate::mock::{Fate, Match, Mock, account, both, duel, eager, finish, game, until};

#[test]
fn a_wrong_token_stops_no_other_account() {
    let mock = Mock::new([duel(2)]);
    let wrong = Account::new(Login::new("c", "wrong").unwrap(), Default::default());
    let status = mock.run(both().into_iter().chain([wrong.clone()]));
    assert_eq!(mock.states(), ["finished"]);
    assert_eq!((status.accounts[0].draws, status.accounts[0].turns), (1, 2));
    assert!(status.accounts[2].problem.as_ref().unwrap().contains("name and token"));

    // With nothing else to do, it does not wait for ever either.
    assert!(!finish(mock.army([wrong]).until(Until::Stopped)).stopped);
}

#[test]
fn the_state_is_read_again_after_a_lost_reply_and_no_order_is_played_twice() {
    let clean = Mock::new([duel(2)]);
    clean.run(both());
    let mock = Mock::new([duel(2)]);
    mock.spoil(|heard| if heard.command().is_some() { Fate::Unanswered } else { Fate::Served });
    let status = mock.run(both());
    let world = mock.world();
    assert_eq!(world.games[0].played, clean.world().games[0].played);
    assert_eq!(status.accounts[0].refused_orders, 0);
    let by_a = world.heard.iter().map(|(_, heard)| heard).filter(|heard| heard.account == "a");
    let routes: Vec<_> =
        by_a.map(|it| it.route.as_str()).filter(|&it| it != "headquarters").collect();
    assert!(routes.windows(2).all(|pair| pair != ["eliza", "eliza"]), "{routes:?}");
}

#[test]
fn a_refused_order_costs_only_itself() {
    let mock = Mock::new([duel(1)]);
    let first_kind = UnitKind::Trooper;
    mock.spoil(move |heard| match heard.command() {
        Some(Command::Unit { .. }) => Fate::refused(errors::UNIT_DONE),
        Some(&Command::Build { unit, .. }) if unit == first_kind => Fate::refused("Disabled."),
        _ => Fate::Served,
    });
    let units = mock.world().games[0].game.units_of(Seat::Blue).count() as u32;
    let status = mock.run([account("a", eager)]);
    assert_eq!(status.accounts[0].refused_orders, units + 1);
    let played = mock.world().games[0].played.clone();
    assert!(matches!(played[..], [Action::Build { .. }, .., Action::EndTurn]), "{played:?}");
}

#[test]
fn an_order_that_always_breaks_the_server_is_given_up() {
    let mock = Mock::new([duel(1)]);
    let first = eager(&duel(1).game).coords(duel(1).game.board());
    mock.spoil(move |heard| match heard.command().and_then(Command::action) {
        Some(action) if action == first => Fate::Answered("500 Oops", String::new()),
        _ => Fate::Served,
    });
    finish(mock.army([account("a", eager)]).with_patience(Duration::from_secs(10)));
    let played = mock.world().games[0].played.clone();
    assert!(matches!(played[..], [_, .., Action::EndTurn]), "{played:?}");
}

#[test]
fn a_game_that_cannot_be_read_is_passed_only_when_its_time_is_nearly_up() {
    let broken = |clock| {
        let mut broken = Match::new(game("lake", 9), &["a", "stranger"]);
        broken.clock = clock;
        broken
    };
    let (late, early) = (Some((86_400, 86_000)), Some((86_400, 80_000)));
    let mock = Mock::new(
        [late, late, late, early, None, Some((0, 99))].map(broken).into_iter().chain([duel(2)]),
    );
    let off_map = broken(late).game_state(2, "a").replacen("<unit x='", "<unit x='99", 1);
    mock.spoil(move |heard| match heard.route.as_str() {
        "gamestate/0" | "gamestate/3" | "gamestate/4" | "gamestate/5" => {
            Fate::Answered("500 Oops", String::new())
        }
        "map/1" => Fate::Answered("200 OK", "<html>".into()),
        "gamestate/2" => Fate::Answered("200 OK", off_map.clone()),
        _ => Fate::Served,
    });
    let running = mock.army(both()).until(Until::Stopped).start().unwrap();
    let asked = |route: &str| mock.world().heard.iter().filter(|(_, it)| it.route == route).count();
    // A second look at a clock shows that the first did not lead to a pass.
    until(|| ["game/3", "game/4", "game/5"].iter().all(|route| asked(route) >= 2));
    until(|| mock.world().games[..3].iter().all(|it| it.played == [Action::EndTurn]));
    assert_eq!(mock.states()[6], "finished");
    assert!(mock.world().games[3..6].iter().all(|it| it.played.is_empty()));
    running.stop();
}

#[test]
fn a_game_that_cannot_even_be_passed_is_reported_when_patience_ends() {
    let mock = Mock::new([duel(1), duel(1)]);
    mock.spoil(|heard| match &heard.request {
        Some(it) if it.game == 0 && it.command == Command::FinishTurn => Fate::refused("No."),
        _ => Fate::Served,
    });
    let status = finish(mock.army(both()).with_patience(Duration::from_millis(300)));
    assert_eq!(mock.states(), ["running", "finished"]);
    assert_eq!(status.accounts[0].games[0].problem.as_deref(), Some("the server refuses: No."));
}

#[test]
fn a_bot_that_crashes_or_cheats_has_its_turn_ended() {
    let mock = Mock::new([duel(2)]);
    let cheat = |game: &tempi_rules::Game| Action::Repair { at: game.board().hexes()[0] };
    mock.run([account("a", |_| panic!("a bug in the bot")), account("b", cheat)]);
    assert_eq!(mock.world().games[0].played, [Action::EndTurn; 4]);
}

#[test]
fn a_server_that_forgets_orders_cannot_hold_a_turn_open() {
    let mock = Mock::new([duel(1)]);
    let mut count = 0;
    mock.spoil(move |heard| match heard.command() {
        Some(Command::Unit { .. } | Command::Build { .. }) => {
            count += 1;
            if count % 2 == 0 {
                Fate::refused("No.")
            } else {
                Fate::Answered("200 OK", "<ok/>".into())
            }
        }
        _ => Fate::Served,
    });
    mock.run([account("a", eager)]);
    assert_eq!(mock.world().games[0].played, [Action::EndTurn]);
}

#[test]
fn an_outage_is_waited_out_with_growing_gaps() {
    let mock = Mock::new([duel(1)]);
    let mut count = 0;
    mock.spoil(move |_| {
        count += 1;
        if count <= 5 { Fate::Answered("503 Down", String::new()) } else { Fate::Served }
    });
    mock.run([account("a", eager)]);
    let world = mock.world();
    assert_eq!(world.games[0].game.current(), Seat::Red);
    // A busy machine can only lengthen it.
    assert!(world.heard[5].0 - world.heard[4].0 >= Duration::from_millis(400));
}

#[test]
fn being_turned_away_for_a_moment_ends_nothing() {
    let clean = Mock::new([duel(2)]);
    clean.run(both());
    for (status, times) in [("403 Forbidden", 5), ("401 Unauthorized", 2)] {
        let (mock, mut count) = (Mock::new([duel(2)]), 0);
        // At the start, and again in the middle of a turn.
        mock.spoil(move |_| {
            count += 1;
            let turned_away = count <= times || (15..20).contains(&count);
            if turned_away { Fate::Answered(status, String::new()) } else { Fate::Served }
        });
        assert!(mock.run(both()).accounts.iter().all(|account| account.problem.is_none()));
        assert_eq!(mock.world().games[0].played, clean.world().games[0].played);
    }
}
