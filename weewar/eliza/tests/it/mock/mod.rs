//! A loopback ELIZA server whose every reply a test can spoil.

mod http;
mod world;

use std::io::{BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tempi_bots::Bot;
use tempi_eliza::wire::{NewGame, Reply};
use tempi_eliza::{Account, Army, Login, Server, Status, Until};
use tempi_rules::{Action, Game, Map, Settings};

pub use http::Heard;
pub use world::Match;

pub const TOKEN: &str = "s3cretT0kenS3cretT0ken123";

/// What becomes of a request.
pub enum Fate {
    Served,
    /// The connection closes and nothing is done.
    Unheard,
    /// It is carried out, and the connection closes.
    Unanswered,
    /// It is carried out, and half of the reply is sent.
    Cut,
    /// Nothing is done, and the reply has this status and body.
    Answered(&'static str, String),
    /// It is carried out, but the reply has this status and no body.
    Replaced(&'static str),
    /// It is carried out, and the reply is in ISO-8859-1, with this status and this before its body.
    Latin1(&'static str, &'static str),
}

impl Fate {
    pub fn refused(text: &str) -> Self {
        Self::Answered("200 OK", Reply::error(text).to_string())
    }
}

pub struct World {
    /// A game's id is its index.
    pub games: Vec<Match>,
    pub heard: Vec<(Instant, Heard)>,
    pub fate: Box<dyn FnMut(&Heard) -> Fate + Send>,
}

#[derive(Clone)]
pub struct Mock {
    pub port: u16,
    pub data: Arc<TempDir>,
    world: Arc<Mutex<World>>,
}

impl Mock {
    pub fn new(games: impl IntoIterator<Item = Match>) -> Self {
        Self::start(games, None)
    }

    pub fn start(
        games: impl IntoIterator<Item = Match>,
        tls: Option<Arc<rustls::ServerConfig>>,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let games = games.into_iter().collect();
        let mock = Self {
            port: listener.local_addr().unwrap().port(),
            data: Arc::new(TempDir::new().unwrap()),
            world: Arc::new(Mutex::new(World {
                games,
                heard: Vec::new(),
                fate: Box::new(|_| Fate::Served),
            })),
        };
        let world = mock.world.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                stream.set_nodelay(true).unwrap();
                let (world, tls) = (world.clone(), tls.clone());
                thread::spawn(move || {
                    match tls.map(|tls| rustls::ServerConnection::new(tls).unwrap()) {
                        Some(tls) => serve(&world, rustls::StreamOwned::new(tls, stream)),
                        None => serve(&world, stream),
                    }
                });
            }
        });
        mock
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }

    pub fn spoil(&self, fate: impl FnMut(&Heard) -> Fate + Send + 'static) {
        self.world().fate = Box::new(fate);
    }

    pub fn server(&self) -> Server {
        Server::new(&format!("127.0.0.1:{}", self.port)).unwrap().with_rate(100_000.0).unwrap()
    }

    /// An army that ends when it is idle.
    pub fn army(&self, accounts: impl IntoIterator<Item = Account>) -> Army {
        let army = Army::new(self.server()).with_data(self.data.path()).until(Until::Idle);
        accounts.into_iter().fold(army, |army, account| army.with_account(account).unwrap())
    }

    pub fn run(&self, accounts: impl IntoIterator<Item = Account>) -> Status {
        finish(self.army(accounts))
    }

    pub fn states(&self) -> Vec<&'static str> {
        self.world().games.iter().map(Match::state).collect()
    }
}

fn serve(world: &Mutex<World>, stream: impl Read + Write) {
    let mut stream = BufReader::new(stream);
    while let Some(heard) = Heard::read(&mut stream) {
        let mut world = world.lock().unwrap();
        world.heard.push((Instant::now(), heard.clone()));
        let fate = (world.fate)(&heard);
        let (status, body) = match fate {
            _ if heard.token != TOKEN => ("401 Unauthorized", String::new()),
            Fate::Unheard => return,
            Fate::Answered(status, ref body) => (status, body.clone()),
            _ => ("200 OK", world.answer(&heard)),
        };
        drop(world);
        let (status, body): (_, Vec<u8>) = match fate {
            Fate::Replaced(status) => (status, Vec::new()),
            Fate::Latin1(status, start) => {
                (status, start.chars().chain(body.chars()).map(|c| c.try_into().unwrap()).collect())
            }
            _ => (status, body.into()),
        };
        match fate {
            Fate::Unanswered => return,
            Fate::Cut => return http::write(stream.get_mut(), status, &body, body.len() / 2),
            _ => http::write(stream.get_mut(), status, &body, body.len()),
        }
    }
}

