//! Who works where, and whom to take for a job. The `unsafe` blocks all rest on the contract in the
//! header.

use tempi_gather::{BaseStatus, Job, Patch, RefineryStatus, WorkerStatus};

use crate::manager::{TempiManager, with};
use crate::pointers::{Records, growing, numbers, put, write_all};
use crate::status::{Refusal, TempiStatus};
use crate::types::*;

/// There is no work within the worker's reach. Later releases may add jobs.
pub const TEMPI_JOB_IDLE: i32 = 0;
/// It mines at a base.
pub const TEMPI_JOB_MINERALS: i32 = 1;
/// It gathers gas.
pub const TEMPI_JOB_GAS: i32 = 2;
/// It mines a patch that is far from every depot.
pub const TEMPI_JOB_FAR_MINING: i32 = 3;
/// It mines a blocking patch away.
pub const TEMPI_JOB_CLEARING: i32 = 4;
/// It is on a walk, or waits at its end.
pub const TEMPI_JOB_WALKING: i32 = 5;

/// How one worker stands.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TempiWorkerStatus {
    /// `sizeof(TempiWorkerStatus)`.
    pub size: u32,
    /// The worker's id.
    pub worker: i32,
    /// One of the `TEMPI_JOB_` numbers, or `TEMPI_NONE` if the manager does not have the worker.
    pub job: i32,
    /// The depot of the base that it works at or is walking to, or `TEMPI_NONE`.
    pub base: i32,
    /// The patch or refinery that it is meant to go to next, or `TEMPI_NONE`.
    pub target: i32,
    /// 1 if it has reached the place of its job.
    pub has_arrived: i32,
    /// 1 if it is pinned to a base.
    pub is_pinned: i32,
    /// 1 if it cannot get to its work, as when it is walled in. It goes back to work by itself once
    /// the way is free.
    pub is_stuck: i32,
}

/// How one base stands.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TempiBaseStatus {
    /// `sizeof(TempiBaseStatus)`.
    pub size: u32,
    /// The id of the depot, which names the base.
    pub depot: i32,
    /// Its patches that are not mined out.
    pub patches: i32,
    /// The minerals in them, as last seen.
    pub minerals_left: i32,
    /// Its miners, with those on their way to it.
    pub workers: i32,
    /// How many more miners it can use. Negative if it has too many.
    pub workers_wanted: i32,
    /// The workers at its refineries, with those on their way there.
    pub gas_workers: i32,
    /// 1 if it is closed.
    pub is_closed: i32,
}

/// How one refinery stands.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TempiRefineryStatus {
    /// `sizeof(TempiRefineryStatus)`.
    pub size: u32,
    /// The refinery's id.
    pub refinery: i32,
    /// The depot that takes its gas, or `TEMPI_NONE` if none is near enough.
    pub base: i32,
    /// The gas left in it. At 0 it goes on giving 2 gas a trip.
    pub gas_left: i32,
    /// Its workers, with those on their way to it.
    pub workers: i32,
    /// The workers that it is to have.
    pub quota: i32,
}

/// A patch that the manager knows of, in sight or not.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TempiPatch {
    /// `sizeof(TempiPatch)`.
    pub size: u32,
    /// Its id.
    pub patch: i32,
    /// Its centre, in pixels.
    pub x: i32,
    /// See `x`.
    pub y: i32,
}

/// A worker for a job.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TempiCandidate {
    /// `sizeof(TempiCandidate)`.
    pub size: u32,
    /// Its id, or `TEMPI_NONE` if no worker can walk there.
    pub worker: i32,
    /// Frames from a move command given now until it is there, the latency included.
    pub travel_frames: i32,
}

growing!(
    TempiWorkerStatus: 32, TempiBaseStatus: 32, TempiRefineryStatus: 24, TempiPatch: 16,
    TempiCandidate: 12
);

fn worker_status(status: WorkerStatus) -> TempiWorkerStatus {
    let job = match status.job {
        Job::Minerals => TEMPI_JOB_MINERALS,
        Job::Gas => TEMPI_JOB_GAS,
        Job::FarMining => TEMPI_JOB_FAR_MINING,
        Job::Clearing => TEMPI_JOB_CLEARING,
        Job::Walking => TEMPI_JOB_WALKING,
        _ => TEMPI_JOB_IDLE,
    };
    TempiWorkerStatus {
        size: 0,
        worker: status.worker.id.0,
        job,
        base: id_or_none(status.base),
        target: id_or_none(status.target),
        has_arrived: status.has_arrived.into(),
        is_pinned: status.is_pinned.into(),
        is_stuck: status.is_stuck.into(),
    }
}

