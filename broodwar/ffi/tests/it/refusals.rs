//! Every pointer here is null or to a live value of the right size, which is all that the
//! interface asks.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use tempi_mining::*;

pub const FRAME: TempiFrame =
    TempiFrame { size: 20, frame: 0, latency: 2, latency_compensation: 0, minerals: 50 };

#[track_caller]
pub fn refused(status: TempiStatus, code: TempiStatus, words: &str) {
    let message = unsafe { CStr::from_ptr(tempi_last_error()) }.to_str().unwrap();
    assert!(status == code && message.contains(words), "{status}: {message}");
}

fn new(
    technique: &CStr,
    side: u32,
    walkable: &[u8],
    heights: &[u8],
) -> (TempiStatus, *mut TempiManager) {
    let (cells, tiles, mut made) = (walkable.len() as u32, heights.len() as u32, null_mut());
    let (name, walkable, heights) = (technique.as_ptr(), walkable.as_ptr(), heights.as_ptr());
    (
        unsafe { tempi_manager_new(name, side, side, walkable, cells, heights, tiles, &mut made) },
        made,
    )
}

pub fn manager(technique: &CStr) -> *mut TempiManager {
    new(technique, 32, &[1; 128 * 128], &[0; 32 * 32]).1
}

pub fn units() -> [TempiUnit; 3] {
    [(TEMPI_DEPOT, 0, 512), (TEMPI_PATCH, 1, 288), (TEMPI_WORKER, 2, 430)].map(|(kind, id, x)| {
        TempiUnit {
            size: 88,
            kind,
            id,
            x,
            y: 496,
            order: 3,
            order_target: TEMPI_NONE,
            resources: 1500,
            ..TempiUnit::default()
        }
    })
}

pub fn step(manager: *mut TempiManager, frame: TempiFrame, units: &[TempiUnit]) -> TempiStatus {
    unsafe { tempi_manager_step(manager, &frame, units.as_ptr(), units.len() as u32, &mut 0) }
}

#[test]
fn null_is_refused_everywhere() {
    let (m, units) = (manager(c"lock"), units());
    unsafe {
        assert_eq!(step(m, FRAME, &units), TEMPI_OK);
        for status in [
            tempi_manager_new(null(), 1, 1, &0, 16, &0, 1, &mut null_mut()),
            tempi_manager_new(c"lock".as_ptr(), 1, 1, null(), 16, &0, 1, &mut null_mut()),
            tempi_manager_new(c"lock".as_ptr(), 1, 1, &0, 16, &0, 1, null_mut()),
            tempi_manager_step(null_mut(), &FRAME, null(), 0, &mut 0),
            tempi_manager_step(m, null(), null(), 0, &mut 0),
            tempi_manager_step(m, &FRAME, null(), 1, &mut 0),
            tempi_manager_step(m, &FRAME, null(), 0, null_mut()),
            tempi_manager_command(m, 0, null_mut()),
            tempi_manager_cheapest_worker(m, 0, 0, null_mut()),
            tempi_manager_release(null_mut(), 0),
            tempi_manager_base(m, 0, null_mut()),
            tempi_manager_frame_when(m, 0, null_mut()),
            tempi_manager_bank_at(m, 0, null_mut()),
            tempi_manager_set_spreading(null_mut(), 0),
            tempi_manager_set_budget(null_mut(), 0, 0),
            tempi_manager_statistics(m, null_mut()),
            tempi_practice_new(null(), null(), &mut null_mut()),
            tempi_practice_map(null_mut(), null_mut(), null_mut(), null_mut(), null_mut()),
            tempi_practice_observe(null_mut(), null_mut(), null_mut(), 0, null_mut()),
            tempi_practice_send(null_mut(), null()),
            tempi_practice_advance(null_mut()),
        ] {
            refused(status, TEMPI_ERROR_NULL, "is null");
        }
        tempi_manager_free(null_mut());
        tempi_practice_free(null_mut());
        tempi_manager_free(m);
    }
}

#[test]
fn nonsense_is_refused_by_name_and_changes_nothing() {
    refused(new(c"fast", 1, &[1; 16], &[0]).0, TEMPI_ERROR_TECHNIQUE, "builtin, lock");
    refused(new(c"lock", u32::MAX, &[], &[]).0, TEMPI_ERROR_MAP, "1 to 256 tiles");
    refused(new(c"lock", 0, &[], &[]).0, TEMPI_ERROR_MAP, "1 to 256 tiles");
    refused(new(c"lock", 2, &[1; 4], &[0; 4]).0, TEMPI_ERROR_MAP, "needs 64");
    refused(new(c"lock", 1, &[1; 16], &[9]).0, TEMPI_ERROR_MAP, "`ground_height[0]` is 9");

    let m = manager(c"LOCK");
    let spoilt = |change: fn(&mut TempiUnit), words| {
        let mut units = units();
        change(&mut units[2]);
        refused(step(m, TempiFrame { frame: 99, ..FRAME }, &units), TEMPI_ERROR_VALUE, words);
    };
    spoilt(|unit| unit.kind = 0, "units[2]: `kind` is 0");
    spoilt(|unit| unit.x = 1024, "`x` is 1024, not from 0 to 1023");
    spoilt(|unit| unit.angle = f64::NAN, "`angle` is NaN");
    spoilt(|unit| unit.order_target = -2, "`order_target`");
    spoilt(|unit| unit.id = 1, "two units have the id 1");
    spoilt(|unit| unit.kind = TEMPI_OBSTACLE, "`left` is 0");
    refused(step(m, TempiFrame { size: 0, ..FRAME }, &[]), TEMPI_ERROR_SIZE, "size of `frame`");
    refused(step(m, TempiFrame { latency: -1, ..FRAME }, &[]), TEMPI_ERROR_VALUE, "`latency`");
    refused(step(m, FRAME, &vec![units()[0]; 10_001]), TEMPI_ERROR_VALUE, "10001 units");

    assert_eq!(step(m, TempiFrame { frame: 5, ..FRAME }, &units()), TEMPI_OK);
    refused(step(m, FRAME, &units()), TEMPI_ERROR_VALUE, "a new match needs a new manager");
    let mut command = TempiCommand { size: 24, ..TempiCommand::default() };
    unsafe {
        assert_eq!(tempi_manager_command(m, 0, &mut command), TEMPI_OK);
        assert_eq!((command.worker, command.action, command.target), (2, TEMPI_GATHER, 1));
        refused(tempi_manager_command(m, 1, &mut command), TEMPI_ERROR_VALUE, "no command 1");
        tempi_manager_free(m);
    }
}

