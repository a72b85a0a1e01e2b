use tempi_bots::{Bot, BotSpec};
use tempi_rules::{
    Action, Battle, Departure, Event, Game, Map, Replay, Seat, SeededDice, Settings, UnitKind,
};

use super::{Outcome, Review, chance_as_rolled, turns};

/// A game of so many rounds, in which blue does nothing in one.
fn game_with_lapse(map: &str, bot: &str, rounds: u32, lapse: u32, seed: u64) -> Replay {
    let map = Map::bundled(map).unwrap();
    let settings = Settings::new(&map);
    let names = vec![String::new(); settings.seats.len()];
    let mut replay = Replay::new(map, settings, names).unwrap();
    let mut bots = Seat::ALL.map(|_| bot.parse::<BotSpec>().unwrap().build(seed));
    let mut dice = SeededDice::new(seed);
    while replay.game().round() <= rounds && replay.game().ending().is_none() {
        let (game, seat) = (replay.game(), replay.game().current());
        let action = match (game.round(), seat) == (lapse, Seat::Blue) {
            true => Action::EndTurn,
            false => bots[seat.index()].act(&game.seen_by(seat)),
        };
        let battle = game.check(action).unwrap().map(|fight| fight.roll(&mut dice));
        replay.push(Event::Act { action: action.coords(game.board()), battle }).unwrap();
    }
    replay
}

fn review(replay: &Replay) -> Review {
    let mut review = Review::new(replay.start().clone(), replay.events(), 0, Seat::Blue).unwrap();
    while review.costliest().is_none() {
        let before = review.progress();
        review.step();
        assert!(review.progress() > before);
    }
    assert_eq!(review.progress(), 1.0);
    review
}

fn rounds_blamed(review: &Review) -> Vec<u32> {
    review.costliest().unwrap().iter().map(|it| it.turn.start.round()).collect()
}

#[test]
fn a_turn_that_was_thrown_away_is_the_costliest() {
    for map in ["lake", "triad"] {
        let review = review(&game_with_lapse(map, "tempi:quick", 3, 1, 1));
        assert_eq!(rounds_blamed(&review)[0], 1, "{map}");
        let worst = &review.costliest().unwrap()[0];
        assert_eq!((worst.played.spent, worst.turn.events.len()), (0, 1));
        assert!(worst.reasons.iter().any(|step| !step.reasons.is_empty()));
        assert_eq!(worst.reasons.len() + 1, worst.bots_events.len());
    }
}

/// Two Tanks face each other, and the rest of Lake is as it starts.
fn duel() -> (Game, Action) {
    let map = Map::bundled("lake").unwrap();
    let settings = Settings::new(&map);
    let mut position = Game::new(map.clone(), &settings).unwrap().position();
    let [from, target] = [(5, 1).into(), (6, 1).into()];
    let tank = |at, seat| tempi_rules::Unit::new(at, UnitKind::Tank, seat);
    position.units.extend([tank(from, Seat::Blue), tank(target, Seat::Red)]);
    let attack = Action::Attack { from, to: from, target }.hexes(map.board()).unwrap();
    (Game::at(map, &settings, &position).unwrap(), attack)
}

#[test]
fn the_dice_are_not_held_against_a_choice() {
    let (game, attack) = duel();
    let [lucky, unlucky] = [(6, 1), (1, 6)].map(|(dealt, taken)| {
        let turn = [
            Event::Act {
                action: attack.coords(game.board()),
                battle: Some(Battle { dealt, taken }),
            },
            Event::Act { action: Action::EndTurn, battle: None },
        ];
        let overview = |seat| turns::read(game.clone(), &turn, 0, seat).unwrap().0;
        // A point of a Tank is worth 30 credits, and on average both lose the same.
        let luck = 30.0 * (f32::from(dealt) - f32::from(taken));
        assert!((overview(Seat::Blue).luck - luck).abs() < 0.01);
        assert!((overview(Seat::Red).luck + luck).abs() < 0.01);
        let as_rolled = chance_as_rolled(&game, &turn, 0..2).unwrap();
        (Outcome::of(&game, &turn, 0..2).by_choices, as_rolled)
    });
    assert_eq!(lucky.0, unlucky.0);
    assert!(lucky.1 > unlucky.1);
}

#[test]
fn a_freak_kill_is_put_down_to_the_dice() {
    let (game, attack) = duel();
    let turn = [
        Event::Act {
            action: attack.coords(game.board()),
            battle: Some(Battle { dealt: 10, taken: 3 }),
        },
        Event::Act { action: Action::EndTurn, battle: None },
    ];
    assert!(
        Some(Outcome::of(&game, &turn, 0..2).by_choices) < chance_as_rolled(&game, &turn, 0..2)
    );
}

#[test]
fn only_whole_turns_of_the_players_own_are_examined() {
    let mut replay = game_with_lapse("lake", "scripted", 3, 0, 1);
    replay.push(Event::Peace { seat: Seat::Red, offered: true }).unwrap();
    replay.push(Event::Leave { seat: Seat::Blue, how: Departure::Surrendered }).unwrap();
    let read = |from| {
        let (_, turns) =
            turns::read(replay.start().clone(), replay.events(), from, Seat::Blue).unwrap();
        let mut turns: Vec<_> = turns.iter().map(|it| (it.start.round(), it.first)).collect();
        turns.sort_unstable();
        turns
    };
    let all = read(0);
    assert_eq!(all.iter().map(|it| it.0).collect::<Vec<_>>(), [1, 2, 3]);
    assert_eq!(read(all[1].1), all[1..]);
}

/// With `TEMPI_REVIEWS=10` and `--nocapture`, this gives the figure in the manual.
#[test]
#[ignore = "takes some seconds"]
fn lapses_are_found_in_whole_games() {
    let games = std::env::var("TEMPI_REVIEWS").map_or(5, |games| games.parse().unwrap());
    let (mut first, mut shown) = (0, 0);
    for seed in 0..games {
        let map = ["lake", "river", "ridge", "pass", "oasis"][seed as usize % 5];
        let lapse = 2 + seed as u32 % 6;
        let replay = game_with_lapse(map, "tempi:quick", 20, lapse, seed);
        let began = std::time::Instant::now();
        let blamed = rounds_blamed(&review(&replay));
        println!("{map}: round {lapse}, blamed {blamed:?}, in {:.1?}", began.elapsed());
        first += u64::from(blamed.first() == Some(&lapse));
        shown += u64::from(blamed.contains(&lapse));
    }
    println!("of {games} lapses, {shown} were shown and {first} came first");
    assert!(2 * shown >= games);
}
