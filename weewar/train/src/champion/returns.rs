//! What each turn of a game turned out to be worth.
//!
//! The aim is the lead over the rounds to come, with a win counting for more than any lead. Unlike the
//! bare result it still tells a good turn from a bad one in a game that is decided.

use tempi_rules::{Game, Seat, Terrain};

/// What is left of a lead's worth after each half of a round.
const DISCOUNT: f32 = 0.98;

/// The greatest lead, where a win is 1.
const GREATEST_LEAD: f32 = 0.7;

/// The share of a later surprise that reaches back half a round: for the evaluation, and for choices.
const VALUE_TRACE: f32 = 0.88;
const POLICY_TRACE: f32 = 0.82;

/// A chance of winning drifts to even by this share each half round, as a stalled game is drawn.
const DRIFT: f32 = 0.002;

/// How far an even game's value moves with luck, which is a share of both sides' strength.
const VALUE_OF_LUCK: f32 = 2.5;

/// A seat's army and half its credits, and its buildings with a port as half a Base.
fn holdings(game: &Game, seat: Seat) -> [f32; 2] {
    let army: u32 =
        game.units_of(seat).map(|unit| unit.kind.cost().0 * u32::from(unit.quantity) / 10).sum();
    let credits =
        game.credits(seat).0.min(game.income(seat).0.saturating_mul(4).saturating_add(500));
    let ports = game.buildings_of(seat).filter(|&hex| game.board().terrain(hex) != Terrain::Base);
    [army as f32 + 0.5 * credits as f32, game.bases(seat) as f32 + 0.5 * ports.count() as f32]
}

/// A seat's lead in army and buildings, and the strength of both sides in credits.
pub(super) fn standing(game: &Game, seat: Seat) -> (f32, f32) {
    let strength = |seat, [army, _]: [f32; 2]| 200.0 + army + 4.0 * game.income(seat).0 as f32;
    // Several rivals count as one, in a mean that leans to the strongest.
    let (mut sums, mut total) = ([0.0; 3], 1e-6);
    for rival in game.players().filter(|&other| other != seat) {
        let held = holdings(game, rival);
        let weight = strength(rival, held) * strength(rival, held);
        total += weight;
        super::gradient::add_scaled(&mut sums, weight, &[held[0], held[1], strength(rival, held)]);
    }
    let ([army, buildings], [their_army, their_buildings, theirs]) =
        (holdings(game, seat), sums.map(|sum| sum / total));
    let share = |own: f32, other: f32, slack: f32| (own - other) / (own + other + slack);
    let lead = share(army, their_army, 400.0) + share(buildings, their_buildings, 1.0);
    (0.5 * GREATEST_LEAD * lead, strength(seat, [army, buildings]) + theirs)
}

/// The start or the end of one of a player's turns, from that player's view.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    /// The lead to be expected and the chance of winning, both from -1 to 1.
    pub expected: [f32; 2],
    pub lead: f32,
    pub strength: f32,
    /// The credits that the dice have given the player so far, beyond the average.
    pub luck: f32,
}

impl Moment {
    /// The end of the game for a player: 1 for a win and -1 for a loss.
    pub fn last(result: f32, luck: f32) -> Self {
        Self { expected: [result; 2], lead: result, strength: 1.0, luck }
    }
}

/// How much better a step went than was expected at its start.
fn surprise(now: Moment, next: Moment) -> f32 {
    // The dice are no choice of the player's, and their mean is 0, so taking them out only cuts noise.
    let doubt = 1.0 - now.expected[0] * now.expected[0];
    let luck = VALUE_OF_LUCK * doubt * doubt * (next.luck - now.luck) / now.strength;
    (1.0 - DISCOUNT) * next.lead + DISCOUNT * next.expected[0] - now.expected[0] - luck
}

/// What was learned of a moment from those after it.
#[derive(Clone, Copy, Default)]
pub(super) struct Hindsight {
    /// By how much [`Moment::expected`] was too low.
    pub errors: [f32; 2],
    /// How much better than expected things went from here, against the usual surprise.
    pub advantage: f32,
}

/// The hindsight for each of a player's moments but the last, by generalised advantage estimation.
pub(super) fn hindsight(moments: &[Moment]) -> Vec<Hindsight> {
    let surprises: Vec<_> = moments.windows(2).map(|pair| surprise(pair[0], pair[1])).collect();
    let (mut all, mut later) = (vec![Hindsight::default(); surprises.len()], Hindsight::default());
    for (index, &surprise) in surprises.iter().enumerate().rev() {
        let [now, next] = [index, index + 1].map(|index| moments[index].expected[1]);
        later.errors = [
            surprise + DISCOUNT * VALUE_TRACE * later.errors[0],
            (1.0 - DRIFT) * (next + VALUE_TRACE * later.errors[1]) - now,
        ];
        later.advantage = surprise + DISCOUNT * POLICY_TRACE * later.advantage;
        all[index] = later;
    }
    // Only earlier surprises set the scale, so that it does not depend on the choices that it weighs.
    let mut square = 0.002;
    for (hindsight, surprise) in all.iter_mut().zip(surprises) {
        hindsight.advantage = (hindsight.advantage / (0.02 + f32::sqrt(square))).clamp(-4.0, 4.0);
        square += 0.1 * (surprise * surprise - square);
    }
    all
}
