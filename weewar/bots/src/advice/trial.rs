//! A turn in which choices other than the best are tried: in practice, or to see how they play out.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, LazyLock, Mutex};

use rustc_hash::FxSeededState;

use super::Topic;

/// One decision, to be made likelier if the game then goes well.
pub(crate) struct Note {
    pub topic: Topic,
    pub situation: Vec<f32>,
    /// The change in the network's answer that favours what was chosen.
    pub direction: Vec<f32>,
    /// About how many credits hung on it.
    pub stake: f32,
    /// How much rarer the choice was than the usual one, in nats.
    pub rarity: f32,
}

pub(crate) struct Trial {
    seed: u32,
    /// Kept in practice alone.
    notes: Option<Mutex<Vec<Note>>>,
}

impl Trial {
    /// Varies every kind of choice, and notes each.
    pub fn practice(seed: u32) -> Arc<Self> {
        Arc::new(Self { seed, notes: Some(Mutex::default()) })
    }

    /// Varies errands, captures and builds, and leaves the battle to the search.
    pub fn fancy(seed: u32) -> Arc<Self> {
        Arc::new(Self { seed, notes: None })
    }

    #[inline]
    pub fn is_practice(&self) -> bool {
        self.notes.is_some()
    }

    /// A random liking for a choice, which is the same each time that the turn considers it.
    ///
    /// It has the Gumbel distribution, so the chance that a choice comes out best grows by a factor
    /// of e with each notch of its score.
    #[inline]
    pub fn whim(&self, choice: impl Hash) -> f32 {
        static GUMBEL: LazyLock<[f32; 1024]> = LazyLock::new(|| {
            std::array::from_fn(|rank| -libm::logf(-libm::logf((rank as f32 + 0.5) / 1024.0)))
        });
        let hasher = FxSeededState::with_seed(self.seed as usize);
        GUMBEL[hasher.hash_one(hasher.hash_one(choice)) as usize % GUMBEL.len()]
    }

    pub fn note(&self, note: Note) {
        if let Some(notes) = &self.notes {
            notes.lock().expect("one thread plays a turn").push(note);
        }
    }

    /// Notes that `chosen` was preferred among `choices`, each with its score in notches.
    pub fn note_choice<const N: usize>(
        &self,
        topic: Topic,
        situation: &[f32],
        choices: &[(f32, [f32; N])],
        chosen: usize,
        stake: f32,
    ) {
        if choices.len() < 2 || !self.is_practice() {
            return;
        }
        let best = choices.iter().map(|choice| choice.0).fold(f32::MIN, f32::max);
        let (mut usual, mut usual_score, mut total) = ([0.0; N], 0.0, 0.0);
        for (score, traits) in choices {
            let likely = libm::expf(score - best);
            usual.iter_mut().zip(traits).for_each(|(sum, figure)| *sum += likely * figure);
            usual_score += likely * (score - best);
            total += likely;
        }
        let (score, traits) = &choices[chosen];
        let rarity = usual_score / total - (score - best);
        let direction = traits.iter().zip(usual).map(|(own, all)| own - all / total).collect();
        self.note(Note { topic, situation: situation.into(), direction, stake, rarity });
    }

    pub fn take_notes(&self) -> Vec<Note> {
        let take = |notes: &Mutex<Vec<_>>| {
            std::mem::take(&mut *notes.lock().expect("one thread plays a turn"))
        };
        self.notes.as_ref().map(take).unwrap_or_default()
    }
}
