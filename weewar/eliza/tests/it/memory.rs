//! A bot must be shown the server's own game, hidden parts included, whatever goes wrong.

use std::sync::mpsc;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tempi_eliza::Account;
use tempi_rules::{
    Action, Coord, Game, Map, MapInfo, Position, Seat, Settings, Stage, Terrain, Tile, UnitKind,
};

use crate::mock::{Fate, Match, Mock, account, eager, finish, most_eager};

/// Three armies within reach of each other, with aircraft, Battleships and Bases to take.
pub fn melee(rounds: u32) -> Game {
    use UnitKind::*;
    let mut tiles = Vec::new();
    for (x, y) in (0..9).flat_map(|x| (0..7).map(move |y| (x, y))) {
        let terrain = [Terrain::Water, Terrain::Plains, Terrain::Base][match y {
            0 => 0,
            5 | 6 => 2,
            _ => 1,
        }];
        let mut tile = Tile::new(Coord::new(x, y), terrain);
        let kinds = [Battleship, Helicopter, Tank, Bomber, Trooper];
        let seat = Seat::ALL[x as usize / 3];
        tile.unit = kinds.get(y as usize).filter(|_| x % 3 != 1).map(|&kind| (kind, seat));
        tile.owner = (y == 6 && x % 3 == 1).then_some(seat);
        tiles.push(tile);
    }
    let mut info = MapInfo::new("Melee", 9, 7);
    info.players = 3;
    let map = Arc::new(Map::new(info, tiles).unwrap());
    let mut settings = Settings::new(&map);
    settings.round_limit = Some(rounds);
    Game::new(map, &settings).unwrap()
}

/// Each position that a bot was shown, and the true one at that moment.
type Views = Arc<Mutex<Vec<(Position, Position)>>>;

fn witness(mock: &Mock, name: &str, views: &Views) -> Account {
    let (mock, views) = (mock.clone(), views.clone());
    account(name, move |game| {
        let truth = mock.world().games[0].game.seen_by(game.current()).position();
        views.lock().unwrap().push((game.position(), truth));
        // Two things cannot be known: whether an attack that harmed nobody was played, and whether
        // a third player has killed a new capturer whose twin then took its place.
        let just_begun = |hex| game.unit(hex).is_some_and(|unit| unit.capture_left == 2);
        let leaves_a_trace = |action: &Action| match (*action, game.check(*action)) {
            (Action::Attack { target, .. }, _) if just_begun(target) => false,
            (Action::Attack { from, to, .. }, Ok(Some(fight))) if from == to => {
                fight.dealt.chance_of(0) * fight.taken.chance_of(0) < 1e-6
            }
            _ => true,
        };
        most_eager(game.actions().into_iter().filter(leaves_a_trace))
    })
}

fn assert_all_true(views: &Views) {
    let views = views.lock().unwrap();
    for (shown, truth) in views.iter() {
        assert_eq!(shown, truth);
    }
    let met = |test: &dyn Fn(&Position) -> bool| views.iter().any(|(shown, _)| test(shown));
    assert!(met(&|it| it.attacks.len() > 1));
    assert!(met(&|it| it.units.iter().any(|unit| unit.stage == Stage::Second)));
    for (left, own) in [(1, true), (2, true), (1, false), (2, false)] {
        let such = |it: &Position| {
            it.units.iter().any(|unit| (unit.capture_left, unit.owner == it.current) == (left, own))
        };
        assert!(met(&such), "no capture with {left} turns left");
    }
}

#[test]
fn the_hidden_state_survives_lost_requests_and_replies() {
    let (mock, views) = (Mock::new([Match::new(melee(5), &["a", "b", "c"])]), Views::default());
    let mut chance = StdRng::seed_from_u64(1);
    mock.spoil(move |heard| match heard.command().map(|_| chance.random_range(0..9)) {
        Some(0) => Fate::Unheard,
        Some(1) => Fate::Unanswered,
        Some(2) => Fate::Cut,
        _ => Fate::Served,
    });
    let status = mock.run(["a", "b", "c"].map(|name| witness(&mock, name, &views)));
    assert_eq!(mock.states(), ["finished"]);
    assert_all_true(&views);
    assert!(status.accounts.iter().all(|it| it.refused_orders == 0 && it.lost_replies > 0));
}

