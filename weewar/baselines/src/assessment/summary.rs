//! What every network is told about the war as a whole.

use std::sync::Arc;

use tempi_rules::{Class, Game, Seat, Terrain, Unit, UnitKind};

use super::Assessment;
use crate::network::{Exploration, Networks, Topic, balance, dot, soon};
use crate::sense::{Axial, KINDS, TurnField};

pub(crate) const SUMMARY: usize = 16;

/// The networks never saw a lead beyond the first of these. By the second they have no say.
const TRUSTED_LEAD: (f32, f32) = (3.0, 5.0);

/// The turns in which one side can get to a building.
#[derive(Clone, Copy)]
pub(crate) struct Race {
    pub capturer: f32,
    /// A capturer that is yet to be built.
    pub recruit: f32,
    /// Any unit that is not capturing.
    pub fighter: f32,
    /// The same, leaving out the nearest.
    pub second_fighter: f32,
}

/// Each pair is ours, then all enemies'.
pub(crate) struct Summary {
    pub networks: Arc<Networks>,
    pub exploration: Option<Arc<Exploration>>,
    /// From 1 down to 0 in a game that is won.
    trust: f32,
    pub figures: [f32; SUMMARY],
    /// By site.
    pub races: Vec<[Race; 2]>,
    /// By kind, in credits.
    pub armies: [[f32; KINDS]; 2],
    /// Our units where the turn found them, so that advice does not hang on who has moved yet.
    pub friends: Vec<(Axial, Unit)>,
    /// Both sides' armies and a few turns of their income.
    pub strength: f32,
}

impl Summary {
    pub fn new(
        game: &Game,
        assessment: &Assessment,
        networks: Arc<Networks>,
        exploration: Option<Arc<Exploration>>,
    ) -> Self {
        let (board, me) = (game.board(), assessment.me);
        let mut armies = [[0.0; KINDS]; 2];
        for unit in active(game) {
            armies[usize::from(unit.owner != me)][unit.kind.index()] +=
                (unit.kind.cost().0 * u32::from(unit.quantity)) as f32 / 10.0;
        }
        let income = |seat: Seat| game.income(seat).0 as f32;
        let rival = game.players().filter(|&seat| seat != me).map(income).fold(0.0, f32::max);
        let totals = armies.map(|army| army.iter().sum::<f32>());
        let strength = 800.0 + totals[0] + totals[1] + 4.0 * (income(me) + rival);
        let share = |side: usize, has: fn(UnitKind) -> bool| {
            2.0 * dot(&armies[side], &UnitKind::ALL.map(|kind| has(kind).into()))
                / (200.0 + totals[side])
        };
        let races = races(game, assessment);
        let unowned = board.buildings().iter().filter(|&&hex| game.owner(hex).is_none()).count();
        let contact = races.iter().map(|[ours, theirs]| ours.fighter + theirs.fighter);
        let figures = [
            1.5 * balance(assessment.lead, 1.0),
            (game.round() as f32 / 20.0).min(2.0) - 0.7,
            3.0 / (1.0 + game.round() as f32) - 0.3,
            2.0 * unowned as f32 / board.buildings().len().max(1) as f32 - 0.5,
            (unowned as f32 * 4.0 * assessment.pay / strength).min(2.0),
            1.5 * balance(50.0 + income(me), 50.0 + rival),
            balance(strength, 6000.0),
            balance(assessment.pay, 100.0),
            (assessment.hemmed_in[0] / 6.0).min(2.0),
            soon(contact.fold(TurnField::NEVER, f32::min)) - 1.0,
            share(0, UnitKind::can_capture) - 0.7,
            share(0, |kind| kind.stats().range_max > 1),
            share(1, UnitKind::can_capture) - 0.7,
            share(1, |kind| kind.stats().range_max > 1),
            share(1, |kind| kind.class() == Class::Air),
            balance(assessment.budget, 100.0),
        ];
        let (sure, none) = TRUSTED_LEAD;
        Self {
            networks,
            exploration,
            trust: ((none - assessment.lead) / (none - sure)).clamp(0.0, 1.0),
            figures,
            races,
            armies,
            friends: game.units_of(me).map(|unit| (Axial::of(board, unit.hex), *unit)).collect(),
            strength,
        }
    }

    /// A network's answer, times how much it is to be heeded.
    pub fn ask<const N: usize>(&self, topic: Topic, inputs: &[f32], heed: f32) -> [f32; N] {
        self.networks[topic as usize].answer(inputs).map(|weight| heed * self.trust * weight)
    }

    /// The place of the best choice, given the script's score in logits and the features of each.
    ///
    /// `key` tells this decision from the others of the turn.
    pub fn choose<const N: usize>(
        &self,
        (topic, key): (Topic, usize),
        inputs: &[f32],
        mut choices: Vec<(f32, [f32; N])>,
        heed: f32,
        stake: f32,
    ) -> usize {
        let weights = self.ask::<N>(topic, inputs, heed);
        for (score, features) in &mut choices {
            *score += dot(&weights, features);
        }
        let liking = |index: usize| {
            choices[index].0
                + self
                    .exploration
                    .as_ref()
                    .map_or(0.0, |exploration| exploration.noise(topic, [key, 0, index]))
        };
        let best = (0..choices.len()).max_by(|&a, &b| liking(a).total_cmp(&liking(b))).unwrap_or(0);
        if let Some(exploration) = &self.exploration {
            exploration.note_choice(topic, inputs, &choices, best, stake);
        }
        best
    }
}

/// The units that can still move and shoot.
pub(crate) fn active(game: &Game) -> impl Iterator<Item = &Unit> {
    game.units().iter().filter(|unit| game.is_playing(unit.owner) && !unit.is_capturing())
}

fn races(game: &Game, assessment: &Assessment) -> Vec<[Race; 2]> {
    let home = |&hex| {
        let owner = game.owner(hex).filter(|&owner| game.is_playing(owner))?;
        (game.board().terrain(hex) == Terrain::Base).then_some((hex, owner != assessment.me))
    };
    let homes: Vec<_> = game.board().buildings().iter().filter_map(home).collect();
    let units: Vec<_> = active(game).collect();
    let race = |site| {
        let never = TurnField::NEVER;
        let mut race =
            [Race { capturer: never, recruit: never, fighter: never, second_fighter: never }; 2];
        let way = |kind| assessment.distances.rough_march(kind, site);
        for unit in &units {
            let side = &mut race[usize::from(unit.owner != assessment.me)];
            let turns = way(unit.kind).turns(unit.hex);
            if unit.kind.can_capture() {
                side.capturer = side.capturer.min(turns);
            }
            side.second_fighter = side.second_fighter.min(side.fighter.max(turns));
            side.fighter = side.fighter.min(turns);
        }
        let (walking, hovering) = (way(UnitKind::Trooper), way(UnitKind::Hovercraft));
        for &(hex, hostile) in &homes {
            // A Hovercraft takes some saving for.
            let turns = 1.0 + walking.turns(hex).min(hovering.turns(hex) + 3.0);
            race[usize::from(hostile)].recruit = race[usize::from(hostile)].recruit.min(turns);
        }
        race
    };
    (0..assessment.sites.len()).map(race).collect()
}
