//! A game's life: invitations, the clock, its end, and what that does to ratings.

use tempi_rules::{Ending, Replay};
use tempi_server::{NewGame, Player};

use crate::harness::{FIELD, FINISHED, Hosted, OK, error};
use crate::xml::Node;

fn results(state: &Node) -> Vec<&str> {
    state.each("factions/faction", "result")
}

fn is_over(state: &Node) -> bool {
    state.text("state") == "finished"
}

#[test]
fn a_game_starts_when_all_have_accepted() {
    let hosted = Hosted::new();
    let (id, mut blue) = (hosted.invite(&["blue", "red", ""], |_| ()), hosted.client("blue"));
    let view = |name| {
        let list = hosted.client(name).read("headquarters");
        assert_eq!(list.text("game/link"), list.text("game/url"));
        let flagged = list.each("game", "inNeedOfAttention")[0];
        let (state, count) = (list.text("game/factionState"), list.text("inNeedOfAttention"));
        format!("{state} {flagged} {count} {}", list.text("game/url").contains("join"))
    };
    assert_eq!(view("blue"), "created true 1 true");
    assert_eq!(blue.send(id, "<acceptInvitation/>"), OK);
    assert_eq!(view("blue"), "accepted - 0 false");
    assert_eq!(blue.send(id, "<finishTurn/>"), error("Not your turn."));
    assert_eq!(blue.send(id, "<surrender/>"), error("Game is not running."));
    let state = hosted.state(id);
    assert_eq!(
        (state.text("state"), state.text("pendingInvites"), state.text("players/player")),
        ("lobby", "true", "blue")
    );
    assert_eq!(state.each("factions/faction", "state"), ["accepted", "created", "open"]);
    assert_eq!(state.each("factions/faction", "playerName"), ["blue", "red", ""]);

    assert_eq!(blue.read("games/open").each("game", "id"), [id.to_string()]);
    assert_eq!(hosted.client("other").send(id, "<acceptInvitation/>"), OK);
    assert!(blue.read("games/open").children.is_empty());
    assert_eq!(hosted.client("red").send(id, "<acceptInvitation/>"), OK);
    assert_eq!([view("blue"), view("other")], ["playing true 1 false", "playing - 0 false"]);
    assert_eq!(hosted.state(id).each("factions/faction", "current"), ["true", "-", "-"]);
}

#[test]
fn declining_calls_the_game_off() {
    let hosted = Hosted::new();
    let id = hosted.invite(&["blue", "red", "other"], |game| game.rated = true);
    assert_eq!(hosted.client("blue").send(id, "<acceptInvitation/>"), OK);
    assert_eq!(hosted.client("red").send(id, "<declineInvitation/>"), OK);
    assert_eq!(
        hosted.client("other").send(id, "<acceptInvitation/>"),
        error("Game is not running.")
    );
    assert_eq!(hosted.client("blue").read("headquarters").text("game/state"), "finished");
    assert!(hosted.client("red").read("headquarters").all("game").is_empty());
    assert!(
        hosted
            .data
            .accounts()
            .unwrap()
            .iter()
            .all(|it| (it.rating, it.losses, it.victories) == (1500, 0, 0))
    );
}

