//! Recordings of the game, and checking the simulator against them.

mod columns;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tempi_files::{json, text, whole};

use self::columns::{COLUMNS, Column, MINERAL_COLUMNS, MINING_TIMER, Subject, Timer};
use crate::{Base, Command, Direction, Point, Race, Simulation, Solid, SolidId, WorkerId};

/// A trace that names no version is of this one.
const VERSION: u32 = 1;
/// The most workers in a trace: a player's whole supply.
const MAX_WORKERS: usize = 200;

/// A trace numbers a patch by its index, and other units from these.
const DEPOT: i64 = 100;
const FIRST_GEYSER: i64 = 200;
const FIRST_OBSTACLE: i64 = 300;
const NO_UNIT: i64 = -1;

/// Why a trace cannot be read or replayed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TraceError {
    /// The text is longer than [`Trace::MAX_BYTES`].
    #[error("a trace may have at most {} MiB", Trace::MAX_BYTES >> 20)]
    TooLarge,
    /// A line is not as the format demands.
    #[error("line {line}: {problem}")]
    #[non_exhaustive]
    Malformed {
        /// Counted from 1.
        line: u64,
        /// What is wrong with it.
        problem: String,
    },
    /// It is in the format of a later release.
    #[error("the trace has version {0}, and this release reads version {VERSION}")]
    Version(u32),
    /// The trace names a unit that its base does not have.
    #[error("the trace names unit {0}, which the base does not have")]
    UnknownUnit(i64),
}

fn malformed(line: u64, problem: impl ToString) -> TraceError {
    TraceError::Malformed { line, problem: problem.to_string() }
}

/// The first value in which the simulator departs from a trace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The frame of the row.
    pub frame: u32,
    /// The worker of the row.
    pub worker: u32,
    /// The name of the column.
    pub column: &'static str,
    /// What the trace has.
    pub expected: i64,
    /// What the simulator has.
    pub simulated: i64,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frame, worker, column, expected, simulated } = self;
        write!(
            f,
            "frame {frame}, worker {worker}: {column} is {expected} in the trace and {simulated} in the simulator"
        )
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with the fields of a trace")]
struct Versioned {
    version: Option<u32>,
}

#[derive(Clone, Debug, Deserialize)]
struct Header {
    base: String,
    race: Race,
    frames: u32,
    first_reset_frame: u32,
    patches: Vec<PatchEntry>,
    #[serde(default)]
    refineries: Vec<RefineryEntry>,
    workers: Vec<WorkerEntry>,
    commands: Vec<CommandEntry>,
}

impl Header {
    fn columns(&self) -> &'static [Column] {
        if self.refineries.is_empty() { &COLUMNS[..MINERAL_COLUMNS] } else { &COLUMNS }
    }
}

#[derive(Clone, Debug, Deserialize)]
struct RefineryEntry {
    id: i64,
    amount: u32,
    /// The frame at whose end it is destroyed.
    destroyed: Option<i64>,
}

#[derive(Clone, Debug, Deserialize)]
struct PatchEntry {
    id: u16,
    amount: u32,
}

#[derive(Clone, Debug, Deserialize)]
struct WorkerEntry {
    x: i32,
    y: i32,
    heading: u8,
}

#[derive(Clone, Debug, Deserialize)]
struct CommandEntry {
    lands: u32,
    worker: u32,
    #[serde(flatten)]
    action: Action,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Action {
    Gather { target: i64 },
    RightClick { target: i64 },
    Return,
    Move { x: i32, y: i32 },
    Stop,
}

/// A scenario as the game played it: the set-up, the commands, and every worker on every frame.
///
/// The first line is `#` and a JSON object. CSV follows, with a row for each frame and worker.
#[derive(Clone, Debug)]
pub struct Trace {
    header: Header,
    rows: Vec<[i32; COLUMNS.len()]>,
}

impl Trace {
    /// The longest text that [`Self::parse`] reads: about three million rows.
    pub const MAX_BYTES: usize = 256 << 20;

