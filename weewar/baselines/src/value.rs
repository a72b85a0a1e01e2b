//! How good a position is: a linear model whose weights are fitted on self-play.

use std::sync::Arc;

use tempi_rules::{Credits, Game, Seat, Terrain};

use crate::advice::prospects::Prospects;
use crate::assessment::Assessment;
use crate::script;
use crate::sense::{KINDS, damage_share};
use crate::weights::Weights;

/// The log-odds that stand for a game that is over.
pub(crate) const CERTAIN: f32 = 8.0;

const GENERAL: usize = 11;

/// What the evaluation sees of a position, for the player about to move.
///
/// Each figure is that player's amount less the strongest rival's, over the strength of both.
#[derive(Clone, Debug, PartialEq)]
pub struct Features([f32; GENERAL + KINDS]);

impl Features {
    /// The features at the start of [`Game::current`]'s turn.
    pub fn of(game: &Game) -> Self {
        Self::seen(game, &script::assess(game, Arc::new(Weights::SCRIPTED)))
    }

    /// For each figure, the name of the weight that multiplies it. The `worth` of a kind counts
    /// as `value_army` times its excess over 1.
    pub fn names() -> Vec<String> {
        let names = Weights::tunables().into_iter().map(|tunable| tunable.name);
        names.filter(|name| name.starts_with("value_") || name.starts_with("worth_")).collect()
    }

    /// The figures, in the order of [`Features::names`].
    pub fn values(&self) -> &[f32] {
        &self.0
    }

    fn seen(game: &Game, assessment: &Assessment) -> Self {
        let (me, pay) = (assessment.me, assessment.pay);
        let mut armies = [[0.0_f32; KINDS]; Seat::ALL.len()];
        let (mut wounds, mut heads, mut captures) = ([0.0; 6], [0.0; 6], [0.0; 6]);
        for unit in game.units() {
            let (seat, price, health) =
                (unit.owner.index(), unit.kind.cost().0 as f32, f32::from(unit.quantity) / 10.0);
            if let Some(site) = unit.is_capturing().then(|| assessment.site(unit.hex)).flatten() {
                let control = if unit.owner == me { site.control } else { 1.0 - site.control };
                let port = if game.board().terrain(unit.hex) == Terrain::Base { 1.0 } else { 0.5 };
                let conquest = if game.owner(unit.hex).is_some() { 1.5 } else { 1.0 };
                captures[seat] += 6.0 * pay * port * conquest * (control + health * 0.5).min(1.0);
            } else {
                armies[seat][unit.kind.index()] += price * health;
                wounds[seat] += price * (1.0 - health);
                heads[seat] += 100.0 * health;
            }
        }
        let army = |seat: Seat| armies[seat.index()].iter().sum::<f32>();
        let strength = |seat: Seat| 400.0 + army(seat) + 4.0 * pay * game.bases(seat) as f32;
        let rivals = game.players().filter(|&seat| seat != me);
        let rival = rivals.max_by(|&a, &b| strength(a).total_cmp(&strength(b))).unwrap_or(me);
        let lead = |amounts: [f32; 6]| amounts[me.index()] - amounts[rival.index()];

        let (mut reach, mut front, mut ports) = (0.0, 0.0, 0.0);
        for site in &assessment.sites {
            let sign = match game.owner(site.hex) {
                Some(owner) if owner == me => 1.0,
                Some(owner) if owner == rival => -1.0,
                _ => 0.0,
            };
            let port = game.board().terrain(site.hex) != Terrain::Base;
            ports += if port { sign * pay } else { 0.0 };
            let hold = (2.0 * site.control - 1.0) * pay * if port { 0.3 } else { 1.0 };
            *if sign == 0.0 { &mut reach } else { &mut front } += hold;
        }
        let (ours, theirs) = (&armies[me.index()], &armies[rival.index()]);
        let income = pay * (game.bases(me) as f32 - game.bases(rival) as f32);
        let general = [
            pay * (game.bases(me) + game.bases(rival)) as f32,
            army(me) - army(rival),
            lead(wounds),
            lead(heads),
            (firepower(ours, theirs) - firepower(theirs, ours)),
            income,
            ports,
            lead(captures),
            reach,
            front,
            // The rival's credits are hidden. Ours count up to what can soon be spent.
            (game.credits(me).0 as f32).min(3.0 * pay * game.bases(me) as f32),
        ];
        let scale = 1.0 / (strength(me) + strength(rival));
        Self(std::array::from_fn(|index| {
            scale
                * general
                    .get(index)
                    .copied()
                    .unwrap_or_else(|| ours[index - GENERAL] - theirs[index - GENERAL])
        }))
    }
}

/// The credits that one army destroys in a turn if it spreads its fire over the other.
fn firepower(army: &[f32; KINDS], enemy: &[f32; KINDS]) -> f32 {
    let present = |army: [f32; KINDS]| {
        let kinds = tempi_rules::UnitKind::ALL.into_iter().zip(army);
        kinds
            .filter(|entry| entry.1 > 0.0)
            .map(|(kind, credits)| (kind, credits / kind.cost().0 as f32, credits))
    };
    let targets: f32 = present(*enemy).map(|target| target.1).sum();
    let each = |kind| {
        present(*enemy)
            .map(|(target, _, credits)| credits * damage_share(kind, target))
            .sum::<f32>()
    };
    present(*army).map(|(kind, count, _)| count * each(kind)).sum::<f32>() / targets.max(1.0)
}

/// The log-odds that the player about to move will win.
pub(crate) fn log_odds(game: &Game, assessment: &Assessment) -> f32 {
    let linear = linear(game, assessment);
    let advised =
        |summary| Prospects::new(game, assessment, summary, linear, false).log_odds(summary);
    assessment.summary.as_deref().map_or(linear, advised).clamp(-CERTAIN, CERTAIN)
}

/// The game with a guess at what rivals have saved, which is hidden. Most players keep a little.
pub(crate) fn with_usual_savings(game: &Game) -> Game {
    let mut guess = game.clone();
    for seat in game.players().filter(|&seat| seat != game.current()) {
        guess.set_credits(seat, Credits(game.income(seat).0 / 6));
    }
    guess
}

/// [`log_odds`] by the linear model alone.
pub(crate) fn linear(game: &Game, assessment: &Assessment) -> f32 {
    let weights = &assessment.weights;
    let general = [
        weights.value_tempo,
        weights.value_army,
        weights.value_wounds,
        weights.value_heads,
        weights.value_firepower,
        weights.value_income,
        weights.value_ports,
        weights.value_captures,
        weights.value_reach,
        weights.value_front,
        weights.value_credits,
    ];
    let by_kind = weights.worth.map(|worth| weights.value_army * (worth - 1.0));
    let terms = general.into_iter().chain(by_kind).zip(Features::seen(game, assessment).0);
    terms.map(|(weight, figure)| weight * figure).sum::<f32>().clamp(-CERTAIN, CERTAIN)
}
