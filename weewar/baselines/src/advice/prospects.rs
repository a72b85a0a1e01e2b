//! Advice on who is winning: what the linear evaluation misses.

use tempi_rules::{Game, Terrain, Unit};

use crate::assessment::{Assessment, SUMMARY, Summary, active};
use crate::network::{Topic, head_start, joined, soon};
use crate::sense::{KINDS, TurnField, damage_share, striking_distance};

const SIDE: usize = 16;
const INPUTS: usize = SUMMARY + 2 * (KINDS + SIDE) + 2;
const _: () = assert!(matches!(Topic::Prospects.shape(), (INPUTS, 1)));

/// A position, for the player about to move.
pub(crate) struct Prospects {
    /// The linear evaluation's log-odds.
    linear: f32,
    pub inputs: [f32; INPUTS],
}

impl Prospects {
    /// `sparring` tells the network, while it learns, that the opponent is the plain script.
    pub fn new(
        game: &Game,
        assessment: &Assessment,
        summary: &Summary,
        linear: f32,
        sparring: bool,
    ) -> Self {
        let scaled = |credits: f32| 8.0 * credits / summary.strength;
        let inputs = joined(&[
            &summary.figures,
            summary.armies.map(|army| army.map(scaled)).as_flattened(),
            [0, 1]
                .map(|hostile| side(game, assessment, summary, hostile).map(scaled))
                .as_flattened(),
            &[0.5 * linear, sparring.into()],
        ]);
        Self { linear, inputs }
    }

    pub fn log_odds(&self, summary: &Summary) -> f32 {
        let [more] = summary.networks[Topic::Prospects as usize].answer(&self.inputs);
        0.5 * self.linear + 2.0 * more
    }
}

/// What one side has, in credits. Side 0 is ours.
fn side(game: &Game, assessment: &Assessment, summary: &Summary, side: usize) -> [f32; SIDE] {
    let board = game.board();
    let belongs = |seat| game.is_playing(seat) && usize::from(seat != assessment.me) == side;
    let seats = || game.players().filter(|&seat| belongs(seat));
    let income: f32 = seats().map(|seat| game.income(seat).0 as f32).sum();
    let credits: f32 = seats().map(|seat| game.credits(seat).0 as f32).sum();
    let pay = 3.0 * seats().next().map_or(0.0, |seat| game.side(seat).per_base.0 as f32);

    let [mut taking, mut taken, mut holding, mut near, mut first, mut hold] = [0.0; 6];
    let [mut shaky, mut blocked, mut ports] = [0.0; 3];
    for (site, race) in assessment.sites.iter().zip(&summary.races) {
        let control = if side == 0 { site.control } else { 1.0 - site.control };
        let base = board.terrain(site.hex) == Terrain::Base;
        let pay = if base { pay } else { 0.4 * pay };
        let (ours, theirs) = (race[side], race[1 - side]);
        match (game.owner(site.hex), game.unit(site.hex)) {
            (_, Some(unit)) if unit.is_capturing() && belongs(unit.owner) => {
                *if unit.capture_left == 1 { &mut taken } else { &mut taking } += pay;
                let danger = soon(theirs.fighter) + soon(theirs.second_fighter);
                holding += pay * danger * (1.5 - f32::from(unit.quantity) / 10.0) * 0.5;
            }
            (Some(owner), unit) if belongs(owner) => {
                shaky += pay * (1.0 - control) * (1.0 - control) * 2.0;
                blocked += pay * f32::from(unit.is_some_and(|unit| unit.owner != owner));
                ports += pay * f32::from(!base);
            }
            (None, unit) if !unit.is_some_and(Unit::is_capturing) => {
                let arrives = ours.capturer.min(ours.recruit);
                let ahead = head_start(arrives, theirs.fighter.min(theirs.recruit));
                near += pay * 0.3 * soon(arrives) * soon(arrives);
                first += pay * 0.5 * soon(arrives) * (0.5 + ahead).clamp(0.0, 1.0);
                hold += pay * control * f32::from(arrives < TurnField::NEVER);
            }
            _ => {}
        }
    }

    let [mut engaged, mut strike, mut wounds, mut heads, mut forward] = [0.0; 5];
    let foes: Vec<_> = game.units().iter().filter(|unit| !belongs(unit.owner)).collect();
    for unit in active(game).filter(|unit| belongs(unit.owner)) {
        let (price, health) = (unit.kind.cost().0 as f32, f32::from(unit.quantity) / 10.0);
        let (mut gap, mut best) = (20, 0.0_f32);
        for foe in &foes {
            let distance = board.distance(unit.hex, foe.hex);
            gap = gap.min(distance);
            if distance < striking_distance(unit.kind) + u32::from(!unit.kind.attacks_after_move())
            {
                best =
                    best.max(health * damage_share(unit.kind, foe.kind) * foe.kind.cost().0 as f32);
            }
        }
        engaged += price * health * f32::from(gap <= 4);
        forward += price * health * soon(gap as f32);
        strike += 2.0 * best;
        wounds += price * (1.0 - health);
        heads += 60.0;
    }
    [
        3.0 * income,
        credits.min(4.0 * income),
        taking,
        taken,
        holding,
        near,
        first,
        hold,
        shaky,
        blocked,
        ports,
        engaged,
        forward,
        strike,
        wounds,
        heads,
    ]
}
