//! What a turn of practice adds to a unit's choice: whims, and a note of what was chosen.

use tempi_rules::Hex;

use super::{Deed, Mover, Order};
use crate::advice::orders::Terms;
use crate::network::Topic;
use crate::sense::Worth;

/// In practice, an order that is so many notches behind had next to no chance.
const HOPELESS: f32 = 4.0;

impl Mover<'_> {
    /// In practice, a random liking for an order.
    #[inline]
    pub(super) fn whim(&self, to: Hex, deed: Deed) -> f32 {
        let Some((trial, advice)) = self.outlook.practice().zip(self.advice.as_ref()) else {
            return 0.0;
        };
        let deed = match deed {
            Deed::Wait => 0,
            Deed::Capture => 1,
            Deed::Repair => 2,
            Deed::Attack(target) => 3 + target.index(),
        };
        advice.notch * trial.whim(Topic::Orders, [self.unit.hex.index(), to.index(), deed])
    }

    /// In practice, notes that `chosen` was the best of [`Mover::orders`].
    pub fn note(&self, hexes: &[Hex], helpers: impl Fn(Hex) -> u8, chosen: &Order) {
        let Some((_, advice)) = self.outlook.practice().zip(self.advice.as_ref()) else { return };
        let bar =
            chosen.score() - self.whim(chosen.to, chosen.deed) - (HOPELESS + 1.0) * advice.notch;
        let mut rivals = Vec::new();
        self.orders(hexes, helpers, |order| {
            rivals.push((order, order.score()));
            bar
        });
        self.note_among(&rivals, chosen);
    }

    /// In practice, notes that `chosen` was the best of some orders, each with its score.
    pub fn note_among(&self, rivals: &[(Order, f32)], chosen: &Order) {
        let Self { game, outlook, .. } = *self;
        let (Some(trial), Some(advice), Some(briefing)) =
            (outlook.practice(), &self.advice, &outlook.briefing)
        else {
            return;
        };
        let traits = |order: &Order| {
            let mut terms = Terms {
                place: self.place(order.to),
                repairs: order.deed == Deed::Repair,
                risk: order.risk / advice.caution,
                ..Terms::default()
            };
            if let Deed::Attack(target) = order.deed
                && let Some(enemy) = game.unit(target)
            {
                let ((dealt, taken), Worth { point, life }) =
                    (self.exchange(order.to, enemy), outlook.worth(game, enemy));
                terms.attack = Some((
                    *enemy,
                    Worth { point: self.zeal() * point, life: self.zeal() * life },
                    dealt,
                ));
                terms.taken = self.worth.lost(taken);
            }
            advice.traits(order.to, &terms)
        };
        let sober = |(order, score): &(Order, f32)| {
            (score - self.whim(order.to, order.deed)) / advice.notch
        };
        let best = rivals.iter().map(sober).fold(f32::MIN, f32::max);
        let (mut choices, mut place) = (Vec::new(), None);
        for rival @ (order, _) in rivals {
            if order.deed == Deed::Capture {
                self.as_capture(order.to, self.capture(order.to).0).note(game, outlook, briefing);
            }
            let is_chosen = (order.to, order.deed) == (chosen.to, chosen.deed);
            if is_chosen || sober(rival) > best - HOPELESS {
                place = place.or(is_chosen.then_some(choices.len()));
                choices.push((sober(rival), traits(order)));
            }
        }
        if let Some(place) = place {
            trial.note_choice(Topic::Orders, &advice.situation, &choices, place, advice.notch);
        }
    }
}