#[test]
fn a_finished_game_counts_once_and_can_be_removed() {
    let mut hosted = Hosted::new();
    let id = hosted.start(&["blue", "red"], |game| game.rated = true);
    assert_eq!(hosted.client("blue").send(id, "<build x='0' y='0' type='Tank'/>"), OK);
    assert_eq!(
        hosted.client("blue").send(id, "<unit x='2' y='2'><move x='3' y='2'/><capture/></unit>"),
        FINISHED
    );
    for name in ["blue", "red", "blue", "red"] {
        assert_eq!(hosted.client(name).send(id, "<finishTurn/>"), OK);
    }
    hosted.restart();
    let (mut blue, mut red) = (hosted.client("blue"), hosted.client("red"));
    assert_eq!(red.send(id, "<surrender/>"), OK);
    assert_eq!(red.send(id, "<abandon/>"), error("Game is not running."));
    assert_eq!(results(&hosted.state(id)), ["victory", "surrendered"]);
    let list = blue.read("headquarters");
    assert_eq!((list.text("game/result"), list.text("inNeedOfAttention")), ("victory", "0"));
    assert_eq!(red.send(id, "<chat>well played</chat>"), OK);
    assert_eq!(red.send(id, "<removeGame/>"), OK);
    assert_eq!(red.send(id, "<removeGame/>"), error("Game has already been deleted."));
    assert!(red.read("headquarters").all("game").is_empty());

    // An unrated game is no part of the record.
    assert_eq!(red.send(hosted.duel(), "<abandon/>"), OK);
    let user = blue.read("user/blue");
    let record = ["points", "victories", "losses", "basesCaptured", "creditsSpent"]
        .map(|field| user.text(field));
    assert_eq!(record, ["1516", "1", "0", "1", "300"]);
    assert_eq!(user.each("favoriteUnits/unit", "code"), ["tank"]);
    assert_eq!(blue.read("users/all").each("user", "rating"), ["1516", "1500", "1484"]);
}

#[test]
fn peace_and_the_round_limit_draw_a_game() {
    let hosted = Hosted::new();
    let (mut blue, mut red) = (hosted.client("blue"), hosted.client("red"));
    let id = hosted.duel();
    assert_eq!(
        [
            blue.send(id, "<offerPeace/>"),
            blue.send(id, "<withdrawPeace/>"),
            red.send(id, "<offerPeace/>")
        ],
        [OK; 3]
    );
    assert_eq!(hosted.state(id).each("factions/faction", "offerPeace"), ["false", "true"]);
    assert_eq!(blue.send(id, "<offerPeace/>"), OK);
    assert_eq!(results(&hosted.state(id)), ["draw", "draw"]);

    let id = hosted.start(&["blue", "red"], |game| game.round_limit = Some(1));
    assert_eq!([blue.send(id, "<finishTurn/>"), red.send(id, "<finishTurn/>")], [OK; 2]);
    let saved = hosted.data.replay(id).unwrap().to_text();
    assert_eq!(Replay::parse(saved.as_bytes()).unwrap().game().ending(), Some(Ending::RoundLimit));
    assert_eq!(hosted.data.account("red").unwrap().unwrap().draws, 2);
}

#[test]
fn the_clock_removes_absent_players_one_by_one() {
    let hosted = Hosted::new();
    let (untimed, id) = (
        hosted.start(&["blue", "red"], |game| game.pace = 0),
        hosted.start(&["blue", "red", "other"], |game| game.pace = 1),
    );
    assert_eq!(results(&hosted.until(id, is_over)), ["votedout", "votedout", "victory"]);
    assert!(!is_over(&hosted.state(untimed)));
}

#[test]
fn the_clock_stands_still_while_the_server_is_down() {
    const HOUR: i64 = 3_600_000;
    let mut hosted = Hosted::new();
    let (patient, late) = (hosted.duel(), hosted.duel());
    let lobby = hosted.invite(&["blue", "red"], |_| ());
    let deadline = |hosted: &Hosted| hosted.data.games().unwrap()[0].deadline.unwrap();
    let now = deadline(&hosted) - 24 * HOUR;
    // It went down 10 hours ago. One player then had 5 hours left, and the other was an hour late.
    hosted.restart_after(|db| {
        db.execute("REPLACE INTO notes VALUES ('heartbeat', ?)", [now - 10 * HOUR]).unwrap();
        for (id, hours) in [(patient, 5), (late, 11), (lobby, 1)] {
            db.execute("UPDATE games SET deadline = ? WHERE id = ?", (now - hours * HOUR, id))
                .unwrap();
        }
    });
    assert_eq!(results(&hosted.until(late, is_over)), ["votedout", "victory"]);
    assert!(!is_over(&hosted.state(patient)) && !is_over(&hosted.state(lobby)));
    assert_eq!((deadline(&hosted) - now) / HOUR, 5);
}