#[test]
fn a_caller_with_larger_structures_is_served() {
    #[repr(C)]
    struct Later<T>(T, u64);

    let m = manager(c"lock");
    let units = units().map(|unit| Later(TempiUnit { size: 96, ..unit }, u64::MAX));
    let mut command = Later(TempiCommand { size: 32, ..TempiCommand::default() }, 7);
    unsafe {
        assert_eq!(tempi_manager_step(m, &FRAME, units.as_ptr().cast(), 3, &mut 0), TEMPI_OK);
        assert_eq!(tempi_manager_command(m, 0, (&raw mut command).cast()), TEMPI_OK);
        tempi_manager_free(m);
    }
    assert_eq!((command.0.size, command.0.worker, command.1), (32, 2, 7));
}

/// Each value is in range, but no game could show them together.
#[test]
fn every_technique_bears_units_that_jump_about() {
    let names = (0..).map(|index| tempi_technique_name(index)).take_while(|name| !name.is_null());
    let names: Vec<_> = names.map(|name| unsafe { CStr::from_ptr(name) }).collect();
    assert_eq!(names.len(), tempi_gather::Technique::ALL.len());
    let mut state = 1u64;
    let mut below = |limit: i32| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as i32 % limit
    };
    for name in names {
        let m = manager(name);
        let mut units: Vec<_> = (0..12)
            .map(|id| TempiUnit { id, ..units()[(id as usize).div_ceil(3).min(2)] })
            .collect();
        for number in 0..1500 {
            let unit = &mut units[below(12) as usize];
            match below(8) {
                0 => (unit.x, unit.y) = (below(1024), below(1024)),
                1 => {
                    (unit.kind, unit.resources) =
                        ([1, 1, 2, 3, 3, 5, 6][below(7) as usize], below(20))
                }
                2 => {
                    (unit.velocity_x, unit.angle) =
                        (f64::from(below(200) - 100), f64::from(below(7)))
                }
                3 => (unit.carrying, unit.order_timer) = (below(3), below(256)),
                _ => {
                    (unit.order, unit.order_target) = (
                        [3, 6, 79, 81, 82, 83, 84, 85, 86, 87, 88, 90, 150][below(13) as usize],
                        below(14) - 1,
                    )
                }
            }
            let frame = if number < 1400 { number } else { i32::MAX - 1499 + number };
            let frame = TempiFrame {
                frame,
                latency: below(8).pow(2),
                latency_compensation: below(2),
                ..FRAME
            };
            // Some of these wishes name the wrong kind of unit, and are refused.
            let (id, other) = (below(12), below(1024));
            let wish = unsafe {
                match below(60) {
                    0 => tempi_manager_set_gas_workers(
                        m,
                        [0, 3, TEMPI_AS_MANY_AS_PAY][id as usize % 3],
                    ),
                    1 => tempi_manager_close_base(m, id),
                    2..6 => tempi_manager_reopen_base(m, id),
                    6 => tempi_manager_pin(m, id, other % 13 - 1),
                    7 => tempi_manager_set_patch_use(m, id, other % 3),
                    8 => tempi_manager_walk(m, id, other, below(1024)),
                    9..12 => tempi_manager_end_walk(m, id),
                    12 => tempi_manager_set_far_mining(m, id % 2),
                    13 => tempi_manager_command_refused(m, 0),
                    14 => crate::economy::plan_builder(m, [other, below(1024), 400], &[], &[]).0,
                    _ => TEMPI_OK,
                }
            };
            assert!([TEMPI_OK, TEMPI_ERROR_VALUE].contains(&wish), "{name:?} on frame {number}");
            let statuses = unsafe {
                [
                    step(m, frame, &units),
                    tempi_manager_frame_when(m, 500, &mut 0),
                    tempi_manager_bank_at(m, 9000, &mut 0),
                ]
            };
            assert_eq!(statuses, [TEMPI_OK; 3], "{name:?} on frame {number}");
        }
        unsafe { tempi_manager_free(m) };
    }
}
