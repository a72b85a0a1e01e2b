//! What a recorded match shows: the minerals of each base beside Mineral Lock's, and the
//! predictions that failed.

mod causes;
mod file;
mod lock;

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use tempi_gather::{
    Depot, Job, Latency, Map, Patch, RecordedFrame, RecordedWorker, Recording, RecordingError,
    Replay, Technique, UnitId, Worker,
};
use tempi_sim::{Base, BaseKind, DEPLETED_LOAD, LOAD, Point, Race, Resource, geyser_box};

use self::causes::History;
pub use self::causes::{Cause, Failure};
pub use self::file::create_recording;
use self::lock::LockGame;

/// Frames from one point of a chart to the next.
const SAMPLE_EVERY: u32 = 120;
/// What stands this near a depot is drawn with its base.
const NEAR: i32 = 352;

/// The findings from one [`Recording`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The technique that played.
    pub technique: Technique,
    /// The version of Tempi that made the recording.
    pub library_version: String,
    /// The last frame recorded.
    pub last_frame: u32,
    /// How the recording ends.
    pub ending: Ending,
    /// The longest latency reported on the last frames.
    pub latency: u32,
    /// The frames from one sending of commands to the next, at the end.
    pub turn_size: u32,
    /// The commands given.
    pub commands: u64,
    /// Those that BWAPI refused.
    pub commands_refused: u64,
    /// Those that BWAPI accepted, but that were not seen to land when they were due.
    pub commands_lost: u64,
    /// Each base that had a worker, in the order in which they got their first.
    pub bases: Vec<BaseReview>,
}

/// How a recording ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The manager finished it.
    Whole,
    /// It breaks off, as after a crash.
    CutShort,
    /// It reached its size limit.
    Full,
    /// The rest of it cannot be read.
    Damaged(RecordingError),
}

/// What one base did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BaseReview {
    /// `base1`, `base2` and so on.
    pub base: String,
    /// The centre of its depot.
    pub depot: Point,
    /// Whose depot it is.
    pub race: Race,
    /// The frame on which it got its first worker.
    pub first_frame: u32,
    /// The most miners that it had at one time.
    pub workers: u32,
    /// The minerals that its workers delivered.
    pub minerals: u32,
    /// What Mineral Lock delivers in the simulator, with the same miners at the same times.
    pub lock_minerals: u32,
    /// The gas that its workers delivered.
    pub gas: u32,
    /// The legs of trips that the planner predicted.
    pub predictions: u32,
    /// How many of those came true.
    pub predictions_held: u32,
    /// Times that the planner lost a worker, and put it under Mineral Lock.
    pub fallbacks: u32,
    /// The predictions that failed, in order of time.
    pub failures: Vec<Failure>,
    /// A frame, with `minerals` and `lock_minerals` by then.
    #[serde(skip)]
    pub(crate) samples: Vec<[u32; 3]>,
    /// What stood there when it got its first worker.
    #[serde(skip)]
    pub(crate) layout: Base,
}

impl BaseReview {
    /// How much more it mined than Mineral Lock, as a share.
    pub fn gain(&self) -> Option<f64> {
        gain(self.minerals, self.lock_minerals)
    }

    /// The share of its predictions that came true, from 0 to 1.
    pub fn prediction_rate(&self) -> Option<f64> {
        (self.predictions > 0)
            .then(|| f64::from(self.predictions_held) / f64::from(self.predictions))
    }

    /// The likely causes of its failures with their counts, the commonest first.
    pub fn causes(&self) -> Vec<(Cause, usize)> {
        let mut counts = BTreeMap::new();
        self.failures.iter().for_each(|failure| *counts.entry(failure.cause).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }
}

pub(crate) fn gain(minerals: u32, lock_minerals: u32) -> Option<f64> {
    (lock_minerals > 0).then(|| f64::from(minerals) / f64::from(lock_minerals) - 1.0)
}

impl Review {
    /// Reads a recording to its end, or to where it is cut or damaged.
    ///
    /// # Errors
    ///
    /// If it is no recording, or has no frame.
    pub fn new(bytes: &[u8]) -> Result<Self, RecordingError> {
        let mut recording = Recording::open(bytes)?;
        let mut reader = Reader::new(&recording);
        let (mut has_frame, mut damage) = (false, None);
        while let Some(frame) = recording.next_frame().unwrap_or_else(|error| {
            damage = Some(error);
            None
        }) {
            has_frame = true;
            if frame.is_complete {
                reader.read(frame);
            }
        }
        let ending = match damage {
            _ if !has_frame => return Err(damage.unwrap_or(RecordingError::Empty)),
            Some(error) => Ending::Damaged(error),
            None if recording.is_cut_short() => Ending::CutShort,
            None if recording.is_full() => Ending::Full,
            None => Ending::Whole,
        };
        reader.sample();
        Ok(Self { ending, turn_size: reader.latency.turn_size(), ..reader.review })
    }

