//! Saving games, and finding the damage in saved ones.

use rand::SeedableRng;
use rand_pcg::Pcg32;
use tempi_rules::*;

use crate::scene::*;

/// Written by the first release. It must open for ever, so it is never regenerated.
const VERSION_1: &str = include_str!("samples/replay-v1.jsonl");

fn random_replay(name: &str, actions: usize) -> Replay {
    let map = Map::bundled(name).unwrap();
    let names = map.seats().iter().map(|seat| format!("\"{seat}\"\n")).collect();
    let mut replay = Replay::new(map.clone(), Settings::new(&map), names).unwrap();
    let (mut rng, mut dice) = (Pcg32::seed_from_u64(1), SeededDice::new(1));
    while replay.events().len() < actions && replay.game().ending().is_none() {
        let action = random_action(replay.game(), &mut rng);
        let battle = replay.game().check(action).unwrap().map(|fight| fight.roll(&mut dice));
        replay.push(Event::Act { action: action.coords(map.board()), battle }).unwrap();
    }
    replay
}

#[test]
fn replays_come_back_whole_however_they_are_saved() {
    for name in Map::bundled_names() {
        let replay = random_replay(name, 300);
        let text = replay.to_text();
        for text in [
            format!("\u{feff}\n{}", text.replace('\n', " \r\n\r\n")),
            text.replace('\n', "\r"),
            text.trim_end().into(),
        ] {
            let read = Replay::parse(text.as_bytes()).unwrap();
            assert_eq!(
                (read.events(), read.game().position()),
                (replay.events(), replay.game().position())
            );
            assert!(read.players().eq(replay.players()));
        }
    }
}

#[test]
fn version_1_opens() {
    let replay = Replay::parse(VERSION_1.as_bytes()).unwrap();
    assert_eq!(replay.game().ending(), Some(Ending::Victory(Seat::Blue)));
    assert_eq!(replay.to_text(), VERSION_1);
}

#[test]
fn any_missing_line_is_named() {
    let lines: Vec<_> = VERSION_1.lines().collect();
    for gone in 0..lines.len() {
        let text = [&lines[..gone], &lines[gone + 1..]].concat().join("\n");
        let error = Replay::parse(text.as_bytes()).unwrap_err();
        assert_eq!(error.line, (gone + 1).min(lines.len() - 1), "{error}");
    }
}

#[test]
fn a_changed_line_is_named() {
    for (old, new, problem) in [
        (r#""version":1"#, r#""version":3"#, "a replay of version 3"),
        ("tempi-replay", "other", "this is not a replay"),
        (r#""type":"water""#, r#""type":"lava""#, "unknown terrain"),
        (r#""unit":"Trooper""#, r#""unit":"Jet""#, "the Base cannot build the Jet"),
        (r#""do":"move""#, r#""do":"fly""#, "unknown variant `fly`"),
        (r#""dealt":"#, r#""dealt":10"#, "no roll of the dice"),
        (r#""check":"#, r#""check":0,"was":"#, "differs from the one recorded"),
        (r#""victory":"blue""#, r#""victory":"red""#, "do not lead to this result"),
    ] {
        let error = Replay::parse(VERSION_1.replacen(old, new, 1).as_bytes()).unwrap_err();
        assert_eq!(
            error.line,
            1 + VERSION_1.lines().position(|line| line.contains(old)).unwrap(),
            "{error}"
        );
        assert!(error.problem.contains(problem), "{error}");
    }
}

#[test]
fn a_line_is_limited_like_a_map() {
    let (header, rest) = VERSION_1.split_once('\n').unwrap();
    let padded = |bytes: usize| format!("{header}{}\n{rest}", " ".repeat(bytes - header.len()));
    assert!(Replay::parse(padded(Map::MAX_BYTES).as_bytes()).is_ok());
    let error = Replay::parse(padded(Map::MAX_BYTES + 1).as_bytes()).unwrap_err();
    assert!(error.line == 1 && error.problem.ends_with("over the limit of 8 MB"), "{error}");
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for length in (0..VERSION_1.len() - 1).step_by(61) {
        assert!(Replay::parse(&VERSION_1.as_bytes()[..length]).is_err());
    }
}

#[test]
fn credits_for_each_seat_make_a_replay_of_version_2() {
    let map = Map::bundled("lake").unwrap();
    let mut settings = Settings::new(&map);
    assert!(settings.set_credits(&[Credits(1)]).is_err());
    settings.set_credits(&[Credits(0), Credits(750)]).unwrap();
    let text = Replay::new(map, settings, vec!["a".into(), "b".into()]).unwrap().to_text();
    assert!(text.starts_with(r#"{"format":"tempi-replay","version":2,"#), "{text}");
    assert!(text.contains(r#""seat_credits":{"blue":0,"red":750}"#), "{text}");
    let game = Replay::parse(text.as_bytes()).unwrap().game().clone();
    assert_eq!(game.credits(Seat::Blue), game.income(Seat::Blue));
    assert_eq!(game.credits(Seat::Red), Credits(750));
}

#[test]
fn a_forfeit_is_kept_with_the_end_of_its_standard_error() {
    let mut replay = random_replay("triad", 20);
    let stderr = "é".repeat(5000) + "\n\"rounds\" is the last word\n";
    let forfeit = Forfeit::new(Fault::Crash, "gone").with_stderr(&stderr);
    assert!(forfeit.stderr.len() <= Forfeit::MAX_STDERR && forfeit.stderr.ends_with("word"));
    replay.push_forfeit(Seat::Red, forfeit.clone()).unwrap();
    let read = Replay::parse(replay.to_text().as_bytes()).unwrap();
    assert_eq!((read.forfeit(Seat::Red), read.forfeit(Seat::Blue)), (Some(&forfeit), None));

    let branch = |events| read.branch(events, read.settings().clone(), vec![String::new(); 3]);
    assert_eq!(branch(20).unwrap().forfeit(Seat::Red), None);
    assert_eq!(branch(21).unwrap().forfeit(Seat::Red), Some(&forfeit));
}

#[test]
fn a_view_gives_back_what_its_player_sees_and_no_more() {
    for name in Map::bundled_names() {
        let replay = random_replay(name, 300);
        let mut game = replay.start().clone();
        for &event in replay.events() {
            game.apply(event).unwrap();
            let (seen, view) = (game.seen_by(game.current()), game.view(game.current()));
            assert_eq!(view, seen.view(game.current()));
            let read: GameView =
                serde_json::from_str(&serde_json::to_string(&view).unwrap()).unwrap();
            let again = read.to_game(game.map().clone()).unwrap();
            assert_eq!((again.position(), again.units()), (seen.position(), seen.units()));
        }
    }
}
