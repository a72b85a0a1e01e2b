//! The calls for gas, builders, forecasts and recordings. Every pointer here is null or to a live
//! value of the right size, which is all that the interface asks.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::ffi::CString;
use std::ptr::{null, null_mut};

use tempi_mining::*;

use crate::refusals::{FRAME, manager, refused, step, units};

/// A structure as C starts it: all zeros but for its size.
fn sized<T: Default>() -> T {
    let mut value = T::default();
    unsafe { (&raw mut value).cast::<u32>().write(size_of::<T>() as u32) };
    value
}

pub fn plan_builder(
    manager: *mut TempiManager,
    place_and_price: [i32; 3],
    purchases: &[TempiPurchase],
    excluded: &[i32],
) -> (TempiStatus, TempiBuilder) {
    let (mut building, mut builder) = (sized::<TempiBuilding>(), sized());
    [building.x, building.y, building.minerals] = place_and_price;
    let (first, ids) = (purchases.as_ptr(), excluded.as_ptr());
    let counts = [purchases.len(), excluded.len()].map(|count| count as u32);
    (
        unsafe {
            tempi_manager_plan_builder(
                manager,
                &building,
                first,
                counts[0],
                ids,
                counts[1],
                &mut builder,
            )
        },
        builder,
    )
}

/// A depot, a patch and a worker with the ids 0, 1 and 2, and a refinery with the id 3.
fn started() -> *mut TempiManager {
    let (m, [depot, patch, worker]) = (manager(c"lock"), units());
    let refinery = TempiUnit { kind: TEMPI_REFINERY, id: 3, y: 336, ..depot };
    assert_eq!(step(m, FRAME, &[depot, patch, worker, refinery]), TEMPI_OK);
    m
}

#[test]
fn null_is_refused_everywhere() {
    let (m, none) = (started(), null_mut());
    unsafe {
        for status in [
            tempi_manager_show_gas(none, 0),
            tempi_manager_command_refused(none, 0),
            tempi_manager_commands_refused(m, null_mut()),
            tempi_manager_turn_size(m, null_mut()),
            tempi_manager_set_gas_workers(none, 0),
            tempi_manager_set_refinery_workers(none, 3, 0),
            tempi_manager_set_far_mining(none, 0),
            tempi_manager_close_base(none, 0),
            tempi_manager_reopen_base(none, 0),
            tempi_manager_pin(none, 2, 0),
            tempi_manager_set_patch_use(none, 1, 0),
            tempi_manager_walk(none, 2, 0, 0),
            tempi_manager_end_walk(none, 2),
            tempi_manager_workers(m, null_mut(), 1, &mut 0),
            tempi_manager_workers(m, null_mut(), 0, null_mut()),
            tempi_manager_worker(m, 2, null_mut()),
            tempi_manager_bases(m, null_mut(), 1, &mut 0),
            tempi_manager_refineries(m, null_mut(), 1, &mut 0),
            tempi_manager_blocking_patches(m, null_mut(), 1, &mut 0),
            tempi_manager_find_worker(m, 0, 0, null(), 1, &mut sized()),
            tempi_manager_find_worker(m, 0, 0, null(), 0, null_mut()),
            tempi_manager_travel_frames(m, 50, 50, 90, 90, null_mut()),
            tempi_manager_forecast(m, null(), 1, 0, &mut sized()),
            tempi_manager_forecast(m, null(), 0, 0, null_mut()),
            tempi_manager_schedule(m, &sized(), 1, null_mut()),
            tempi_manager_income_rate(m, &mut 0.0, null_mut()),
            tempi_manager_plan_builder(m, null(), null(), 0, null(), 0, &mut sized()),
            tempi_manager_plan_builder(m, &sized(), null(), 0, null(), 0, null_mut()),
            tempi_manager_record(m, null()),
            tempi_manager_stop_recording(none),
            tempi_manager_recording_status(m, null_mut()),
            tempi_practice_new_with_refinery(null(), null(), &mut null_mut()),
            tempi_practice_gas(null_mut(), &mut 0),
        ] {
            refused(status, TEMPI_ERROR_NULL, "is null");
        }
        tempi_manager_free(m);
    }
}