/// A filter that accepts every worker but those with the `count` ids at `excluded`.
pub(crate) unsafe fn all_but(
    excluded: *const i32,
    count: u32,
) -> Result<impl Fn(&WorkerStatus) -> bool, Refusal> {
    // SAFETY: the contract.
    let mut excluded = unsafe { numbers(excluded, count, TEMPI_MAX_UNITS, "excluded")? };
    excluded.sort_unstable();
    Ok(move |status: &WorkerStatus| excluded.binary_search(&status.worker.id.0).is_err())
}

/// Lists every worker that the manager has, in order of id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_workers(
    manager: *mut TempiManager,
    workers: *mut TempiWorkerStatus,
    capacity: u32,
    count: *mut u32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let all = state.manager.workers().into_iter().map(worker_status);
            write_all(workers, capacity, count, "workers", all)
        })
    }
}

/// How the worker with the id `worker` stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_worker(
    manager: *mut TempiManager,
    worker: i32,
    status: *mut TempiWorkerStatus,
) -> TempiStatus {
    let [job, base, target] = [TEMPI_NONE; 3];
    let unknown = TempiWorkerStatus { worker, job, base, target, ..Default::default() };
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let found = state.manager.worker(unit("worker", worker)?);
            Records::new(status, "status")?.write(0, found.map_or(unknown, worker_status));
            Ok(())
        })
    }
}

/// Lists the base of every depot of the last frame, in order of id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_bases(
    manager: *mut TempiManager,
    bases: *mut TempiBaseStatus,
    capacity: u32,
    count: *mut u32,
) -> TempiStatus {
    let entry = |status: BaseStatus| TempiBaseStatus {
        size: 0,
        depot: status.depot.id.0,
        patches: status.patches as i32,
        minerals_left: status.minerals_left as i32,
        workers: status.workers as i32,
        workers_wanted: status.workers_wanted,
        gas_workers: status.gas_workers as i32,
        is_closed: status.is_closed.into(),
    };
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            write_all(bases, capacity, count, "bases", state.manager.bases().into_iter().map(entry))
        })
    }
}

/// Lists every refinery of the last frame, in order of id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_refineries(
    manager: *mut TempiManager,
    refineries: *mut TempiRefineryStatus,
    capacity: u32,
    count: *mut u32,
) -> TempiStatus {
    let entry = |status: RefineryStatus| TempiRefineryStatus {
        size: 0,
        refinery: status.refinery.id.0,
        base: id_or_none(status.base),
        gas_left: status.refinery.amount as i32,
        workers: status.workers as i32,
        quota: status.quota as i32,
    };
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let all = state.manager.refineries().into_iter().map(entry);
            write_all(refineries, capacity, count, "refineries", all)
        })
    }
}

/// Lists the patches that held at most one load when they were first seen, and are not known to be
/// gone. Map makers use them as walls. They are mined only under `TEMPI_PATCH_CLEAR`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_blocking_patches(
    manager: *mut TempiManager,
    patches: *mut TempiPatch,
    capacity: u32,
    count: *mut u32,
) -> TempiStatus {
    let entry =
        |it: Patch| TempiPatch { size: 0, patch: it.id.0, x: it.position.x, y: it.position.y };
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let all = state.manager.blocking_patches().into_iter().map(entry);
            write_all(patches, capacity, count, "patches", all)
        })
    }
}

/// The worker that costs the least mining to send to the pixel `x`, `y`, with its travel time round
/// all the buildings that are known. The workers whose ids are in `excluded` are passed over, as are
/// those that are stuck, inside a refinery, clearing a patch or on a walk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_find_worker(
    manager: *mut TempiManager,
    x: i32,
    y: i32,
    excluded: *const i32,
    excluded_count: u32,
    candidate: *mut TempiCandidate,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let (out, filter) =
                (Records::new(candidate, "candidate")?, all_but(excluded, excluded_count)?);
            let found = state.manager.find_worker(spot(x, y, state.area)?, filter);
            let worker = id_or_none(found.map(|it| it.worker));
            let travel_frames = frame_or_none(found.map(|it| it.travel_frames));
            out.write(0, TempiCandidate { size: 0, worker, travel_frames });
            Ok(())
        })
    }
}

/// Frames from a move command given now until a worker that stands on one pixel is on another, or
/// `TEMPI_NONE` if it would not get there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_travel_frames(
    manager: *mut TempiManager,
    from_x: i32,
    from_y: i32,
    to_x: i32,
    to_y: i32,
    frames: *mut i32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let (from, to) = (spot(from_x, from_y, state.area)?, spot(to_x, to_y, state.area)?);
            put(frames, "frames", frame_or_none(state.manager.travel_frames(from, to)))
        })
    }
}
