//! The review of a recorded match.

use tempi_gather::{Action, Command, GasWorkers, Manager, Snapshot};
use tempi_lab::{Cause, Ending, Game, Review, create_recording, first_replay_difference};

use crate::*;

/// Plays and records a game, with a host that may meddle with each frame's commands. Gives the
/// recording, and the minerals and gas that were delivered.
fn record(
    technique: Technique,
    setup: &Setup,
    mut meddle: impl FnMut(&Snapshot, &mut Manager, &mut Vec<Command>),
) -> (Vec<u8>, [u32; 2]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match");
    let mut game = Game::new(&python(), setup, 12, 1).unwrap();
    let mut manager = Manager::new(technique, game.map());
    manager.record(create_recording(&path).unwrap()).unwrap();
    manager.set_gas_workers(GasWorkers::Exactly(setup.gas_workers));
    loop {
        let snapshot = Snapshot::from(game.observation());
        let mut commands = manager.step(&snapshot).to_vec();
        if game.frame() == setup.frames {
            break;
        }
        meddle(&snapshot, &mut manager, &mut commands);
        game.advance(&commands);
    }
    drop(manager);
    (std::fs::read(path).unwrap(), [game.delivered(), game.gas()])
}

#[test]
fn it_counts_what_was_mined_and_what_the_lab_mines_with_mineral_lock() {
    let setup = setup(|it| (it.frames, it.gas_workers) = (3000, 2));
    let (bytes, delivered) = record(Tempi, &setup, |_, _, _| ());
    let review = Review::new(&bytes).unwrap();
    let [base] = &review.bases[..] else { panic!("{:?}", review.bases) };
    assert_eq!(([base.minerals, base.gas], review.ending), (delivered, Ending::Whole));
    let lock = tempi_lab::play(&python(), Lock, &setup, 12, 1).unwrap().minerals;
    assert!(base.lock_minerals.abs_diff(lock) * 40 <= lock, "{}, {lock}", base.lock_minerals);
    assert!(base.gain() > Some(0.08) && base.prediction_rate() > Some(0.9), "{base:?}");
    assert_eq!(base.failures.len() as u32, base.predictions - base.predictions_held);
    assert!(review.commands_lost * 100 <= review.commands, "{}", review.commands_lost);
    assert_eq!(first_replay_difference(&bytes), Ok(None));
    assert!(review.report().contains(&format!("{} minerals against", base.minerals)));

    let half = Review::new(&bytes[..bytes.len() / 2]).unwrap();
    assert!(half.ending == Ending::CutShort && (1000..1600).contains(&half.last_frame));
    assert!(half.report().contains("breaks off"));
}

#[test]
fn it_names_the_true_cause_of_failures() {
    let plain = setup(|it| it.frames = 1500);
    let commonest = |(bytes, _): (Vec<u8>, _)| {
        let causes = Review::new(&bytes).unwrap().bases[0].causes();
        println!("{causes:?}");
        causes[0].0
    };
    let mut dropping = plain;
    dropping.disturbances.dropped_commands = 0.1;
    let lossy = Review::new(&record(Tempi, &dropping, |_, _, _| ()).0).unwrap();
    assert!((6..=14).contains(&(100 * lossy.commands_lost / lossy.commands)), "{lossy:?}");
    let old_code = |game: &Snapshot, _: &mut Manager, commands: &mut Vec<Command>| {
        let carrier =
            game.workers.iter().find(|worker| worker.carrying && game.frame.is_multiple_of(70));
        commands.extend(carrier.map(|worker| Command::new(worker.id, Action::ReturnCargo)));
    };
    assert_eq!(commonest(record(Tempi, &plain, old_code)), Cause::ForeignCommand);
    let mut rocky = plain;
    rocky.disturbances.wrong_terrain = true;
    let [with_rocks, without] = [rocky, plain].map(|setup| {
        let review = Review::new(&record(Tempi, &setup, |_, _, _| ()).0).unwrap();
        println!("{:?}", review.bases[0].causes());
        review.bases[0].failures.iter().any(|failure| failure.cause == Cause::UnknownObstacle)
    });
    assert!(with_rocks && !without);
}

#[test]
fn a_recording_replaces_no_other_kind_of_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notes.txt");
    std::fs::write(&path, "my notes").unwrap();
    assert!(create_recording(&path).is_err() && std::fs::read(&path).unwrap() == b"my notes");
    std::fs::write(&path, b"tempi-recording\n\x01").unwrap();
    assert!(create_recording(&path).is_ok());
}

#[test]
fn a_damaged_recording_never_panics() {
    let setup = setup(|it| (it.frames, it.gas_workers) = (120, 1));
    let bytes = record(Lock, &setup, |_, _, _| ()).0;
    // Most of so short a file is its map, so the frames are damaged apart from it.
    let frames_start = bytes.windows(2).rposition(|pair| pair == b"]\n").unwrap();
    tempi_fuzz::files(120, |seed, dice| {
        let (kept, rest) = bytes.split_at(if seed.is_multiple_of(4) { 0 } else { frames_start });
        let damaged = [kept, &tempi_fuzz::damage::binary(rest, dice)].concat();
        _ = first_replay_difference(&damaged);
        Review::new(&damaged).map(|review| review.report()).is_ok()
    });
}
