//! Games that are created over ELIZA.

use tempi_eliza::wire::{NewGame, Reply};
use tempi_rules::Credits;

use crate::client::{Client, Response};
use crate::harness::{Hosted, OK};
use crate::visitor::{Visitor, header};

fn post(client: &mut Client, game: &NewGame) -> Response {
    client.request("POST", "/api1/games", game.to_string())
}

fn create(client: &mut Client, game: &NewGame) -> Result<u32, String> {
    match Reply::parse(post(client, game).body.as_bytes()).unwrap() {
        Reply::Created { game } => Ok(game),
        Reply::Error(text) => Err(text),
        other => panic!("{other:?}"),
    }
}

/// Signs `ann` up on the site, and gives her this many bots.
fn owner_with_bots(hosted: &Hosted, bots: usize) -> (Visitor, Vec<Client>) {
    let mut ann = Visitor::new(hosted);
    ann.sign_up("ann");
    let add = |index| {
        let name = format!("ai_{index}");
        assert_eq!(ann.form("/account/bots", &format!("name={name}")).status, 303);
        hosted.connect(Some((&name, &hosted.data.renew_token(&name).unwrap().1)))
    };
    let bots = (0..bots).map(add).collect();
    (ann, bots)
}

#[test]
fn a_game_has_the_settings_asked_for_and_only_its_sender_has_accepted() {
    let hosted = Hosted::new();
    let body = "<newGame><map>FIELD &amp; &lt;stream></map><name>Cup</name><pace>600</pace>\
        <players><player>Red</player><player>blue</player><player>open:</player></players>\
        <roundLimit>9</roundLimit><rated>true</rated>\
        <disabledUnitTypes><type>jet</type><type>Tank</type></disabledUnitTypes></newGame>";
    assert_eq!(hosted.connect(None).request("POST", "/api1/games", body).status, 401);
    let reply = hosted.client("blue").request("POST", "/api1/games", body);
    assert_eq!(reply.body, r#"<ok><game id="1"/></ok>"#);
    let state = hosted.state(1);
    let settings = ["map", "name", "pace", "roundLimit", "rated"].map(|name| state.text(name));
    assert_eq!(settings, ["7", "Cup", "600", "9", "true"]);
    assert_eq!(state.all("disabledUnitTypes/type").len(), 2);
    assert_eq!(state.each("factions/faction", "state"), ["created", "accepted", "open"]);
}

#[test]
fn seats_may_have_credits_of_their_own_unless_the_game_is_rated() {
    let hosted = Hosted::new();
    let (mut blue, mut game) = (hosted.client("blue"), NewGame::new("7", ["red", "blue"]));
    game.credits = vec![Credits(0), Credits(950)];
    let id = create(&mut blue, &game).unwrap();
    assert_eq!(hosted.state(id).each("factions/faction", "credits"), ["-", "950"]);
    game.rated = true;
    assert!(create(&mut blue, &game).unwrap_err().contains("credits"));
    (game.rated, game.credits) = (false, vec![Credits(5)]);
    assert!(create(&mut blue, &game).unwrap_err().contains("credits"));
}

#[test]
fn a_house_bot_that_moves_first_does_so_at_once() {
    let hosted = Hosted::new();
    let game = NewGame::new("Pass", ["House:Scripted", "blue"]);
    let id = create(&mut hosted.client("blue"), &game).unwrap();
    hosted.until(id, |state| state.each("factions/faction", "current") == ["-", "true"]);
    assert_eq!(hosted.client("blue").send(id, "<finishTurn/>"), OK);
}

#[test]
fn what_the_site_refuses_is_refused_and_a_bot_is_never_a_file_or_a_command() {
    let hosted = Hosted::new();
    hosted.data.set_suspended("other", true).unwrap();
    let mut blue = hosted.client("blue");
    for (map, opponent, says) in [
        ("lake", "nobody", "no account named"),
        ("lake", "scripted", "house:scripted"),
        ("lake", "BLUE", "two seats"),
        ("lake", "other", "suspended"),
        ("lake", "house:./turtle.toml", "Unknown bot"),
        ("lake", "house:cmd:true", "bot"),
        ("lake", "cmd:true", "no account named"),
        ("pond", "red", "one of lake"),
        ("8", "red", "no map"),
    ] {
        let refusal = create(&mut blue, &NewGame::new(map, ["blue", opponent])).unwrap_err();
        assert!(refusal.contains(says), "{opponent}: {refusal}");
    }
    for (setting, says) in [
        ("<rounds>5</rounds>", "roundLimit"),
        ("<map>8</map>", "twice"),
        ("<rated>yes</rated>", "true or false"),
        ("<pace>99999999</pace>", "at most 30 days"),
        ("<disabledUnitTypes>Tank</disabledUnitTypes>", "type"),
        (&format!("<key>{}</key>", "k".repeat(101)), "100 bytes"),
    ] {
        let players = "<players><player>blue</player><player>red</player></players>";
        let body = format!("<newGame><map>7</map>{players}{setting}</newGame>");
        let reply = blue.request("POST", "/api1/games", body).body;
        assert!(reply.starts_with("<error>") && reply.contains(says), "{reply}");
    }
    assert!(hosted.data.games().unwrap().is_empty());
}

#[test]
fn a_key_creates_one_game_for_each_account_even_at_once_or_after_a_restart() {
    let mut hosted = Hosted::new();
    let mut game = NewGame::new("lake", ["blue", "red"]);
    game.key = Some("first".into());
    std::thread::scope(|scope| {
        for mut blue in [(); 8].map(|()| hosted.client("blue")) {
            let game = &game;
            scope.spawn(move || assert_eq!(create(&mut blue, game), Ok(1)));
        }
    });
    hosted.restart();
    assert_eq!(create(&mut hosted.client("blue"), &game), Ok(1));
    assert_eq!(create(&mut hosted.client("red"), &game), Ok(2));
    assert_eq!(hosted.data.games().unwrap().len(), 2);
}

#[test]
fn a_bots_game_is_its_owners_but_the_bot_cannot_accept_for_them() {
    let hosted = Hosted::new();
    let (mut ann, mut bots) = owner_with_bots(&hosted, 1);
    let id = create(&mut bots[0], &NewGame::new("lake", ["ai_0", "ann"])).unwrap();
    assert_eq!(hosted.state(id).each("factions/faction", "state"), ["accepted", "created"]);
    assert_eq!(ann.form(&format!("/game/{id}/cancel"), "").status, 303);
    assert_eq!(hosted.state(id).text("state"), "finished");
}

#[test]
fn a_person_and_all_their_bots_share_the_limits_of_the_site() {
    let mut hosted = Hosted::new();
    let (mut ann, mut bots) = owner_with_bots(&hosted, 2);
    let game = NewGame::new("7", ["blue", "red"]);
    let refusal = (0..190).map(|sent| post(&mut bots[sent % 2], &game)).find(|it| it.status != 200);
    let refusal = refusal.unwrap();
    assert!(refusal.status == 429 && header(&refusal, "retry-after").is_some(), "{refusal:?}");
    assert!(hosted.data.games().unwrap().len() >= 98);
    let mut on_site = (0..9).map(|_| ann.form("/new", "map=7&seat1=open&seat2=nobody"));
    assert!(on_site.any(|reply| reply.status == 429 && header(&reply, "retry-after").is_some()));

    let mut own = tempi_server::NewGame::new(7, vec![tempi_server::Player::Open; 2]);
    own.creator = Some(hosted.data.account("ann").unwrap().unwrap().id);
    let fill = || {
        Ok::<_, tempi_server::Error>((0..500).all(|_| hosted.data.new_game(own.clone()).is_ok()))
    };
    assert!(!hosted.data.transaction(fill).unwrap());
    hosted.restart();
    let mut bot = hosted.connect(Some(("ai_0", &hosted.data.renew_token("ai_0").unwrap().1)));
    assert!(create(&mut bot, &game).unwrap_err().contains("500 unfinished games"));
}
