//! What a host's data goes through: damage, restores, bad disks and hang-ups.

use std::fs::{self, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command as Process, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempi_eliza::ClientError;
use tempi_eliza::wire::Command;

use crate::Desk;
use crate::hosting::{Serving, accounts};

const TEMPI: &str = env!("CARGO_BIN_EXE_tempi");

fn path(desk: &Desk, name: &str) -> PathBuf {
    desk.0.path().join(name)
}

fn names(desk: &Desk, folder: &str) -> Vec<Value> {
    let accounts = desk.json(&format!("account list --data {folder}"));
    accounts.as_array().unwrap().iter().map(|it| it["name"].clone()).collect()
}

/// A folder whose server was killed, so that its latest account and game are in the log alone.
/// `monday.sqlite` is a backup from before those.
fn killed_club() -> (Desk, Value) {
    let desk = Desk::new();
    let _server = Serving::start(&desk, "unlimited");
    let [account, _] = accounts(&desk);
    desk.run("backup monday.sqlite --data data", 0);
    desk.run("account add ai_late --data data", 0);
    desk.run("game new --map lake --players ai_a,ai_b --data data", 0);
    assert!(path(&desk, "data/tempi.sqlite-wal").metadata().unwrap().len() > 0);
    (desk, account)
}

impl Serving {
    fn ask(&self, request: &str, form: &str) -> String {
        let mut stream = std::net::TcpStream::connect(&self.url["http://".len()..]).unwrap();
        let head = "Host: localhost\r\nContent-Type: application/x-www-form-urlencoded";
        let length = form.len();
        write!(stream, "{request} HTTP/1.0\r\n{head}\r\nContent-Length: {length}\r\n\r\n{form}")
            .unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }

    #[track_caller]
    fn until_health_says(&self, words: &str) {
        let began = Instant::now();
        while let Some(reply) = Some(self.ask("GET /health", "")).filter(|it| !it.contains(words)) {
            assert!(began.elapsed() < Duration::from_secs(60), "{reply}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// Game 1 can be read but not accepted, and the site says why.
    #[track_caller]
    fn only_reads(&self, account: &Value, cause: &str) {
        self.until_health_says(cause);
        let client = self.client(account);
        assert_eq!(client.headquarters().unwrap().len(), 1);
        assert_eq!(client.send(1, Command::AcceptInvitation), Err(ClientError::Status(500)));
        assert!(self.ask("GET /game/1", "").contains("200 OK"));
        let refusal = self.ask("POST /signup", "name=ann&password=password");
        assert!(refusal.contains(" 503 ") && refusal.contains(cause), "{refusal:.300}");
    }

    #[track_caller]
    fn recovers(&self, account: &Value) {
        self.until_health_says(r#""status":"ok""#);
        self.client(account).send(1, Command::AcceptInvitation).unwrap();
        assert!(self.ask("POST /signup", "name=ann&password=password").contains(" 303 "));
    }
}

#[test]
fn a_damaged_database_is_named_and_never_served() {
    let desk = Desk::new();
    desk.fails("check --data data", 1, "there is no database");
    assert!(!path(&desk, "data").exists());
    accounts(&desk);
    assert_eq!(desk.json("check --data data")["accounts"], 2);
    desk.run("backup good.sqlite --data data", 0);

    let file = path(&desk, "data/tempi.sqlite");
    let whole = fs::read(&file).unwrap();
    let mut spoilt = whole.clone();
    spoilt[2 * 4096..3 * 4096].fill(0);
    for bytes in [&[][..], &whole[..1], &whole[..whole.len() / 2], &spoilt] {
        fs::write(&file, bytes).unwrap();
        for command in ["check", "serve --listen 0", "restore data/tempi.sqlite"] {
            desk.fails(
                &format!("{command} --data data"),
                1,
                "tempi.sqlite: the database is damaged",
            );
        }
        desk.fails("account list --data data", 1, "damaged");
        assert!(fs::read(&file).unwrap() == bytes);
    }
    desk.run("restore good.sqlite --data data", 0);
    assert_eq!(names(&desk, "data"), ["ai_a", "ai_b"]);
}

#[test]
fn a_restored_backup_is_not_overridden_by_the_old_log() {
    let (desk, account) = killed_club();
    let restored = desk.json("restore monday.sqlite --data data");
    assert_eq!((&restored["accounts"], &restored["games"]), (&json!(2), &json!(0)));
    let server = Serving::start(&desk, "unlimited");
    assert!(server.client(&account).headquarters().unwrap().is_empty());
    desk.fails("restore monday.sqlite --data data", 1, "stop it first");

    // What it replaced is kept, with all that was in its log.
    desk.run(&format!("restore {} --data other", restored["previous"].as_str().unwrap()), 0);
    assert_eq!(names(&desk, "other"), ["ai_a", "ai_b", "ai_late"]);
}

#[test]
fn a_backup_copied_beside_an_old_log_is_refused_until_it_is_restored() {
    let (desk, _) = killed_club();
    fs::remove_file(path(&desk, "data/tempi.sqlite")).unwrap();
    desk.fails("serve --listen 0 --data data", 1, "it is missing, though its log");
    fs::copy(path(&desk, "monday.sqlite"), path(&desk, "data/tempi.sqlite")).unwrap();
    for command in ["serve --listen 0", "account list", "check"] {
        desk.fails(&format!("{command} --data data"), 1, "`tempi weewar restore`");
    }
    desk.run("restore data/tempi.sqlite --data data", 0);
    assert_eq!(names(&desk, "data"), ["ai_a", "ai_b"]);
}

#[test]
fn a_server_whose_folder_is_gone_says_so_and_takes_no_orders() {
    let (desk, account) = killed_club();
    let server = Serving::start(&desk, "unlimited");
    fs::rename(path(&desk, "data"), path(&desk, "away")).unwrap();
    server.only_reads(&account, "deleted, moved or replaced");
    fs::rename(path(&desk, "away"), path(&desk, "data")).unwrap();
    server.recovers(&account);

    fs::remove_dir_all(path(&desk, "data")).unwrap();
    desk.run("account add ai_new --data data", 0);
    server.only_reads(&account, "deleted, moved or replaced");
}

#[test]
#[cfg(target_os = "linux")]
fn a_server_starts_on_a_full_disk_and_recovers_when_there_is_room() {
    use rustix::process::{Resource, getrlimit, prlimit};

    let (desk, account) = killed_club();
    // Its standard error is a file too, and so just as full.
    let server = Serving::start(&desk, "0");
    server.only_reads(&account, "cannot be written");
    let process = Some(Pid::from_child(&server.child));
    prlimit(process, Resource::Fsize, getrlimit(Resource::Fsize)).unwrap();
    server.recovers(&account);
    assert_eq!(names(&desk, "data"), ["ai_a", "ai_b", "ai_late", "Player", "ann"]);
}

#[test]
fn a_read_only_folder_is_served_and_backed_up_until_it_can_be_written() {
    let (desk, account) = killed_club();
    let allow =
        |path: &Path, mode| fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    let allow_data = |mode| {
        allow(&path(&desk, "data"), mode);
        path(&desk, "data").read_dir().unwrap().for_each(|it| allow(&it.unwrap().path(), mode));
    };
    // No permission binds root, so root runs a copy that nobody else need look for, as another user.
    fs::copy(TEMPI, path(&desk, "tempi")).unwrap();
    let tempi = |args: &str| {
        let mut command = Process::new("sh");
        command.args(["-c", &format!("exec ./tempi weewar {args} --data data --json")]);
        if rustix::process::geteuid().is_root() {
            command.uid(65534);
        }
        command.current_dir(&desk.0).stderr(Stdio::null());
        command
    };
    allow(desk.0.path(), 0o777);
    fs::remove_file(path(&desk, "data/tempi.sqlite-shm")).unwrap();
    allow_data(0o555);

    let server = Serving::of(&desk, tempi("serve --listen 0"));
    server.only_reads(&account, "cannot be written");
    for (args, passes) in [("backup now.sqlite", true), ("check", true), ("account add x", false)] {
        assert_eq!(tempi(args).output().unwrap().status.success(), passes, "{args}");
    }
    assert_eq!(desk.json("restore now.sqlite --data copy")["games"], 1);
    allow_data(0o777);
    server.recovers(&account);
}

#[test]
fn a_hang_up_stops_the_server_cleanly_unless_it_runs_under_nohup() {
    // The tests may be under nohup themselves. A child inherits an ignored signal, but not a caught one.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, std::sync::Arc::default()).unwrap();
    let desk = Desk::new();
    let start = |trap: &str| {
        let mut shell = Process::new("sh");
        let script = format!(r#"{trap} exec "$0" weewar serve --listen 0 --data data --json"#);
        // Nobody reads its log.
        shell.args(["-c", &script, TEMPI]).stderr(std::io::pipe().unwrap().1);
        let server = Serving::of(&desk, shell);
        kill_process(Pid::from_child(&server.child), Signal::HUP).unwrap();
        server
    };
    assert!(start("").child.wait().unwrap().success());
    assert!(!path(&desk, "data/tempi.sqlite-wal").exists());
    let server = start("trap '' HUP;");
    assert!(server.ask("POST /signup", "name=ann&password=password").contains(" 303 "));
    server.until_health_says(r#""status":"ok""#);
}

#[test]
fn a_secret_that_nobody_saw_is_not_stored() {
    let desk = Desk::new();
    let [account, _] = accounts(&desk);
    for args in ["add ai_c", "renew ai_a", "password ai_a"] {
        let mut command = Process::new(TEMPI);
        command.args(format!("weewar account {args} --data data").split(' ')).current_dir(&desk.0);
        command.stdout(std::io::pipe().unwrap().1);
        let done = command.output().unwrap();
        assert_eq!(done.status.code(), Some(1));
        assert!(String::from_utf8(done.stderr).unwrap().contains("so it was not made"));
    }
    assert_eq!(names(&desk, "data"), ["ai_a", "ai_b"]);
    assert_eq!(desk.json("account list --data data")[0]["kind"], "bot");
    Serving::start(&desk, "unlimited").client(&account).headquarters().unwrap();
}
