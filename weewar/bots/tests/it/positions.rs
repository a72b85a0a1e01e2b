//! Small positions in which a sensible player has one plain thing to do.

use std::sync::Arc;

use tempi_bots::BotSpec;
use tempi_rules::Seat::{Blue, Red};
use tempi_rules::UnitKind::{self, *};
use tempi_rules::{
    Action, Coord, Credits, Game, HeldBuilding, Map, MapInfo, Position, Seat, SeededDice, Settings,
    Terrain, Tile, Unit,
};

const SENSIBLE: [&str; 2] = ["scripted", "tempi:quick"];

type Piece = (Seat, UnitKind, u8, (i16, i16));

/// Blue to move on a map of `.` Plains, `~` Water, `#` an unowned Base, and `B` and `R` owned ones.
fn game(rows: &[&str], credits: u32, units: &[Piece]) -> Game {
    let tile = |x, y, sign| {
        let terrain = match sign {
            '.' => Terrain::Plains,
            '~' => Terrain::Water,
            _ => Terrain::Base,
        };
        let mut tile = Tile::new(Coord::new(x, y), terrain);
        tile.owner = [('B', Blue), ('R', Red)]
            .into_iter()
            .find(|owned| owned.0 == sign)
            .map(|owned| owned.1);
        tile
    };
    let tiles = (0..)
        .zip(rows)
        .flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, sign)| tile(x, y, sign)));
    let map = Arc::new(
        Map::new(MapInfo::new("test", rows[0].len() as u16, rows.len() as u16), tiles.collect())
            .unwrap(),
    );
    let settings = Settings::new(&map);
    let mut position = Position::bare(&map, &settings).unwrap();
    position.sides[Blue.index()].credits = Credits(credits);
    position.buildings = map
        .tiles()
        .iter()
        .filter_map(|tile| Some(HeldBuilding::new(tile.at, tile.owner?)))
        .collect();
    for &(owner, kind, quantity, (x, y)) in units {
        let mut unit = Unit::new(Coord::new(x, y), kind, owner);
        unit.quantity = quantity;
        // Red's infantry on an unowned Base is about to have it.
        unit.capture_left =
            u8::from(owner == Red && rows[y as usize].as_bytes()[x as usize] == b'#');
        position.units.push(unit);
    }
    Game::at(map, &settings, &position).unwrap()
}

/// Blue's actions over so many turns in which red passes.
fn play(bot: &str, game: &mut Game, turns: u32) -> Vec<Action<Coord>> {
    let (mut bot, mut dice) = (bot.parse::<BotSpec>().unwrap().build(1), SeededDice::new(1));
    let mut actions = Vec::new();
    while game.round() <= turns && game.ending().is_none() {
        let action =
            if game.current() == Blue { bot.act(&game.seen_by(Blue)) } else { Action::EndTurn };
        game.play(action, &mut dice).unwrap();
        actions.push(action.coords(game.board()));
    }
    actions
}

fn at(game: &Game, x: i16, y: i16) -> Option<&Unit> {
    game.unit(game.board().hex(Coord::new(x, y))?)
}

const FIELD: [&str; 5] =
    ["B.............", "..............", "......#.......", "..............", ".............R"];

#[test]
fn a_capture_is_stopped_before_a_richer_kill() {
    for bot in SENSIBLE {
        let units =
            [(Blue, Tank, 10, (4, 2)), (Red, Trooper, 5, (6, 2)), (Red, LightArtillery, 5, (2, 4))];
        let mut game = game(&FIELD, 0, &units);
        play(bot, &mut game, 1);
        assert_eq!(game.bases(Red), 1, "{bot}");
    }
}

#[test]
fn the_last_building_is_taken_however_great_the_lead() {
    for bot in ["tempi:hard", "tempi:quick"] {
        let mut units = vec![(Blue, Trooper, 10, (13, 4))];
        units.extend((0..40).map(|place| (Blue, HeavyTank, 10, (1 + place % 10, place / 10))));
        let mut game = game(&FIELD, 5000, &units);
        play(bot, &mut game, 4);
        assert_eq!(game.ending().and_then(|ending| ending.winner()), Some(Blue), "{bot}");
    }
}

