//! Every command that writes a file, killed at random moments and stopped by a disk that fills.
#![cfg(all(feature = "online", feature = "broodwar", unix))]

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tempi_gather::{Manager, Snapshot, Technique};
use tempi_lab::{Game, Setup};

const TEMPI: &str = env!("CARGO_BIN_EXE_tempi");
const KILLS: usize = 200;
const OLD: &str = "what was there before";

/// What the file may be once its command is stopped.
#[derive(Clone, Copy)]
enum Left {
    /// The old file, or what the whole run writes.
    OldOrNew,
    /// No file, or what the whole run writes.
    NoneOrNew,
    /// The old file, or one that this command takes.
    OldOrOpens(&'static str),
    /// No file, or one that this command takes.
    NoneOrOpens(&'static str),
}
use Left::*;

const ARENA: &str =
    "weewar arena --bots scripted,random --maps lake --games 6 --rounds 8 --out out";
const WEIGHTS: Left =
    OldOrOpens("weewar arena --bots random,random --games 1 --rounds 1 --weights out");
const DATABASE: Left = NoneOrOpens("weewar check --data host");

/// The file, the command, and what may be left.
#[rustfmt::skip]
const WRITERS: &[(&str, &str, Left)] = &[
    ("out", "weewar match --map lake --bots scripted,random --rounds 9 --save out", OldOrNew),
    ("out", "weewar replay replay.jsonl --html out", OldOrNew),
    ("out", "weewar route --map lake --unit tank --from 1,4 --to 11,5 --svg out", OldOrNew),
    ("out", "weewar reach --map lake --unit tank --from 1,4 --svg out", OldOrNew),
    ("out", "weewar maps show lake --svg out", OldOrNew),
    ("out", "weewar train data --maps lake --generated 0 --games 1 --out out", OldOrNew),
    ("out", "weewar train fit samples.jsonl --out out", OldOrNew),
    ("out", "weewar train tune --maps pass --generated 0 --games 2 --out out", WEIGHTS),
    ("out", "weewar train learn --maps pass --generated 0 --games 2 --out out", WEIGHTS),
    ("out", ARENA, NoneOrOpens(ARENA)),
    ("out", "weewar merge results.jsonl --out out", NoneOrOpens("weewar merge results.jsonl --out out")),
    ("out", "weewar run --init --config out", NoneOrNew),
    ("out", "weewar game save 1 out --data host", OldOrNew),
    ("out", "weewar backup out --data host", NoneOrOpens("weewar restore out --data restored")),
    ("host/tempi.sqlite", "weewar account add ann --data host", DATABASE),
    ("host/tempi.sqlite", "weewar game new --map pass --players house:random,open: --data host", DATABASE),
    ("host/tempi.sqlite", "weewar maps import map.json --data host", DATABASE),
    ("new/tempi.sqlite", "weewar account add ann --data new", NoneOrOpens("weewar check --data new")),
    ("new/tempi.sqlite", "weewar restore backup.sqlite --data new", NoneOrOpens("weewar check --data new")),
    ("bases/python_start1.json", "broodwar bases Python.scx --export bases", NoneOrNew),
    ("out", "broodwar compare --techniques lock --workers 4 --frames 300 --seeds 1 --report out", OldOrNew),
    ("out", "broodwar balance python_start1 --frames 300 --seeds 1 --report out", OldOrNew),
    ("out", "broodwar review match.tempi --report out", OldOrNew),
];

fn tempi(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(TEMPI);
    command.current_dir(folder).args(arguments.split(' ')).stdout(Stdio::null());
    command
}

fn succeed(folder: &Path, arguments: &str) {
    let done = tempi(folder, arguments).output().unwrap();
    assert!(done.status.success(), "{arguments}: {}", String::from_utf8_lossy(&done.stderr));
}

fn copy(from: &Path, to: &Path) {
    let copied = Command::new("cp").arg("-R").arg(from.join(".")).arg(to).status();
    assert!(copied.unwrap().success());
}

fn record_a_match(path: &Path) {
    let base = tempi_lab::bundled_base("python_start1").unwrap();
    let mut game = Game::new(&base, &Setup::default(), 4, 1).unwrap();
    let mut manager = Manager::new(Technique::Lock, game.map());
    manager.record(tempi_lab::create_recording(path).unwrap()).unwrap();
    while game.frame() < 300 {
        game.advance(manager.step(&Snapshot::from(game.observation())));
    }
}

/// The commands' inputs.
fn inputs() -> tempfile::TempDir {
    let (folder, root) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
    copy(&root.join("tests/release/files"), folder.path());
    let map = root.join("../../shared/broodwar/maps/(4)Python.scx");
    std::fs::copy(map, folder.path().join("Python.scx")).unwrap();
    succeed(
        folder.path(),
        "weewar game new --map lake --players house:random,house:random --data host",
    );
    record_a_match(&folder.path().join("match.tempi"));
    succeed(folder.path(), "weewar backup backup.sqlite --data host");
    folder
}

#[test]
#[ignore = "needs ../shared and prlimit"]
fn a_stopped_command_leaves_the_old_file_the_new_one_or_one_that_opens() {
    let (inputs, mut dice) = (inputs(), StdRng::seed_from_u64(1));
    let (mut kills, mut full_disks) = (0, 0);
    for &(file, command, left) in WRITERS {
        let old = matches!(left, OldOrNew | OldOrOpens(_)).then(|| OLD.as_bytes().to_vec());
        let attempt = |run: &mut dyn FnMut(&Path)| {
            let folder = tempfile::tempdir().unwrap();
            copy(inputs.path(), folder.path());
            old.iter().for_each(|old| std::fs::write(folder.path().join(file), old).unwrap());
            run(folder.path());
            let found = std::fs::read(folder.path().join(file)).ok();
            if let OldOrOpens(opens) | NoneOrOpens(opens) = left
                && found != old
            {
                succeed(folder.path(), opens);
            }
            found
        };
        let mut lasts = Default::default();
        let new = attempt(&mut |folder| {
            let start = Instant::now();
            succeed(folder, command);
            lasts = start.elapsed();
        });
        assert_ne!(new, old, "{command}");
        let check = |found: Option<Vec<u8>>| {
            let is_exact = matches!(left, OldOrNew | NoneOrNew);
            assert!(!is_exact || found == old || found == new, "{command} left a broken file");
        };

        // A command that has ended before its kill does not count.
        let due = kills + KILLS.div_ceil(WRITERS.len());
        while kills < due {
            check(attempt(&mut |folder| {
                let mut child = tempi(folder, command).stderr(Stdio::null()).spawn().unwrap();
                std::thread::sleep(lasts.mul_f64(dice.random()));
                child.kill().unwrap();
                match child.wait().unwrap().code() {
                    None => kills += 1,
                    Some(_) => lasts = lasts.mul_f64(0.9),
                }
            }));
        }
        // A kill seldom falls inside a write. A limit on a file's size always does.
        for _ in 0..3 {
            let limit = dice.random_range(0..new.as_ref().unwrap().len());
            check(attempt(&mut |folder| {
                let mut limited = Command::new("prlimit");
                limited
                    .args([&format!("--fsize={limit}"), "--core=0", TEMPI])
                    .args(command.split(' '));
                full_disks +=
                    usize::from(!limited.current_dir(folder).output().unwrap().status.success());
            }));
        }
    }
    assert!(full_disks > 2 * WRITERS.len(), "{full_disks}");
    println!("{kills} kills and {full_disks} full disks over {} commands", WRITERS.len());
}
