//! What a bot would do in a turn, and the main reasons.

use std::sync::Arc;

use tempi_rules::{Action, Coord, Game, Hex, Terrain, Unit, UnitKind};

use crate::assessment::Assessment;
use crate::script::{self, Mover, Threats};
use crate::sense::{TurnField, damage_share};
use crate::weights::Weights;

/// One action, in words.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The action.
    pub action: Action<Coord>,
    /// Who does what.
    pub summary: String,
    /// What it gains and risks, in the terms by which `tempi1` scores it.
    pub reasons: Vec<String>,
}

/// Has `act` play the rest of the current turn, with every battle going as expected, and says what
/// each action is good for.
///
/// The steps stop short of the action that ends the turn, or of one that the rules refuse.
pub fn explain(game: &Game, mut act: impl FnMut(&Game) -> Action) -> Vec<Step> {
    let (me, round, weights) = (game.current(), game.round(), Weights::shipped());
    let mut game = game.seen_by(me);
    let mut steps = Vec::new();
    while game.ending().is_none() && (game.current(), game.round()) == (me, round) {
        let action = act(&game);
        if action == Action::EndTurn || game.check(action).is_err() {
            break;
        }
        steps.push(Explainer::new(&game, weights).step(action));
        script::play_typical(&mut game, action);
    }
    steps
}

struct Explainer<'a> {
    game: &'a Game,
    assessment: Assessment,
    threats: Threats,
}

impl<'a> Explainer<'a> {
    fn new(game: &'a Game, weights: &Arc<Weights>) -> Self {
        let assessment = script::assess(game, weights.clone());
        Self { game, threats: Threats::new(game, &assessment, &[]), assessment }
    }

    fn place(&self, hex: Hex) -> String {
        format!("the {} at {}", self.game.board().terrain(hex), self.game.board().coord(hex))
    }

    fn name(&self, unit: &Unit) -> String {
        format!("{} ({}) at {}", unit.kind, unit.quantity, self.game.board().coord(unit.hex))
    }

    fn step(&self, action: Action) -> Step {
        let (game, board) = (self.game, self.game.board());
        let unit = |hex| game.unit(hex).expect("the rules accept the action");
        let moving = |from, to| {
            let name = self.name(unit(from));
            if from == to { name } else { format!("{name} moves to {} and", board.coord(to)) }
        };
        let (summary, reasons) = match action {
            Action::Move { from, to } => (
                format!("{} moves to {}", self.name(unit(from)), board.coord(to)),
                self.why_move(unit(from), to),
            ),
            Action::Attack { from, to, target } => {
                let summary =
                    format!("{} attacks the {}", moving(from, to), self.name(unit(target)));
                (summary, self.why_attack(unit(from), to, unit(target)))
            }
            Action::Capture { from, to } => (
                format!("{} captures {}", moving(from, to), self.place(to)),
                self.why_capture(unit(from), to),
            ),
            Action::Repair { at } => {
                let gain = game.repair_gain(unit(at), at);
                let credits = unit(at).kind.cost().0 * u32::from(gain) / 10;
                (
                    format!("{} repairs", self.name(unit(at))),
                    vec![format!("regains {gain}, worth {credits} credits")],
                )
            }
            Action::Build { at, unit } => {
                (format!("{unit} is built on {}", self.place(at)), self.why_build(unit, at))
            }
            Action::EndTurn => ("The turn ends".into(), Vec::new()),
        };
        Step { action: action.coords(board), summary, reasons }
    }

    fn why_attack(&self, unit: &Unit, from: Hex, enemy: &Unit) -> Vec<String> {
        let fight = self.game.fight(unit, from, enemy).expect("the rules accept the action");
        let credits = |unit: &Unit, points: f64| f64::from(unit.kind.cost().0) * points / 10.0;
        let (dealt, taken) = (fight.dealt.mean(), fight.taken.mean());
        let answer = match fight.taken.is_fired() {
            true => format!("takes {taken:.1} ({:.0} credits)", credits(unit, taken)),
            false => "draws no answer".into(),
        };
        let mut reasons =
            vec![format!("deals {dealt:.1} ({:.0} credits) and {answer}", credits(enemy, dealt))];
        if fight.dealt.kill_chance() > 0.05 {
            reasons.push(format!("{:.0}% to destroy it", 100.0 * fight.dealt.kill_chance()));
        }
        if enemy.is_capturing() {
            reasons.push(format!("it is capturing {}", self.place(enemy.hex)));
        }
        if fight.gang_up > 0 {
            reasons.push(format!("gang-up bonus of {}", fight.gang_up));
        } else if fight.dealt.kill_chance() < 0.5 && credits(enemy, dealt) < credits(unit, taken) {
            reasons.push("gives later attacks a gang-up bonus".into());
        }
        reasons
    }

