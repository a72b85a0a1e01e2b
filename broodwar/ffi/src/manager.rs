//! The manager's functions. Their `unsafe` blocks all rest on the contract in the header.

use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::sync::LazyLock;

use tempi_gather::{Command, Manager, Map, Rect, Snapshot, Technique, UnitId};

use crate::pointers::{Records, bytes, free, not_null, put, read_all, text};
use crate::status::{Fuse, Refusal, TEMPI_ERROR_TECHNIQUE, TempiStatus, guard};
use crate::types::*;

/// Runs all of a player's workers, at all bases, for one match.
pub struct TempiManager(Fuse<State>);

pub(crate) struct State {
    pub manager: Manager,
    /// The map's pixels.
    pub area: Rect,
    snapshot: Snapshot,
    last_frame: u32,
    commands: Vec<Command>,
}

pub(crate) unsafe fn with(
    manager: *mut TempiManager,
    body: impl FnOnce(&mut State) -> Result<(), Refusal>,
) -> TempiStatus {
    // SAFETY: it came from `tempi_manager_new`, and no other thread is using it.
    let status = guard(|| unsafe { not_null(manager, "manager")?.as_mut() }.0.run(body));
    // SAFETY: as above.
    if let Some(state) = unsafe { manager.as_mut() }.and_then(|manager| manager.0.remains()) {
        // The host may not live to free it, and the frames up to the fault are what a report needs.
        let _ = catch_unwind(AssertUnwindSafe(|| state.manager.stop_recording()));
    }
    status
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn tempi_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The name of a technique, counting from 0, or null past the last. "tempi" mines the most.
#[unsafe(no_mangle)]
pub extern "C" fn tempi_technique_name(index: u32) -> *const c_char {
    static NAMES: LazyLock<Vec<CString>> = LazyLock::new(|| {
        Technique::ALL.iter().flat_map(|technique| CString::new(technique.name())).collect()
    });
    NAMES.get(index as usize).map_or(ptr::null(), |name| name.as_ptr())
}

/// Makes a manager for a map of `width` by `height` tiles. This takes some tens of milliseconds.
///
/// Both arrays run row by row. `walkable` has `isWalkable`, as 0 or 1, for each of the
/// 4 `width` x 4 `height` walk cells. `ground_height` has `getGroundHeight` for each tile.
/// On failure `*manager` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_new(
    technique: *const c_char,
    width: u32,
    height: u32,
    walkable: *const u8,
    walkable_count: u32,
    ground_height: *const u8,
    ground_height_count: u32,
    manager: *mut *mut TempiManager,
) -> TempiStatus {
    // SAFETY: the contract.
    guard(|| unsafe {
        put(manager, "manager", ptr::null_mut())?;
        let technique = text(technique, "technique")?.parse::<Technique>();
        let technique =
            technique.map_err(|error| Refusal(TEMPI_ERROR_TECHNIQUE, error.to_string()))?;
        if width.max(height) > 256 {
            return Err(Refusal::map(tempi_gather::MapError::Size { width, height }));
        }
        let tiles = u64::from(width * height);
        let walkable = bytes(walkable, walkable_count, 16 * tiles, "walkable")?;
        let map = map(
            width,
            height,
            walkable,
            bytes(ground_height, ground_height_count, tiles, "ground_height")?,
        )?;
        let state = State {
            manager: Manager::new(technique, &map),
            area: map.terrain().area(),
            snapshot: Snapshot::default(),
            last_frame: 0,
            commands: Vec::new(),
        };
        put(manager, "manager", Box::into_raw(Box::new(TempiManager(Fuse::new(state)))))
    })
}

pub(crate) fn map(
    width: u32,
    height: u32,
    walkable: &[u8],
    heights: &[u8],
) -> Result<Map, Refusal> {
    for (name, array, most) in [("walkable", walkable, 1), ("ground_height", heights, 5)] {
        if let Some(index) = array.iter().position(|&value| value > most) {
            return Err(Refusal::map(format!(
                "`{name}[{index}]` is {}, not from 0 to {most}",
                array[index]
            )));
        }
    }
    let walkable: Vec<bool> = walkable.iter().map(|&cell| cell == 1).collect();
    Map::new(width, height, &walkable, heights).map_err(Refusal::map)
}

