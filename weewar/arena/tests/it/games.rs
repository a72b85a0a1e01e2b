//! What holds for every bot over whole games.

use std::sync::Arc;
use std::time::Duration;

use tempi_arena::{Match, MatchError};
use tempi_bots::{Bot, BotSpec};
use tempi_rules::{Action, Game, Generator, Map, Settings, Theme, UnitKind};

use crate::bot;

fn settings(map: &Map, rounds: u32) -> Settings {
    let mut settings = Settings::new(map);
    settings.round_limit = Some(rounds);
    settings
}

/// A game with `bot` in every seat.
fn played(map: &Arc<Map>, bot: &BotSpec, rounds: u32) -> Match {
    let bots = vec![bot.clone(); map.seats().len()];
    let mut game = Match::new(map.clone(), settings(map, rounds), &bots, 1).unwrap();
    while game.play_turn().unwrap_or_else(|error| panic!("{}: {error}", map.title())) {}
    game
}

#[test]
fn the_search_repeats_exactly_and_a_spent_clock_still_ends_the_turn() {
    let map = Map::bundled("lake").unwrap();
    let fingerprint = |bot: &BotSpec| played(&map, bot, 5).fingerprint();
    assert_eq!(fingerprint(&bot("tempi")), fingerprint(&bot("tempi")));
    assert_eq!(
        played(&map, &bot("tempi:deep").with_time_limit(Duration::ZERO), 12)
            .replay()
            .game()
            .round(),
        12
    );
}

#[test]
fn every_bot_keeps_to_the_rules_with_2_to_6_players_and_kinds_disabled() {
    let names = [
        "tempi:quick",
        "chuckbot",
        "tempi:beginner",
        "vacuum",
        "chuckbot2",
        "cavalier:quick",
        "random",
        "scripted",
    ];
    for players in 2..=6_u8 {
        let mut generator = Generator::new(players);
        generator.theme = Theme::Mixed;
        let map = Arc::new(generator.generate(players.into()).unwrap());
        let mut settings = settings(&map, 20);
        settings.disabled = UnitKind::ALL.into_iter().skip(players.into()).step_by(3).collect();
        let bots: Vec<_> = names
            .iter()
            .cycle()
            .skip(players.into())
            .take(players.into())
            .map(|name| bot(name))
            .collect();
        assert!(tempi_arena::play(map, settings, &bots, 1).unwrap().game().ending().is_some());
    }
}

/// A runner that is restarted over and over, and some of whose orders are lost.
struct Forgetful(BotSpec, Box<dyn Bot>, u64);

impl Bot for Forgetful {
    fn act(&mut self, game: &Game) -> Action {
        self.2 += 1;
        match self.2 % 7 {
            0 => self.1 = self.0.build(self.2),
            3 => drop(self.1.act(game)),
            _ => {}
        }
        self.1.act(game)
    }
}

#[test]
fn a_bot_carries_on_after_a_restart_or_a_lost_order() {
    let map = Map::bundled("strait").unwrap();
    for name in ["tempi:quick", "scripted", "chuckbot"] {
        let forgetful: Box<dyn Bot> = Box::new(Forgetful(bot(name), bot(name).build(0), 0));
        let bots = vec![(name.into(), forgetful), ("random".into(), bot("random").build(1))];
        let replay =
            Match::with_bots(map.clone(), settings(&map, 15), bots, 1).unwrap().finish().unwrap();
        assert!(
            replay.game().bases(tempi_rules::Seat::Blue)
                > replay.start().bases(tempi_rules::Seat::Blue),
            "{name}"
        );
    }
}

#[test]
fn a_refused_action_is_an_error_that_names_the_bot() {
    struct Cheat;
    impl Bot for Cheat {
        fn act(&mut self, game: &Game) -> Action {
            Action::Build { at: game.board().hexes()[0], unit: UnitKind::Battleship }
        }
    }
    let map = Map::bundled("lake").unwrap();
    let bots =
        vec![("random".into(), bot("random").build(1)), ("cheat".into(), Box::new(Cheat) as _)];
    let error =
        Match::with_bots(map.clone(), settings(&map, 5), bots, 1).unwrap().finish().unwrap_err();
    assert!(
        matches!(&error, MatchError::Refused { bot, round: 1, .. } if bot == "cheat"),
        "{error}"
    );
}

#[test]
#[ignore = "needs ../shared"]
fn scripted_keeps_to_the_rules_on_every_archived_map() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/weewar/maps");
    let mut playable = 0;
    for file in std::fs::read_dir(folder).unwrap() {
        let map = Arc::new(Map::parse(&std::fs::read(file.unwrap().path()).unwrap()).unwrap());
        if map.check_playable().is_ok() {
            playable += 1;
            played(&map, &bot("scripted"), 4);
        }
    }
    assert_eq!(playable, 394);
}
