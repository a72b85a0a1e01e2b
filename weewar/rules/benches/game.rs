//! What a search pays to copy a game and try an action, on a bundled map.
//!
//! `cargo bench -p tempi-rules --bench game`

use divan::{Bencher, black_box};
use tempi_rules::{Battle, Game, Map, Settings};

fn main() {
    divan::main();
}

fn opening() -> Game {
    let map = Map::bundled("isles").unwrap();
    Game::new(map.clone(), &Settings::new(&map)).unwrap()
}

#[divan::bench]
fn try_an_action_and_take_it_back(bencher: Bencher) {
    let game = opening();
    let (mut trial, action) = (game.clone(), game.actions()[0]);
    bencher.bench_local(|| {
        trial.play_unchecked(black_box(action), Battle::default());
        trial.clone_from(black_box(&game));
    });
    assert_eq!(trial.position(), game.position());
}

#[divan::bench]
fn list_every_action(bencher: Bencher) {
    let game = opening();
    bencher.bench(|| black_box(&game).actions());
}