/// Frees a manager. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_free(manager: *mut TempiManager) {
    // SAFETY: the contract.
    unsafe { free(manager) }
}

/// Shows the manager one frame, and counts the commands that it gives. Call it on every frame from
/// frame 0, the only one on which BWAPI shows all patches.
///
/// The units may be in any order; `units` may be null if there are none. The same frame again, as
/// in a paused game, gives no commands. An earlier frame is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_step(
    manager: *mut TempiManager,
    frame: *const TempiFrame,
    units: *const TempiUnit,
    unit_count: u32,
    command_count: *mut u32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            put(command_count, "command_count", 0)?;
            let frame = Records::new(frame, "frame")?.read(0);
            state.step(frame, read_all(units, unit_count, TEMPI_MAX_UNITS, "units")?)?;
            put(command_count, "command_count", state.commands.len() as u32)
        })
    }
}

/// Shows the manager your `gas`, which it takes for the bank of every later step. Only forecasts
/// need it. Less than 0, which latency compensation can show, counts as 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_show_gas(
    manager: *mut TempiManager,
    gas: i32,
) -> TempiStatus {
    let show = |state: &mut State| {
        state.snapshot.gas = gas.max(0) as u32;
        Ok(())
    };
    // SAFETY: the contract.
    unsafe { with(manager, show) }
}

impl State {
    fn command(&self, index: u32) -> Result<Command, Refusal> {
        let count = self.commands.len();
        let refuse = || Refusal::value(format!("there is no command {index} among {count}"));
        self.commands.get(index as usize).copied().ok_or_else(refuse)
    }

    fn step(
        &mut self,
        frame: TempiFrame,
        units: impl Iterator<Item = TempiUnit>,
    ) -> Result<(), Refusal> {
        frame.begin(&mut self.snapshot)?;
        if self.snapshot.frame < self.last_frame {
            let (now, last) = (self.snapshot.frame, self.last_frame);
            return Err(Refusal::value(format!(
                "frame {now} comes after {last}: a new match needs a new manager"
            )));
        }
        let mut ids = Vec::new();
        for (index, unit) in units.enumerate() {
            let locate =
                |Refusal(status, message)| Refusal(status, format!("units[{index}]: {message}"));
            unit.add_to(&mut self.snapshot, self.area).map_err(locate)?;
            ids.push(unit.id);
        }
        ids.sort_unstable();
        if let Some(pair) = ids.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Refusal::value(format!("two units have the id {}", pair[0])));
        } else if self.snapshot.depots.len() > TEMPI_MAX_DEPOTS as usize {
            return Err(Refusal::value(format!("there are more than {TEMPI_MAX_DEPOTS} depots")));
        }
        self.last_frame = self.snapshot.frame;
        self.manager.step(&self.snapshot).clone_into(&mut self.commands);
        Ok(())
    }
}

/// One of the last step's commands, counting from 0. Send them in this order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_command(
    manager: *mut TempiManager,
    index: u32,
    command: *mut TempiCommand,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let given = state.command(index)?;
            Records::new(command, "command")?.write(0, TempiCommand::new(given));
            Ok(())
        })
    }
}

/// Reports that BWAPI refused one of the last step's commands. The manager then gives it again at
/// once if it still matters, and does not wait for it to land.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_command_refused(
    manager: *mut TempiManager,
    index: u32,
) -> TempiStatus {
    let report = |state: &mut State| {
        state.manager.command_refused(state.command(index)?.worker);
        Ok(())
    };
    // SAFETY: the contract.
    unsafe { with(manager, report) }
}

/// The commands that have been reported as refused so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_commands_refused(
    manager: *mut TempiManager,
    count: *mut u32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe { with(manager, |state| put(count, "count", state.manager.commands_refused() as u32)) }
}

/// The frames from one sending of commands to the next, as worked out from how `latency` changes.
/// It is 1 where commands leave on every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_turn_size(
    manager: *mut TempiManager,
    frames: *mut u32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe { with(manager, |state| put(frames, "frames", state.manager.turn_size())) }
}