#[test]
fn the_hidden_state_survives_a_restart_after_every_order() {
    let (mock, views) = (Mock::new([Match::new(melee(3), &["a", "b", "c"])]), Views::default());
    for life in 0..1000 {
        // One order is sent, and carried out two times in three. The army never learns which: it is
        // turned away from then on, and the next one has only the disk to go by.
        let (died, death) = mpsc::channel();
        let mut dead = false;
        mock.spoil(move |heard| match heard.command() {
            _ if dead => Fate::Answered("401 Unauthorized", String::new()),
            Some(_) => {
                dead = died.send(()).is_ok();
                if life % 3 == 0 { Fate::Unheard } else { Fate::Unanswered }
            }
            None => Fate::Served,
        });
        let name = ["a", "b", "c"][mock.world().games[0].game.current().index()];
        let status =
            finish(mock.army([witness(&mock, name, &views)]).with_patience(Duration::ZERO));
        assert_eq!((death.try_recv(), status.accounts[0].refused_orders), (Ok(()), 0));
        if mock.states() == ["finished"] {
            break;
        }
    }
    assert_eq!(mock.states(), ["finished"]);
    assert_all_true(&views);
}

/// The folder of account `a`, in which game 0 is in the middle of blue's first turn.
fn interrupted() -> (Mock, std::path::PathBuf) {
    let mock = Mock::new([Match::new(melee(2), &["a", "b", "c"])]);
    let folder = mock.data.path().join(format!("memory/127-0-0-1-{}/a", mock.port));
    std::fs::create_dir_all(&folder).unwrap();
    let at = Coord::new;
    for action in [
        Action::Capture { from: at(0, 4), to: at(0, 5) },
        Action::Attack { from: at(2, 1), to: at(2, 1), target: at(3, 1) },
        Action::Attack { from: at(2, 0), to: at(2, 0), target: at(3, 2) },
    ] {
        let request = tempi_eliza::wire::Request::new(0, action.into());
        assert!(mock.world().games[0].obey("a", &request).to_string().starts_with("<ok"));
    }
    (mock, folder)
}

#[test]
fn a_memory_of_version_1_opens() {
    let ((mock, folder), views) = (interrupted(), Views::default());
    std::fs::write(folder.join("0.json"), include_str!("../stored/memory-1.json")).unwrap();
    mock.run([witness(&mock, "a", &views)]);
    let (shown, truth) = views.lock().unwrap()[0].clone();
    assert_eq!((shown.attacks.len(), &shown), (2, &truth));
}

#[test]
fn a_turn_is_finished_even_if_the_memory_is_lost_or_damaged() {
    let elsewhere = include_str!("../stored/memory-1.json").replace("[3,1]", "[99,99]");
    for memory in ["", "{\"version\":2}", &elsewhere] {
        let (mock, folder) = interrupted();
        std::fs::write(folder.join("0.json"), memory).unwrap();
        let status = mock.run([account("a", eager)]);
        assert_eq!(mock.world().games[0].game.current(), Seat::Red);
        assert_eq!(status.accounts[0].games[0].problem, None);
    }
}

#[test]
fn the_memory_of_a_finished_game_is_deleted() {
    let (mock, folder) = interrupted();
    std::fs::write(folder.join("77.json"), "").unwrap();
    mock.run([account("a", eager)]);
    assert!(folder.join("0.json").exists() && !folder.join("77.json").exists());
    mock.run(["a", "b", "c"].map(|name| account(name, eager)));
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), 0);
}
