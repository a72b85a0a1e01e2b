//! The lab's simulated game, with which to try a binding where there is no Brood War.

use std::f64::consts::TAU;
use std::ffi::c_char;
use std::path::Path;
use std::ptr;
use std::sync::Arc;

use tempi_gather::{Command, Point, Rect, UnitId};
use tempi_lab::{Game, MapFile, Setup};
use tempi_sim::{Base, Terrain};

use crate::manager::map;
use crate::pointers::{Records, free, growing, not_null, put, text};
use crate::status::{Fuse, Refusal, TempiStatus, guard};
use crate::types::*;

/// A simulated game of one base, with which to try a binding where there is no Brood War.
pub struct TempiPractice(Fuse<State>);

/// The conditions of a practice game.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TempiPracticeSetup {
    /// `sizeof(TempiPracticeSetup)`.
    pub size: u32,
    /// Which base of a map file, counting from 0 in the order of `tempi broodwar bases`.
    pub base: u32,
    /// `TEMPI_ZERG`, `TEMPI_TERRAN` or `TEMPI_PROTOSS`.
    pub race: i32,
    /// From 1 to 200.
    pub workers: u32,
    /// From 1 to 24.
    pub latency: u32,
    /// Decides the workers' headings and timers.
    pub seed: u32,
}

growing!(TempiPracticeSetup: 24);

struct State {
    game: Game,
    base: Base,
    race: i32,
    ground: Ground,
    commands: Vec<Command>,
}

/// A map as BWAPI shows it.
struct Ground {
    width: u32,
    height: u32,
    walkable: Vec<u8>,
    heights: Vec<u8>,
}

impl Ground {
    fn of(terrain: &Terrain) -> Self {
        let (width, height) = terrain.map_size_tiles();
        let centres = |side: i32| {
            let (across, down) = (32 * width as i32 / side, 32 * height as i32 / side);
            (0..across * down).map(move |n| {
                Point::new(n % across * side + side / 2, n / across * side + side / 2)
            })
        };
        Self {
            width,
            height,
            walkable: centres(8).map(|cell| terrain.is_walkable(cell).into()).collect(),
            heights: centres(32).map(|tile| 2 * tile_height(terrain, tile)).collect(),
        }
    }
}

/// A tile is as high as three quarters of its cells.
fn tile_height(terrain: &Terrain, centre: Point) -> u8 {
    let cell = |n: usize| centre + Point::new(n as i32 % 4 * 8 - 12, n as i32 / 4 * 8 - 12);
    let mut heights: [u8; 16] = std::array::from_fn(|n| terrain.ground_height(cell(n)));
    heights.sort_unstable();
    heights[4]
}

fn load(name: &str, index: u32) -> Result<(Base, Ground), Refusal> {
    if let Some(mut base) = tempi_lab::bundled_base(name) {
        // A layout's regions were cut from a whole map, which a manager is not shown here.
        let ground = Ground::of(&base.terrain);
        let shown = map(ground.width, ground.height, &ground.walkable, &ground.heights)?;
        base.terrain = Arc::new(shown.terrain().window(base.terrain.area()));
        return Ok((base, ground));
    }
    let bytes = tempi_files::read(Path::new(name), MapFile::MAX_BYTES).map_err(|error| {
        Refusal::map(format!("{name} is not a bundled base, and cannot be read: {error}"))
    })?;
    let refuse = |error| Refusal::map(format!("{name}: {error}"));
    let file = MapFile::parse(name, &bytes).map_err(refuse)?;
    let base = file.bases().map_err(refuse)?.into_iter().nth(index as usize);
    Ok((
        base.ok_or_else(|| Refusal::value(format!("{name} has no base {index}")))?,
        Ground::of(file.terrain()),
    ))
}

impl State {
    fn units(&self) -> impl Iterator<Item = TempiUnit> {
        let seen = self.game.observation();
        let unit =
            |kind, UnitId(id), Point { x, y }| TempiUnit { kind, id, x, y, ..TempiUnit::default() };
        let depot =
            TempiUnit { race: self.race, ..unit(TEMPI_DEPOT, seen.depot.id, seen.depot.position) };
        let patches = seen.patches.iter().map(move |patch| TempiUnit {
            resources: patch.amount as i32,
            being_gathered: patch.being_gathered.into(),
            ..unit(TEMPI_PATCH, patch.id, patch.position)
        });
        let obstacles = seen.obstacles.iter().map(move |obstacle| {
            let Rect { left, top, right, bottom } = obstacle.bounds;
            let centre = Point::new((left + right + 1) / 2, (top + bottom + 1) / 2);
            let listed = self.base.obstacles.iter().find(|listed| listed.bounds == obstacle.bounds);
            let kind = if obstacle.is_mineral { TEMPI_PATCH } else { TEMPI_OBSTACLE };
            let resources = listed.map_or(0, |listed| listed.amount as i32);
            TempiUnit { left, top, right, bottom, resources, ..unit(kind, obstacle.id, centre) }
        });
        let refineries = seen.refineries.iter().map(move |refinery| TempiUnit {
            race: self.race,
            resources: refinery.amount as i32,
            being_gathered: refinery.being_gathered.into(),
            ..unit(TEMPI_REFINERY, refinery.id, refinery.position)
        });
        let workers = seen.all_workers().map(move |worker| TempiUnit {
            angle: f64::from(worker.heading.0.wrapping_sub(64)) * TAU / 256.0,
            velocity_x: f64::from(worker.velocity.x) / 256.0,
            velocity_y: f64::from(worker.velocity.y) / 256.0,
            order: worker.order.0,
            order_target: id_or_none(worker.order_target),
            order_timer: worker.mining_timer.into(),
            carrying: if worker.carrying_gas { TEMPI_CARRYING_GAS } else { worker.carrying.into() },
            ..unit(TEMPI_WORKER, worker.id, worker.position)
        });
        [depot].into_iter().chain(patches).chain(obstacles).chain(refineries).chain(workers)
    }
}

