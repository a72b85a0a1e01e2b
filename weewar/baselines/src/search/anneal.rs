//! Improving a plan by small changes, some of which may at first be for the worse.

use rand::RngExt;
use rand_pcg::Pcg32;
use tempi_rules::Hex;

use super::budget::Budget;
use super::problem::{Choice, MOST_PIECES, Problem};
use super::score::{Plan, Scorer};
use crate::script::{Order, OrderKind};

/// How many pieces one change may push out of their hexes, one after the other.
const KNOCK_ON: u32 = 3;

impl Plan {
    /// The plan nearest to `orders`, which name each unit by its hex. Other units stay.
    pub fn from_orders(problem: &Problem, orders: &[(Hex, Order)]) -> Self {
        let pieces = &problem.pieces;
        let find = |piece: usize, to, kind| {
            pieces[piece]
                .choices
                .iter()
                .position(|choice| (choice.order.to, choice.order.kind) == (to, kind))
        };
        let mut plan =
            Self { picks: [0; MOST_PIECES], priority: std::array::from_fn(|piece| piece as u8) };
        for (index, piece) in pieces.iter().enumerate() {
            plan.picks[index] =
                find(index, piece.unit.hex, OrderKind::Wait).expect("staying is always kept") as u8;
        }
        // A unit whose hex is not yet free gets a second try once the others have moved.
        for (from, order) in orders.iter().chain(orders) {
            let Some(piece) = pieces.iter().position(|piece| piece.unit.hex == *from) else {
                continue;
            };
            let Some(pick) =
                find(piece, order.to, order.kind).or(find(piece, order.to, OrderKind::Wait))
            else {
                continue;
            };
            let mut next = plan;
            next.picks[piece] = pick as u8;
            if next.holder(problem, order.to, piece).is_none() && next.sequence(problem).is_some() {
                plan = next;
            }
        }
        plan.priority[..pieces.len()].sort_by_key(|&piece| {
            let unit = &pieces[usize::from(piece)].unit;
            (
                unit.kind.stats().range_max == 1,
                orders.iter().position(|order| order.0 == unit.hex).unwrap_or(usize::MAX),
            )
        });
        plan
    }

    /// Each unit's hex and order, in the order of play.
    pub fn orders(&self, problem: &Problem) -> Vec<(Hex, Order)> {
        let sequence = self.sequence(problem).expect("only playable plans are kept");
        let order = |&piece: &u8| {
            (problem.pieces[usize::from(piece)].unit.hex, self.choice(problem, piece.into()).order)
        };
        sequence[..problem.pieces.len()].iter().map(order).collect()
    }

