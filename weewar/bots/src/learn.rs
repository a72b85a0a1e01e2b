//! Training the networks by practice: policy gradient, judged by the evaluation as it learns too.
//!
//! The script plays whole games and now and then takes a choice other than its best. Whatever it
//! chose in a turn is made likelier if its prospects then rise, and less likely if they fall.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tempi_rules::{Game, Map, Seat, SeededDice, Settings, SetupError};

use crate::advice::prospects::Prospects;
use crate::advice::{Network, Networks, Note, Topic, Trial};
use crate::script::{self, Outlook};
use crate::sense::Metric;
use crate::value::{self, standing};
use crate::Weights;

fn env(key: &str, default: f32) -> f32 {
    std::env::var(key).map_or(default, |value| value.parse().unwrap())
}

/// The share of games against the plain script, which keeps the learner from a style that beats
/// only itself.
const SPARRING: f64 = 0.35;

/// What a result loses with each round that it takes.
const HASTE: f32 = 0.992;

/// What one game teaches.
pub struct Lesson {
    /// By topic, the change of weights that it calls for.
    slopes: [Vec<f32>; Topic::ALL.len()],
    /// Against the plain script: how the learner fared, from -1 to 1.
    pub sparring: Option<f32>,
    pub stats: [f32; 12],
}

/// Networks in training, with the running averages of the Adam optimiser.
pub struct Learner {
    weights: Arc<Weights>,
    averages: [Vec<(f32, f32)>; Topic::ALL.len()],
    steps: i32,
}

/// One turn of one side, as the learner remembers it.
struct Memory {
    prospects: Prospects,
    /// The result that was expected, from -1 to 1.
    hope: f32,
    strength: f32,
    notes: Vec<Note>,
}

impl Learner {
    /// Starts from the networks of `weights`, or from blank ones if it has none.
    pub fn new(mut weights: Weights, seed: u64) -> Self {
        let mut rng = Pcg32::seed_from_u64(seed);
        weights.networks.get_or_insert_with(|| Arc::new(Topic::ALL.map(|topic| Network::blank(topic, &mut rng))));
        let averages = Topic::ALL.map(|topic| vec![(0.0, 0.0); Network::size(topic)]);
        Self { weights: Arc::new(weights), averages, steps: 0 }
    }

