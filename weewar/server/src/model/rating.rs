//! Elo ratings for games of two to six.

use skillratings::Outcomes;
use skillratings::elo::{EloConfig, EloRating, elo};

use super::Verdict;

/// The most that one game moves a rating.
const K: f64 = 32.0;

/// The points that each player gains, from their ratings and results.
///
/// Each pair counts as a duel, weighted so that a large game moves ratings no further than a small
/// one. Two who both lost have no duel. The changes add up to 0.
pub(crate) fn rating_changes(players: &[(i32, Verdict)]) -> Vec<i32> {
    let config = EloConfig { k: K / (players.len().max(2) - 1) as f64 };
    let mut changes = vec![0; players.len()];
    for (a, &(rating, verdict)) in players.iter().enumerate() {
        for (b, &(other, other_verdict)) in players.iter().enumerate().skip(a + 1) {
            let outcome = match (verdict.is_loss(), other_verdict.is_loss()) {
                (true, true) => continue,
                (true, false) => Outcomes::LOSS,
                (false, true) => Outcomes::WIN,
                (false, false) => Outcomes::DRAW,
            };
            let [before, other] = [rating, other].map(|it| EloRating { rating: it.into() });
            let gain =
                (elo(&before, &other, &outcome, &config).0.rating - before.rating).round() as i32;
            changes[a] += gain;
            changes[b] -= gain;
        }
    }
    changes
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Defeat, Draw, Surrendered, Victory};
    use super::rating_changes;

    #[test]
    fn points_pass_from_losers_to_winners() {
        assert_eq!(rating_changes(&[(1500, Victory), (1500, Defeat)]), [16, -16]);
        assert_eq!(rating_changes(&[(1900, Draw), (1500, Draw)]), [-13, 13]);
        assert_eq!(
            rating_changes(&[(1500, Surrendered), (1500, Victory), (1500, Defeat)]),
            [-8, 16, -8]
        );
    }
}
