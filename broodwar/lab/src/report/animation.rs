//! Two techniques side by side: a stretch of each one's game, and the script that plays it.

use maud::{Markup, PreEscaped, html};
use rayon::prelude::*;
use serde::Serialize;
use tempi_gather::Technique;
use tempi_sim::{Base, Point, SolidKind, patch_box};

use super::picture::{View, picture, rect};
use crate::run::Activity;
use crate::{Experiment, Game, SetupError};

/// The stretch shown: 50 seconds, or about seven trips.
const FRAMES: u32 = 1200;
/// Every second frame is stored, and the script fills in between.
const STEP: u32 = 2;

/// Its fields are described in `animation.js`.
#[derive(Serialize)]
struct Clip {
    technique: &'static str,
    origin: Point,
    first: u32,
    step: u32,
    shots: Vec<Shot>,
}

#[derive(Serialize)]
struct Shot {
    minerals: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    gas: Option<u32>,
    workers: Vec<[i32; 4]>,
    patches: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    building: Option<[i32; 4]>,
}

/// Plays the first game of `technique` up to its middle, where every disturbance has begun, and
/// films from there.
fn film(experiment: &Experiment, technique: Technique, workers: u32) -> Result<Clip, SetupError> {
    let (base, setup) = (&experiment.bases[0], &experiment.setup);
    let mut game = Game::new(base, setup, workers, *experiment.seeds.start())?;
    let mut gatherer = game.gatherer(technique);
    let first = (setup.frames / 2).min(setup.frames.saturating_sub(FRAMES));
    let mut shots = Vec::new();
    for frame in (first..=setup.frames.min(first + FRAMES)).step_by(STEP as usize) {
        while game.frame() < frame {
            game.advance(gatherer.step(game.observation()));
        }
        shots.push(shoot(&game, base));
    }
    Ok(Clip { technique: technique.name(), origin: base.depot, first, step: STEP, shots })
}

fn shoot(game: &Game, base: &Base) -> Shot {
    let sim = game.simulation();
    let workers = sim.workers().filter(|(_, worker)| !worker.is_inside()).map(|(id, worker)| {
        let at = worker.position() - base.depot;
        [id.0 as i32, at.x, at.y, 2 * Activity::of(worker) as i32 + i32::from(worker.has_cargo())]
    });
    let mut patches = vec!['x'; base.patches.len()];
    for patch in &game.observation().patches {
        patches[patch.id.0 as usize] = if patch.being_gathered { '1' } else { '0' };
    }
    let built =
        sim.solids().find(|(id, solid)| *id > base.depot_id() && solid.kind == SolidKind::Obstacle);
    Shot {
        minerals: game.delivered(),
        gas: (!game.observation().refineries.is_empty()).then(|| game.gas()),
        workers: workers.collect(),
        patches: String::from_iter(patches),
        building: built
            .map(|(_, s)| [s.bounds.left, s.bounds.top, s.bounds.right, s.bounds.bottom]),
    }
}

/// The player, with `pair` shown first and any of `techniques` to choose from.
pub(super) fn animation(
    experiment: &Experiment,
    techniques: &[Technique],
    pair: [Technique; 2],
    workers: u32,
    progress: &(impl Fn() + Sync),
) -> Result<Markup, SetupError> {
    let clips = techniques.par_iter().map(|&technique| film(experiment, technique, workers));
    let clips: Vec<Clip> = clips.inspect(|_| progress()).collect::<Result<_, _>>()?;
    let base = &experiment.bases[0];
    let mine = html! {
        @for patch in &base.patches { (rect("patch", patch_box(patch.position), html! {})) }
        rect.obstacle.building rx="6" {}
        g.workers {}
    };
    let picture = picture(
        base,
        experiment.setup.race,
        View::of(std::slice::from_ref(base), experiment.setup.gas_workers > 0),
        mine,
    );
    // The clips hold only numbers and our own names, so nothing in them can end the script.
    let clips = serde_json::to_string(&clips).expect("numbers and strings make JSON");
    Ok(html! {
        .pair {
            @for shown in pair {
                .screen {
                    .bar {
                        select aria-label="Technique" {
                            @for &technique in techniques {
                                option selected[technique == shown] { (technique) }
                            }
                        }
                        output {}
                    }
                    (picture)
                }
            }
        }
        .controls {
            button #play type="button" { "Pause" }
            input #seek type="range" min="0" step="any" value="0" aria-label="Frame";
            output #frame {}
            select #speed aria-label="Speed" {
                @for speed in ["0.25", "0.5", "1", "2", "4"] {
                    option value=(speed) selected[speed == "1"] { (speed) "×" }
                }
            }
        }
        script #clips type="application/json" { (PreEscaped(clips)) }
        script type="module" { (PreEscaped(include_str!("animation.js"))) }
    })
}
