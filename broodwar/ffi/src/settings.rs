//! What a bot tells the manager. The `unsafe` blocks all rest on the contract in the header.

use tempi_gather::{GasWorkers, PatchUse};

use crate::manager::{State, TempiManager, with};
use crate::status::{Refusal, TempiStatus};
use crate::types::*;

/// In place of a number of gas workers: each that adds at least 30% of what the first brings. That
/// makes three at most geysers, and four at badly placed ones.
pub const TEMPI_AS_MANY_AS_PAY: i32 = -2;

/// Mine the patch if it belongs to a base, or as a far-off patch. This is the default.
pub const TEMPI_PATCH_MINE: i32 = 0;
/// Send no worker to the patch.
pub const TEMPI_PATCH_AVOID: i32 = 1;
/// Send one worker to mine the patch until it is gone. If that worker is lost, another goes.
pub const TEMPI_PATCH_CLEAR: i32 = 2;

fn gas_workers(workers: i32) -> Result<GasWorkers, Refusal> {
    Ok(match workers {
        TEMPI_AS_MANY_AS_PAY => GasWorkers::AsManyAsPay,
        _ => GasWorkers::Exactly(within("workers", workers, 0..=200)? as u32),
    })
}

/// Sets the workers for each refinery that has no number of its own: from 0, the default, to 200, or
/// `TEMPI_AS_MANY_AS_PAY`. Once its geyser is depleted, such a refinery keeps only the workers that
/// no patch has a use for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_set_gas_workers(
    manager: *mut TempiManager,
    workers: i32,
) -> TempiStatus {
    let set = |state: &mut State| gas_workers(workers).map(|it| state.manager.set_gas_workers(it));
    // SAFETY: the contract.
    unsafe { with(manager, set) }
}

/// Gives one refinery a number of its own, or with `TEMPI_NONE` takes that back. An exact number
/// holds even when the geyser is depleted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_set_refinery_workers(
    manager: *mut TempiManager,
    refinery: i32,
    workers: i32,
) -> TempiStatus {
    let set = |state: &mut State| {
        let workers = (workers != TEMPI_NONE).then(|| gas_workers(workers)).transpose()?;
        Ok(state.manager.set_refinery_workers(unit("refinery", refinery)?, workers)?)
    };
    // SAFETY: the contract.
    unsafe { with(manager, set) }
}

/// With 1, workers mine the nearest patches that belong to no base while every open base is mined
/// out. With 0, the default, they do not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_set_far_mining(
    manager: *mut TempiManager,
    mines_far: i32,
) -> TempiStatus {
    let set =
        |state: &mut State| flag("mines_far", mines_far).map(|it| state.manager.set_far_mining(it));
    // SAFETY: the contract.
    unsafe { with(manager, set) }
}

/// Closes a base, as when it is under attack. Its workers leave at once for other bases, and none is
/// sent to it. If no other base has work for them they are listed as idle and get no commands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_close_base(
    manager: *mut TempiManager,
    depot: i32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe { with(manager, |state| Ok(state.manager.close_base(unit("depot", depot)?)?)) }
}

/// Opens a base again. Workers return as far as that pays or, if they do not spread, all that left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_reopen_base(
    manager: *mut TempiManager,
    depot: i32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe { with(manager, |state| Ok(state.manager.reopen_base(unit("depot", depot)?)?)) }
}

/// Keeps a worker at the base of `depot`, or with `TEMPI_NONE` frees it. While that base is closed,
/// mined out or not there, the worker is like any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_pin(
    manager: *mut TempiManager,
    worker: i32,
    depot: i32,
) -> TempiStatus {
    let pin = |state: &mut State| {
        Ok(state.manager.pin(unit("worker", worker)?, unit_or_none("depot", depot)?)?)
    };
    // SAFETY: the contract.
    unsafe { with(manager, pin) }
}

/// Says what is to be done with a patch: `TEMPI_PATCH_MINE`, `TEMPI_PATCH_AVOID` or
/// `TEMPI_PATCH_CLEAR`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_set_patch_use(
    manager: *mut TempiManager,
    patch: i32,
    usage: i32,
) -> TempiStatus {
    let set = |state: &mut State| {
        let usage = within("usage", usage, TEMPI_PATCH_MINE..=TEMPI_PATCH_CLEAR)?;
        let usage = [PatchUse::Mine, PatchUse::Avoid, PatchUse::Clear][usage as usize];
        Ok(state.manager.set_patch_use(unit("patch", patch)?, usage)?)
    };
    // SAFETY: the contract.
    unsafe { with(manager, set) }
}

/// Walks a worker to the pixel `x`, `y` through any crowd, by a click on the patch in sight whose way
/// passes nearest to it. From there, or if no patch lies that way, it walks as usual. The next frame
/// must list the worker. It then waits there until it is taken back, or its walk is ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_walk(
    manager: *mut TempiManager,
    worker: i32,
    x: i32,
    y: i32,
) -> TempiStatus {
    let walk = |state: &mut State| {
        Ok(state.manager.walk(unit("worker", worker)?, spot(x, y, state.area)?)?)
    };
    // SAFETY: the contract.
    unsafe { with(manager, walk) }
}

/// Sends a worker that is on a walk, or at its end, back to work. For any other this does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_end_walk(
    manager: *mut TempiManager,
    worker: i32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe { with(manager, |state| unit("worker", worker).map(|it| state.manager.end_walk(it))) }
}
