//! The model in training, its past selves, and the schedule that it learns by.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;
use tempi_baselines::{Scripted, Weights};
use tempi_champion::model::Model;
use tempi_rules::SetupError;

use super::episode::{self, Player};
use super::lesson::Lesson;
use super::optimiser::Optimiser;
use super::setup::Maps;

/// The games between two changes of the weights.
const GAMES_A_STEP: u32 = 16;

/// The first steps, in which the policy learns to play as `tempi1` does without its search.
const IMITATION_STEPS: u32 = 400;
/// The games of each of those steps, which are slow and teach much.
const IMITATION_GAMES: u32 = 4;

/// How far a weight of the policy and one of the evaluation move in a step, before the rates fall.
const POLICY_RATE: f32 = 0.002;
const EVALUATION_RATE: f32 = 0.0008;

/// The same two as imitation begins.
const IMITATION_RATES: [f32; 2] = [0.006, 0.003];

/// The reward for varied choices, against the usual advantage of a turn.
const ENTROPY: f32 = 0.012;

/// The past selves that are kept, and the steps between two.
const LEAGUE: usize = 6;
const LEAGUE_EVERY: u32 = 150;

/// The percentages of its income that the learner goes without, so that `scripted` is a match for it.
const SCRIPTED_HANDICAP: std::ops::RangeInclusive<u8> = 10..=50;

/// The rounds of a game in the arena.
const FULL_LENGTH: u32 = 100;

/// Whom the learner plays. The bots keep it from a style that beats only itself.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opponent {
    Itself,
    Past,
    /// `tempi1` without its search.
    Teacher,
    /// `scripted`, with more income than the learner.
    Scripted,
    /// `scripted` on even terms, in a game of full length.
    ScriptedToTheEnd,
}

impl Opponent {
    /// Ending a game that is won matters only once the learner wins games, so that comes `late`.
    fn draw(late: bool, rng: &mut Pcg32) -> Self {
        match rng.random_range(0..100) {
            0..10 if late => Self::ScriptedToTheEnd,
            0..45 => Self::Itself,
            45..55 => Self::Past,
            55..90 => Self::Teacher,
            _ => Self::Scripted,
        }
    }
}

/// Gradients are added up as whole numbers of this size, so the order of adding makes no difference.
const GRAIN: f32 = 1.0 / 65_536.0;

/// All that a run has learned so far.
pub(super) struct Learner {
    pub model: Model,
    league: Vec<Model>,
    optimiser: Optimiser,
    /// The steps that it has taken.
    pub step: u32,
    /// The steps of imitation, and those of practice that follow.
    phases: [u32; 2],
    seed: u64,
}

/// The gradient of some games, as multiples of [`GRAIN`]. That of no games is empty.
#[derive(Default)]
pub(super) struct Gradient(pub Vec<i64>);

impl Gradient {
    pub fn add(mut self, other: Self) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(other.0).for_each(|(sum, more)| *sum = sum.wrapping_add(more));
        self
    }
}

impl Learner {
    /// A model with small random weights, which is to practise for about so many games.
    pub fn new(games: u32, seed: u64) -> Self {
        let (mut model, mut rng) = (Model::zeros(), Pcg32::seed_from_u64(seed));
        for (layer, name) in model.layers_mut().zip(Model::LAYERS) {
            let is_last = name.ends_with("output") || name.ends_with("direct");
            let most = if is_last { 0.1 } else { 1.7 } / (layer.rows() as f32).sqrt();
            layer.weights.iter_mut().for_each(|weight| *weight = rng.random_range(-most..most));
        }
        let practice = games.div_ceil(GAMES_A_STEP);
        let phases = [IMITATION_STEPS.min(practice), practice];
        Self {
            league: vec![model.clone(); LEAGUE],
            optimiser: Optimiser::new(&model),
            model,
            step: 0,
            phases,
            seed,
        }
    }

    pub fn last_step(&self) -> u32 {
        self.phases[0] + self.phases[1]
    }

    /// 1 until half of the practice is over. Then it falls to 0, and the rates and the entropy with it.
    fn left(&self) -> f32 {
        ((self.last_step() - self.step) as f32 / (0.5 * self.phases[1] as f32)).min(1.0)
    }