#[test]
fn artillery_fires_before_the_tank_goes_in() {
    for bot in SENSIBLE {
        let units =
            [(Blue, Tank, 10, (7, 3)), (Blue, HeavyArtillery, 10, (6, 3)), (Red, Tank, 10, (9, 3))];
        let actions = play(bot, &mut game(&FIELD, 0, &units), 1);
        let attacks = actions.iter().filter_map(|action| match action {
            Action::Attack { from, .. } => Some(from.x),
            _ => None,
        });
        assert_eq!(attacks.collect::<Vec<_>>(), [6, 7], "{bot}");
    }
}

#[test]
fn a_wreck_out_of_danger_repairs_and_a_base_is_left_free() {
    for bot in SENSIBLE {
        let mut game = game(&FIELD, 75, &[(Blue, HeavyTank, 2, (1, 3)), (Blue, Tank, 10, (0, 0))]);
        play(bot, &mut game, 1);
        assert_eq!(at(&game, 1, 3).map(|unit| unit.quantity), Some(4), "{bot}");
        assert_eq!(at(&game, 0, 0).map(|unit| unit.kind), Some(Trooper), "{bot}");
    }
}

#[test]
fn aircraft_are_met_with_something_that_can_hit_them() {
    for bot in SENSIBLE {
        let flight = [10, 11, 12].map(|x| (Red, Helicopter, 10, (x, 3)));
        let mut game = game(
            &[
                "B...........~~",
                "............~~",
                "...........~~~",
                "...........~~~",
                "..........~~~R",
            ],
            600,
            &flight,
        );
        play(bot, &mut game, 1);
        assert!(at(&game, 0, 0).unwrap().kind.attack(tempi_rules::Class::Air) > 0, "{bot}");
    }
}

#[test]
fn only_the_vacuum_is_stuck_behind_a_lake() {
    let lake =
        [".........", "..~~~~~..", "......~..", "B.....~.R", "......~..", "..~~~~~..", "........."];
    for (bot, arrives) in [("scripted", true), ("tempi:quick", true), ("vacuum", false)] {
        let mut game = game(&lake, 0, &[(Blue, Trooper, 10, (4, 3))]);
        game = Game::at(game.map().clone(), &no_building(&game), &game.position()).unwrap();
        play(bot, &mut game, 10);
        assert_eq!(game.ending().is_some(), arrives, "{bot}");
    }
}

#[test]
fn tanks_make_way_for_a_capturer_in_a_full_lane() {
    for bot in SENSIBLE {
        let tanks = (4..=9).map(|x| (Blue, Tank, 10, (x, 0)));
        let mut game = game(
            &["B........R"],
            0,
            &tanks.chain([(Blue, Trooper, 10, (3, 0))]).collect::<Vec<_>>(),
        );
        game = Game::at(game.map().clone(), &no_building(&game), &game.position()).unwrap();
        play(bot, &mut game, 12);
        assert_eq!(game.ending().and_then(|ending| ending.winner()), Some(Blue), "{bot}");
    }
}

fn no_building(game: &Game) -> Settings {
    let mut settings = Settings::new(game.map());
    settings.disabled = UnitKind::ALL.into();
    settings
}

#[test]
fn chuckbot_never_moves_into_range_and_fires_but_its_variant_does() {
    for (bot, fires) in [("chuckbot", false), ("chuckbot2", true)] {
        let mut game = game(&FIELD, 0, &[(Blue, Tank, 10, (7, 3)), (Red, Trooper, 10, (9, 3))]);
        play(bot, &mut game, 1);
        assert_eq!(at(&game, 8, 3).map(|unit| unit.kind), Some(Tank), "{bot}");
        assert_eq!(at(&game, 9, 3).unwrap().quantity < 10, fires, "{bot}");
    }
}

#[test]
fn an_explanation_gives_the_odds_and_the_stakes() {
    let game = game(&FIELD, 0, &[(Blue, Tank, 10, (4, 2)), (Red, Trooper, 5, (6, 2))]);
    let explanation = tempi_bots::explain(&game, &mut BotSpec::default().build(1));
    let [step] = &explanation.steps[..] else { panic!("{explanation:?}") };
    assert!(step.summary.contains("attacks the Trooper (5)"), "{step:?}");
    assert!(
        step.reasons
            .join(";")
            .contains("draws no answer;100% to destroy it;it is capturing the Base"),
        "{step:?}"
    );
}