impl World {
    /// Every player but the sender is invited.
    fn create(&mut self, sender: &str, wanted: &NewGame) -> Reply {
        let key = Some((sender.to_owned(), wanted.key.clone().unwrap()));
        if wanted.players.contains(&"nobody".into()) {
            return Reply::error("There is no such account.");
        } else if self.games.iter().all(|game| game.key != key) {
            let players: Vec<_> = wanted.players.iter().map(String::as_str).collect();
            let mut made = Match::new(game(&wanted.map, wanted.round_limit.unwrap()), &players);
            made.invited = wanted.players.iter().filter(|&it| it != sender).cloned().collect();
            (made.name, made.key) = (wanted.name.clone().unwrap(), key.clone());
            self.games.push(made);
        }
        Reply::Created { game: self.games.iter().position(|it| it.key == key).unwrap() as u32 }
    }

    fn answer(&mut self, Heard { account, route, request, new_game, .. }: &Heard) -> String {
        if let Some(request) = request {
            return self.games[request.game as usize].obey(account, request).to_string();
        }
        if let Some(wanted) = new_game {
            return self.create(account, wanted).to_string();
        }
        match route.split_once('/').map(|(route, id)| (route, id.parse::<usize>().unwrap())) {
            Some(("gamestate" | "game", id)) => self.games[id].game_state(id, account),
            Some(("map", id)) => self.games[id].game.map().to_json(),
            _ => {
                assert_eq!(route, "headquarters");
                let games = self.games.iter().enumerate();
                let games: String = games.filter_map(|(id, it)| it.listing(id, account)).collect();
                format!("<games>{games}</games>")
            }
        }
    }
}

/// Runs an army to its end. The limit only turns a hang into a failure.
pub fn finish(army: Army) -> Status {
    let running = army.start().unwrap();
    assert!(running.wait_for(Duration::from_secs(300)), "{:#?}", running.status());
    running.status()
}

/// A new game on a bundled map.
pub fn game(map: &str, rounds: u32) -> Game {
    let map = Map::bundled(map).unwrap();
    let mut settings = Settings::new(&map);
    settings.round_limit = Some(rounds);
    Game::new(map, &settings).unwrap()
}

/// A game of `a` against `b`.
pub fn duel(rounds: u32) -> Match {
    Match::new(game("lake", rounds), &["a", "b"])
}

struct ByRule<F>(F);

impl<F: FnMut(&Game) -> Action + Send> Bot for ByRule<F> {
    fn act(&mut self, game: &Game) -> Action {
        self.0(game)
    }
}

pub fn account(
    name: &str,
    act: impl FnMut(&Game) -> Action + Clone + Send + Sync + 'static,
) -> Account {
    Account::with_own_bot(Login::new(name, TOKEN).unwrap(), "test", move || ByRule(act.clone()))
}

/// Does all that it can, attacks and captures first, and always the same in the same position.
pub fn eager(game: &Game) -> Action {
    most_eager(game.actions().into_iter())
}

pub fn most_eager(actions: impl Iterator<Item = Action>) -> Action {
    let rank = |action: &Action| match action {
        Action::Capture { .. } => 0,
        Action::Attack { .. } => 1,
        Action::EndTurn => 3,
        _ => 2,
    };
    actions.min_by_key(|action| (rank(action), *action)).unwrap_or(Action::EndTurn)
}

/// Waits for something to come about. The limit only turns a hang into a failure.
#[track_caller]
pub fn until(mut it_holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !it_holds() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never came");
        thread::sleep(Duration::from_millis(5));
    }
}

pub fn both() -> [Account; 2] {
    [account("a", eager), account("b", eager)]
}