    /// All that it keeps but for its step, for a checkpoint.
    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let models = [&mut self.model].into_iter().chain(&mut self.league);
        let weights = models.flat_map(Model::layers_mut).flat_map(|layer| &mut layer.weights);
        weights.chain(self.optimiser.numbers_mut())
    }

    fn imitates(&self) -> bool {
        self.step < self.phases[0]
    }

    /// Plays those of this step's games whose numbers are `wanted`.
    pub fn play(
        &self,
        maps: &Maps,
        wanted: impl Fn(u32) -> bool + Sync,
    ) -> Result<Gradient, SetupError> {
        let games = if self.imitates() { IMITATION_GAMES } else { GAMES_A_STEP };
        let played = (0..games).into_par_iter().filter(|&number| wanted(number));
        played
            .map(|number| self.play_one(maps, number))
            .try_reduce(Gradient::default, |a, b| Ok(a.add(b)))
    }

    fn play_one(&self, maps: &Maps, number: u32) -> Result<Gradient, SetupError> {
        let mut rng = Pcg32::seed_from_u64(
            self.seed.rotate_left(40) ^ u64::from(self.step) << 8 ^ u64::from(number),
        );
        let opponent = if self.imitates() {
            Opponent::Teacher
        } else {
            Opponent::draw(self.left() < 1.0, &mut rng)
        };
        let mut setup = maps.set_up(&mut rng)?;
        let mut seats: Vec<_> = setup.game.players().collect();
        let first = rng.random_range(0..seats.len());
        seats.rotate_left(first);
        if opponent == Opponent::ScriptedToTheEnd {
            (setup.rounds, setup.played_out) = (FULL_LENGTH, true);
        }
        if opponent == Opponent::Scripted && seats.len() == 2 {
            setup.handicap(seats[0], rng.random_range(SCRIPTED_HANDICAP))?;
        }
        let teacher = || Scripted::new(Weights::default());
        let past = self.league.choose(&mut rng).expect("the league is never empty");
        let player = |(place, seat)| match opponent {
            _ if self.imitates() => (seat, Player::Teacher(teacher())),
            Opponent::Teacher if place > 0 => (seat, Player::Sparring(teacher())),
            Opponent::Scripted | Opponent::ScriptedToTheEnd if place > 0 => {
                (seat, Player::Sparring(Scripted::new(Weights::SCRIPTED)))
            }
            Opponent::Past if place > 0 => (seat, Player::Past(past)),
            _ => (seat, Player::Learner),
        };
        let mut players: Vec<_> = seats.into_iter().enumerate().map(player).collect();
        let mut lesson = Lesson::new(&self.model);
        episode::play(setup, &mut players, &mut lesson, &mut rng);
        // Against a weak opponent with more income, the evaluation would learn that income does not matter.
        let gradient =
            lesson.finish(ENTROPY * (0.3 + 0.7 * self.left()), opponent != Opponent::Scripted);
        let slopes = gradient.layers().flat_map(|layer| &layer.weights);
        Ok(Gradient(slopes.map(|slope| (slope / GRAIN) as i64).collect()))
    }

    /// Changes the weights as all of this step's games call for.
    pub fn learn(&mut self, sum: &Gradient) {
        let mut gradient = Model::zeros();
        let slopes = gradient.layers_mut().flat_map(|layer| &mut layer.weights);
        slopes.zip(&sum.0).for_each(|(slope, &sum)| *slope = sum as f32 * GRAIN);
        let (imitates, step, left) = (self.imitates(), self.step as f32, self.left());
        let imitation = self.phases[0] as f32;
        let rate = |name: &str| match name.starts_with("evaluation") {
            true if imitates => IMITATION_RATES[1] * (1.25 - step / imitation),
            false if imitates => {
                IMITATION_RATES[0] * (step / 10.0).min(1.0) * (1.15 - step / imitation)
            }
            true => EVALUATION_RATE * (0.05 + 0.95 * left),
            false => POLICY_RATE * (0.05 + 0.95 * left) * ((step - imitation) / 40.0).min(1.0),
        };
        self.optimiser.step(&mut self.model, &gradient, self.step, rate);
        self.step += 1;
        if imitates {
            self.league.fill(self.model.clone());
        } else if self.step.is_multiple_of(LEAGUE_EVERY) {
            // Each place is renewed half as often as the one before, so there are selves of all ages.
            let place = (self.step / LEAGUE_EVERY).trailing_zeros() as usize;
            self.league[place.min(LEAGUE - 1)] = self.model.clone();
        }
    }
}