    /// Reads the text of a trace.
    ///
    /// # Errors
    /// Names the first line that is malformed, missing or out of order.
    pub fn parse(text: &str) -> Result<Self, TraceError> {
        if text.len() > Self::MAX_BYTES {
            return Err(TraceError::TooLarge);
        }
        let text = &text::clean(text);
        let first_line = text.trim_start().lines().next().and_then(|line| line.strip_prefix('#'));
        let json =
            first_line.ok_or_else(|| malformed(1, "a trace begins with # and a JSON object"))?;
        let Versioned { version } = json::parse(json).map_err(|error| malformed(1, error))?;
        if let Some(other) = version.filter(|&version| version != VERSION) {
            return Err(TraceError::Version(other));
        }
        let mut header: Header = json::parse(json).map_err(|error| malformed(1, error))?;
        if !(1..=MAX_WORKERS).contains(&header.workers.len()) {
            return Err(malformed(1, format_args!("a trace has from 1 to {MAX_WORKERS} workers")));
        } else if let Some(command) =
            header.commands.iter().find(|command| command.worker as usize >= header.workers.len())
        {
            return Err(malformed(
                1,
                format_args!("a command goes to worker {}, which does not exist", command.worker),
            ));
        }
        header.commands.sort_by_key(|command| command.lands);
        Ok(Self { rows: read_rows(text, &header)?, header })
    }

    /// The name of the base that it was recorded on.
    pub fn base(&self) -> &str {
        &self.header.base
    }

    /// Its last frame.
    pub fn frames(&self) -> u32 {
        self.header.frames
    }

    /// Plays the trace's commands in the simulator and compares every column of every row.
    /// `None` means that all are identical. A worker's `mining_timer` is left out from the time it
    /// falls idle, when the game sets it at random, until it next mines.
    ///
    /// # Errors
    /// If the trace names a unit that `base` does not have.
    pub fn verify(&self, base: &Base) -> Result<Option<Difference>, TraceError> {
        let (mut game, numbers) = self.set_up(base)?;
        let solid = |number| {
            numbers
                .iter()
                .position(|&known| known == number)
                .map(|id| SolidId(id as u16))
                .ok_or(TraceError::UnknownUnit(number))
        };
        let mut doomed = Vec::new();
        for entry in &self.header.refineries {
            let id =
                solid(entry.id).ok().filter(|_| (FIRST_GEYSER..FIRST_OBSTACLE).contains(&entry.id));
            let (id, &geyser) = (id.and_then(|id| Some((id, game.solid(id)?))))
                .ok_or(TraceError::UnknownUnit(entry.id))?;
            game.replace_solid(
                id,
                Solid::refinery(self.header.race, geyser.position, entry.amount),
            );
            doomed.extend(entry.destroyed.map(|frame| (frame, id)));
        }
        let mut commands = self.header.commands.iter().peekable();
        let mut timers = vec![Timer::Untouched; self.header.workers.len()];
        for (frame, rows) in (0..).zip(self.rows.chunks(self.header.workers.len())) {
            for (_, id) in doomed.extract_if(.., |(due, ..)| *due == i64::from(frame)) {
                game.destroy_refinery(id);
            }
            while let Some(entry) = commands.next_if(|command| command.lands <= frame) {
                let command = match entry.action {
                    Action::Gather { target } => Command::Gather(solid(target)?),
                    Action::RightClick { target } => Command::RightClick(solid(target)?),
                    Action::Return => Command::Return,
                    Action::Move { x, y } => Command::Move(Point::new(x, y)),
                    Action::Stop => Command::Stop,
                };
                game.command_after(0, WorkerId(entry.worker), command);
            }
            for (((id, worker), row), timer) in game.workers().zip(rows).zip(&mut timers) {
                *timer = timer.after(worker);
                let target = worker.target().map_or(NO_UNIT, |id| numbers[id.index()]);
                let subject = Subject { game: &game, id, worker, target };
                for (&(column, read), &expected) in self.header.columns().iter().zip(row) {
                    let (expected, simulated) = (expected.into(), read(&subject));
                    if expected != simulated && !(*timer == Timer::Random && column == MINING_TIMER)
                    {
                        return Ok(Some(Difference {
                            frame,
                            worker: id.0,
                            column,
                            expected,
                            simulated,
                        }));
                    }
                }
            }
            game.step();
        }
        Ok(None)
    }

