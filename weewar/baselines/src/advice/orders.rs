//! Advice on where one unit should go, and what it should attack.

use tempi_rules::{Class, Game, Hex, Stage, Terrain, Unit};

use super::influence::{INFLUENCES, Influence};
use crate::assessment::{Assessment, Errand, SUMMARY, Summary};
use crate::network::{Topic, balance, dot, joined, one_of, soon};
use crate::sense::{Axial, Damage, KINDS, TurnField, Worth};

const INPUTS: usize = SUMMARY + KINDS + 2 * INFLUENCES + 12;
const FEATURES: usize = GROUND + TARGET + 5;
const _: () = assert!(matches!(Topic::Orders.shape(), (INPUTS, FEATURES)));

const GOALS: usize = 6;
const GROUND: usize = GOALS + 2 * INFLUENCES + 9;
const TARGET: usize = 6;

/// What a weight of 1 adds to the factor on one of the script's own terms.
const LEAN: f32 = 0.1;

/// The parts of an order's score, as the script has them before any advice.
#[derive(Default)]
pub(crate) struct Terms {
    pub place: f32,
    pub repairs: bool,
    /// The target, what it is worth and what is done to it.
    pub attack: Option<(Unit, Worth, Damage)>,
    pub taken: f32,
    pub risk: f32,
}

