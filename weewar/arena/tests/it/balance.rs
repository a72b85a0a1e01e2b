//! Balance tests of small maps whose answer is known.

use std::sync::Arc;

use tempi_arena::{Balance, BalanceOptions, BalanceTest, Fairness, Phase};
use tempi_rules::{Coord, Credits, Map, MapInfo, Seat, Terrain, Tile, UnitKind};

use crate::bot;

/// A field of 7 by 3 with two Bases at each end, where blue also has a Tank.
fn field(change: impl Fn(&mut Tile) -> bool) -> Arc<Map> {
    let tile = |(x, y)| {
        let mut tile = Tile::new(Coord::new(x, y), Terrain::Plains);
        match (x, y) {
            (0, 0 | 2) => (tile.terrain, tile.owner) = (Terrain::Base, Some(Seat::Blue)),
            (6, 0 | 2) => (tile.terrain, tile.owner) = (Terrain::Base, Some(Seat::Red)),
            (0, 1) => tile.unit = Some((UnitKind::Tank, Seat::Blue)),
            _ => {}
        }
        change(&mut tile).then_some(tile)
    };
    let tiles = (0..7).flat_map(|x| (0..3).map(move |y| (x, y))).filter_map(tile).collect();
    Arc::new(Map::new(MapInfo::new("Field", 7, 3), tiles).unwrap())
}

fn test(map: Arc<Map>, choose: impl FnOnce(&mut BalanceOptions)) -> BalanceTest {
    let mut options = BalanceOptions::default();
    (options.bot, options.games, options.rounds) = (bot("scripted"), 60, Some(30));
    choose(&mut options);
    BalanceTest::new(map, options).unwrap()
}

fn run(map: Arc<Map>, choose: impl FnOnce(&mut BalanceOptions)) -> Balance {
    test(map, choose).run(|_| ()).unwrap()
}

#[test]
fn the_credits_for_an_uneven_map_halve_the_edge_in_fresh_games() {
    let balance = run(field(|_| true), |_| ());
    assert_eq!(balance.sample.headline(), "Blue has the edge");
    assert!(balance.credits[0] == Credits(200) && balance.credits[1] > Credits(200));
    assert!(!balance.fighting.is_empty());
    assert!((balance.builds.iter().map(|it| it.spending).sum::<f64>() - 1.0).abs() < 1e-9);

    let fresh = run(field(|_| true), |options| {
        (options.seed, options.games, options.find_credits) = (2, 100, false);
        options.credits = Some(balance.credits.clone());
    });
    assert!(fresh.sample.edge() < balance.sample.edge() / 2.0, "{balance:?} {fresh:?}");
}

#[test]
fn the_result_does_not_depend_on_how_the_games_are_shared_out() {
    let few = |options: &mut BalanceOptions| options.games = 18;
    let mut backwards = test(field(|_| true), few);
    while backwards.phase() != Phase::Done {
        let batch: Vec<_> = std::iter::from_fn(|| backwards.next_game()).collect();
        for mut game in batch.into_iter().rev() {
            while game.play_turn().unwrap() {}
            backwards.record(game);
            let (done, total) = backwards.progress();
            assert_eq!(done == total, backwards.phase() == Phase::Done);
        }
    }
    let balance = backwards.report();
    assert!(balance.tried.is_some());
    assert_eq!(balance, run(field(|_| true), few));
    let stored: Balance = serde_json::from_value(serde_json::to_value(&balance).unwrap()).unwrap();
    assert_eq!(stored, balance);
}

#[test]
fn no_credits_are_suggested_to_a_seat_that_cannot_build() {
    let map = field(|tile| {
        if tile.owner == Some(Seat::Red) {
            (tile.terrain, tile.owner) = (Terrain::Plains, None);
            tile.unit = Some((UnitKind::Raider, Seat::Red));
        }
        true
    });
    let balance = run(map, |options| options.games = 18);
    assert_eq!((balance.sample.verdict, balance.suggestion()), (Fairness::Uneven, None));
    assert_eq!(balance.credits, [Credits(200); 2]);
    assert!(balance.advice().unwrap().starts_with("No starting credits"));
}

#[test]
fn a_map_whose_sides_never_meet_is_drawn() {
    let balance = run(field(|tile| tile.at.x < 2 || tile.at.x > 5), |options| {
        (options.games, options.rounds, options.play_out) = (24, Some(6), true);
    });
    assert_eq!((balance.sample.verdict, balance.sample.draws), (Fairness::Drawn, 24));
    assert_eq!((balance.rounds.least, balance.tried), (6, None));
}

#[test]
fn a_game_that_is_ended_early_goes_to_the_seat_that_would_win_it() {
    let [early, whole] = [false, true].map(|play_out| {
        run(Map::bundled("lake").unwrap(), |options| {
            (options.games, options.rounds) = (10, Some(80));
            (options.play_out, options.find_credits) = (play_out, false);
        })
    });
    assert!(early.ended_early > 0 && whole.ended_early == 0);
    assert!(early.rounds.median < whole.rounds.median);
    assert_eq!(early.sample.seats, whole.sample.seats);
}
