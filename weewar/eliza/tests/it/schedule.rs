//! Fairness, the bound on thinking, and the ways of ending.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use tempi_eliza::wire::{Command, Request};
use tempi_eliza::{AccountStatus, Until};
use tempi_rules::{Action, Seat};

use crate::mock::{Fate, Match, Mock, account, duel, eager, game};

#[test]
fn no_more_bots_think_at_once_than_there_are_threads() {
    let mock = Mock::new([(); 12].map(|()| duel(1)));
    let (now, most) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    let peak = most.clone();
    let thinker = account("a", move |_| {
        peak.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(Duration::from_millis(20));
        now.fetch_sub(1, SeqCst);
        Action::EndTurn
    });
    let status = mock.army([thinker]).with_threads(3.try_into().unwrap()).start().unwrap().wait();
    assert_eq!(status.accounts[0].turns, 12);
    assert!(most.load(SeqCst) <= 3);
}

#[test]
fn an_account_with_many_games_does_not_hold_up_one_with_few() {
    let against_nobody = |name| Match::new(game("lake", 1), &[name, "nobody"]);
    let mock = Mock::new((0..100).map(|id| against_nobody(if id < 99 { "many" } else { "few" })));
    let (release, gate) = mpsc::channel();
    let gate = Arc::new(Mutex::new(gate));
    let accounts = ["many", "few"].map(|name| {
        let gate = gate.clone();
        account(name, move |_| {
            let _ = gate.lock().unwrap().recv();
            Action::EndTurn
        })
    });
    // The second account is heard only once the first has filled every hand.
    let mut busy = false;
    mock.spoil(move |heard| {
        busy |= heard.route.starts_with("gamestate");
        if busy || heard.account == "many" { Fate::Served } else { Fate::Unheard }
    });
    let running = mock.army(accounts).with_threads(1.try_into().unwrap()).start().unwrap();
    while running.status().accounts.iter().any(|account| account.games.is_empty()) {
        running.wait_for(Duration::from_millis(5));
    }
    // Two turns end. One of the two hands that they free must go to the second account.
    (0..2).for_each(|_| release.send(()).unwrap());
    let begun = |account: &AccountStatus| account.turns > 0 || account.games[0].in_hand;
    let served = (0..6000).any(|_| {
        running.wait_for(Duration::from_millis(10));
        begun(&running.status().accounts[1])
    });
    assert!(served);
    drop(release);
    assert_eq!(running.wait().accounts[0].turns, 99);
}

#[test]
fn stopping_finishes_the_turn_in_hand_and_begins_no_other() {
    let mock = Mock::new([duel(9)]);
    let ((thinking, thinks), gate) = (mpsc::channel(), Arc::new(Mutex::new(())));
    let (shut, waits_at) = (gate.lock().unwrap(), gate.clone());
    let slow = account("a", move |game| {
        let _ = thinking.send(());
        drop(waits_at.lock());
        eager(game)
    });
    let running = mock.army([slow, account("b", eager)]).until(Until::Stopped).start().unwrap();
    thinks.recv().unwrap();
    running.stop();
    drop(shut);
    assert!(running.wait().stopped);
    let played = mock.world().games[0].played.clone();
    assert_eq!(played.iter().position(|&it| it == Action::EndTurn), Some(played.len() - 1));
    assert!(played.len() > 1);
}

#[test]
fn idle_does_not_wait_for_an_opponent_and_finished_does() {
    let mock = Mock::new([duel(2)]);
    mock.run([account("a", eager)]);
    assert_eq!(mock.world().games[0].game.current(), Seat::Red);

    let army = mock.army([account("a", eager)]).with_poll_gap(Duration::ZERO);
    let running = army.until(Until::Finished).start().unwrap();
    while !running.wait_for(Duration::from_millis(50)) {
        mock.world().games[0].obey("b", &Request::new(0, Command::FinishTurn));
    }
    assert_eq!((mock.states(), running.status().accounts[0].draws), (vec!["finished"], 1));
}

#[test]
fn no_account_waits_for_its_poll_when_another_of_the_army_knows_better() {
    // `a` answers the invitation last, `b` moves first, and a stranger plays between the two.
    let game = Match::new(game("triad", 3), &["b", "stranger", "a"]).inviting("a");
    let (mock, mut listed) = (Mock::new([game]), false);
    mock.spoil(move |heard| {
        listed |= heard.account == "b";
        if listed { Fate::Served } else { Fate::Unheard }
    });
    let army = mock.army([account("a", eager), account("b", eager)]).until(Until::Stopped);
    let running = army.with_poll_gap(Duration::from_secs(86_400)).start().unwrap();
    crate::mock::until(|| {
        mock.world().games[0].obey("stranger", &Request::new(0, Command::FinishTurn));
        running.status().accounts.iter().all(|account| account.draws == 1)
    });
    running.stop();
}
