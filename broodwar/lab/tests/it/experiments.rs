//! Sums, means and limits.

use tempi_gather::Technique::*;
use tempi_lab::{Game, Setup, bundled_base, play};
use tempi_sim::Race;

use crate::{experiment, python, setup};

#[test]
fn a_row_is_the_mean_and_spread_of_its_games() {
    let experiment = experiment(python(), &[Timed, Timed], 2000, 3);
    let games = |technique| {
        [1, 2, 3].map(|seed| {
            f64::from(play(&python(), technique, &experiment.setup, 18, seed).unwrap().minerals)
        })
    };
    let mean = |technique| games(technique).iter().sum::<f64>() / 3.0;
    let squares: f64 = games(Timed).iter().map(|minerals| (minerals - mean(Timed)).powi(2)).sum();
    let [row] = &experiment.run(|| ()).unwrap().rows()[..] else { panic!("one row") };
    assert_eq!(row.minerals, mean(Timed));
    assert!(squares > 0.0 && (row.minerals_sd - (squares / 2.0).sqrt()).abs() < 1e-9);
    assert_eq!(row.gain_over_builtin, Some(mean(Timed) / mean(Builtin) - 1.0));
    assert_eq!(row.gain_over_lock, Some(mean(Timed) / mean(Lock) - 1.0));
    assert!(
        (row.mining + row.walking + row.waiting_at_patch + row.waiting_at_depot + row.idle - 1.0)
            .abs()
            < 1e-9
    );
}

#[test]
fn several_bases_give_a_mean_and_the_worst() {
    let mut experiment = experiment(python(), &[Queue], 2000, 1);
    experiment.bases.push(bundled_base("TAU_cross_exp4").unwrap());
    let comparison = experiment.run(|| ()).unwrap();
    let (mean, each) = (&comparison.rows()[0], comparison.rows_by_base());
    assert_eq!(mean.minerals, (each[0].minerals + each[1].minerals) / 2.0);
    let worst = &each[usize::from(each[1].gain_over_lock < each[0].gain_over_lock)];
    assert_eq!((&mean.worst_base, mean.worst_gain_over_lock), (&worst.base, worst.gain_over_lock));
}

#[test]
fn growing_waits_for_minerals_training_and_supply() {
    for race in Race::ALL {
        let mut game =
            Game::new(&python(), &setup(|s| (s.grow, s.race) = (true, race)), 20, 1).unwrap();
        let mut gatherer = game.gatherer(Lock);
        let mut changes = vec![(0, 4)];
        while game.frame() < 7000 {
            game.advance(gatherer.step(game.observation()));
            if changes.last().unwrap().1 != game.observation().workers.len() {
                changes.push((game.frame(), game.observation().workers.len()));
            }
        }
        assert_eq!((changes[1], changes.last().unwrap().1), ((301, 5), 20), "{race}");
        let builder_left = changes.windows(2).any(|pair| pair[1].1 < pair[0].1);
        assert_eq!(builder_left, race == Race::Terran);
        assert_eq!(game.observation().minerals, 50 + game.delivered() - 16 * 50 - 2 * 100);
    }
}

#[test]
fn limits_are_kept_and_named() {
    let message =
        |setup: Setup, workers| Game::new(&python(), &setup, workers, 1).err().unwrap().to_string();
    assert_eq!(message(Setup::default(), 201), "workers must be from 1 to 200, not 201");
    assert!(message(setup(|s| s.latency = 0), 9).starts_with("latency"));
    assert!(message(setup(|s| s.disturbances.dropped_commands = f64::NAN), 9).contains("dropped"));
    assert_eq!(
        Game::new(&python(), &Setup::default(), 200, 1).unwrap().observation().workers.len(),
        200
    );
    assert!(experiment(python(), &[], 10, 1).run(|| ()).is_err());
    assert!(experiment(python(), &[Lock], 10, 0).run(|| ()).is_err());
}
