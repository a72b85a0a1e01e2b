//! Fits the planner's tuned numbers again, by simultaneous perturbation (SPSA).
//!
//! Each round moves every number up or down by its step at random, plays one game with that and one
//! with the opposite, and shifts all numbers towards the better of the two.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tempi_gather::{Race, Technique, Tuning};

use crate::games::{
    Trial, arguments, nine_patch_bases, percent, shifting, tuning_asked, workers_asked,
};

const ROUNDS: u32 = 400;
/// The steps by which a number moves when one game beats the other by a percent.
const LEARNING_RATE: f32 = 0.07;

/// `tuning` with each number moved by so many of its steps.
fn moved(mut tuning: Tuning, signs: &[f32], steps: f32) -> Tuning {
    for (parameter, sign) in Tuning::PARAMETERS.iter().zip(signs) {
        let (value, range) = ((parameter.value)(&mut tuning), &parameter.range);
        *value = (*value + sign * steps * parameter.step).clamp(*range.start(), *range.end());
    }
    tuning
}

pub fn fit() {
    let (bases, workers) = (nine_patch_bases().0, workers_asked(&[4, 9, 12, 16, 18]));
    let (mut tuning, mut dice) = (tuning_asked(), Pcg32::seed_from_u64(1));
    let rounds = arguments().find_map(|word| word.strip_prefix("rounds=")?.parse().ok());
    let rounds = rounds.unwrap_or(ROUNDS);
    for round in 1..=rounds {
        let base = bases.choose(&mut dice).unwrap();
        let setup = shifting(|setup| setup.race = *Race::ALL.choose(&mut dice).unwrap());
        let trial = Trial::new(Technique::Tempi, setup, *workers.choose(&mut dice).unwrap());
        let signs: Vec<f32> =
            Tuning::PARAMETERS.iter().map(|_| if dice.random() { 1.0 } else { -1.0 }).collect();
        let minerals = |steps| {
            Trial { tuning: moved(tuning, &signs, steps), ..trial }
                .play(base, round)
                .unwrap()
                .minerals
        };
        let (with, against) = rayon::join(|| minerals(1.0), || minerals(-1.0));
        tuning = moved(tuning, &signs, LEARNING_RATE * percent(with, against) as f32);
        if round % 50 == 0 || round == rounds {
            let values = Tuning::PARAMETERS.iter().map(|parameter| {
                format!("{}={:.2}", parameter.name, (parameter.value)(&mut tuning))
            });
            println!("after {round} rounds: {}", values.collect::<Vec<_>>().join(" "));
        }
    }
}