/// The network's advice to one unit.
pub(crate) struct Advice<'a> {
    game: &'a Game,
    unit: Unit,
    pub inputs: [f32; INPUTS],
    /// The temperature: the credits that a score must gain to be e times as likely in practice.
    pub temperature: f32,
    /// Each way, with the turns from the unit's hex.
    goals: [Option<(&'a TurnField, f32)>; GOALS],
    foes: Influence,
    friends: Influence,
    /// How much there is left to capture.
    race: f32,
    ground: [f32; GROUND],
    target: [f32; TARGET],
    kill: f32,
    /// What any attack gains beyond its damage. The search works that out for itself.
    pub attack: f32,
    pub repair: f32,
    /// The factors on what an attack costs, and on the enemy's next turn.
    pub care: f32,
    pub caution: f32,
}

impl<'a> Advice<'a> {
    /// `way` is where the script sends the unit, and `post` where it would tip the balance most.
    pub fn new(
        game: &'a Game,
        assessment: &'a Assessment,
        summary: &Summary,
        unit: &Unit,
        errand: Option<&Errand>,
        [way, post]: [Option<&'a TurnField>; 2],
    ) -> Self {
        // The nearest building that is ours, the enemy's and nobody's.
        let mut nearest = [None::<&TurnField>; 3];
        for (index, site) in assessment.sites.iter().enumerate() {
            let row = assessment.distances.rough_march(unit.kind, index);
            let whose = game.owner(site.hex).map_or(2, |owner| usize::from(owner != assessment.me));
            if nearest[whose].is_none_or(|best| row.turns(unit.hex) < best.turns(unit.hex)) {
                nearest[whose] = Some(row);
            }
        }
        let (front, trip) =
            if errand.is_some() { (Some(assessment.front(game, unit)), way) } else { (way, None) };
        let goals = [front, trip, post, nearest[0], nearest[1], nearest[2]]
            .map(|row| Some((row?, row?.turns(unit.hex))).filter(|goal| goal.1 < TurnField::NEVER));
        let (foes, friends) = (
            Influence::of_foes(game, assessment, unit),
            Influence::of_friends(game, summary, unit),
        );
        let (at, worth) =
            (Axial::of(game.board(), unit.hex), assessment.worth(game, unit).at(unit.quantity));
        let site = errand.map(|errand| &assessment.sites[errand.site]);
        let own = [
            f32::from(unit.quantity) / 4.0 - 2.0,
            f32::from(unit.quantity <= 4),
            f32::from(unit.stage != Stage::Ready),
            site.map_or(0.0, |site| 2.0 * site.control),
            site.map_or(0.0, |site| f32::from(game.owner(site.hex).is_none())),
            balance(30.0 * worth, summary.strength),
        ];
        let around =
            [foes.at(at), friends.at(at)].map(|figures| figures.map(|figure| 0.3 * figure));
        let inputs = joined(&[
            &summary.figures,
            &one_of::<KINDS>(unit.kind.index()).map(|one| 2.0 * one),
            around.as_flattened(),
            &goals.map(|goal| goal.map_or(0.0, |goal| soon(goal.1))),
            &own,
        ]);
        let weights: [f32; FEATURES] = summary.ask(Topic::Orders, &inputs, 1.0);
        let temperature = 2.0 + 0.02 * worth;
        let (heed_ground, heed) = (assessment.weights.heed_ground, assessment.weights.heed_battle);
        let [.., kill, attack, repair, care, caution] = weights;
        Self {
            game,
            unit: *unit,
            inputs,
            temperature,
            goals,
            foes,
            friends,
            race: summary.figures[4],
            ground: std::array::from_fn(|index| heed_ground * weights[index]),
            target: std::array::from_fn(|index| heed * weights[GROUND + index]),
            kill: heed * kill,
            attack: heed * temperature * attack,
            repair: heed_ground * temperature * repair,
            care: (1.0 + heed * LEAN * care).max(0.1),
            caution: (1.0 + heed * LEAN * caution).max(0.1),
        }
    }

    /// What to add to the script's `place` for a hex.
    #[inline]
    pub fn place(&self, hex: Hex, place: f32) -> f32 {
        self.temperature * dot(&self.ground, &self.ground_features(hex, place))
    }

    /// What an enemy is worth to this unit.
    pub fn prize(&self, enemy: &Unit, worth: Worth) -> Worth {
        let factor = (1.0 + LEAN * dot(&self.target, &self.target_features(enemy))).max(0.1);
        Worth {
            point: factor * worth.point,
            life: (factor + LEAN * self.kill).max(0.0) * worth.life,
        }
    }

    /// How each weight bears on the score of an order, in logits.
    pub fn features(&self, hex: Hex, terms: &Terms) -> [f32; FEATURES] {
        let lean = LEAN / self.temperature;
        let (target, kill) = terms.attack.map_or(([0.0; TARGET], 0.0), |(enemy, worth, harm)| {
            let target =
                self.target_features(&enemy).map(|figure| lean * figure * worth.lost(harm));
            (target, lean * worth.life * harm.kill)
        });
        let action = [
            kill,
            f32::from(terms.attack.is_some()),
            f32::from(terms.repairs),
            -lean * terms.taken,
            -lean * terms.risk,
        ];
        joined(&[&self.ground_features(hex, terms.place), &target, &action])
    }

    #[inline]
    fn ground_features(&self, hex: Hex, place: f32) -> [f32; GROUND] {
        let Self { game, unit, .. } = self;
        let (terrain, at) = (game.board().terrain(hex), Axial::of(game.board(), hex));
        let progress =
            |(row, here): (&TurnField, f32)| 2.5 * (here - row.turns(hex)).clamp(-1.5, 1.5);
        let (foes, owner) = (self.foes.at(at), game.owner(hex));
        let cover = f32::from(terrain.defence_bonus(unit.class())) / 3.0;
        let ground = [
            LEAN * place / self.temperature,
            cover,
            0.4 * cover * foes[0],
            f32::from(hex == unit.hex),
            2.0 * f32::from(owner == Some(unit.owner) && terrain == Terrain::Base),
            2.0 * f32::from(owner == Some(unit.owner) && terrain != Terrain::Base),
            2.0 * f32::from(owner.is_some_and(|owner| owner != unit.owner)),
            2.0 * f32::from(owner.is_none() && terrain.is_building()),
            2.0 * f32::from(terrain == Terrain::Repairshop),
        ];
        let goals = self.goals.map(|goal| goal.map_or(0.0, progress));
        joined(&[&goals, &foes, &self.friends.at(at), &ground])
    }

    fn target_features(&self, enemy: &Unit) -> [f32; TARGET] {
        let ours = |hex| self.game.owner(hex) == Some(self.unit.owner);
        [
            1.0,
            f32::from(enemy.is_capturing()),
            f32::from(enemy.is_capturing() && ours(enemy.hex)),
            self.race * f32::from(enemy.kind.can_capture() && !enemy.is_capturing()),
            f32::from(enemy.kind.stats().range_max > 1),
            f32::from(enemy.class() == Class::Hard || enemy.class() == Class::Air),
        ]
    }
}
