//! Whatever becomes of requests and replies, every bot plays the game that it would have played.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tempi_bots::BotSpec;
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
        assert!(spoilt > 0 && same == games, "{bot}");
    };
    let quickly = |bot: tempi_bots::Listing| {
        format!("{}{}", bot.name, if bot.has_levels { ":quick" } else { "" })
    };
    let bots = BotSpec::catalogue().into_iter().map(quickly).chain(["tempi:beginner".into()]);
    std::thread::scope(|scope| {
        for bot in (0..).zip(bots) {
            scope.spawn(move || compare(bot));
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
        for acted in [false, true] {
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