    /// The weights so far.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    fn networks(&self) -> &Networks {
        self.weights.networks.as_ref().expect("a learner has networks")
    }

    /// Plays one game.
    ///
    /// # Errors
    /// If the map cannot make a game for two.
    pub fn practise(&self, map: &Arc<Map>, work: u64, seed: u64) -> Result<Lesson, SetupError> {
        let mut rng = Pcg32::seed_from_u64(!seed);
        let mut settings = Settings::for_players(map, 2)?;
        let mut seats: Vec<Seat> = settings.seats.iter().copied().collect();
        seats.rotate_left(rng.random_range(0..2));
        let sparring = rng.random_bool(SPARRING);
        // Other credits make other openings, so that few maps teach more.
        settings.initial_credits.0 = (settings.initial_credits.0 + rng.random_range(0..150)).saturating_sub(50);
        if sparring || rng.random_ratio(1, 4) {
            settings.handicaps.insert(seats[0], if sparring && work > 0 { 25 } else { rng.random_range(0..20) });
        }
        let rounds = if rng.random_ratio(1, 8) { 60 } else { rng.random_range(18..36) };
        let (mut game, mut dice) = (Game::new(map.clone(), &settings)?, SeededDice::new(seed));
        let plain = Arc::new(Weights::SCRIPTED);
        let mut memories = [Vec::new(), Vec::new()];
        let lead = |game: &Game| standing(game, seats[0], seats[1]);
        while game.ending().is_none() && game.round() <= rounds && lead(&game).abs() < 1.0 {
            let side = usize::from(game.current() != seats[0]);
            if sparring && side == 1 {
                let outlook = Outlook::new(&game, plain.clone(), Metric::Turns);
                script::play_turn(&mut game, outlook, &mut dice);
                continue;
            }
            let trial = Arc::new(Trial::new(rng.random()));
            let outlook = Outlook::practising(&game, self.weights.clone(), trial.clone());
            let briefing = outlook.briefing.clone().expect("a learner has networks");
            let prospects = Prospects::new(&game, &outlook, &briefing, value::linear(&game, &outlook), sparring);
            let hope = libm::tanhf(0.5 * prospects.log_odds(&briefing));
            match work {
                0 => script::play_turn(&mut game, outlook, &mut dice),
                _ => crate::search::play_turn(&mut game, outlook, work, &mut rng, &mut dice),
            }
            memories[side].push(Memory { prospects, hope, strength: briefing.strength, notes: trial.take_notes() });
        }
        let result = lead(&game);
        let mut lesson = Lesson {
            slopes: Topic::ALL.map(|topic| vec![0.0; Network::size(topic)]),
            sparring: sparring.then_some(result),
            stats: [0.0; 12],
        };
        for (memories, result) in memories.iter().zip([result, -result]) {
            // A game that was cut short is judged half by the evaluation, which sees more.
            let hope = memories.last().filter(|_| result.abs() < 1.0).map_or(result, |last| last.hope);
            self.review(memories, 0.5 * (result + hope), &mut lesson);
        }
        Ok(lesson)
    }

    /// Goes back through one side's turns, crediting each with the surprises that followed it.
    fn review(&self, memories: &[Memory], result: f32, lesson: &mut Lesson) {
        // By topic, how much of the credit for a round's surprise goes on to the round before.
        let (a, b) = (env("LO", 0.7), env("LB", 0.9));
 let curiosity = env("K", 0.2);
        let patience = [a, b, 0.75, b, 0.85];
        let (mut next, mut credit) = (result, [0.0; Topic::ALL.len()]);
        for memory in memories.iter().rev() {
            for (credit, patience) in credit.iter_mut().zip(patience) {
                *credit = HASTE * (next + patience * *credit) - memory.hope;
            }
            lesson.stats[0] += (next - memory.hope).powi(2);
            lesson.stats[1] += 1.0;
            next = memory.hope;
            let mut nudge = |topic: Topic, situation: &[f32], direction: &[f32], credit: f32| {
                let index = topic as usize;
                lesson.stats[2 + 2 * index] += direction.iter().map(|x| x * x).sum::<f32>();
                lesson.stats[3 + 2 * index] += 1.0;
                self.networks()[index].nudge(situation, direction, credit, &mut lesson.slopes[index]);
            };
            nudge(Topic::Prospects, &memory.prospects.situation, &[1.0], credit[Topic::Prospects as usize]);
            for note in &memory.notes {
                // A small decision in a great war is mostly noise.
                let weight = (1000.0 * note.stake / memory.strength).sqrt();
                // Rare choices get a little credit, or they would soon never be tried.
                let notch = 4.5 * note.stake / memory.strength * (1.05 - memory.hope * memory.hope);
                let credit = credit[note.topic as usize] + curiosity * notch * note.rarity;
                nudge(note.topic, &note.situation, &note.direction, weight * credit);
            }
        }
    }

    /// Changes the networks as some games call for. `rate` is about how far each weight moves.
    pub fn learn(&mut self, lessons: &[Lesson], rate: f32) {
        const MEMORY: (f32, f32) = (0.9, 0.998);
        let decay = env("WD", 0.02);
        self.steps += 1;
        let mut networks = self.networks().clone();
        let warmth = 1.0 - libm::powf(MEMORY.1, self.steps as f32);
        for (topic, (network, averages)) in networks.iter_mut().zip(&mut self.averages).enumerate() {
            for (index, (weight, (mean, square))) in network.weights.iter_mut().zip(averages).enumerate() {
                let slope: f32 = lessons.iter().map(|lesson| lesson.slopes[topic][index]).sum();
                *mean += (1.0 - MEMORY.0) * (slope - *mean);
                *square += (1.0 - MEMORY.1) * (slope * slope - *square);
                *weight += rate * (*mean / ((*square / warmth).sqrt() + 1e-2) - decay * *weight);
            }
        }
        Arc::make_mut(&mut self.weights).networks = Some(Arc::new(networks));
    }
}