#[test]
fn a_clock_that_is_wrong_at_the_start_changes_no_time_left() {
    const YEAR: i64 = 365 * 86_400_000;
    let mut hosted = Hosted::new();
    let id = hosted.duel();
    let deadline = |hosted: &Hosted| hosted.data.games().unwrap()[0].deadline.unwrap();
    let before = deadline(&hosted);
    for by in [YEAR, -YEAR] {
        hosted.restart_after(|db| {
            db.execute("UPDATE notes SET value = value + ? WHERE name = 'heartbeat'", [by])
                .unwrap();
            db.execute("UPDATE games SET deadline = deadline + ?", [by]).unwrap();
        });
        assert_eq!(hosted.client("red").send(id, "<chat>still here</chat>"), OK);
        assert!((deadline(&hosted) - before).abs() < 600_000);
    }
}

#[test]
fn house_bots_take_their_turns_and_carry_on_after_a_restart() {
    let mut hosted = Hosted::new();
    let id = hosted.start(&["blue", "scripted"], |_| ());
    assert_eq!(hosted.client("blue").send(id, "<finishTurn/>"), OK);
    let alone =
        hosted.start(&["random", "scripted", "scripted"], |game| game.round_limit = Some(12));
    hosted.restart();
    let state = hosted.until(id, |state| state.text("round") == "2");
    assert_eq!(state.each("factions/faction", "playerName"), ["blue", "scripted (house)"]);
    hosted.until(alone, is_over);
    assert!(hosted.data.replay(alone).unwrap().events().len() > 20);
}

#[test]
fn a_house_bot_that_is_behind_takes_no_peace_in_the_first_round() {
    let hosted = Hosted::new();
    let (id, mut blue) = (hosted.start(&["blue", "scripted"], |_| ()), hosted.client("blue"));
    assert_eq!([blue.send(id, "<offerPeace/>"), blue.send(id, "<finishTurn/>")], [OK; 2]);
    let state = hosted.until(id, |state| is_over(state) || state.text("round") == "2");
    assert_eq!(state.each("factions/faction", "offerPeace"), ["true", "false"]);
}

#[test]
fn a_game_that_cannot_be_is_refused_and_leaves_nothing() {
    let hosted = Hosted::new();
    let seat = |name: &str| Player::Account(name.into());
    let refusal = |players, choose: fn(&mut NewGame)| {
        let mut game = NewGame::new(FIELD, players);
        choose(&mut game);
        hosted.data.new_game(game).unwrap_err().to_string()
    };
    let pair = || vec![Player::House("random".into()), seat("blue")];
    assert_eq!(refusal(vec![seat("blue")], |_| ()), "the map is for 2 to 3 players, not 1");
    assert_eq!(refusal(vec![seat("blue"), seat("BLUE")], |_| ()), "blue cannot take two seats");
    assert_eq!(
        refusal(vec![seat("blue"), seat("nobody")], |_| ()),
        r#"there is no account named "nobody""#
    );
    assert!(
        refusal(vec![seat("blue"), Player::House("./turtle.toml".into())], |_| ())
            .starts_with("unknown bot")
    );
    assert_eq!(refusal(pair(), |game| game.map = 99), "there is no such map");
    assert_eq!(refusal(pair(), |game| game.round_limit = Some(0)), "rounds count from 1");
    assert_eq!(refusal(pair(), |game| game.pace = u32::MAX), "a turn lasts at most 30 days");
    assert_eq!(
        refusal(pair(), |game| game.name = Some("n".repeat(101))),
        "a game's name has at most 100 characters"
    );
    assert_eq!((hosted.data.games().unwrap().len(), hosted.data.accounts().unwrap().len()), (0, 3));
}
