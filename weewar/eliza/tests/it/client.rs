//! Addresses, pace and HTTPS. Times are checked only from below, which a busy machine cannot upset.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tempi_eliza::wire::Command;
use tempi_eliza::{Client, ClientError, Login, Server};

use crate::mock::{Fate, Mock, TOKEN, both, duel, finish};

fn client(server: &Server, name: &str) -> Client {
    Client::new(server.clone(), Login::new(name, TOKEN).unwrap())
}

#[test]
fn an_address_may_be_written_in_the_usual_ways() {
    for (written, meant, rate) in [
        (" localhost:8151 ", "http://localhost:8151", 1000.0),
        ("http://[::1]:80/api1/", "http://[::1]:80", 1000.0),
        ("http://localhost:8151/game/12/join?x=1#chat", "http://localhost:8151", 1000.0),
        ("localhost:8151/maps?page=2", "http://localhost:8151", 1000.0),
        ("localhost:8151/user/ai one", "http://localhost:8151", 1000.0),
        ("localhost:8151/api1/gamestate/3", "http://localhost:8151", 1000.0),
        ("https://a.test/club/map/8/", "https://a.test/club", 20.0),
        ("https://a.test/game/weewar", "https://a.test/game/weewar", 20.0),
        ("https://a.test/ladder/api1", "https://a.test/ladder", 20.0),
        ("HTTPS://Example.test/weewar/", "https://example.test/weewar", 20.0),
    ] {
        let server = Server::new(written).unwrap();
        assert_eq!((server.address(), server.rate().round()), (meant, rate));
    }
    for wrong in
        ["", "example.test", "ftp://a.test", "http://a.test:99999", "http://me:secret@a.test"]
    {
        assert!(!Server::new(wrong).unwrap_err().to_string().contains("secret"));
    }
}

#[test]
fn accounts_share_one_rate() {
    let (mock, start) = (Mock::new([]), Instant::now());
    let server = mock.server().with_rate(50.0).unwrap();
    std::thread::scope(|scope| {
        for name in ["a", "b", "c", "d"] {
            let client = client(&server, name);
            scope.spawn(move || (0..4).for_each(|_| drop(client.headquarters().unwrap())));
        }
    });
    assert!(start.elapsed() >= Duration::from_millis(15 * 20));
}

#[test]
fn a_429_pauses_every_account() {
    for (status, least) in [("429 Slow\r\nretry-after: 1", 1000), ("429 Slow", 400)] {
        let mock = Mock::new([]);
        mock.spoil(move |heard| match heard.account.as_str() {
            "a" => Fate::Answered(status, String::new()),
            _ => Fate::Served,
        });
        let server = mock.server();
        assert_eq!(client(&server, "a").headquarters(), Err(ClientError::Throttled));
        client(&server, "b").headquarters().unwrap();
        let world = mock.world();
        assert!(world.heard[1].0 - world.heard[0].0 >= Duration::from_millis(least));
    }
}

#[test]
fn a_throttled_order_is_not_given_up() {
    let (clean, mock) = (Mock::new([duel(1)]), Mock::new([duel(1)]));
    let mut count = 0;
    mock.spoil(move |heard| {
        count += usize::from(heard.command().is_some());
        match heard.command() {
            Some(_) if count < 10 => Fate::Answered("429 Slow\r\nretry-after: 0", String::new()),
            _ => Fate::Served,
        }
    });
    clean.run(both());
    mock.run(both());
    assert_eq!(mock.world().games[0].played, clean.world().games[0].played);
}

#[test]
fn a_folder_that_is_named_like_a_page_is_found() {
    for served in ["", "/ladder"] {
        let mock = Mock::new([]);
        mock.spoil(move |heard| match heard.folder == served {
            true => Fate::Served,
            false => Fate::Answered("404 Not Found", String::new()),
        });
        let server = Server::new(&format!("127.0.0.1:{}/ladder", mock.port)).unwrap();
        (0..2).for_each(|_| drop(client(&server, "a").headquarters().unwrap()));
        assert_eq!(server.address(), format!("http://127.0.0.1:{}{served}", mock.port));
        assert_eq!(mock.world().heard.len(), if served.is_empty() { 2 } else { 3 });
    }
}

