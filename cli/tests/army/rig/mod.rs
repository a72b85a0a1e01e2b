//! A real server and a real runner as processes, for the tests and the benchmark.

pub mod proxy;
pub mod soak;

use std::fmt::Write;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use tempfile::TempDir;
use tempi_rules::Map;
use tempi_server::{Data, NewGame, Player};

/// A process that is killed, as by `kill -9`, when this is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A scratch folder with a server's data and accounts in it.
pub struct Rig {
    pub data: Data,
    pub folder: TempDir,
    /// Names and tokens.
    pub accounts: Vec<(String, String)>,
}

impl Rig {
    pub fn new(accounts: usize) -> Self {
        let folder = TempDir::new().unwrap();
        let data = Data::open(&folder.path().join("data")).unwrap();
        let add = |name: String| (name.clone(), data.add_account(&name).unwrap().1);
        let accounts = (0..accounts).map(|index| add(format!("ai_{index}"))).collect();
        Self { data, folder, accounts }
    }

    /// Makes games on the maps in rotation, with every seat filled from the accounts in rotation.
    pub fn add_games(&self, games: usize, maps: &[Arc<Map>], rounds: u32, pace: u32) {
        let mut names = self.accounts.iter().map(|(name, _)| Player::Account(name.clone())).cycle();
        for map in maps.iter().cycle().take(games) {
            let players = names.by_ref().take(map.seats().len()).collect();
            let mut game = NewGame::new(self.data.add_map(map).unwrap(), players);
            (game.round_limit, game.pace) = (Some(rounds), pace);
            self.data.new_game(game).unwrap();
        }
    }

    /// `tempi weewar` with these words, in the folder.
    pub fn tempi(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tempi"));
        command.arg("weewar").args(words.split(' '));
        command.current_dir(&self.folder).env("TEMPI_DATA", "data");
        command
    }

    pub fn serve(&self) -> (Process, SocketAddr) {
        let mut serve = self.tempi("serve --listen 127.0.0.1:0 --json --log warn");
        let mut server = Process(serve.stdout(Stdio::piped()).spawn().unwrap());
        let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let started: serde_json::Value = serde_json::from_str(&line).unwrap();
        (server, started["address"].as_str().unwrap().parse().unwrap())
    }

    /// Writes `army.toml`, with every account.
    pub fn configure(&self, server: SocketAddr, bot: &str, settings: &str) {
        let mut config = format!("server = 'http://{server}'\n{settings}\n");
        for (name, token) in &self.accounts {
            writeln!(config, "[[account]]\nname = '{name}'\ntoken = '{token}'\nbot = '{bot}'")
                .unwrap();
        }
        fs::write(self.folder.path().join("army.toml"), config).unwrap();
    }

    /// Starts a runner, whose log is added to [`Rig::log`].
    pub fn run(&self, words: &str) -> Process {
        let log = File::options().create(true).append(true).open(self.folder.path().join("log"));
        Process(self.tempi(words).stdout(Stdio::null()).stderr(log.unwrap()).spawn().unwrap())
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }
}
