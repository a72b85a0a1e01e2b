//! The manager's forecast of the bank, against the lab's game.

use tempi_gather::Technique::*;
use tempi_gather::{Manager, Snapshot};
use tempi_lab::{Game, Setup, bundled_base, bundled_bases};

use crate::sized;

const AHEAD: u32 = 1000;
const EVERY: u32 = 100;

#[test]
fn the_bank_is_forecast_a_thousand_frames_ahead() {
    for technique in sized(vec![Lock, Queue], vec![Builtin, Lock, Queue, Tempi]) {
        for workers in sized(vec![9, 18], vec![4, 9, 18, 24]) {
            // For each forecast: its frame, and its error as a share of the bank and of the income.
            let mut errors = Vec::new();
            for base in bundled_bases().flat_map(bundled_base) {
                let mut game = Game::new(&base, &Setup::default(), workers, 1).unwrap();
                let mut manager = Manager::new(technique, game.map());
                let mut notes = Vec::new();
                for frame in 0..=sized(4000, 6000) {
                    let commands = manager.step(&Snapshot::from(game.observation())).to_vec();
                    if frame % EVERY == 0 {
                        notes.push((
                            frame,
                            f64::from(game.delivered()),
                            f64::from(manager.bank_at(frame + AHEAD)),
                        ));
                    }
                    game.advance(&commands);
                }
                for (&(frame, then, forecast), &(_, bank, _)) in
                    notes.iter().zip(&notes[(AHEAD / EVERY) as usize..])
                {
                    errors.push((
                        frame,
                        (forecast - bank) / bank,
                        (forecast - bank) / (bank - then),
                    ));
                }
            }
            for frames in [0..1, 1..1000, 1000..u32::MAX] {
                let errors: Vec<_> =
                    errors.iter().filter(|error| frames.contains(&error.0)).collect();
                let mean = |of: fn(&(u32, f64, f64)) -> f64| {
                    100.0 * errors.iter().map(|&e| of(e)).sum::<f64>() / errors.len() as f64
                };
                let worst = errors.iter().map(|error| 100.0 * error.1.abs()).fold(0.0, f64::max);
                let (error, within) =
                    (mean(|error| error.1.abs()), mean(|error| f64::from(error.1.abs() <= 0.02)));
                println!(
                    "{technique}, {workers} workers, from frame {}: mean {error:.2}%, bias {:+.2}%, worst {worst:.2}%, \
                     {within:.0}% within 2%; of the income {:.2}%",
                    frames.start,
                    mean(|error| error.1),
                    mean(|error| error.2.abs()),
                );
                // Under `builtin` a crowd wanders by chance.
                assert!(
                    frames.start < 1000 || technique == Builtin || (error < 1.0 && within >= 90.0)
                );
            }
        }
    }
}
