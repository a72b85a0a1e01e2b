//! Training the networks by practice: policy gradient, judged by the evaluation as it learns too.
//!
//! The bot plays whole games and now and then takes a choice other than its best. Whatever it
//! chose in a turn is made likelier if its prospects then rise, and less likely if they fall.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tempi_baselines::Weights;
use tempi_baselines::unstable::{self as baseline, Network, Networks, PracticeTurn, Topic};
use tempi_bots::BotSpec;
use tempi_rules::{Game, Seat, SeededDice, SetupError};

use super::games::{EFFORT, Scenario, standing};

/// The share of games against the plain script, which keeps the learner from a style that beats
/// only itself.
const SPARRING: f64 = 0.35;

/// The rounds of a long game. The others are cut short, as their openings teach more for the time.
const LONG: u32 = 70;

/// What is left of a result for each round that it takes.
const DISCOUNT: f32 = 0.992;

/// By topic, how much of the credit for a round's surprise goes on to the round before. A move soon
/// shows its worth; a build or an errand takes long.
const LAMBDA: [f32; Topic::ALL.len()] = [0.7, 0.9, 0.75, 0.9, 0.85];

/// The bonus for a rare choice, in logits for each nat. Without it, it would soon never be tried.
const ENTROPY_BONUS: f32 = 0.2;

/// About how much the result of an even game moves with a lead, as a share of both sides' strength.
const RESULT_PER_STRENGTH: f32 = 4.5;

/// How strongly each weight is drawn to 0.
const WEIGHT_DECAY: f32 = 0.02;

/// The gradients from one game.
pub(super) struct Gradients {
    /// By topic, the change of weights that it calls for.
    gradient: [Vec<f32>; Topic::ALL.len()],
}

/// Networks in training, with the running averages of the Adam optimiser.
pub(super) struct Learner {
    weights: Arc<Weights>,
    /// For each turn, if the search plays and not the script.
    work: Option<u64>,
    averages: [Vec<(f32, f32)>; Topic::ALL.len()],
    steps: i32,
}

/// The result that was expected as a turn began, from -1 to 1.
fn expected(turn: &PracticeTurn) -> f32 {
    libm::tanhf(0.5 * turn.log_odds)
}

impl Learner {
    /// Starts from the networks of `weights`, or from blank ones if it has none.
    pub fn new(bot: &BotSpec, mut weights: Weights, seed: u64) -> Self {
        let mut rng = Pcg32::seed_from_u64(seed);
        if baseline::networks(&weights).is_none() {
            let blank = Topic::ALL.map(|topic| Network::blank(topic, &mut rng));
            baseline::set_networks(&mut weights, blank);
        }
        let averages = Topic::ALL.map(|topic| vec![(0.0, 0.0); Network::size(topic)]);
        let work =
            bot.tempi1_level().and_then(baseline::work).map(|work| (work as f32 * EFFORT) as u64);
        Self { weights: Arc::new(weights), work, averages, steps: 0 }
    }

