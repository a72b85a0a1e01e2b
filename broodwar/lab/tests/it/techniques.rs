//! What each published technique does, on the bundled bases.

use tempi_gather::Technique::{self, *};
use tempi_gather::{Action, Command, Order};
use tempi_lab::{Game, Setup, bundled_base, bundled_bases, play};

use crate::{PUBLISHED, experiment, python, setup};

/// Table I of Rooijackers and Winands (2017): minerals in the retail game after each 1000 frames.
const PAPER: [(Technique, [u32; 8]); 5] = [
    (Builtin, [250, 570, 1010, 1550, 2158, 2776, 3398, 4016]),
    (Lock, [250, 594, 1066, 1687, 2408, 3131, 3860, 4571]),
    (Queue, [253, 584, 1066, 1678, 2405, 3153, 3904, 4659]),
    (Coop, [258, 601, 1084, 1711, 2444, 3187, 3927, 4666]),
    (CoopQueue, [255, 597, 1090, 1710, 2431, 3180, 3931, 4678]),
];

#[test]
fn growing_follows_the_paper() {
    const SEEDS: u32 = 20;
    let base = bundled_base("astral_mineral_start1").unwrap();
    let totals = PAPER.map(|(technique, paper)| {
        let mut ours = [50.0; 8];
        for seed in 1..=SEEDS {
            let mut game = Game::new(&base, &setup(|s| s.grow = true), 18, seed).unwrap();
            let mut gatherer = game.gatherer(technique);
            for mean in &mut ours {
                (0..1000).for_each(|_| game.advance(gatherer.step(game.observation())));
                *mean += f64::from(game.delivered()) / f64::from(SEEDS);
            }
            assert_eq!(game.observation().workers.len(), 18);
        }
        println!("{technique:10} ours {ours:.0?}\n{:9} paper {paper:?}", "");
        (ours[7], f64::from(paper[7]))
    });
    assert!(totals.iter().all(|(ours, paper)| (ours / paper - 1.0).abs() < 0.03), "{totals:?}");
    assert!(totals[3].0 > totals[1].0, "coop beats lock");
}

/// The totals are those of OpenBW.
#[test]
fn known_games_are_reproduced() {
    for (technique, minerals, commands) in
        [(Builtin, 4480, 18), (Lock, 5480, 217), (Timed, 5672, 946)]
    {
        let outcome = play(&python(), technique, &Setup::default(), 18, 1).unwrap();
        assert_eq!((outcome.minerals, outcome.statistics.commands), (minerals, commands));
        // The technique is not shown the last frame.
        assert!(outcome.statistics.trips.abs_diff((minerals / 8).into()) <= 1);
    }
}

#[test]
fn every_technique_beats_the_game_on_every_bundled_base() {
    for base in bundled_bases().map(|name| bundled_base(name).unwrap()) {
        let workers = 2 * base.patches.len() as u32;
        let mut experiment = experiment(base, &PUBLISHED[1..], 3000, 1);
        experiment.workers = vec![workers];
        for row in experiment.run(|| ()).unwrap().rows() {
            assert!(row.gain_over_builtin.unwrap() > 0.1, "{row:?}");
        }
    }
}

#[test]
fn queue_shares_out_workers_that_do_not_divide_evenly() {
    let mut experiment = experiment(python(), &[Queue], 7200, 1);
    experiment.workers = vec![21];
    assert!(experiment.run(|| ()).unwrap().rows()[0].gain_over_lock.unwrap() > 0.04);
}

fn commands(base: &str, technique: Technique, workers: u32) -> Vec<(Command, bool)> {
    let mut game = Game::new(&bundled_base(base).unwrap(), &Setup::default(), workers, 1).unwrap();
    let mut gatherer = game.gatherer(technique);
    let mut given = Vec::new();
    while game.frame() < 2000 {
        let commands = gatherer.step(game.observation()).to_vec();
        let own = |c: &Command| Some(c.action) == gatherer.patch_of(c.worker).map(Action::Gather);
        given.extend(commands.iter().map(|command| (*command, own(command))));
        game.advance(&commands);
    }
    given
}

#[test]
fn coop_uses_both_paths_on_lines_of_every_orientation() {
    for base in bundled_bases() {
        let given = commands(base, Coop, 9);
        let decoys = given.iter().filter(|(c, own)| matches!(c.action, Action::Gather(_)) && !own);
        assert!(decoys.count() > 5, "{base}");
    }
    let moves = |workers| {
        let given = commands("astral_mineral_start1", Coop, workers);
        given.iter().filter(|(command, _)| matches!(command.action, Action::Move(_))).count()
    };
    assert!(moves(8) > 0);
}

#[test]
fn a_worker_handed_over_with_cargo_delivers_it_first() {
    for technique in PUBLISHED {
        let mut game = Game::new(&python(), &Setup::default(), 1, 1).unwrap();
        let mut first = game.gatherer(Builtin);
        while !game.observation().workers[0].carrying {
            game.advance(first.step(game.observation()));
        }
        let worker = game.observation().workers[0].id;
        game.advance(&[Command::new(worker, Action::Stop)]);
        (0..60).for_each(|_| game.advance(&[]));
        assert_eq!(
            (game.observation().workers[0].order, game.delivered()),
            (Order::PLAYER_GUARD, 0)
        );
        let mut second = game.gatherer(technique);
        (0..60).for_each(|_| game.advance(second.step(game.observation())));
        assert_eq!(game.delivered(), 8, "{technique}");
        (0..240).for_each(|_| game.advance(second.step(game.observation())));
        assert_eq!(game.delivered(), 16, "{technique}");
    }
}

#[test]
fn every_technique_mines_a_base_out_and_then_falls_silent() {
    let mut base = python();
    base.patches.iter_mut().zip(1..).for_each(|(patch, n)| patch.amount = 21 * n);
    for technique in PUBLISHED {
        let mut game = Game::new(&base, &Setup::default(), 12, 1).unwrap();
        let mut gatherer = game.gatherer(technique);
        (0..4000).for_each(|_| game.advance(gatherer.step(game.observation())));
        assert_eq!(game.delivered(), 21 * 45, "{technique}");
        assert_eq!(gatherer.step(game.observation()), [], "{technique}");
    }
}
