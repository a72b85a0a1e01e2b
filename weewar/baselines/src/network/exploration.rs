//! A turn in which choices other than the best are tried: in practice, or to see how they play out.

use std::sync::{Arc, LazyLock, Mutex};

use rand::RngExt;
use rand_pcg::Pcg32;

use super::Topic;

/// One decision, to be made likelier if the game then goes well.
pub struct Note {
    /// The network that was asked.
    pub topic: Topic,
    /// What it was given.
    pub inputs: Vec<f32>,
    /// The change in the network's answer that favours what was chosen.
    pub direction: Vec<f32>,
    /// About how many credits hung on it.
    pub stake: f32,
    /// How much rarer the choice was than the usual one, in nats.
    pub rarity: f32,
}

pub(crate) struct Exploration {
    seed: u32,
    /// Kept in practice alone.
    notes: Option<Mutex<Vec<Note>>>,
}

impl Exploration {
    /// Varies every kind of choice, and notes each.
    pub fn practice(seed: u32) -> Arc<Self> {
        Arc::new(Self { seed, notes: Some(Mutex::default()) })
    }

    /// Varies errands, captures and builds, and leaves the battle to the search.
    pub fn without_notes(seed: u32) -> Arc<Self> {
        Arc::new(Self { seed, notes: None })
    }

    #[inline]
    pub fn is_practice(&self) -> bool {
        self.notes.is_some()
    }

    /// Noise for the score of a choice, which is the same each time that the turn considers it.
    ///
    /// It has the Gumbel distribution, so the chance that a choice comes out best grows by a factor
    /// of e with each logit of its score.
    #[inline]
    pub fn noise(&self, topic: Topic, choice: [usize; 3]) -> f32 {
        static GUMBEL: LazyLock<[f32; 1024]> = LazyLock::new(|| {
            std::array::from_fn(|rank| -libm::logf(-libm::logf((rank as f32 + 0.5) / 1024.0)))
        });
        let draw = |seed: u32, part: usize| {
            Pcg32::new(u64::from(seed) << 24 | part as u64, topic as u64).random::<u32>()
        };
        GUMBEL[choice.into_iter().fold(self.seed, draw) as usize % GUMBEL.len()]
    }

    pub fn note(&self, note: Note) {
        if let Some(notes) = &self.notes {
            notes.lock().expect("one thread plays a turn").push(note);
        }
    }

    /// Notes that `chosen` was preferred among `choices`, each with its score in logits.
    pub fn note_choice<const N: usize>(
        &self,
        topic: Topic,
        inputs: &[f32],
        choices: &[(f32, [f32; N])],
        chosen: usize,
        stake: f32,
    ) {
        if choices.len() < 2 || !self.is_practice() {
            return;
        }
        let best = choices.iter().map(|choice| choice.0).fold(f32::MIN, f32::max);
        let (mut usual, mut usual_score, mut total) = ([0.0; N], 0.0, 0.0);
        for (score, features) in choices {
            let likely = libm::expf(score - best);
            usual.iter_mut().zip(features).for_each(|(sum, figure)| *sum += likely * figure);
            usual_score += likely * (score - best);
            total += likely;
        }
        let (score, features) = &choices[chosen];
        let rarity = usual_score / total - (score - best);
        let direction = features.iter().zip(usual).map(|(own, all)| own - all / total).collect();
        self.note(Note { topic, inputs: inputs.into(), direction, stake, rarity });
    }

    pub fn take_notes(&self) -> Vec<Note> {
        let take = |notes: &Mutex<Vec<_>>| {
            std::mem::take(&mut *notes.lock().expect("one thread plays a turn"))
        };
        self.notes.as_ref().map(take).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_makes_a_choice_e_times_as_likely_for_each_logit() {
        let mut wins = [0.0_f32; 3];
        for seed in 0..30_000 {
            let liking = |choice: &u8| {
                f32::from(*choice)
                    + Exploration::without_notes(seed)
                        .noise(Topic::Builds, [7, 0, usize::from(*choice)])
            };
            wins[usize::from((0..3).max_by(|a, b| liking(a).total_cmp(&liking(b))).unwrap())] +=
                1.0;
        }
        for pair in wins.windows(2) {
            assert!((pair[1] / pair[0] - std::f32::consts::E).abs() < 0.2, "{wins:?}");
        }
    }

    #[test]
    fn a_note_points_from_the_usual_choice_to_the_one_made() {
        let exploration = Exploration::practice(1);
        let choices = [(libm::logf(3.0), [1.0, 0.0]), (0.0, [0.0, 2.0])];
        exploration.note_choice(Topic::Builds, &[], &choices, 1, 1.0);
        let [note] = &exploration.take_notes()[..] else { panic!("one choice makes one note") };
        assert!((note.direction[0] + 0.75).abs() < 1e-6 && (note.direction[1] - 1.5).abs() < 1e-6);
        assert!(note.rarity > 0.0);
    }
}
