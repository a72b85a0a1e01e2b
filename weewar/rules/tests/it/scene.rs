//! Boards and positions for tests.

use std::path::PathBuf;
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tempi_rules::*;

pub type At = (i16, i16);

pub fn shared(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../../shared/weewar", path].iter().collect()
}

pub fn shared_map(id: impl std::fmt::Display) -> Arc<Map> {
    Arc::new(Map::parse(&std::fs::read(shared(&format!("maps/{id}.json"))).unwrap()).unwrap())
}

pub fn shared_maps() -> Vec<Arc<Map>> {
    let files = std::fs::read_dir(shared("maps")).unwrap();
    let mut maps: Vec<_> =
        files.map(|file| shared_map(file.unwrap().path().file_stem().unwrap().display())).collect();
    maps.sort_by_key(|map| map.info().id);
    maps
}

pub fn bundled_maps() -> impl Iterator<Item = Arc<Map>> {
    Map::bundled_names().map(|name| Map::bundled(name).unwrap())
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A position under construction, with blue to play.
pub struct Scene {
    map: Arc<Map>,
    pub settings: Settings,
    pub position: Position,
}

impl Scene {
    pub fn new(
        width: i16,
        height: i16,
        players: usize,
        mut terrain: impl FnMut(At) -> Option<Terrain>,
    ) -> Self {
        let mut info = MapInfo::new("test", width as u16, height as u16);
        info.players = players as u8;
        let grid = (0..width).flat_map(|x| (0..height).map(move |y| (x, y)));
        let tiles = grid.filter_map(|at| Some(Tile::new(at.into(), terrain(at)?))).collect();
        let map = Arc::new(Map::new(info, tiles).unwrap());
        let mut settings = Settings::new(&map);
        settings.seats = Seat::ALL.into_iter().take(players).collect();
        let position = Position::bare(&map, &settings).unwrap();
        Self { map, settings, position }
    }

    pub fn open_field() -> Self {
        Self::new(15, 15, 2, |_| Some(Terrain::Plains))
    }

    pub fn row(players: usize, terrains: &[Terrain]) -> Self {
        Self::new(terrains.len() as i16, 1, players, |(x, _)| Some(terrains[x as usize]))
    }

    /// A small board of any terrains, with holes, and units of three seats in any state.
    pub fn random(seed: u64, side: i16) -> Self {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let usual =
            *[Terrain::Plains, Terrain::Plains, Terrain::Water, Terrain::Base, Terrain::Harbor]
                .choose(rng)
                .unwrap();
        let (width, height) = (rng.random_range(2..=side), rng.random_range(2..=side));
        let mut scene = Self::new(width, height, 3, |at| match rng.random_range(0..10) {
            0 if at != (0, 0) => None,
            ..5 => Terrain::ALL.choose(rng).copied(),
            _ => Some(usual),
        });
        scene.position.sides[0].credits = Credits(rng.random_range(0..2500));
        scene.settings.disabled.insert(*UnitKind::ALL.choose(rng).unwrap());
        let (friends, enemies) = (rng.random_range(0.0..0.6), rng.random_range(0.0..0.15));
        for tile in scene.map.clone().tiles() {
            if tile.terrain.is_building() && rng.random() {
                scene
                    .position
                    .buildings
                    .push(HeldBuilding::new(tile.at, Seat::ALL[rng.random_range(0..3)]));
            }
            let owner = match () {
                () if rng.random_bool(enemies) => Seat::ALL[rng.random_range(1..3)],
                () if rng.random_bool(friends) => Seat::Blue,
                () => continue,
            };
            let kinds = UnitKind::ALL
                .into_iter()
                .filter(|kind| tile.terrain.move_cost(kind.class()).is_some());
            let mut unit =
                Unit::new(tile.at, *kinds.collect::<Vec<_>>().choose(rng).unwrap(), owner);
            unit.quantity = rng.random_range(1..=10);
            let own = scene.position.buildings.contains(&HeldBuilding::new(tile.at, owner));
            if unit.kind.can_capture() && tile.terrain.is_building() && !own && rng.random() {
                unit.capture_left = rng.random_range(1..=2);
            }
            scene.position.units.push(unit);
        }
        scene
    }

    pub fn unit(mut self, owner: Seat, kind: UnitKind, quantity: u8, at: At) -> Self {
        let mut unit = Unit::new(at.into(), kind, owner);
        unit.quantity = quantity;
        self.position.units.push(unit);
        self
    }

    pub fn blue(self, kind: UnitKind, at: At) -> Self {
        self.unit(Seat::Blue, kind, 10, at)
    }

    pub fn red(self, kind: UnitKind, at: At) -> Self {
        self.unit(Seat::Red, kind, 10, at)
    }

    /// Makes the last unit a capturer.
    pub fn capturing(mut self, turns_left: u8) -> Self {
        self.position.units.last_mut().unwrap().capture_left = turns_left;
        self
    }

    pub fn owned(mut self, owner: Seat, at: At) -> Self {
        self.position.buildings.push(HeldBuilding::new(at.into(), owner));
        self
    }

    pub fn game(self) -> Game {
        Game::at(self.map, &self.settings, &self.position).unwrap()
    }
}

pub fn go(from: At, to: At) -> Action<Coord> {
    Action::Move { from: from.into(), to: to.into() }
}

pub fn attack(from: At, to: At, target: At) -> Action<Coord> {
    Action::Attack { from: from.into(), to: to.into(), target: target.into() }
}

pub fn capture(from: At, to: At) -> Action<Coord> {
    Action::Capture { from: from.into(), to: to.into() }
}

pub fn repair(at: At) -> Action<Coord> {
    Action::Repair { at: at.into() }
}

pub fn build(at: At, unit: UnitKind) -> Action<Coord> {
    Action::Build { at: at.into(), unit }
}

/// Shorthand on a game, in coordinates.
pub trait Play {
    fn hex(&self, at: At) -> Hex;
    fn on(&self, at: At) -> Unit;
    fn reach_of(&self, at: At) -> Vec<At>;
    fn with_die(&mut self, action: Action<Coord>, die: u8) -> Result<Option<Battle>, Refusal>;

    /// Plays with dice that miss wherever they can.
    fn order(&mut self, action: Action<Coord>) -> Result<Option<Battle>, Refusal> {
        self.with_die(action, 19)
    }

    fn pass(&mut self, turns: usize) {
        for _ in 0..turns {
            self.order(Action::EndTurn).unwrap();
        }
    }
}

impl Play for Game {
    fn hex(&self, at: At) -> Hex {
        self.board().hex(at.into()).unwrap()
    }

    fn on(&self, at: At) -> Unit {
        *self.unit(self.hex(at)).unwrap()
    }

    fn reach_of(&self, at: At) -> Vec<At> {
        sorted(self.reach(&self.on(at)).iter().map(|&hex| self.board().coord(hex).into()))
    }

    fn with_die(&mut self, action: Action<Coord>, die: u8) -> Result<Option<Battle>, Refusal> {
        self.play(action.hexes(self.board())?, &mut || die)
    }
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

/// Some action of some unit or building, without listing them all; more often a fight than a walk.
pub fn random_action(game: &Game, rng: &mut Pcg32) -> Action {
    let ready: Vec<_> =
        game.units_of(game.current()).filter(|unit| unit.stage != Stage::Done).collect();
    let mut actions = Vec::new();
    match ready.choose(rng) {
        Some(unit) if rng.random_bool(0.8) => game.unit_actions(unit, &mut actions),
        _ if rng.random_bool(0.6) => {
            for at in game.buildings_of(game.current()) {
                actions.extend(game.builds(at).map(|unit| Action::Build { at, unit }));
            }
        }
        _ => {}
    }
    let weight = |action: &Action| if matches!(action, Action::Move { .. }) { 1 } else { 20 };
    actions.choose_weighted(rng, weight).map_or(Action::EndTurn, |action| *action)
}
