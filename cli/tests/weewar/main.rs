//! Matches, replays, routes, odds and maps, as a user calls them.
#![cfg(feature = "weewar")]

mod arena;
mod balance;
#[cfg(all(feature = "online", unix))]
mod data_folder;
mod experiments;
mod files;
mod games;
#[cfg(all(feature = "online", unix))]
mod hosting;
#[cfg(all(feature = "online", unix))]
mod house_programs;
#[cfg(unix)]
mod programs;
#[cfg(unix)]
mod protocol;
mod questions;
mod train_champion;
mod train_tempi1;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use tempfile::TempDir;

/// An empty folder to run `tempi weewar` in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Standard output and standard error of a call that must exit with `code`.
    #[track_caller]
    fn run(&self, args: &str, code: i32) -> (String, String) {
        let mut command = cargo_bin_cmd!("tempi");
        let done =
            command.current_dir(&self.0).arg("weewar").args(args.split(' ')).assert().code(code);
        let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
        (text(&done.get_output().stdout), text(&done.get_output().stderr))
    }

    #[track_caller]
    fn json(&self, args: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{args} --json"), 0).0).unwrap()
    }

    #[track_caller]
    fn fails(&self, args: &str, code: i32, reason: &str) {
        let (_, error) = self.run(args, code);
        assert!(error.contains(reason), "{error}");
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }
}