unsafe fn with(
    practice: *mut TempiPractice,
    body: impl FnOnce(&mut State) -> Result<(), Refusal>,
) -> TempiStatus {
    // SAFETY: it came from `tempi_practice_new`, and no other thread is using it.
    guard(|| unsafe { not_null(practice, "practice")?.as_mut() }.0.run(body))
}

/// Starts a practice game with idle workers and an empty bank. `base` is a bundled base's name, such
/// as "python_start1", or the path of a map file in UTF-8. On failure `*practice` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_practice_new(
    base: *const c_char,
    setup: *const TempiPracticeSetup,
    practice: *mut *mut TempiPractice,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe { start(base, setup, false, practice) }
}

/// As `tempi_practice_new`, with a finished refinery on the base's first geyser.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_practice_new_with_refinery(
    base: *const c_char,
    setup: *const TempiPracticeSetup,
    practice: *mut *mut TempiPractice,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe { start(base, setup, true, practice) }
}

unsafe fn start(
    base: *const c_char,
    setup: *const TempiPracticeSetup,
    has_refinery: bool,
    practice: *mut *mut TempiPractice,
) -> TempiStatus {
    // SAFETY: the contract.
    guard(|| unsafe {
        put(practice, "practice", ptr::null_mut())?;
        let given = Records::new(setup, "setup")?.read(0);
        let (base, ground) = load(&text(base, "base")?, given.base)?;
        let mut setup = Setup::default();
        (setup.race, setup.latency) = (race(given.race)?, given.latency);
        // The lab builds a refinery only for a gas worker, which is listed here like any other.
        setup.gas_workers = given.workers.min(has_refinery.into());
        let miners = given.workers - setup.gas_workers;
        let game = Game::new(&base, &setup, miners, given.seed).map_err(Refusal::value)?;
        let state = State { game, base, race: given.race, ground, commands: Vec::new() };
        put(practice, "practice", Box::into_raw(Box::new(TempiPractice(Fuse::new(state)))))
    })
}

/// Frees a practice game. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_practice_free(practice: *mut TempiPractice) {
    // SAFETY: the contract.
    unsafe { free(practice) }
}

/// The game's map, as `tempi_manager_new` takes it. The arrays last as long as the game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_practice_map(
    practice: *mut TempiPractice,
    width: *mut u32,
    height: *mut u32,
    walkable: *mut *const u8,
    ground_height: *mut *const u8,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(practice, |State { ground, .. }| {
            put(width, "width", ground.width)?;
            put(height, "height", ground.height)?;
            put(walkable, "walkable", ground.walkable.as_ptr())?;
            put(ground_height, "ground_height", ground.heights.as_ptr())
        })
    }
}

/// The current frame, as `tempi_manager_step` takes it. `units` has room for `capacity` of them,
/// and the first has its `size` set. Too little room is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_practice_observe(
    practice: *mut TempiPractice,
    frame: *mut TempiFrame,
    units: *mut TempiUnit,
    capacity: u32,
    unit_count: *mut u32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(practice, |state| {
            let count = state.units().count() as u32;
            put(unit_count, "unit_count", count)?;
            if count > capacity {
                return Err(Refusal::value(format!(
                    "there are {count} units, and room for {capacity}"
                )));
            }
            let (frame, units) = (Records::new(frame, "frame")?, Records::new(units, "units")?);
            let seen = state.game.observation();
            let (number, latency, minerals) =
                (seen.frame as i32, seen.latency as i32, seen.minerals as i32);
            frame
                .write(0, TempiFrame { frame: number, latency, minerals, ..TempiFrame::default() });
            state.units().enumerate().for_each(|(index, unit)| units.write(index, unit));
            Ok(())
        })
    }
}

/// The gas in the bank on the current frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_practice_gas(
    practice: *mut TempiPractice,
    gas: *mut i32,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe { with(practice, |state| put(gas, "gas", state.game.observation().gas as i32)) }
}

/// Gives a command on the current frame. As in the game, one that makes no sense has no effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_practice_send(
    practice: *mut TempiPractice,
    command: *const TempiCommand,
) -> TempiStatus {
    // SAFETY: the contract.
    unsafe {
        with(practice, |state| {
            let area = Rect::new(
                0,
                0,
                32 * state.ground.width as i32 - 1,
                32 * state.ground.height as i32 - 1,
            );
            state.commands.push(Records::new(command, "command")?.read(0).command(area)?);
            Ok(())
        })
    }
}

/// Plays one frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tempi_practice_advance(practice: *mut TempiPractice) -> TempiStatus {
    let advance = |state: &mut State| {
        state.game.advance(&std::mem::take(&mut state.commands));
        Ok(())
    };
    // SAFETY: the contract.
    unsafe { with(practice, advance) }
}