#[test]
fn a_redirect_is_not_followed_and_silence_is_a_lost_reply() {
    let mock = Mock::new([]);
    mock.spoil(|_| Fate::Answered("307 Moved\r\nlocation: /api1/eliza", String::new()));
    let sent = client(&mock.server(), "a").send(0, Command::FinishTurn);
    assert_eq!((sent, mock.world().heard.len()), (Err(ClientError::Status(307)), 1));

    let mute = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let server = Server::new(&mute.local_addr().unwrap().to_string()).unwrap();
    let silence = client(&server.with_timeout(Duration::from_millis(50)), "a").headquarters();
    assert!(matches!(silence, Err(ClientError::Lost(_))), "{silence:?}");
}

fn https(chain: Vec<CertificateDer<'static>>, key: &KeyPair) -> Mock {
    let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
    #[allow(deprecated)]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls =
        rustls::ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let tls = tls.unwrap().with_no_client_auth().with_single_cert(chain, key);
    Mock::start([duel(2)], Some(Arc::new(tls.unwrap())))
}

#[test]
fn a_self_signed_certificate_is_trusted_once_it_is_named_and_only_then() {
    // As `openssl req -x509` makes them: an authority's, and perhaps with no host in it.
    let make = |hosts: &[&str], is_authority, last_year| {
        let (key, hosts) = (KeyPair::generate().unwrap(), hosts.iter().map(|&it| it.to_owned()));
        let mut params = CertificateParams::new(Vec::from_iter(hosts)).unwrap();
        params.not_after = rcgen::date_time_ymd(last_year, 1, 1);
        if is_authority {
            params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        }
        (params.self_signed(&key).unwrap(), key)
    };
    for (hosts, is_authority, last_year, problem) in [
        (&["127.0.0.1"][..], true, 4000, None),
        (&["127.0.0.1"], false, 4000, None),
        (&[], true, 4000, None),
        (&[], false, 4000, None),
        (&["other.test"], true, 4000, Some("another name")),
        (&["127.0.0.1"], true, 2001, Some("expired")),
    ] {
        let (own, key) = make(hosts, is_authority, last_year);
        let mock = https(vec![own.der().clone()], &key);
        let server = Server::new(&format!("https://127.0.0.1:{}", mock.port)).unwrap();
        let named = |pem: String| server.clone().with_certificates(pem.as_bytes()).unwrap();
        let refusal =
            |server: &Server| client(server, "a").headquarters().err().map(|it| it.to_string());
        for untrusting in [server.clone(), named(make(hosts, is_authority, 4000).0.pem())] {
            let says = refusal(&untrusting).unwrap();
            assert!(says.contains("--certificate") || last_year == 2001, "{says}");
        }
        assert!(mock.world().heard.is_empty());
        let says = refusal(&named(format!("\u{FEFF}{}", own.pem().replace('\n', "\r\n"))));
        assert_eq!(says.is_some(), problem.is_some(), "{hosts:?}: {says:?}");
        assert!(says.unwrap_or_default().contains(problem.unwrap_or_default()));
    }
}

#[test]
fn a_reply_is_read_in_the_encoding_that_it_or_its_header_declares() {
    let declared = "<?xml version='1.0' encoding='ISO-8859-1'?>";
    let labelled = "200 OK\r\ncontent-type: text/xml; charset=iso-8859-1";
    for (status, start, name) in
        [("200 OK", declared, Some("Café")), (labelled, "", Some("Café")), ("200 OK", "", None)]
    {
        let mock = Mock::new([duel(1)]);
        mock.spoil(move |_| Fate::Latin1(status, start));
        let games = client(&mock.server(), "a").headquarters();
        assert_eq!(games.ok().as_ref().map(|games| &*games[0].name), name);
    }
}

#[test]
fn a_game_is_played_over_https_and_an_unknown_certificate_gets_no_token() {
    let authority = || {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(rcgen::DnType::CommonName, "Test authority");
        CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
    };
    let (ours, other, key) = (authority(), authority(), KeyPair::generate().unwrap());
    let params = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
    let chain = vec![params.signed_by(&key, &ours).unwrap().der().clone()];
    let mock = https(chain, &key);
    let trusting = |host: &str, pem: String| {
        let server = Server::new(&format!("https://{host}:{}", mock.port)).unwrap();
        server.with_certificates(pem.as_bytes()).unwrap()
    };

    for wrong in [trusting("127.0.0.1", other.pem()), trusting("localhost", ours.pem())] {
        let status = finish(mock.army(both()).with_server(wrong));
        assert!(status.accounts[0].problem.as_ref().unwrap().contains("not trusted"));
    }
    assert!(mock.world().heard.is_empty());

    finish(mock.army(both()).with_server(trusting("127.0.0.1", ours.pem())));
    assert_eq!(mock.states(), ["finished"]);
}
