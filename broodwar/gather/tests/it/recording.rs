//! A recording holds all that is needed to play a match again.

use std::io::Write;
use std::sync::{Arc, Mutex};

use tempi_gather::Technique::*;
use tempi_gather::*;

use crate::two_bases::*;

#[derive(Clone, Default)]
struct Disk(Arc<Mutex<Vec<u8>>>);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

type Frame = (Snapshot, Vec<Command>);

/// Plays a match in which every call that changes a manager is made. Gives each frame's snapshot
/// and commands, what was on the disk before the manager was dropped, and the whole recording.
fn eventful_match(technique: Technique) -> (Vec<Frame>, Vec<u8>, Vec<u8>) {
    let (mut game, disk) = (Game::new(technique, 10), Disk::default());
    let (refinery, natural, main) =
        (unit(game.refinery(160, 5000)), unit(game.expand()), unit(game.main));
    game.manager.set_gas_workers(GasWorkers::AsManyAsPay);
    game.manager.record(disk.clone()).unwrap();
    (game.drop_every, game.reports_drops) = (Some(17), true);
    let mut frames = Vec::new();
    for frame in 0..910 {
        let manager = &mut game.manager;
        match frame {
            50 => manager.set_spreading(false),
            100 => manager.pin(UnitId(1001), Some(natural)).unwrap(),
            150 => manager.set_refinery_workers(refinery, Some(GasWorkers::Exactly(1))).unwrap(),
            200 => {
                let mut budget = manager.budget();
                (budget.work_per_frame, budget.ingredients.returns) = (700, false);
                manager.set_budget(budget);
            }
            250 => manager.walk(UnitId(1002), Point::new(600, 600)).unwrap(),
            300 => assert!(manager.release(UnitId(1003))),
            350 => manager.set_patch_use(unit(game.patches[2]), PatchUse::Avoid).unwrap(),
            400 => manager.end_walk(UnitId(1002)),
            450 => manager.close_base(main).unwrap(),
            550 => manager.reopen_base(main).unwrap(),
            600 => manager.set_far_mining(true),
            650 => game.taken.push(UnitId(1004)),
            _ => {
                _ = manager.plan_builder(NATURAL, Resources::new(400, 0), &[], |_| frame % 50 == 1)
            }
        }
        let snapshot = game.snapshot();
        game.play(1);
        frames.push((snapshot, game.last_commands.clone()));
    }
    let at_a_crash = disk.0.lock().unwrap().clone();
    drop(game);
    let whole = disk.0.lock().unwrap().clone();
    (frames, at_a_crash, whole)
}

fn count_frames(bytes: &[u8]) -> Result<(usize, bool), RecordingError> {
    let (mut recording, mut count) = (Recording::open(bytes)?, 0);
    while let Some(frame) = recording.next_frame()? {
        count += usize::from(frame.is_complete);
    }
    Ok((count, recording.is_cut_short()))
}

#[test]
fn a_match_is_read_back_whole_and_replays_to_the_same_commands() {
    let (frames, at_a_crash, bytes) = eventful_match(Tempi);
    let mut recording = Recording::open(&bytes).unwrap();
    let mut replay = Replay::new(&recording);
    for (snapshot, commands) in &frames {
        let frame = recording.next_frame().unwrap().unwrap();
        assert_eq!((&frame.snapshot, &frame.commands), (snapshot, commands));
        assert_eq!(replay.step(frame), commands, "on frame {}", snapshot.frame);
    }
    assert!(replay.manager().commands_refused() > 0);
    assert_eq!(count_frames(&bytes), Ok((910, false)));
    assert_eq!(count_frames(&at_a_crash), Ok((888, true)));
}

#[test]
fn a_file_that_is_cut_anywhere_gives_the_frames_before_the_cut() {
    let bytes = eventful_match(Lock).2;
    let mut before = 0;
    for length in (0..bytes.len()).step_by(bytes.len() / 40).chain([bytes.len() - 1]) {
        match count_frames(&bytes[..length]) {
            Ok((count, is_cut)) => {
                assert!(is_cut && std::mem::replace(&mut before, count) <= count)
            }
            Err(error) => assert_eq!((error, before), (RecordingError::Empty, 0)),
        }
    }
    assert_eq!(before, 910);
    // A file system may leave zeros where the last write was lost.
    let blank_end = [&bytes[..bytes.len() - 2], &[0; 4096]].concat();
    assert_eq!(count_frames(&blank_end), Ok((910, true)));
    let mut later = bytes;
    later[16] = 2;
    assert_eq!(count_frames(&later), Err(RecordingError::Version(2)));
}