    /// One sentence if the recording is not whole.
    pub fn warning(&self) -> Option<String> {
        let why = match self.ending {
            Ending::Whole => return None,
            Ending::CutShort => "the recording breaks off, as it does after a crash".into(),
            Ending::Full => "the recording reached its size limit".into(),
            Ending::Damaged(error) => error.to_string(),
        };
        Some(format!("Only the match up to frame {} is reviewed: {why}.", self.last_frame))
    }
}

/// Plays a recording through this release's manager, and gives the first frame on which that sends
/// other commands than were recorded. A fault of the library on a recorded frame happens again here.
///
/// # Errors
///
/// If it is no recording. Damage ends the replay as a cut does.
pub fn first_replay_difference(bytes: &[u8]) -> Result<Option<u32>, RecordingError> {
    let mut recording = Recording::open(bytes)?;
    let mut replay = Replay::new(&recording);
    while let Ok(Some(frame)) = recording.next_frame() {
        if replay.step(frame) != frame.commands && frame.is_complete {
            return Ok(Some(frame.snapshot.frame));
        }
    }
    Ok(None)
}

/// A worker on the last frame read.
struct Seen {
    worker: Worker,
    status: RecordedWorker,
    /// What it carries, or would if it took a load now.
    load: u32,
}

struct Reader {
    review: Review,
    map: Map,
    /// The place in `review.bases` of each depot's base.
    places: HashMap<UnitId, usize>,
    workers: HashMap<UnitId, Seen>,
    /// As last seen.
    patches: BTreeMap<UnitId, Patch>,
    latency: Latency,
    history: History,
    lock: LockGame,
}

impl Reader {
    fn new(recording: &Recording) -> Self {
        let review = Review {
            technique: recording.technique(),
            library_version: recording
                .library_version()
                .chars()
                .filter(char::is_ascii_graphic)
                .take(32)
                .collect(),
            last_frame: 0,
            ending: Ending::Whole,
            latency: 0,
            turn_size: 1,
            commands: 0,
            commands_refused: 0,
            commands_lost: 0,
            bases: Vec::new(),
        };
        let (places, workers, patches, latency, history) = Default::default();
        let (map, lock) = (recording.map().clone(), LockGame::new(recording.map()));
        Self { review, map, places, workers, patches, latency, history, lock }
    }

    fn read(&mut self, frame: &RecordedFrame) {
        let game = &frame.snapshot;
        let area = self.map.terrain().area();
        let on_map = game.patches.iter().filter(|patch| area.contains(patch.position));
        self.patches.extend(on_map.map(|patch| (patch.id, *patch)));
        for depot in game.depots.iter().filter(|depot| area.contains(depot.position)) {
            if !self.places.contains_key(&depot.id)
                && frame.workers.iter().any(|it| it.base == Some(depot.id))
            {
                self.add_base(depot, frame);
            }
        }
        for (depot, minerals) in self.lock.play(frame, &self.patches) {
            self.base(Some(depot)).into_iter().for_each(|base| base.lock_minerals += minerals);
        }
        self.count_deliveries(frame);
        self.review.commands_lost += self.history.note(frame);
        let mut with_lost_worker = Vec::new();
        for counts in &frame.bases {
            let is_miner =
                |it: &&RecordedWorker| it.job == Job::Minerals && it.base == Some(counts.depot);
            if let Some(base) = self.base(Some(counts.depot)) {
                with_lost_worker
                    .extend((counts.fallbacks > base.fallbacks).then_some(counts.depot));
                (base.predictions, base.fallbacks) = (counts.predictions, counts.fallbacks);
                base.predictions_held = counts.predictions_held;
                base.workers =
                    base.workers.max(frame.workers.iter().filter(is_miner).count() as u32);
            }
        }
        for id in &frame.mispredicted {
            let Some(&Seen { worker, status, .. }) = self.workers.get(id) else { continue };
            // A prediction fails once, however often the worker then goes astray on the same leg.
            let is_new = |it: &mut BaseReview| {
                it.failures.len() < it.predictions.saturating_sub(it.predictions_held) as usize
            };
            if self.base(status.base).is_some_and(is_new) {
                let is_lost = status.base.is_some_and(|depot| with_lost_worker.contains(&depot));
                let failure = self.history.explain(&worker, frame, is_lost);
                self.base(status.base).into_iter().for_each(|base| base.failures.push(failure));
            }
        }
        self.history.note_commands(frame);
        self.latency.observe(game.frame, game.latency);
        let review = &mut self.review;
        // Within a turn the remaining latency counts down from the whole.
        review.latency = if game.latency.saturating_add(self.latency.turn_size()) > review.latency {
            review.latency.max(game.latency)
        } else {
            game.latency
        };
        review.commands += frame.commands.len() as u64;
        review.commands_refused += frame.refused().count() as u64;
        let before = std::mem::replace(&mut review.last_frame, game.frame);
        if before / SAMPLE_EVERY != game.frame / SAMPLE_EVERY {
            self.sample();
        }
    }

