//! Whatever becomes of requests and replies, every bot plays the game that it would have played.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tempi_bots::BotSpec;
use tempi_eliza::wire::Command;
use tempi_eliza::{Account, Login};
use tempi_rules::{Action, Coord, Game, Map, Settings, UnitKind};

use crate::memory::melee;
use crate::mock::{Fate, Match, Mock, TOKEN, account, duel, game};

const PLAYERS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const TOO_MANY: &str = "429 Slow\r\nretry-after: 0";
const BAD_GATEWAY: &str = "502 Bad Gateway";

type Histories = Vec<(Vec<Action<Coord>>, String)>;

/// Each game's actions and last position, with `bot` in every seat.
fn play(mock: &Mock, bot: &str) -> Histories {
    let spec: BotSpec = bot.parse().unwrap();
    let seats = mock.world().games.iter().map(|game| game.players.len()).max().unwrap();
    let account = |name: &&str| Account::new(Login::new(name, TOKEN).unwrap(), spec.clone());
    let status = mock.run(PLAYERS[..seats].iter().map(account));
    assert!(mock.states().iter().all(|&state| state == "finished"), "{bot}: {status:#?}");
    assert!(status.accounts.iter().all(|it| it.refused_orders + it.bot_failures == 0), "{bot}");
    let history = |it: &Match| (it.played.clone(), format!("{:?}", it.game.position()));
    mock.world().games.iter().map(history).collect()
}

/// With `TEMPI_ARMY_ROUNDS` it plays on every bundled map for so many rounds, and prints figures.
#[test]
fn a_fifth_of_the_replies_as_502_or_429_changes_no_bots_games() {
    let rounds = std::env::var("TEMPI_ARMY_ROUNDS").ok().map(|it| it.parse().unwrap());
    let games = || {
        let mut games = vec![melee(rounds.unwrap_or(2))];
        match rounds {
            Some(rounds) => games.extend(Map::bundled_names().map(|map| game(map, rounds))),
            None => games.push(game("lake", 4)),
        }
        games.into_iter().map(|game| {
            let players = &PLAYERS[..game.players().count()];
            Match::new(game, players).inviting("a")
        })
    };
    let compare = |(seed, bot): (u64, String)| {
        let (mock, spoilt) = (Mock::new(games()), Arc::new(AtomicUsize::new(0)));
        let (mut chance, count) = (StdRng::seed_from_u64(seed), spoilt.clone());
        mock.spoil(move |_| {
            let fate = match chance.random_range(0..20) {
                0 => Fate::Answered(BAD_GATEWAY, String::new()),
                1 => Fate::Answered(TOO_MANY, String::new()),
                2 => Fate::Replaced(BAD_GATEWAY),
                3 => Fate::Replaced(TOO_MANY),
                _ => return Fate::Served,
            };
            count.fetch_add(1, Relaxed);
            fate
        });
        let (clean, faulty) = (play(&Mock::new(games()), &bot), play(&mock, &bot));
        let same = clean.iter().zip(&faulty).filter(|(clean, faulty)| clean == faulty).count();
        let actions: usize = clean.iter().map(|(actions, _)| actions.len()).sum();
        let (spoilt, replies) = (spoilt.load(Relaxed), mock.world().heard.len());
        let games = clean.len();
        println!(
            "{bot}: {same} of {games} games, {actions} actions, {spoilt} of {replies} replies"
        );
        for (clean, faulty) in clean.iter().zip(&faulty) {
            let first_difference =
                clean.0.iter().zip(&faulty.0).find(|(clean, faulty)| clean != faulty);
            assert!(clean == faulty, "{bot}: {first_difference:?}");
        }
        assert!(spoilt > 0);
    };
    let quickly = |bot: tempi_bots::Listing| {
        format!("{}{}", bot.name, if bot.has_levels { ":quick" } else { "" })
    };
    let bots = BotSpec::catalogue().into_iter().map(quickly).chain(["tempi:beginner".into()]);
    // Most of the time goes in waiting, so a few bots are compared at once.
    let bots = Mutex::new((0..).zip(bots));
    let next = || bots.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| std::iter::from_fn(next).for_each(compare));
        }
    });
}