    fn why_capture(&self, unit: &Unit, hex: Hex) -> Vec<String> {
        let prize = match self.game.board().terrain(hex) {
            Terrain::Base => format!("pays {} credits a turn", self.game.side(unit.owner).per_base),
            Terrain::Airfield => "builds and repairs aircraft".into(),
            _ => "builds ships".into(),
        };
        let holds = Mover::new(self.game, &self.assessment, &self.threats, unit).capture(hex).0;
        let risk = if holds > 0.99 {
            "no enemy is near enough to stop it".into()
        } else {
            format!("about {:.0}% to hold", 100.0 * holds)
        };
        vec![prize, risk]
    }

    fn why_move(&self, unit: &Unit, to: Hex) -> Vec<String> {
        let Self { game, assessment, threats } = self;
        let (board, mover, mut reasons) =
            (game.board(), Mover::new(game, assessment, threats, unit), Vec::new());
        let (before, after) = (mover.turns(unit.hex), mover.turns(to));
        if after < before && before < TurnField::NEVER {
            let errand = assessment
                .errand(unit.hex)
                .map(|errand| self.place(assessment.sites[errand.site].hex));
            let goal = errand.unwrap_or_else(|| "the front".into());
            reasons.push(format!("turns to {goal}: {after:.1}, from {before:.1}"));
        }
        let damage = |hex| {
            let mut there = *unit;
            there.hex = hex;
            threats
                .danger(game, &threats.near(game, hex, 0), &there, assessment.worth(game, unit))
                .damage
        };
        match (damage(unit.hex), damage(to)) {
            (here, there) if here > there + 0.5 => {
                reasons.push(format!("stands to lose {there:.1} there, not {here:.1}"))
            }
            (_, there) if there > 0.5 => reasons.push(format!("accepts losing up to {there:.1}")),
            _ => {}
        }
        let frail = |other: &&Unit| {
            other.owner == unit.owner
                && other.hex != unit.hex
                && (other.is_capturing() || !other.kind.attacks_after_move())
        };
        let ward = board.neighbours(to).filter_map(|hex| game.unit(hex)).find(frail);
        if let Some(ward) =
            ward.filter(|_| unit.kind.attacks_after_move() && !threats.near(game, to, 0).is_empty())
        {
            reasons.push(format!("screens the {}", self.name(ward)));
        }
        if let Some(enemy) =
            game.targets(unit, to).next().filter(|_| !unit.kind.attacks_after_move())
        {
            reasons.push(format!("brings the {} into range", self.name(enemy)));
        }
        if game.owner(unit.hex) == Some(unit.owner) {
            reasons.push(format!("frees the {} to build", board.terrain(unit.hex)));
        }
        if game.owner(to).is_some_and(|owner| owner != unit.owner) {
            reasons.push(format!("keeps {} from building", self.place(to)));
        }
        if reasons.is_empty() {
            reasons.push("keeps its place in the army, or makes room for a friend".into());
        }
        reasons
    }

    fn why_build(&self, kind: UnitKind, at: Hex) -> Vec<String> {
        let Self { game, assessment, .. } = self;
        let mut reasons =
            vec![format!("costs {} of {} credits", kind.cost(), game.credits(assessment.me))];
        if let Some((site, _)) = script::build::recruit(game, assessment, kind, at) {
            reasons.push(format!("can go for {}", self.place(assessment.sites[site].hex)));
        }
        let enemies = || game.units().iter().filter(|unit| assessment.is_hostile(game, unit));
        let count = |foe| enemies().filter(|unit| unit.kind == foe).count();
        let gain =
            |foe: UnitKind| damage_share(kind, foe) * foe.cost().0 as f32 * count(foe) as f32;
        if let Some(foe) = UnitKind::ALL
            .into_iter()
            .filter(|&foe| gain(foe) > 0.0)
            .max_by(|&a, &b| gain(a).total_cmp(&gain(b)))
        {
            reasons.push(format!(
                "has most to gain against the {foe}, of which the enemy has {}",
                count(foe)
            ));
        }
        reasons
    }
}
