//! Log-ins, the read routes and the limits.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use tempi_rules::{Map, UnitKind};

use crate::harness::{FIELD, Hosted, OK, error, field};
use crate::xml::Node;

#[test]
fn only_the_right_name_and_token_log_in() {
    let hosted = Hosted::new();
    let (id, token) = (hosted.duel(), hosted.tokens["blue"].clone());
    let renewed = hosted.data.renew_token("red").unwrap().1;
    assert!(renewed.len() == 25 && renewed.chars().all(|c| c.is_ascii_alphanumeric()));
    let wrong =
        [None, Some(("blue", "")), Some(("red", &*token)), Some(("red", &hosted.tokens["red"]))];
    hosted.connect(Some(("BLUE", &token))).read("headquarters");
    for login in wrong {
        let mut client = hosted.connect(login);
        for route in ["eliza", "headquarters", "gamestate/1", "gameState.jsp?game=1"] {
            let response = client.request(
                "POST",
                &format!("/api1/{route}"),
                "<weewar game='1'><surrender/></weewar>",
            );
            assert_eq!(response.status, 401, "{login:?} {route}");
            assert!(response.head.contains("www-authenticate: basic realm=\""));
        }
        for route in ["game/1", "map/7", "maps", "games/open", "users/all", "user/blue"] {
            client.read(route);
        }
    }
    assert_eq!(hosted.connect(Some(("red", &renewed))).send(id, "<surrender/>"), OK);
}

#[test]
fn credits_are_shown_to_their_owner_alone() {
    let hosted = Hosted::new();
    let route = format!("gamestate/{}", hosted.duel());
    for (name, credits) in [("blue", ["300", "-"]), ("red", ["-", "100"]), ("other", ["-", "-"])] {
        assert_eq!(hosted.client(name).read(&route).each("factions/faction", "credits"), credits);
    }
    assert!(hosted.client("blue").read("game/1").all("factions").is_empty());
}

#[test]
fn old_addresses_work_and_a_stray_command_is_ignored() {
    let hosted = Hosted::new();
    let (id, mut blue) = (hosted.invite(&["blue", "red"], |_| ()), hosted.client("blue"));
    let stray = format!("<weewar game='{id}'><acceptInvitation/></weewar>");
    let routes = [
        "/headquarters",
        "gamestate/1",
        "gameState.jsp?game=1",
        "game/1",
        "/maplayout/7",
        "mapLayout.jsp?map=7",
    ];
    for (route, root) in routes.into_iter().zip(["games", "game", "game", "game", "map", "map"]) {
        let response = blue.request("POST", &format!("/api1/{route}"), &stray);
        assert_eq!(
            (response.status, Node::parse(&response.body).name.as_str()),
            (200, root),
            "{route}"
        );
        assert!(response.body.starts_with("<?xml") && !response.body.contains('\n'));
    }
    assert_eq!(blue.read("headquarters").text("game/factionState"), "created");
    for route in [
        "game/2",
        "gamestate/x",
        "game/99999999999",
        "map/8",
        "mapLayout.jsp",
        "user/nobody",
        "nothing",
    ] {
        assert_eq!(blue.request("GET", &format!("/api1/{route}"), "").status, 404, "{route}");
    }
}

#[test]
fn a_client_that_expects_100_continue_gets_it() {
    let hosted = Hosted::new();
    let (id, mut anyone) = (hosted.duel(), hosted.connect(None));
    for _ in 0..2 {
        let head = format!(
            "POST /api1/game/{id} HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\n"
        );
        assert_eq!(anyone.exchange(head.as_bytes()).unwrap().status, 100);
        assert_eq!(anyone.exchange(b"<a/>").unwrap().status, 200);
    }
}

#[test]
fn a_served_map_reads_back_as_the_same_map() {
    let hosted = Hosted::new();
    let served = hosted.connect(None).request("GET", &format!("/api1/map/{FIELD}"), "").body;
    let map = Map::parse(served.as_bytes()).unwrap();
    assert_eq!(
        (map.tiles(), map.title(), map.maker(), map.info().id),
        (field().tiles(), field().title(), field().maker(), FIELD)
    );
}