#[test]
fn a_wrong_argument_is_refused_by_name() {
    let m = started();
    let wrong = |status, words| refused(status, TEMPI_ERROR_VALUE, words);
    let mut purchases = [sized::<TempiPurchase>(); 2];
    purchases[1].duration = -4;
    unsafe {
        wrong(tempi_manager_set_gas_workers(m, -1), "`workers` is -1");
        wrong(tempi_manager_set_refinery_workers(m, 3, 201), "`workers` is 201");
        wrong(tempi_manager_set_refinery_workers(m, 0, 3), "unit 0 is a depot, not a refinery");
        wrong(tempi_manager_close_base(m, TEMPI_NONE), "`depot` is -1");
        wrong(tempi_manager_pin(m, 2, 3), "unit 3 is a refinery, not a depot");
        wrong(tempi_manager_set_patch_use(m, 1, 3), "`usage` is 3");
        wrong(tempi_manager_set_far_mining(m, 2), "`mines_far` is 2");
        wrong(tempi_manager_walk(m, 2, 5, 1024), "`y` is 1024");
        wrong(tempi_manager_command_refused(m, 9), "no command 9");
        wrong(tempi_manager_find_worker(m, 5, 5, &0, u32::MAX, &mut sized()), "excluded are more");
        wrong(tempi_manager_forecast(m, purchases.as_ptr(), 257, 0, &mut sized()), "more than 256");
        wrong(plan_builder(m, [5, 5, 1], &purchases, &[]).0, "purchases[1]: `duration` is -4");
        wrong(plan_builder(m, [5, 5, -1], &[], &[]).0, "`minerals` is -1");
        wrong(tempi_manager_record(m, c"late".as_ptr()), "before the manager's first frame");
        refused(tempi_manager_worker(m, 2, &mut Default::default()), TEMPI_ERROR_SIZE, "`status`");
        tempi_manager_free(m);
    }
}

#[test]
fn lists_fill_what_fits_and_count_the_rest() {
    let m = manager(c"lock");
    let [depot, patch, worker] = units();
    let workers = [2, 4, 5].map(|id| TempiUnit { id, ..worker });
    assert_eq!(step(m, FRAME, &[&[depot, patch][..], &workers].concat()), TEMPI_OK);
    let (mut listed, mut count) = ([sized(), TempiWorkerStatus::default(), Default::default()], 0);
    assert_eq!(unsafe { tempi_manager_workers(m, listed.as_mut_ptr(), 2, &mut count) }, TEMPI_OK);
    assert_eq!((count, listed.map(|it| (it.worker, it.job))), (3, [(2, 1), (4, 1), (0, 0)]));
    assert_eq!(plan_builder(m, [700, 700, 100], &[], &[2, 5]).1.worker, 4);
    assert_eq!(plan_builder(m, [700, 700, 100], &[], &[2, 4, 5]).1.leaves, TEMPI_NONE);
    unsafe { tempi_manager_free(m) };
}

#[test]
fn a_recording_goes_to_a_file_that_replays() {
    let (m, folder) = (manager(c"tempi"), tempfile::tempdir().unwrap());
    let path = |name: &str| CString::new(folder.path().join(name).to_str().unwrap()).unwrap();
    let mut status = 0;
    unsafe {
        refused(tempi_manager_record(m, path("no/folder").as_ptr()), TEMPI_ERROR_FILE, "folder");
        assert_eq!(tempi_manager_record(m, path("mätch").as_ptr()), TEMPI_OK);
        (0..30).for_each(|frame| {
            assert_eq!(step(m, TempiFrame { frame, ..FRAME }, &units()), TEMPI_OK)
        });
        tempi_manager_recording_status(m, &mut status);
        tempi_manager_free(m);
    }
    let bytes = std::fs::read(folder.path().join("mätch")).unwrap();
    assert_eq!(
        (status, tempi_lab::Review::new(&bytes).unwrap().last_frame),
        (TEMPI_RECORDING_ON, 29)
    );
    assert_eq!(tempi_lab::first_replay_difference(&bytes), Ok(None));
}