/// The id of the worker that costs the least mining to send to the pixel `x`, `y`, or `TEMPI_NONE`
/// if none can walk there. To take it, release it and leave it out of later frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_cheapest_worker(
    manager: *mut TempiManager,
    x: i32,
    y: i32,
    worker: *mut i32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let cheapest = state.manager.cheapest_worker(spot(x, y, state.area)?);
            put(worker, "worker", id_or_none(cheapest))
        })
    }
}

/// Forgets a worker at once, so that this frame's answers no longer count it. It is handed over
/// anew by the next frame that lists it. A worker that the manager does not have is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_release(
    manager: *mut TempiManager,
    worker: i32,
) -> TempiStatus {
    let release = |state: &mut State| {
        state.manager.release(UnitId(worker));
        Ok(())
    };
    // SAFETY: the contract.
    unsafe { with(manager, release) }
}

/// How the base of the depot with the id `depot` stands. It is all 0 unless the last frame listed
/// that depot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_base(
    manager: *mut TempiManager,
    depot: i32,
    base: *mut TempiBase,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let status =
                state.manager.bases().into_iter().find(|status| status.depot.id.0 == depot);
            let status = status.map(|status| TempiBase {
                size: 0,
                patches: status.patches,
                minerals_left: status.minerals_left,
                workers: status.workers,
                workers_wanted: status.workers_wanted,
            });
            Records::new(base, "base")?.write(0, status.unwrap_or_default());
            Ok(())
        })
    }
}

/// The first frame on which the bank will hold `minerals`, or `TEMPI_NONE` if it never will,
/// supposing that nothing is spent and the workers stay the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_frame_when(
    manager: *mut TempiManager,
    minerals: i32,
    frame: *mut i32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let when = state.manager.frame_when(count("minerals", minerals)?);
            put(frame, "frame", frame_or_none(when))
        })
    }
}

/// The bank on `frame`, supposing that nothing is spent and the workers stay the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_bank_at(
    manager: *mut TempiManager,
    frame: i32,
    minerals: *mut i32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |state| {
            let bank = state.manager.bank_at(count("frame", frame)?);
            put(minerals, "minerals", bank.try_into().unwrap_or(i32::MAX))
        })
    }
}

/// With 1, the default, workers are sent to other bases where that pays. With 0 each works at the
/// base nearest to where it was handed over, for as long as that base lasts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_set_spreading(
    manager: *mut TempiManager,
    spreads: i32,
) -> TempiStatus {
    let set = |state: &mut State| {
        flag("spreads", spreads).map(|spreads| state.manager.set_spreading(spreads))
    };
    // SAFETY: the contract.
    unsafe { with(manager, set) }
}

/// Limits the technique `tempi`, over all bases: its thinking in one frame, counted in simulated
/// frames of one worker, and its commands in one frame. `TEMPI_NONE` leaves a limit as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_set_budget(
    manager: *mut TempiManager,
    work_per_frame: i32,
    commands_per_frame: i32,
) -> TempiStatus {
    let set = |state: &mut State| {
        let mut budget = state.manager.budget();
        let limit = |name, new, old| if new == TEMPI_NONE { Ok(old) } else { count(name, new) };
        budget.work_per_frame = limit("work_per_frame", work_per_frame, budget.work_per_frame)?;
        budget.commands_per_frame =
            limit("commands_per_frame", commands_per_frame, budget.commands_per_frame)?;
        state.manager.set_budget(budget);
        Ok(())
    };
    // SAFETY: the contract.
    unsafe { with(manager, set) }
}

/// What the manager has done so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_manager_statistics(
    manager: *mut TempiManager,
    statistics: *mut TempiStatistics,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(manager, |State { manager, .. }| {
            let (counts, narrow) =
                (manager.statistics(), |count: u64| count.try_into().unwrap_or(u32::MAX));
            let filled = TempiStatistics {
                size: 0,
                commands: narrow(counts.commands),
                commands_dropped: narrow(manager.commands_dropped()),
                trips: narrow(counts.trips),
                predictions: narrow(counts.predictions),
                predictions_held: narrow(counts.predictions_held),
                fallbacks: narrow(counts.fallbacks),
            };
            Records::new(statistics, "statistics")?.write(0, filled);
            Ok(())
        })
    }
}