#[test]
fn markup_in_names_stays_text() {
    let mut hosted = Hosted::new();
    let name = r#"<i a="'">&Zoë"#;
    hosted.add(name);
    let id =
        hosted.start(&[name, "red"], |game| game.name = Some("</name>\u{1}\u{ffff}]]>".into()));
    let state = hosted.client(name).read(&format!("gamestate/{id}"));
    assert_eq!(
        (state.each("factions/faction", "playerName")[0], state.text("name")),
        (name, "</name> ]]>")
    );
    let user = hosted.connect(None).read("user/%3Ci%20a%3D%22%27%22%3E%26Zo%C3%AB");
    assert_eq!(user.get("name"), Some(name));
    assert!(user.text("profile").ends_with("/user/%3Ci%20a%3D%22%27%22%3E%26Zo%C3%AB"));
}

#[test]
fn disabled_types_are_never_a_list_of_one() {
    let hosted = Hosted::new();
    let state =
        hosted.state(hosted.start(&["blue", "red"], |game| game.disabled = [UnitKind::Jet].into()));
    assert_eq!((state.all("disabledUnitTypes/type").len(), state.text("type")), (2, "Pro"));
    let advanced = UnitKind::ALL.into_iter().filter(|kind| !kind.is_basic());
    let state =
        hosted.state(hosted.start(&["blue", "red"], |game| game.disabled = advanced.collect()));
    assert_eq!((state.all("disabledUnitTypes/type").len(), state.text("type")), (15, "Basic"));
}

#[test]
fn the_terrain_page_has_the_form_that_an_old_client_scrapes() {
    let page = Hosted::new().connect(None).request("GET", "/specifications", "").body;
    let page = Node::parse(page.strip_prefix("<!DOCTYPE html>").unwrap());
    let body = &page.all("body")[0].children;
    let table = &body[1 + body.iter().position(|node| node.get("id") == Some("Terrains")).unwrap()];
    let mut names: Vec<_> = table.all("tr").iter().map(|row| row.text("td/b")).collect();
    names.sort_unstable();
    assert_eq!(
        names.join(","),
        "Airfield,Base,Desert,Harbor,Mountains,Plains,Repair patch,Swamp,Water,Woods"
    );
    let water = table.all("tr").into_iter().find(|row| row.text("td/b") == "Water").unwrap();
    assert_eq!(water.children[4].text, "soft: 99 hard: 99 amphibic: 3");
}

#[test]
fn links_use_the_public_address() {
    let hosted = Hosted::with(|options| options.public_url("HTTPS://Example.org:443/"));
    assert_eq!(hosted.state(hosted.duel()).text("url"), "https://example.org/game/1");
}

#[test]
fn bad_and_outsize_commands_are_refused() {
    let hosted = Hosted::new();
    let (id, mut blue) = (hosted.duel(), hosted.client("blue"));
    let deep = "<a>".repeat(2000);
    for body in [
        "",
        "\0",
        "<weewar game='1'>",
        "<weewar game='1'><chat>a & b</chat></weewar>",
        "<weewar game='1'><é/></weewar>",
        &deep,
    ] {
        let response = blue.request("POST", "/api1/eliza", body);
        assert_eq!(
            (response.status, Node::parse(&response.body).name.as_str()),
            (200, "error"),
            "{body:.40}"
        );
    }
    assert_eq!(blue.send(id, &format!("<chat>{}</chat>", "é".repeat(500))), OK);
    assert_eq!(
        blue.send(id, &format!("<chat>{}</chat>", "e".repeat(501))),
        error("A message has 1 to 500 characters.")
    );

    let padded = |length| format!("{:length$}", "<weewar game='1'><chat>hello</chat></weewar>");
    assert_eq!(blue.request("POST", "/api1/eliza", padded(16_384)).body, OK);
    assert_eq!(blue.request("POST", "/api1/eliza", padded(16_385)).status, 413);
    for (bytes, status) in [(65_536, 200), (65_537, 431)] {
        let start = "GET /health HTTP/1.1\r\nHost: a\r\nPadding: ";
        let head = format!("{start}{}\r\n\r\n", "a".repeat(bytes - start.len() - 4));
        assert_eq!(hosted.connect(None).exchange(head.as_bytes()).unwrap().status, status);
    }
}

#[test]
fn a_fast_bot_is_slowed_and_not_refused() {
    let hosted = Hosted::with(|options| options.rate(NonZeroU32::new(20).unwrap()));
    let (mut blue, began) = (hosted.client("blue"), Instant::now());
    for _ in 0..32 {
        blue.read("headquarters");
    }
    // The first second's worth passes at once. A slow machine only adds to the time.
    assert!(began.elapsed() >= Duration::from_millis(500));
}
