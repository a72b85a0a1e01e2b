//! Training the champion from nothing: imitation, and then practice by policy gradient.
//!
//! A run gives the same weights for a seed on any number of threads or shards, however often it is
//! stopped.

mod episode;
mod folder;
mod gradient;
mod learner;
mod lesson;
mod optimiser;
mod returns;
mod setup;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use const_fnv1a_hash::fnv1a_hash_str_64;
use tempi_arena::Shard;
use tempi_rules::{Map, SetupError, UnitKind};

use self::folder::{Folder, Terms, wrong};
use self::learner::{Gradient, Learner};
use self::setup::Maps;

/// The steps between two checkpoints.
const CHECKPOINT_EVERY: u32 = 25;

/// How long a shard sleeps before it looks for the others' files again.
const POLL: Duration = Duration::from_millis(3);

/// Why a run cannot go on.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum TrainError {
    #[error("a run needs a map")]
    NoMaps,
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: String },
}

/// A run of training, or one shard of it.
pub struct Run {
    learner: Learner,
    maps: Maps,
    folder: Folder,
    shard: Shard,
}

impl Run {
    /// Starts a run of about so many games, or carries on the one that is in `folder`.
    ///
    /// # Errors
    /// If the folder cannot be used, or holds another run.
    pub fn open(
        folder: &Path,
        maps: &[Arc<Map>],
        mut disabled: Vec<UnitKind>,
        (games, seed): (u32, u64),
        shard: Shard,
    ) -> Result<Self, TrainError> {
        let hashes = maps.iter().map(|map| fnv1a_hash_str_64(&map.to_json()));
        let hash = hashes.reduce(u64::wrapping_add).ok_or(TrainError::NoMaps)?;
        disabled.sort_unstable();
        disabled.dedup();
        let folder = Folder::open(
            folder,
            Terms { games, seed, maps: format!("{hash:016x}"), disabled: disabled.clone() },
        )?;
        let mut learner = Learner::new(games, seed);
        if let Some((step, bytes)) = folder.read(&folder.checkpoint())? {
            let numbers: Vec<_> =
                bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
            let is_sound = numbers.len() == learner.numbers_mut().count()
                && numbers.iter().all(|it| it.is_finite());
            if !is_sound || step > learner.last_step() {
                return Err(wrong(
                    &folder.checkpoint(),
                    "the file is damaged, or is of another model",
                ));
            }
            learner.numbers_mut().zip(numbers).for_each(|(kept, number)| *kept = number);
            learner.step = step;
        }
        Ok(Self { learner, maps: Maps::new(maps, disabled), folder, shard })
    }

    /// The steps that have been taken, and those of the whole run.
    pub fn progress(&self) -> (u32, u32) {
        (self.learner.step, self.learner.last_step())
    }

    /// The contents of a file with the weights so far.
    pub fn weights(&self) -> String {
        self.learner.model.to_toml()
    }

    /// Plays a few games and changes the weights. Returns false, having done nothing, at the end.
    ///
    /// A shard calls `waiting` over and over with the number of another whose games it waits for.
    ///
    /// # Errors
    /// If a map cannot make a game, or the folder cannot be used.
    pub fn step(&mut self, waiting: impl FnMut(u64)) -> Result<bool, TrainError> {
        if self.learner.step == self.learner.last_step() {
            return Ok(false);
        }
        let (index, count) = (self.shard.index(), self.shard.count());
        let own = self.learner.play(&self.maps, |game| u64::from(game) % count == index - 1)?;
        let sum = if count == 1 { own } else { self.exchange(own, waiting)? };
        self.learner.learn(&sum);
        let (step, last) = self.progress();
        if index == 1 && (step.is_multiple_of(CHECKPOINT_EVERY) || step == last) {
            let numbers =
                self.learner.numbers_mut().flat_map(|number| number.to_le_bytes()).collect();
            self.folder.write(&self.folder.checkpoint(), step, numbers)?;
        }
        Ok(true)
    }

    /// Hands this shard's gradient to the others, and returns the sum of all.
    fn exchange(
        &self,
        mut sum: Gradient,
        mut waiting: impl FnMut(u64),
    ) -> Result<Gradient, TrainError> {
        let (step, index, count) = (self.learner.step, self.shard.index(), self.shard.count());
        let numbers = sum.0.iter().flat_map(|number| number.to_le_bytes()).collect();
        self.folder.write(&self.folder.gradient(step, index, count), step, numbers)?;
        // A shard that starts again needs every file since the checkpoint, and none before that.
        if let Some(old) = step.checked_sub(CHECKPOINT_EVERY + 2) {
            std::fs::remove_file(self.folder.gradient(old, index, count)).ok();
        }
        for other in (1..=count).filter(|&other| other != index) {
            let bytes = loop {
                match self.folder.read(&self.folder.gradient(step, other, count))? {
                    Some((_, bytes)) => break bytes,
                    None => waiting(other),
                }
                std::thread::sleep(POLL);
            };
            sum = sum.add(Gradient(
                bytes.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect(),
            ));
        }
        Ok(sum)
    }
}