    fn base(&mut self, depot: Option<UnitId>) -> Option<&mut BaseReview> {
        Some(&mut self.review.bases[*self.places.get(&depot?)?])
    }

    fn add_base(&mut self, depot: &Depot, frame: &RecordedFrame) {
        let area = self.map.terrain().area();
        let is_near = |spot: Point| area.contains(spot) && spot.distance(depot.position) <= NEAR;
        let name = format!("base{}", self.review.bases.len() + 1);
        let terrain = self.map.terrain().clone();
        let mut layout = Base::new(&name, BaseKind::Expansion, depot.position, terrain);
        let near = self.patches.values().filter(|it| is_near(it.position));
        layout.patches.extend(near.map(|patch| Resource::new(patch.position, patch.amount)));
        let game = &frame.snapshot;
        let geysers = game.obstacles.iter().filter_map(|obstacle| {
            let centre = lock::centre(obstacle.bounds)? + Point::new(1, 1);
            (geyser_box(centre) == obstacle.bounds).then_some(centre)
        });
        let geysers = geysers.chain(game.refineries.iter().map(|refinery| refinery.position));
        layout
            .geysers
            .extend(geysers.filter(|&spot| is_near(spot)).map(|spot| Resource::new(spot, 0)));
        self.places.insert(depot.id, self.review.bases.len());
        self.review.bases.push(BaseReview {
            base: name,
            depot: depot.position,
            race: depot.race,
            first_frame: frame.snapshot.frame,
            workers: 0,
            minerals: 0,
            lock_minerals: 0,
            gas: 0,
            predictions: 0,
            predictions_held: 0,
            fallbacks: 0,
            failures: Vec::new(),
            samples: vec![[frame.snapshot.frame, 0, 0]],
            layout,
        });
    }

    fn count_deliveries(&mut self, frame: &RecordedFrame) {
        let before = std::mem::take(&mut self.workers);
        for &worker in &frame.snapshot.workers {
            let Ok(place) = frame.workers.binary_search_by_key(&worker.id, |it| it.id) else {
                continue;
            };
            let old = before.get(&worker.id);
            if let Some(old) = old
                && let Some(base) = self.base(old.status.base)
            {
                if old.worker.carrying && !worker.has_cargo() {
                    base.minerals += old.load;
                    // Mineral Lock is told only of miners that have arrived, so it gets the rest too.
                    base.lock_minerals += if lock::is_mining(&old.status) { 0 } else { old.load };
                } else if old.worker.carrying_gas && !worker.has_cargo() {
                    base.gas += old.load;
                }
            }
            let load = match old {
                Some(old) if worker.has_cargo() || worker.order_target.is_none() => old.load,
                _ => self.next_load(&worker, frame),
            };
            self.workers.insert(worker.id, Seen { worker, status: frame.workers[place], load });
        }
    }

    /// BWAPI does not show how much a worker carries, but it shows what is left in its source.
    fn next_load(&self, worker: &Worker, frame: &RecordedFrame) -> u32 {
        let mut refineries = frame.snapshot.refineries.iter();
        match refineries.find(|refinery| Some(refinery.id) == worker.order_target) {
            Some(refinery) if refinery.amount < LOAD => DEPLETED_LOAD,
            _ => {
                let patch = worker.order_target.and_then(|id| self.patches.get(&id));
                patch.map_or(LOAD, |patch| patch.amount.min(LOAD))
            }
        }
    }

    fn sample(&mut self) {
        let frame = self.review.last_frame;
        for base in &mut self.review.bases {
            base.samples.push([frame, base.minerals, base.lock_minerals]);
        }
    }
}
