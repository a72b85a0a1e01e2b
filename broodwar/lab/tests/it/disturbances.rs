//! Each disturbance happens, and no technique is thrown by it.

use tempi_gather::Technique::Lock;
use tempi_gather::{Observation, Point};
use tempi_lab::{Game, Setup, play};
use tempi_sim::Race;

use crate::{PUBLISHED, python, setup};

const FRAMES: u32 = 3000;

fn watch(change: impl FnOnce(&mut Setup)) -> Vec<Observation> {
    let mut setup = setup(change);
    setup.frames = FRAMES;
    let mut game = Game::new(&python(), &setup, 12, 1).unwrap();
    let mut gatherer = game.gatherer(Lock);
    let frame = |_| {
        game.advance(gatherer.step(game.observation()));
        game.observation().clone()
    };
    (0..FRAMES).map(frame).collect()
}

fn first_to_set_off(frames: &[Observation]) -> Option<u32> {
    frames
        .iter()
        .find(|seen| seen.workers.iter().any(|w| w.order.is_gathering()))
        .map(|seen| seen.frame)
}

#[test]
fn latency_is_as_set_whatever_is_reported() {
    let frames = watch(|s| (s.latency, s.disturbances.reported_latency) = (6, Some(2)));
    assert_eq!((first_to_set_off(&frames), frames[0].latency), (Some(6), 2));
}

#[test]
fn dropped_commands_never_land() {
    assert_eq!(first_to_set_off(&watch(|s| s.disturbances.dropped_commands = 1.0)), None);
}

#[test]
fn a_shifting_unit_list_changes_the_game() {
    assert!(watch(|s| s.disturbances.shifting_units = true).last() != watch(|_| ()).last());
}

#[test]
fn a_building_goes_up_between_depot_and_patches() {
    for race in Race::ALL {
        let frames = watch(|s| (s.race, s.disturbances.building) = (race, true));
        let before = frames[0].obstacles.len();
        let seen = frames.iter().find(|seen| seen.obstacles.len() > before).unwrap();
        assert!((FRAMES / 4..FRAMES / 2).contains(&seen.frame));
        let bounds = seen.obstacles.last().unwrap().bounds;
        assert!(bounds.gap(seen.depot.bounds()) < 96);
        assert!(seen.patches.iter().any(|patch| patch.bounds().gap(bounds) < 96));
    }
}

#[test]
fn borrowed_workers_leave_and_come_back() {
    let mut counts: Vec<_> = watch(|s| s.disturbances.borrowed_workers = true)
        .iter()
        .map(|seen| seen.workers.len())
        .collect();
    counts.dedup();
    assert!(counts.starts_with(&[12, 11, 12, 11, 12, 11, 12]), "{counts:?}");
}

#[test]
fn half_of_the_patches_run_out() {
    assert_eq!(watch(|s| s.disturbances.depletion = true).last().unwrap().patches.len(), 4);
}

#[test]
fn the_terrain_told_is_slightly_wrong_and_so_is_the_real_one() {
    let base = python();
    let game = Game::new(&base, &setup(|s| s.disturbances.wrong_terrain = true), 12, 1).unwrap();
    let area = base.terrain.area();
    let cells = (area.top..=area.bottom)
        .step_by(8)
        .flat_map(|y| (area.left..=area.right).step_by(8).map(move |x| Point::new(x, y)));
    let wrong =
        cells.filter(|&at| game.map().terrain().is_walkable(at) != base.terrain.is_walkable(at));
    assert!((4..=8).contains(&wrong.count()));
    assert!(watch(|s| s.disturbances.wrong_terrain = true).last() != watch(|_| ()).last());
}

#[test]
fn every_technique_copes_with_everything_at_once() {
    let setup = setup(|s| {
        (s.frames, s.latency) = (4000, 5);
        let d = &mut s.disturbances;
        (d.reported_latency, d.dropped_commands) = (Some(3), 0.05);
        (d.shifting_units, d.building, d.borrowed_workers) = (true, true, true);
        (d.depletion, d.wrong_terrain) = (true, true);
    });
    for seed in 1..=3 {
        let minerals = PUBLISHED.map(|t| play(&python(), t, &setup, 14, seed).unwrap().minerals);
        // Four patches last to the end, and could give 1600.
        assert!(
            minerals.iter().all(|&mined| mined > 1400 && mined * 100 > minerals[0] * 93),
            "{minerals:?}"
        );
    }
}
