//! The baselines are the yardstick for every figure, so they play as they did in the first release.
//!
//! Each fingerprint is what that release's `tempi weewar bench` prints for the bot on this map.

use std::sync::Arc;

use tempi_arena::Match;
use tempi_bots::{BotSpec, Weights};
use tempi_rules::{Map, Settings};

use crate::bot;

/// The fingerprint of a game with `bot` in both seats.
pub fn fingerprint(bot: BotSpec, rounds: u32) -> String {
    let map = Arc::new(Map::parse(include_bytes!("yardstick.json")).unwrap());
    let mut settings = Settings::new(&map);
    settings.round_limit = Some(rounds);
    let mut game = Match::new(map, settings, &[bot.clone(), bot], 1).unwrap();
    while game.play_turn().unwrap() {}
    format!("{:08x}", game.fingerprint())
}

#[test]
fn the_baselines_play_as_released() {
    for (name, rounds, released) in [
        ("scripted", 60, "2dacb46a"),
        ("vacuum", 60, "1d8b483a"),
        ("chuckbot", 30, "dc36c4ec"),
        ("chuckbot2", 30, "c69ba30a"),
        ("tempi1:beginner", 20, "855c2065"),
        ("tempi1:easy", 20, "91cd0d35"),
        ("tempi1:quick", 14, "73613c14"),
        ("tempi1:normal", 6, "e17a87e6"),
    ] {
        assert_eq!(fingerprint(bot(name), rounds), released, "{name}");
    }
}

#[test]
fn with_the_released_weights_tempi_and_a_personality_play_as_released() {
    let file = tempi_baselines::Weights::default().to_toml();
    let weights = Weights::parse(file.as_bytes()).unwrap();
    for (name, rounds, released) in
        [("tempi:easy", 20, "91cd0d35"), ("turtle:quick", 10, "b4e2971c")]
    {
        assert_eq!(
            fingerprint(bot(name).with_weights(weights.clone()), rounds),
            released,
            "{name}"
        );
    }
}