    /// The game on frame 0, and the trace's number for each of its solids.
    fn set_up(&self, base: &Base) -> Result<(Simulation, Vec<i64>), TraceError> {
        let mut base = base.clone();
        let patch = |entry: &PatchEntry| {
            let patch = base
                .patches
                .get(usize::from(entry.id))
                .ok_or(TraceError::UnknownUnit(entry.id.into()))?;
            Ok(crate::Resource::new(patch.position, entry.amount))
        };
        if self.header.patches.len() > base.patches.len() {
            return Err(malformed(
                1,
                format_args!("the base has only {} patches", base.patches.len()),
            ));
        }
        base.patches = self.header.patches.iter().map(patch).collect::<Result<_, _>>()?;
        let numbers = (self.header.patches.iter().map(|patch| patch.id.into()))
            .chain((FIRST_GEYSER..).take(base.geysers.len()))
            .chain((FIRST_OBSTACLE..).take(base.obstacles.len()))
            .chain([DEPOT]);

        let mut game = Simulation::new(Arc::clone(&base.terrain));
        game.set_first_reset(self.header.first_reset_frame);
        for solid in base.solids(self.header.race) {
            game.add_solid(solid);
        }
        for worker in &self.header.workers {
            game.add_worker(Point::new(worker.x, worker.y), Direction(worker.heading));
        }
        Ok((game, numbers.collect()))
    }
}

/// The values of [`COLUMNS`] in each row, which must come frame by frame and worker by worker.
fn read_rows(text: &str, header: &Header) -> Result<Vec<[i32; COLUMNS.len()]>, TraceError> {
    let mut reader =
        csv::ReaderBuilder::new().comment(Some(b'#')).flexible(true).from_reader(text.as_bytes());
    let names = reader.headers().map_err(|error| malformed(2, error))?;
    let find = |name: &'static str| {
        let place = names.iter().position(|found| found.trim().eq_ignore_ascii_case(name));
        place
            .map(|place| (name, place))
            .ok_or_else(|| malformed(2, format_args!("the column {name} is missing")))
    };
    let (frame, worker) = (find("frame")?, find("worker")?);
    let columns =
        header.columns().iter().map(|&(name, _)| find(name)).collect::<Result<Vec<_>, _>>()?;

    let workers = header.workers.len();
    let (mut rows, mut record, mut line) = (Vec::new(), csv::StringRecord::new(), 2);
    while reader.read_record(&mut record).map_err(|error| malformed(line + 1, error))? {
        line = record.position().map_or(line, csv::Position::line);
        if record.iter().all(|cell| cell.trim().is_empty()) {
            continue;
        }
        let read = |(name, place): (&str, usize)| {
            let number = record.get(place).and_then(whole::parse::<i32>);
            number.ok_or_else(|| malformed(line, format_args!("{name} is not a whole number")))
        };
        let due = (rows.len() / workers, rows.len() % workers);
        if (read(frame)? as usize, read(worker)? as usize) != due || due.0 > header.frames as usize
        {
            return Err(malformed(
                line,
                format_args!("expected frame {} of {}, worker {}", due.0, header.frames, due.1),
            ));
        }
        let mut row = [0; COLUMNS.len()];
        for (value, &column) in row.iter_mut().zip(&columns) {
            *value = read(column)?;
        }
        rows.push(row);
    }
    if rows.len() / workers <= header.frames as usize {
        return Err(malformed(
            line,
            format_args!("the trace is cut off before the end of frame {}", header.frames),
        ));
    }
    Ok(rows)
}
