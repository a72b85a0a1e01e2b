//! Advice on whether to start a capture now.

use tempi_rules::{Game, Hex, Unit, UnitKind};

use super::errands::{BUILDING, building};
use crate::network::{Note, Topic, joined};
use crate::outlook::{Briefing, Outlook, WAR};

const SITUATION: usize = WAR + BUILDING + 7;
const _: () = assert!(matches!(Topic::Captures.shape(), (SITUATION, 1)));

/// A notch of the network's answer, as a share of the building's stake.
const NOTCH: f32 = 0.12;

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
    pub fn advice(&self, game: &Game, outlook: &Outlook, briefing: &Briefing) -> f32 {
        let (situation, notch) = self.situation(game, outlook, briefing);
        let [answer] = briefing.ask(Topic::Captures, &situation, outlook.weights.heed_captures);
        notch * (answer + self.whim(briefing))
    }

    pub fn note(&self, game: &Game, outlook: &Outlook, briefing: &Briefing) {
        let Some(trial) = &briefing.trial else { return };
        let (situation, stake) = self.situation(game, outlook, briefing);
        // The slope of the logarithm of the logistic density.
        let direction = vec![libm::tanhf(self.whim(briefing) / 2.0)];
        trial.note(Note {
            topic: Topic::Captures,
            situation: situation.into(),
            direction,
            stake,
            rarity: 0.0,
        });
    }

    fn whim(&self, briefing: &Briefing) -> f32 {
        briefing.trial.as_ref().map_or(0.0, |trial| {
            let whim =
                |dare| trial.whim(Topic::Captures, [self.unit.hex.index(), self.hex.index(), dare]);
            whim(1) - whim(0)
        })
    }

    fn situation(
        &self,
        game: &Game,
        outlook: &Outlook,
        briefing: &Briefing,
    ) -> ([f32; SITUATION], f32) {
        let index = outlook.sites.partition_point(|site| site.hex < self.hex);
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
        let site = building(game, outlook, briefing, index, 0.0);
        (joined(&[&briefing.war, &site, &capturer]), NOTCH * outlook.sites[index].stake)
    }
}
