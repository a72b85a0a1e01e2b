//! An action in words, with what the rules say will come of it.

use tempi_rules::{Action, Game, Hex, Terrain, Unit};

pub(super) fn place(game: &Game, hex: Hex) -> String {
    format!("the {} at {}", game.board().terrain(hex), game.board().coord(hex))
}

/// Who does what, and what the rules say will come of it.
pub(super) fn facts(game: &Game, action: Action) -> (String, Vec<String>) {
    let board = game.board();
    let unit = |hex| game.unit(hex).expect("the rules accept the action");
    let name = |hex| format!("{} ({}) at {}", unit(hex).kind, unit(hex).quantity, board.coord(hex));
    let moving = |from, to| {
        if from == to {
            name(from)
        } else {
            format!("{} moves to {} and", name(from), board.coord(to))
        }
    };
    let credits = |unit: &Unit, quantity: f64| f64::from(unit.kind.cost().0) * quantity / 10.0;
    match action {
        Action::Move { from, to } => {
            let frees = game.owner(from) == Some(game.current()) && !game.has_built(from);
            let reason = frees.then(|| format!("frees the {} to build", board.terrain(from)));
            (format!("{} moves to {}", name(from), board.coord(to)), reason.into_iter().collect())
        }
        Action::Attack { from, to, target } => {
            let fight =
                game.fight(unit(from), to, unit(target)).expect("the rules accept the action");
            let (dealt, taken, kill) =
                (fight.dealt.mean(), fight.taken.mean(), fight.dealt.kill_chance());
            let answer = match fight.taken.is_fired() {
                true => format!("takes {taken:.1} ({:.0} credits)", credits(unit(from), taken)),
                false => "draws no answer".into(),
            };
            let reasons = [
                Some(format!(
                    "deals {dealt:.1} ({:.0} credits) and {answer}",
                    credits(unit(target), dealt)
                )),
                (kill > 0.05).then(|| format!("{:.0}% to destroy it", 100.0 * kill)),
                unit(target)
                    .is_capturing()
                    .then(|| format!("it is capturing {}", place(game, target))),
                (fight.gang_up > 0).then(|| format!("gang-up bonus of {}", fight.gang_up)),
            ];
            (
                format!("{} attacks the {}", moving(from, to), name(target)),
                reasons.into_iter().flatten().collect(),
            )
        }
        Action::Capture { from, to } => {
            let prize = match board.terrain(to) {
                Terrain::Base => {
                    format!("pays {} credits a turn", game.side(game.current()).per_base)
                }
                Terrain::Airfield => "builds and repairs aircraft".into(),
                _ => "builds ships".into(),
            };
            (format!("{} captures {}", moving(from, to), place(game, to)), vec![prize])
        }
        Action::Repair { at } => {
            let gain = game.repair_gain(unit(at), at);
            (
                format!("{} repairs", name(at)),
                vec![format!(
                    "regains {gain}, worth {:.0} credits",
                    credits(unit(at), gain.into())
                )],
            )
        }
        Action::Build { at, unit } => {
            let price =
                format!("costs {} of {} credits", unit.cost(), game.credits(game.current()));
            (format!("{unit} is built on {}", place(game, at)), vec![price])
        }
        Action::EndTurn => ("The turn ends".into(), Vec::new()),
    }
}
