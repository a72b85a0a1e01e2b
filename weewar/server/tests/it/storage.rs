//! The data folder.

use std::fs;

use rusqlite::Connection;
use tempi_rules::{Map, MapInfo};
use tempi_server::{Data, Error};

use crate::client::Client;
use crate::harness::{FIELD, Hosted, OK, field, serve};

#[test]
fn a_newer_or_foreign_database_is_refused_and_left_as_it_was() {
    let cases = [
        (
            "PRAGMA application_id = 1414352969; PRAGMA user_version = 999; CREATE TABLE later (a)",
            "a newer Tempi",
        ),
        ("CREATE TABLE recipes (a)", "not a Tempi database"),
    ];
    for (sql, problem) in cases {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("tempi.sqlite");
        Connection::open(&file).unwrap().execute_batch(sql).unwrap();
        let before = fs::read(&file).unwrap();
        for error in [Data::open(folder.path()).unwrap_err(), serve(folder.path()).unwrap_err()] {
            assert!(
                error.to_string().contains(problem) && error.to_string().contains("tempi.sqlite"),
                "{error}"
            );
        }
        assert_eq!(fs::read(&file).unwrap(), before);
    }
}

#[test]
fn a_folder_has_one_server_at_a_time() {
    let hosted = Hosted::new();
    let Err(Error::AlreadyServed { address }) = serve(hosted.folder.path()) else {
        panic!("it started")
    };
    assert_eq!(address, hosted.server.as_ref().unwrap().address());
}

#[test]
fn commands_that_start_together_share_a_new_folder() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    std::thread::scope(|scope| {
        for number in 0..8 {
            scope.spawn(move || {
                Data::open(path).unwrap().add_account(&format!("ai_{number}")).unwrap()
            });
        }
    });
    assert_eq!(Data::open(path).unwrap().accounts().unwrap().len(), 8);
}

#[test]
fn a_backup_of_a_running_server_can_be_served_and_holds_no_secret() {
    let hosted = Hosted::new();
    let id = hosted.duel();
    let password = hosted.data.reset_password("other").unwrap().1;
    assert_eq!(hosted.client("blue").send(id, "<finishTurn/>"), OK);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tempi.sqlite");
    hosted.data.back_up(&file).unwrap();
    assert!(hosted.data.back_up(&file).unwrap_err().to_string().ends_with("it exists already"));

    let contents = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
    assert!(contents.contains("$argon2id$"));
    assert!(!hosted.tokens.values().chain([&password]).any(|secret| contents.contains(secret)));
    let server = serve(folder.path()).unwrap();
    assert_eq!(
        Client::new(server.address(), Some(("red", &hosted.tokens["red"])))
            .send(id, "<finishTurn/>"),
        OK
    );
}

#[test]
fn a_map_keeps_its_id_unless_another_has_it() {
    let hosted = Hosted::new();
    let variant = |edit: fn(&mut MapInfo)| {
        let mut info = field().info().clone();
        edit(&mut info);
        hosted.data.add_map(&Map::new(info, field().tiles().to_vec()).unwrap()).unwrap()
    };
    assert_eq!(variant(|_| ()), FIELD);
    assert_eq!(variant(|info| info.id = 8), 8);
    assert_eq!(variant(|info| info.id = 8), 8);
    assert_eq!(variant(|info| info.revision = 1), 1_000_000);
    assert_eq!(variant(|info| info.revision = 1), 1_000_000);
    assert_eq!(variant(|info| (info.id, info.revision) = (u32::MAX, 2)), 1_000_001);
    assert_eq!(hosted.connect(None).read("map/7").text("revision"), "0");
}

#[test]
fn names_are_checked() {
    let hosted = Hosted::new();
    assert_eq!(hosted.data.add_account(&format!(" {} ", "n".repeat(30))).unwrap().0.name.len(), 30);
    for name in [
        "",
        "..",
        "BLUE",
        "a:b",
        "a,b",
        "a/b",
        "a\nb",
        "a\u{200b}",
        "tempi (House)",
        &"m".repeat(31),
    ] {
        assert!(matches!(hosted.data.add_account(name), Err(Error::Invalid(_))), "{name:?}");
    }
}

#[test]
fn a_name_logs_in_however_its_accents_are_typed() {
    let hosted = Hosted::new();
    let (account, token) = hosted.data.add_account("Jose\u{301} O’Brien").unwrap();
    assert_eq!(account.name, "José O’Brien");
    for name in [&account.name, "Jose\u{301} O’Brien"] {
        hosted.connect(Some((name, &token))).read("headquarters");
    }
    assert!(
        hosted.data.add_account("ＪＯＳÉ O’BRIEN").unwrap_err().to_string().contains("is taken")
    );
}