    /// The weights so far.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    fn networks(&self) -> &Networks {
        baseline::networks(&self.weights).expect("a learner has networks")
    }

    /// A game and its two seats, the learner's first.
    fn set_up(
        &self,
        scenario: &Scenario,
        sparring: bool,
        rng: &mut Pcg32,
    ) -> Result<(Game, Vec<Seat>), SetupError> {
        let mut settings = scenario.settings()?;
        let mut seats: Vec<Seat> = settings.seats.iter().copied().collect();
        seats.rotate_left(rng.random_range(0..2));
        // Other credits make other openings, so that few maps teach more.
        settings.initial_credits.0 =
            (settings.initial_credits.0 + rng.random_range(0..150)).saturating_sub(50);
        // A close game teaches most, so the plain script gets odds.
        if sparring || rng.random_ratio(1, 4) {
            let handicap =
                if sparring && self.work.is_some() { 25 } else { rng.random_range(0..20) };
            settings.handicaps.insert(seats[0], handicap);
        }
        Ok((Game::new(scenario.map.clone(), &settings)?, seats))
    }

    /// Plays one game.
    ///
    /// # Errors
    /// If the map cannot make a game for two.
    pub fn practise(&self, scenario: &Scenario, seed: u64) -> Result<Gradients, SetupError> {
        let mut rng = Pcg32::seed_from_u64(!seed);
        let sparring = rng.random_bool(SPARRING);
        let (mut game, seats) = self.set_up(scenario, sparring, &mut rng)?;
        let rounds = if rng.random_ratio(1, 5) { LONG } else { rng.random_range(18..36) };
        let mut dice = SeededDice::new(seed);
        let mut turns = [Vec::new(), Vec::new()];
        let lead = |game: &Game| standing(game, seats[0], seats[1]);
        while game.ending().is_none() && game.round() <= rounds && lead(&game).abs() < 1.0 {
            let side = usize::from(game.current() != seats[0]);
            if sparring && side == 1 {
                baseline::play_scripted_turn(&mut game, &mut dice);
                continue;
            }
            turns[side].push(baseline::play_practice_turn(
                &mut game,
                &self.weights,
                self.work,
                sparring,
                &mut rng,
                &mut dice,
            ));
        }
        let result = lead(&game);
        let mut gradients =
            Gradients { gradient: Topic::ALL.map(|topic| vec![0.0; Network::size(topic)]) };
        for (turns, result) in turns.iter().zip([result, -result]) {
            // The evaluation sees more than the standing does, but a lead that lasts so long is a draw.
            let last = turns.last().filter(|_| result.abs() < 1.0).map_or(result, expected);
            let result = if game.round() > LONG { 0.3 * result } else { 0.3 * result + 0.7 * last };
            self.review(turns, result, &mut gradients);
        }
        Ok(gradients)
    }

    /// Goes back through one side's turns, crediting each with the surprises that followed it.
    fn review(&self, turns: &[PracticeTurn], result: f32, gradients: &mut Gradients) {
        let (mut next, mut credit) = (result, [0.0; Topic::ALL.len()]);
        for turn in turns.iter().rev() {
            let expected = expected(turn);
            for (credit, lambda) in credit.iter_mut().zip(LAMBDA) {
                *credit = DISCOUNT * (next + lambda * *credit) - expected;
            }
            next = expected;
            let mut add = |topic: Topic, inputs: &[f32], direction: &[f32], credit: f32| {
                let index = topic as usize;
                self.networks()[index].add_gradient(
                    inputs,
                    direction,
                    credit,
                    &mut gradients.gradient[index],
                );
            };
            add(Topic::Prospects, &turn.inputs, &[1.0], credit[Topic::Prospects as usize]);
            for note in &turn.notes {
                // A small decision in a great war is mostly noise.
                let weight = (1000.0 * note.stake / turn.strength).sqrt();
                let temperature =
                    RESULT_PER_STRENGTH * note.stake / turn.strength * (1.05 - expected * expected);
                let credit =
                    credit[note.topic as usize] + ENTROPY_BONUS * temperature * note.rarity;
                add(note.topic, &note.inputs, &note.direction, weight * credit);
            }
        }
    }

    /// Changes the networks as some games call for. `rate` is about how far each weight moves.
    pub fn learn(&mut self, batch: &[Gradients], rate: f32) {
        const BETAS: (f32, f32) = (0.9, 0.998);
        self.steps += 1;
        let mut networks = self.networks().clone();
        let bias_correction = 1.0 - libm::powf(BETAS.1, self.steps as f32);
        for (topic, (network, averages)) in networks.iter_mut().zip(&mut self.averages).enumerate()
        {
            for (index, (weight, (mean, square))) in
                network.weights.iter_mut().zip(averages).enumerate()
            {
                let slope: f32 =
                    batch.iter().map(|gradients| gradients.gradient[topic][index]).sum();
                *mean += (1.0 - BETAS.0) * (slope - *mean);
                *square += (1.0 - BETAS.1) * (slope * slope - *square);
                *weight += rate
                    * (*mean / ((*square / bias_correction).sqrt() + 1e-2)
                        - WEIGHT_DECAY * *weight);
            }
        }
        baseline::set_networks(Arc::make_mut(&mut self.weights), networks);
    }
}
