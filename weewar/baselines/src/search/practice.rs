//! What the networks learn from a plan: each piece's order, as a choice among its others.

use tempi_rules::Game;

use super::problem::Problem;
use super::score::{Plan, Scorer};
use crate::assessment::Assessment;
use crate::script::{Mover, Threats};

/// The most promising choices of a piece, which are weighed beside the one in the plan.
const WEIGHED: usize = 16;

/// Gives each piece in turn its best order beside those of the others, and notes the choice.
pub(super) fn review(
    game: &Game,
    assessment: &Assessment,
    problem: &Problem,
    mut plan: Plan,
) -> Plan {
    let (mut scorer, threats) = (Scorer::new(problem), Threats::new(game, assessment, &[]));
    for (index, piece) in problem.pieces.iter().enumerate() {
        let own = usize::from(plan.picks[index]);
        let picks = (0..piece.choices.len()).filter(|&pick| pick < WEIGHED || pick == own);
        let free =
            |&pick: &usize| plan.holder(problem, piece.choices[pick].order.to, index).is_none();
        let score = |pick: usize| {
            let mut changed = plan;
            changed.picks[index] = pick as u8;
            Some((pick, scorer.score(&changed, f32::MIN)?))
        };
        let scores: Vec<_> = picks.filter(free).filter_map(score).collect();
        let best = scores.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(own, |best| best.0);
        plan.picks[index] = best as u8;
        let rivals = scores.iter().map(|&(pick, score)| (piece.choices[pick].order, score));
        Mover::new(game, assessment, &threats, &piece.unit)
            .note_among(&rivals.collect::<Vec<_>>(), &piece.choices[best].order);
    }
    plan
}
