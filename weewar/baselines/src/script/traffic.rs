//! Getting one unit through a crowd of its own army.

use tempi_rules::{Action, Game, Hex, Stage, Terrain, Unit};

use super::{Mover, Order, Threats};
use crate::assessment::Assessment;
use crate::sense::Axial;

/// The most units that are asked whether they can make way for one.
const MOST_ASKED: usize = 48;

/// The friends who have yet to move, and whose hexes `unit` could move to once they have.
pub(crate) fn friends_in_reach<'a>(
    game: &'a Game,
    assessment: &Assessment,
    unit: &Unit,
) -> Vec<&'a Unit> {
    let (board, class) = (game.board(), unit.kind.class());
    let centre = Axial::of(board, unit.hex);
    let offset = |hex| Axial::of(board, hex) - centre;
    let (mut blocked, mut controlled) = (0, 0);
    for enemy in game.units().iter().filter(|other| other.owner != unit.owner) {
        blocked |= offset(enemy.hex).disc(0);
        controlled |= offset(enemy.hex).disc(enemy.controls(unit.owner, class).into());
    }
    if !unit.kind.enters_enemy_harbor() {
        let shut = |&&hex: &&Hex| {
            board.terrain(hex) == Terrain::Harbor
                && game.owner(hex).is_some_and(|owner| owner != unit.owner)
        };
        blocked = board
            .buildings()
            .iter()
            .filter(shut)
            .fold(blocked, |all, &hex| all | offset(hex).disc(0));
    }
    let reach =
        assessment.distances.window(class, unit.hex).flood(unit.points().0, blocked, controlled)
            & !Axial::CENTRE;
    let movable = game.units_of(unit.owner).filter(|friend| friend.points().0 > 0);
    movable.filter(|friend| offset(friend.hex).disc(0) & reach != 0).collect()
}

/// Moves by which friends clear a hex for `unit`, last move first, and its order for that hex.
///
/// There is an answer only if the unit gains more over `otherwise` than the others lose.
pub(crate) fn make_way(
    game: &Game,
    assessment: &Assessment,
    threats: &Threats,
    unit: &Unit,
    otherwise: &Order,
) -> Option<(Vec<Action>, Order)> {
    let mover = Mover::new(game, assessment, threats, unit);
    let yields = |friend: &&Unit| {
        friend.stage == Stage::Ready && 1.3 * assessment.pace(game, friend) < mover.pace
    };
    let hexes: Vec<_> = friends_in_reach(game, assessment, unit)
        .into_iter()
        .filter(yields)
        .map(|friend| friend.hex)
        .collect();
    let wish = mover.best(&hexes, true)?;
    let gain = wish.score() - otherwise.score();
    if gain < 0.3 * mover.pace {
        return None;
    }
    // Each entry is a unit that is asked to leave, and the entry that wants its hex.
    let mut asked = vec![(game.unit(wish.to)?, None)];
    for index in 0..MOST_ASKED {
        let &(friend, _) = asked.get(index)?;
        let free = game.reach(friend);
        if free.is_empty() {
            for next in friends_in_reach(game, assessment, friend) {
                if next.hex != unit.hex && asked.iter().all(|entry| entry.0.hex != next.hex) {
                    asked.push((next, Some(index)));
                }
            }
            continue;
        }
        let leaver = Mover::new(game, assessment, threats, friend);
        let (exit, stay) = (leaver.best(&free, true)?, leaver.best(&[], false)?);
        if index == 0 && stay.score() - exit.score() > gain {
            return None;
        }
        let mut moves = vec![Action::Move { from: friend.hex, to: exit.to }];
        let mut entry = asked[index];
        while let Some(wanting) = entry.1 {
            moves.push(Action::Move { from: asked[wanting].0.hex, to: entry.0.hex });
            entry = asked[wanting];
        }
        moves.reverse();
        return Some((moves, wish));
    }
    None
}