#[test]
fn an_order_survives_an_outage_that_outlasts_its_job() {
    let (mock, mut orders, mut failed) = (Mock::new([duel(1)]), 0, 0);
    mock.spoil(move |heard| {
        orders += u32::from(heard.command().is_some());
        if orders < 2 || failed == 8 || heard.account != "a" || heard.route == "headquarters" {
            return Fate::Served;
        }
        failed += 1;
        Fate::Answered(BAD_GATEWAY, String::new())
    });
    assert_eq!(play(&mock, "scripted"), play(&Mock::new([duel(1)]), "scripted"));
}

#[test]
fn an_attack_that_leaves_no_trace_is_played_as_often_as_the_bot_meant() {
    let at = Coord::new;
    for (kind, from, target, attacks) in [
        (UnitKind::Helicopter, at(2, 1), at(3, 1), 1),
        (UnitKind::Battleship, at(2, 0), at(3, 0), 2),
    ] {
        let start = melee(1);
        let mut position = start.position();
        position.units.iter_mut().for_each(|unit| unit.quantity = 1);
        assert!(position.units.iter().any(|unit| (unit.hex, unit.kind) == (from, kind)));
        let weak = Game::at(start.map().clone(), &Settings::new(start.map()), &position).unwrap();
        let order = Action::Attack { from, to: from, target };
        let attack = order.hexes(weak.board()).unwrap();
        // A server that words its refusals in its own way answers no probe.
        for (acted, own_words) in [(false, false), (true, false), (false, true), (true, true)] {
            let mut game = Match::new(weak.clone(), &PLAYERS[..3]);
            game.harmless = true;
            let (mock, mut first) = (Mock::new([game]), true);
            mock.spoil(move |heard| match heard.command() {
                Some(_) if std::mem::take(&mut first) => {
                    if acted {
                        Fate::Unanswered
                    } else {
                        Fate::Unheard
                    }
                }
                Some(Command::Unit { deed: None, .. }) if own_words => Fate::refused("No."),
                _ => Fate::Served,
            });
            let asked = Arc::new(AtomicUsize::new(0));
            let count = asked.clone();
            let status = mock.run([account("a", move |game| {
                count.fetch_add(1, Relaxed);
                game.check(attack).map_or(Action::EndTurn, |_| attack)
            })]);
            let meant = [vec![order; attacks], vec![Action::EndTurn]].concat();
            assert_eq!(mock.world().games[0].played, meant);
            assert_eq!((asked.load(Relaxed), status.accounts[0].refused_orders), (meant.len(), 0));
        }
    }
}

#[test]
fn a_battleship_keeps_its_second_attack_when_the_first_left_no_trace() {
    let start = melee(1);
    let mut position = start.position();
    position.units.iter_mut().for_each(|unit| unit.quantity = 1);
    let weak = Game::at(start.map().clone(), &Settings::new(start.map()), &position).unwrap();
    let ship = Coord::new(2, 0);
    let orders = [Coord::new(3, 0), Coord::new(3, 2)].map(|target| Action::Attack {
        from: ship,
        to: ship,
        target,
    });
    let mut due = orders.map(|order| order.hexes(weak.board()).unwrap()).into_iter();
    let mut game = Match::new(weak, &PLAYERS[..3]);
    game.harmless = true;
    let mock = Mock::new([game]);
    mock.spoil(|heard| match heard.command() {
        Some(Command::Unit { deed: Some(_), .. }) => Fate::Replaced(BAD_GATEWAY),
        _ => Fate::Served,
    });
    mock.run([account("a", move |_| due.next().unwrap_or(Action::EndTurn))]);
    assert_eq!(mock.world().games[0].played, [orders[0], orders[1], Action::EndTurn]);
}
