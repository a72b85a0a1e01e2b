//! A server on a folder of its own, and a small map on which every order can be tried.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::Connection;
use tempfile::TempDir;
use tempi_rules::{Coord, Credits, Map, MapInfo, Seat, Terrain, Tile, UnitKind};
use tempi_server::{Data, Error, NewGame, Options, Player, Server};

use crate::client::Client;
use crate::xml::Node;

pub const OK: &str = "<ok/>";
pub const FINISHED: &str = "<ok><finished/></ok>";
pub const FIELD: u32 = 7;

pub fn error(text: &str) -> String {
    format!("<error>{text}</error>")
}

/// ```text
///    0 1 2 3 4 5 6 7
/// 0  B . . . . . . b     blue: Bases, Trooper, Artillery, TanK, Raider, Jet
/// 1   . B . . . . . .    red: base, trooper, heavy trooper
/// 2  . . T # . . . .     # is an unowned Base, and the third seat has the Base at (7,6)
/// 3   . . . A K t . .
/// 4  R . . . . . . .
/// 5   h . . . . . . .
/// 6  . . . J . . . 3
/// ```
pub fn field() -> Map {
    use {Seat::*, UnitKind::*};
    let bases = [
        ((0, 0), Some(Blue)),
        ((1, 1), Some(Blue)),
        ((7, 0), Some(Red)),
        ((7, 6), Some(Purple)),
        ((3, 2), None),
    ];
    let blue = [
        ((2, 2), Trooper),
        ((3, 3), LightArtillery),
        ((4, 3), Tank),
        ((0, 4), Raider),
        ((3, 6), Jet),
    ];
    let red = [((5, 3), Trooper), ((0, 5), HeavyTrooper)];
    let tile = |at: (i16, i16)| {
        let base = bases.iter().find(|base| base.0 == at);
        let unit = |army: &[_], seat| {
            army.iter().find(|(place, _)| *place == at).map(|&(_, kind)| (kind, seat))
        };
        let mut tile = Tile::new(
            Coord::from(at),
            if base.is_some() { Terrain::Base } else { Terrain::Plains },
        );
        (tile.owner, tile.unit) =
            (base.and_then(|base| base.1), unit(&blue, Blue).or(unit(&red, Red)));
        tile
    };
    let mut info = MapInfo::new("Field &amp; <stream>", 8, 7);
    (info.id, info.players, info.initial_credits, info.creator) =
        (FIELD, 3, Credits(100), "A maker".into());
    Map::new(info, (0..8).flat_map(|x| (0..7).map(move |y| (x, y))).map(tile).collect()).unwrap()
}

/// A server on a folder that the test has filled. Everyone must log in.
pub fn serve(folder: &Path) -> Result<Server, Error> {
    Server::start(Options::new(folder).listen(([127, 0, 0, 1], 0).into()).local_play(false))
}

pub struct Hosted {
    pub server: Option<Server>,
    pub data: Data,
    pub tokens: HashMap<String, String>,
    options: Options,
    pub folder: TempDir,
}

impl Hosted {
    /// With the accounts `blue`, `red` and `other`.
    pub fn new() -> Self {
        Self::with(|options| options)
    }

    pub fn with(choose: impl FnOnce(Options) -> Options) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let options = choose(Options::new(folder.path()).listen(([127, 0, 0, 1], 0).into()));
        let server = Some(Server::start(options.clone()).unwrap());
        let data = Data::open(folder.path()).unwrap();
        assert_eq!(data.add_map(&field()).unwrap(), FIELD);
        let mut hosted = Self { server, data, tokens: HashMap::new(), options, folder };
        ["blue", "red", "other"].into_iter().for_each(|name| hosted.add(name));
        hosted
    }

    pub fn add(&mut self, name: &str) {
        self.tokens.insert(name.into(), self.data.add_account(name).unwrap().1);
    }

    pub fn restart(&mut self) {
        self.restart_after(|_| ());
    }

    pub fn restart_after(&mut self, edit: impl FnOnce(&Connection)) {
        self.server = None;
        edit(&self.db());
        self.server = Some(Server::start(self.options.clone()).unwrap());
    }

    pub fn db(&self) -> Connection {
        Connection::open(self.folder.path().join("tempi.sqlite")).unwrap()
    }

    pub fn connect(&self, login: Option<(&str, &str)>) -> Client {
        Client::new(self.server.as_ref().unwrap().address(), login)
    }

    pub fn client(&self, name: &str) -> Client {
        self.connect(Some((name, &self.tokens[name])))
    }

    /// A game on the field. A name that is no account's is a house bot's, and an empty one an open seat.
    pub fn invite(&self, names: &[&str], choose: impl FnOnce(&mut NewGame)) -> u32 {
        let player = |&name: &&str| match name {
            "" => Player::Open,
            _ if self.tokens.contains_key(name) => Player::Account(name.into()),
            _ => Player::House(name.into()),
        };
        let mut game = NewGame::new(FIELD, names.iter().map(player).collect());
        choose(&mut game);
        self.data.new_game(game).unwrap()
    }

    /// The same, accepted by all.
    pub fn start(&self, names: &[&str], choose: impl FnOnce(&mut NewGame)) -> u32 {
        let id = self.invite(names, choose);
        for name in names.iter().filter(|&&name| self.tokens.contains_key(name)) {
            assert_eq!(self.client(name).send(id, "<acceptInvitation/>"), OK);
        }
        id
    }

    pub fn duel(&self) -> u32 {
        self.start(&["blue", "red"], |_| ())
    }

    pub fn state(&self, id: u32) -> Node {
        self.client("blue").read(&format!("gamestate/{id}"))
    }

    /// Waits for a game's state to pass a test.
    #[track_caller]
    pub fn until(&self, id: u32, passes: impl Fn(&Node) -> bool) -> Node {
        let began = Instant::now();
        loop {
            let state = self.state(id);
            if passes(&state) {
                return state;
            }
            assert!(began.elapsed() < Duration::from_secs(120), "it never came: {state:?}");
            std::thread::sleep(Duration::from_millis(25));
        }
    }
}

impl Client {
    #[track_caller]
    pub fn read(&mut self, route: &str) -> Node {
        let response = self.request("GET", &format!("/api1/{route}"), "");
        assert_eq!(response.status, 200, "{route}: {response:?}");
        Node::parse(&response.body)
    }
}