    #[inline]
    fn choice<'a>(&self, problem: &'a Problem, piece: usize) -> &'a Choice {
        &problem.pieces[piece].choices[usize::from(self.picks[piece])]
    }

    /// The piece, other than `except`, that ends on a hex.
    #[inline]
    pub fn holder(&self, problem: &Problem, hex: Hex, except: usize) -> Option<usize> {
        (0..problem.pieces.len())
            .find(|&piece| piece != except && self.choice(problem, piece).order.to == hex)
    }

    /// Gives a piece a choice, and finds another for whichever piece then loses its hex.
    fn assign(
        &mut self,
        problem: &Problem,
        mut piece: usize,
        pick: usize,
        rng: &mut Pcg32,
    ) -> Option<()> {
        self.picks[piece] = pick as u8;
        for _ in 0..KNOCK_ON {
            let hex = self.choice(problem, piece).order.to;
            let Some(loser) = self.holder(problem, hex, piece) else { return Some(()) };
            let choices = &problem.pieces[loser].choices;
            let free =
                |&pick: &usize| self.holder(problem, choices[pick].order.to, loser).is_none();
            let start = promising(choices.len(), rng) / 2;
            let pick = if rng.random_ratio(3, 4) {
                (start..choices.len()).chain(0..start).find(free)
            } else {
                None
            };
            self.picks[loser] = pick.unwrap_or(start) as u8;
            piece = loser;
        }
        self.holder(problem, self.choice(problem, piece).order.to, piece).is_none().then_some(())
    }

    /// A plan that differs a little.
    fn changed(mut self, problem: &Problem, rng: &mut Pcg32) -> Option<Self> {
        let count = problem.pieces.len();
        let piece = rng.random_range(0..count);
        let choices = &problem.pieces[piece].choices;
        let kind = rng.random_range(0..100);
        if kind < 15 && self.choice(problem, piece).strike.is_some() {
            let place = self.priority.iter().position(|&other| usize::from(other) == piece)?;
            match rng.random_range(0..count) {
                other if other < place => self.priority[other..=place].rotate_right(1),
                other => self.priority[place..=other].rotate_left(1),
            }
            return Some(self);
        }
        let pick = promising(choices.len(), rng);
        self.assign(problem, piece, pick, rng)?;
        if kind >= 65 {
            // Kills, screens and advances pay only when several units join in.
            for _ in 0..rng.random_range(1..=2) {
                self.join(problem, &choices[pick], piece, rng)?;
            }
        }
        Some(self)
    }

    /// Has another piece attack the same enemy as `lead`, or take a place near it.
    fn join(
        &mut self,
        problem: &Problem,
        lead: &Choice,
        leader: usize,
        rng: &mut Pcg32,
    ) -> Option<()> {
        let count = problem.pieces.len();
        let first = rng.random_range(0..count);
        for piece in (first..count).chain(0..first).filter(|&piece| piece != leader) {
            let fits = |choice: &Choice| match lead.strike {
                Some(lead) => choice.strike.is_some_and(|strike| strike.foe == lead.foe),
                None => (choice.stance.at - lead.stance.at).length() == 1,
            };
            if lead.strike.is_some() && fits(self.choice(problem, piece)) {
                continue;
            }
            let mut picks = problem.pieces[piece].choices.iter().enumerate();
            let pick = picks.find(|(_, choice)| {
                fits(choice) && choice.order.to != lead.order.to && rng.random_ratio(2, 3)
            });
            if let Some((pick, _)) = pick {
                return self.assign(problem, piece, pick, rng);
            }
        }
        Some(())
    }
}

/// An index below `count`, most often near 0.
#[inline]
fn promising(count: usize, rng: &mut Pcg32) -> usize {
    let draw: f32 = rng.random();
    ((draw * draw * count as f32) as usize).min(count - 1)
}

/// The best plan found from `start` within the budget. `heat` is the loss that is at first
/// accepted readily, as a share of the average piece.
pub(super) fn improve(
    problem: &Problem,
    start: Plan,
    heat: f32,
    budget: Budget,
    rng: &mut Pcg32,
) -> Plan {
    let mut scorer = Scorer::new(problem);
    let worth =
        problem.pieces.iter().map(|piece| piece.choices[0].stance.worth.at(piece.unit.quantity));
    let heat = heat * worth.sum::<f32>() / problem.pieces.len() as f32;
    let mut now = (start, scorer.score(&start, f32::MIN).expect("the first plan can be played"));
    let mut best = now;
    // A few tries for each piece are worth an overdraft, and a small fight is soon exhausted.
    let pieces = problem.pieces.len() as u64;
    let tries = (budget.work / problem.work_per_plan())
        .clamp(6 * pieces, 40 * pieces * pieces * pieces.min(6));
    for done in 0..tries {
        if done % 64 == 63 && budget.is_late() {
            break;
        }
        let Some(next) = now.0.changed(problem, rng).filter(|next| *next != now.0) else {
            continue;
        };
        let left = 1.0 - done as f32 / tries as f32;
        let bar = now.1 + heat * left * left * libm::logf(rng.random::<f32>().max(1e-9));
        if let Some(score) = scorer.score(&next, bar).filter(|&score| score >= bar) {
            now = (next, score);
            if score > best.1 {
                best = now;
            }
        }
    }
    best.0
}
