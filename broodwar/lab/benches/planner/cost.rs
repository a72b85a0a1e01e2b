//! What the planner costs.

use std::time::Duration;

use cpu_time::ThreadTime;
use tempi_gather::{Statistics, Technique};
use tempi_lab::{Game, bundled_base};

use crate::games::shifting;

/// CPU time of the three planners' steps, frame by frame.
pub fn cost() {
    let setup = shifting(|_| ());
    let start = |(name, seed)| {
        let game = Game::new(&bundled_base(name).unwrap(), &setup, 20, seed).unwrap();
        (game.gatherer(Technique::Tempi), game)
    };
    let mut bases =
        [("python_start1", 1), ("fighting_spirit_start3", 2), ("destination_start1", 3)].map(start);
    let frame = |_| {
        let times = bases.iter_mut().map(|(gatherer, game)| {
            let clock = ThreadTime::now();
            let commands = gatherer.step(game.observation());
            let time = clock.elapsed();
            game.advance(commands);
            time
        });
        times.sum()
    };
    let times: Vec<Duration> = (0..setup.frames).map(frame).collect();
    let mut statistics = Statistics::default();
    bases.iter().for_each(|(gatherer, _)| statistics += gatherer.statistics());
    assert!(bases.iter().all(|(_, game)| game.delivered() > 6000));
    println!(
        "60 workers on 3 bases: mean {:.2?}, longest frame {:.2?}, {:.2} commands a trip",
        times.iter().sum::<Duration>() / setup.frames,
        times.iter().max().unwrap(),
        statistics.commands_per_trip().unwrap(),
    );
}
