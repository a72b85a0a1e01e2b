//! Advice on whether to start a capture now.

use tempi_rules::{Game, Hex, Unit, UnitKind};

use super::errands::{BUILDING, building};
use crate::assessment::{Assessment, SUMMARY, Summary};
use crate::network::{Note, Topic, joined};

const INPUTS: usize = SUMMARY + BUILDING + 7;
const _: () = assert!(matches!(Topic::Captures.shape(), (INPUTS, 1)));

/// What 1 in the network's answer is worth, as a share of the building's stake.
const TEMPERATURE: f32 = 0.12;

/// A capture that a unit could start in this turn.
pub(crate) struct Capture<'a> {
    pub unit: &'a Unit,
    pub hex: Hex,
    /// Whether it is the unit's errand.
    pub planned: bool,
    /// The script's guess at the chance that it holds.
    pub survives: f32,
    /// The quantity that it stands to lose in the enemy's next turn.
    pub damage: f32,
}

impl Capture<'_> {
    /// What to add to the script's score, in credits.
    pub fn advice(&self, game: &Game, assessment: &Assessment, summary: &Summary) -> f32 {
        let (inputs, temperature) = self.inputs(game, assessment, summary);
        let [answer] = summary.ask(Topic::Captures, &inputs, assessment.weights.heed_captures);
        temperature * (answer + self.noise(summary))
    }

    pub fn note(&self, game: &Game, assessment: &Assessment, summary: &Summary) {
        let Some(exploration) = &summary.exploration else { return };
        let (inputs, stake) = self.inputs(game, assessment, summary);
        // The slope of the logarithm of the logistic density.
        let direction = vec![libm::tanhf(self.noise(summary) / 2.0)];
        exploration.note(Note {
            topic: Topic::Captures,
            inputs: inputs.into(),
            direction,
            stake,
            rarity: 0.0,
        });
    }

    fn noise(&self, summary: &Summary) -> f32 {
        summary.exploration.as_ref().map_or(0.0, |exploration| {
            let noise = |dare| {
                exploration.noise(Topic::Captures, [self.unit.hex.index(), self.hex.index(), dare])
            };
            noise(1) - noise(0)
        })
    }

    fn inputs(
        &self,
        game: &Game,
        assessment: &Assessment,
        summary: &Summary,
    ) -> ([f32; INPUTS], f32) {
        let index = assessment.sites.partition_point(|site| site.hex < self.hex);
        let quantity = f32::from(self.unit.quantity);
        let capturer = [
            quantity / 5.0 - 1.5,
            f32::from(self.unit.kind != UnitKind::Trooper),
            2.0 * f32::from(self.planned) - 1.0,
            3.0 * self.survives - 2.0,
            (2.0 * self.damage / quantity).min(2.5),
            2.0 * f32::from(self.damage > 0.0),
            2.0 * f32::from(self.damage > quantity - 0.6),
        ];
        let site = building(game, assessment, summary, index, 0.0);
        (joined(&[&summary.figures, &site, &capturer]), TEMPERATURE * assessment.sites[index].stake)
    }
}
