//! Who may do what on the site.

use crate::harness::{FIELD, Hosted};
use crate::visitor::{Visitor, header};

fn hosted() -> Hosted {
    Hosted::with(|options| options.public_url("https://weewar.example"))
}

#[test]
fn play_without_a_log_in_needs_a_loopback_name_and_no_proxy() {
    let local = Hosted::new();
    for (name, value, allowed) in [
        ("Host", "127.0.0.1:8151", true),
        ("Host", "LocalHost", true),
        ("Host", "[::1]:8151", true),
        ("Host", "weewar.example", false),
        ("Host", "localhost.weewar.example", false),
        ("Host", "127.0.0.1.weewar.example:8151", false),
        ("X-Forwarded-For", "192.0.2.1", false),
        ("Forwarded", "for=192.0.2.1", false),
    ] {
        assert_eq!(
            Visitor::new(&local).with(name, value).is_logged_in(),
            allowed,
            "{name}: {value}"
        );
    }
    assert!(!Visitor::new(&hosted()).is_logged_in());
    assert!(!Visitor::new(&Hosted::with(|options| options.local_play(false))).is_logged_in());
}

#[test]
fn requests_from_other_sites_change_nothing() {
    let local = Hosted::new();
    let new_game = |mut visitor: Visitor| visitor.form("/new", &format!("map={FIELD}")).status;
    for (name, value) in [
        ("Origin", "https://other.example"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
        ("Sec-Fetch-Site", "cross-site"),
        ("Sec-Fetch-Site", "same-site"),
    ] {
        assert_eq!(new_game(Visitor::new(&local).with(name, value)), 403, "{name}: {value}");
    }
    assert!(local.data.games().unwrap().is_empty());
    assert_eq!(
        new_game(Visitor::new(&local).with("Host", "localhost").with("Origin", "http://localhost")),
        303
    );
}

#[test]
fn a_session_has_a_safe_cookie_and_ends_with_a_log_out_or_a_new_password() {
    let hosted = hosted();
    let (mut ann, mut elsewhere) = (Visitor::new(&hosted), Visitor::new(&hosted));
    let welcome = ann.sign_up("ann");
    for part in ["__host-tempi=", "httponly", "samesite=lax", "secure", "path=/"] {
        assert!(header(&welcome, "set-cookie").unwrap().contains(part), "{part}");
    }
    elsewhere.form("/login", "name=ANN&password=password");
    assert_eq!(ann.form("/account/password", "old=wrong&new=something+new").status, 403);
    assert!(elsewhere.is_logged_in());
    assert_eq!(ann.form("/account/password", "old=password&new=something+new").status, 303);
    assert!(ann.is_logged_in() && !elsewhere.is_logged_in());

    let mut copy = Visitor::new(&hosted).with("Cookie", &format!("other=é; {}", ann.cookie()));
    assert!(copy.is_logged_in());
    ann.form("/logout", "");
    assert!(!copy.is_logged_in());
}

#[test]
fn a_log_in_leads_only_to_pages_of_this_site() {
    let hosted = hosted();
    Visitor::new(&hosted).sign_up("ann");
    for (next, expected) in [
        ("/game/1", "/game/1"),
        ("//other.example", "/"),
        ("/%5Cother.example", "/"),
        ("/%09/other.example", "/"),
        ("https://other.example", "/"),
    ] {
        let reply = Visitor::new(&hosted)
            .form("/login", &format!("name=ann&password=password&next={next}"));
        assert_eq!(header(&reply, "location"), Some(expected));
    }
}

#[test]
fn guessing_is_stopped_without_locking_the_player_out() {
    let hosted = hosted();
    Visitor::new(&hosted).sign_up("ann");
    let mut guesser = Visitor::new(&hosted).with("X-Forwarded-For", "192.0.2.1");
    let refused =
        (0..30).position(|_| guesser.form("/login", "name=ann&password=wrong").status == 429);
    assert!(refused.is_some_and(|tries| tries >= 10), "{refused:?}");
    let refusal = guesser.form("/login", "name=ann&password=wrong");
    let wait = header(&refusal, "retry-after").unwrap();
    assert!((1..=60).contains(&wait.parse().unwrap()));
    assert!(refusal.body.contains(&format!("wait {wait} s")), "{refusal:?}");
    let mut ann = Visitor::new(&hosted).with("X-Forwarded-For", "192.0.2.2");
    assert_eq!(ann.form("/login", "name=ann&password=password").status, 303);
}

#[test]
fn closed_sign_up_makes_no_account() {
    let closed = Hosted::with(|options| options.sign_up(false));
    assert!(Visitor::new(&closed).sign_up("ann").body.contains("Sign-up is closed"));
    assert!(closed.data.accounts().unwrap().iter().all(|account| account.name != "ann"));
}

#[test]
fn a_token_is_only_for_the_owner_of_the_bot() {
    let hosted = hosted();
    let (mut ann, mut bob) = (Visitor::new(&hosted), Visitor::new(&hosted));
    ann.sign_up("ann");
    bob.sign_up("bob");
    let shown_at = ann.form("/account/bots", "name=ai_ann").location.unwrap();
    assert!(ann.get(&shown_at).body.contains("https://weewar.example"));
    assert!(!bob.get(&shown_at).body.contains("ai_ann"));
    assert_eq!(bob.form("/account/token", "name=ai_ann").status, 404);
    assert_eq!(ann.form("/account/token", "name=ai_ann").status, 303);
}

#[test]
fn bad_input_is_told_what_is_wrong() {
    let local = Hosted::new();
    let visitor = || Visitor::new(&local).with("Accept", "text/html");
    let upload = |text: &str| {
        let part = "Content-Disposition: form-data; name=\"map\"; filename=\"<mine>.json\"";
        let body = format!("--x\r\n{part}\r\n\r\n{text}\r\n--x--\r\n");
        visitor().send("POST /maps", "multipart/form-data; boundary=x", &body)
    };
    let new_game = |fields| visitor().form("/new", &format!("map={FIELD}&{fields}"));
    let bases = |count: u32| {
        let base = |n| {
            let (x, y, owner) = (n % 60, n / 60, ["blue", "red"][n as usize % 2]);
            format!(r#"{{"x":{x},"y":{y},"type":"city","startFaction":"{owner}"}}"#)
        };
        let info = r#""initialCredits":0,"perBaseCredits":1,"width":60,"height":60,"players":2"#;
        format!(r#"{{{info},"terrain":[{}]}}"#, Vec::from_iter((0..count).map(base)).join(","))
    };
    for (reply, status, words) in [
        (upload(&bases(2500)), 303, ""),
        (upload(&bases(2501)), 422, "2501 buildings and units"),
        (visitor().get("/game/9"), 404, "no such game"),
        (visitor().get("/game/nine"), 400, "nine"),
        (visitor().get("/nowhere"), 404, "no such page"),
        (visitor().get("/maps?page=4294967295"), 200, "Previous"),
        (visitor().get("/ladder?page=4294967295"), 200, "Previous"),
        (new_game("seat1=invite&name1=nobody"), 422, "no account named"),
        (new_game("seat1=/etc/passwd"), 422, "Unknown bot"),
        (new_game("seat1=me"), 422, "two seats"),
        (new_game("rounds=-1"), 422, "whole number"),
        (upload("{"), 422, "&lt;mine&gt;.json” was not added"),
    ] {
        assert!(reply.status == status && reply.body.contains(words), "{words}: {}", reply.head);
        assert!(
            header(&reply, "content-security-policy").unwrap().starts_with("default-src 'self'")
        );
    }
    for path in ["/assets/js/../../Cargo.toml", "/assets/js/%2e%2e%2fpackage.json"] {
        assert_eq!(visitor().get(path).status, 404);
    }
}
