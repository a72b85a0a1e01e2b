//! What a turn of practice adds to a unit's choice: noise, and a note of what was chosen.

use tempi_rules::Hex;

use super::{Mover, Order, OrderKind};
use crate::advice::orders::Terms;
use crate::network::Topic;
use crate::sense::Worth;

/// In practice, an order that is so many logits behind had next to no chance.
const HOPELESS: f32 = 4.0;

impl Mover<'_> {
    /// In practice, noise for the score of an order.
    #[inline]
    pub(super) fn noise(&self, to: Hex, kind: OrderKind) -> f32 {
        let Some((exploration, advice)) = self.assessment.practice().zip(self.advice.as_ref())
        else {
            return 0.0;
        };
        let kind = match kind {
            OrderKind::Wait => 0,
            OrderKind::Capture => 1,
            OrderKind::Repair => 2,
            OrderKind::Attack(target) => 3 + target.index(),
        };
        advice.temperature
            * exploration.noise(Topic::Orders, [self.unit.hex.index(), to.index(), kind])
    }

    /// In practice, notes that `chosen` was the best of [`Mover::orders`].
    pub fn note(&self, hexes: &[Hex], helpers: impl Fn(Hex) -> u8, chosen: &Order) {
        let Some((_, advice)) = self.assessment.practice().zip(self.advice.as_ref()) else {
            return;
        };
        let bar = chosen.score()
            - self.noise(chosen.to, chosen.kind)
            - (HOPELESS + 1.0) * advice.temperature;
        let mut rivals = Vec::new();
        self.orders(hexes, helpers, |order| {
            rivals.push((order, order.score()));
            bar
        });
        self.note_among(&rivals, chosen);
    }

    /// In practice, notes that `chosen` was the best of some orders, each with its score.
    pub fn note_among(&self, rivals: &[(Order, f32)], chosen: &Order) {
        let Self { game, assessment, .. } = *self;
        let (Some(exploration), Some(advice), Some(summary)) =
            (assessment.practice(), &self.advice, &assessment.summary)
        else {
            return;
        };
        let features = |order: &Order| {
            let mut terms = Terms {
                place: self.place(order.to),
                repairs: order.kind == OrderKind::Repair,
                risk: order.risk / advice.caution,
                ..Terms::default()
            };
            if let OrderKind::Attack(target) = order.kind
                && let Some(enemy) = game.unit(target)
            {
                let ((dealt, taken), Worth { point, life }) =
                    (self.exchange(order.to, enemy), assessment.worth(game, enemy));
                terms.attack = Some((
                    *enemy,
                    Worth { point: self.zeal() * point, life: self.zeal() * life },
                    dealt,
                ));
                terms.taken = self.worth.lost(taken);
            }
            advice.features(order.to, &terms)
        };
        let sober = |(order, score): &(Order, f32)| {
            (score - self.noise(order.to, order.kind)) / advice.temperature
        };
        let best = rivals.iter().map(sober).fold(f32::MIN, f32::max);
        let (mut choices, mut place) = (Vec::new(), None);
        for rival @ (order, _) in rivals {
            if order.kind == OrderKind::Capture {
                self.as_capture(order.to, self.capture(order.to).0).note(game, assessment, summary);
            }
            let is_chosen = (order.to, order.kind) == (chosen.to, chosen.kind);
            if is_chosen || sober(rival) > best - HOPELESS {
                place = place.or(is_chosen.then_some(choices.len()));
                choices.push((sober(rival), features(order)));
            }
        }
        if let Some(place) = place {
            exploration.note_choice(
                Topic::Orders,
                &advice.inputs,
                &choices,
                place,
                advice.temperature,
            );
        }
    }
}
