//! What a player could do now, and what would come of it.

use std::collections::BTreeSet;

use serde::Serialize;
use tempi_rules::{
    Action, Battle, Coord, Destination, Fire, Game, Hex, Refusal, Seat, Unit, UnitKind,
};

use super::coords;
use crate::lesson::likeliest;

/// The share of results left out at each end of the range of a loss.
const TAIL: f64 = 0.025;

/// What the board marks before any unit is chosen.
#[derive(Default, Serialize)]
pub(in crate::site) struct Highlights {
    ready: Vec<Coord>,
    factories: Vec<Coord>,
    threat: Vec<Coord>,
}

impl Highlights {
    /// A spectator is shown the threats to whoever is to move.
    pub fn of(game: &Game, viewer: Option<Seat>) -> Self {
        let enemies = enemies(game, viewer.unwrap_or(game.current()));
        let mut threatened = BTreeSet::new();
        enemies.for_each(|enemy| threatened.extend(game.threats_of(enemy).whole_range()));
        let mut highlights = Self { threat: coords(game, threatened), ..Self::default() };
        if let Some(seat) = viewer.filter(|&seat| is_to_move(game, seat)) {
            let ready = game.units_of(seat).filter(|unit| !actions(game, unit).is_empty());
            let mut in_order = BTreeSet::new();
            in_order.extend(ready.map(|unit| unit.hex));
            highlights.ready = coords(game, in_order);
            highlights.factories = coords(
                game,
                game.buildings_of(seat).filter(|&at| game.builds(at).next().is_some()),
            );
        }
        highlights
    }
}

fn enemies(game: &Game, of: Seat) -> impl Iterator<Item = Seat> {
    game.players().filter(move |&seat| seat != of)
}

fn is_to_move(game: &Game, seat: Seat) -> bool {
    game.ending().is_none() && game.current() == seat
}

fn actions(game: &Game, unit: &Unit) -> Vec<Action> {
    let mut actions = Vec::new();
    game.unit_actions(unit, &mut actions);
    actions
}

/// What can be done from one hex.
#[derive(Default, Serialize)]
pub(in crate::site) struct Options {
    /// Whether the viewer can give the unit an order now. If not, the rest is about its next turn.
    mine: bool,
    stops: Vec<Stop>,
    attacks: Vec<Attack>,
    /// Where a unit that is not `mine` could go, and fire.
    reach: Vec<Coord>,
    range: Vec<Coord>,
    repair: u8,
    builds: Vec<BuildOption>,
}

#[derive(Serialize)]
struct Stop {
    to: Coord,
    path: Vec<Coord>,
    /// The move that leads there, or an aircraft's two.
    moves: Vec<Action<Coord>>,
    capture: bool,
    threatened: bool,
}

#[derive(Serialize)]
struct Attack {
    to: Coord,
    target: Coord,
    dealt: Loss,
    taken: Option<Loss>,
    gang_up: u8,
}

#[derive(Serialize)]
struct BuildOption {
    unit: UnitKind,
    refusal: Option<String>,
}

impl Options {
    pub fn at(game: &Game, viewer: Option<Seat>, hex: Hex) -> Self {
        let commands = |owner| viewer == Some(owner) && is_to_move(game, owner);
        let Some(unit) = game.unit(hex) else {
            let builds = game.owner(hex).is_some_and(commands).then(|| build_options(game, hex));
            return Self { builds: builds.unwrap_or_default(), ..Self::default() };
        };
        let actions = if commands(unit.owner) { actions(game, unit) } else { Vec::new() };
        if actions.is_empty() {
            // The pieces of a player who has left stay where they are.
            if !game.is_playing(unit.owner) {
                return Self::default();
            }
            let next_turn = game.threats_of(unit.owner);
            let (reach, range) = (next_turn.reach(hex), next_turn.range(hex));
            return Self {
                reach: coords(game, reach),
                range: coords(game, range),
                ..Self::default()
            };
        }
        let repairs = actions.contains(&Action::Repair { at: hex });
        Self {
            mine: true,
            stops: stops(game, unit, &actions),
            attacks: attacks(game, unit, &actions),
            repair: if repairs { game.repair_gain(unit, hex) } else { 0 },
            ..Self::default()
        }
    }
}

fn stops(game: &Game, unit: &Unit, actions: &[Action]) -> Vec<Stop> {
    let stop = |to, path, moves: Vec<Action>| {
        let mut moved = game.clone();
        moves.iter().for_each(|&action| moved.play_unchecked(action, Battle::default()));
        let can_hit = |enemy| moved.threats_of(enemy).can_hit(to, unit.class());
        Stop {
            to: game.board().coord(to),
            path: coords(game, path),
            capture: actions.contains(&Action::Capture { from: unit.hex, to }),
            threatened: enemies(game, unit.owner).any(can_hit),
            moves: written(game, moves),
        }
    };
    let elsewhere = game.destinations(unit).into_iter();
    let elsewhere = elsewhere.map(|Destination { hex, path, moves, .. }| stop(hex, path, moves));
    [stop(unit.hex, Vec::new(), Vec::new())].into_iter().chain(elsewhere).collect()
}

fn written(game: &Game, actions: Vec<Action>) -> Vec<Action<Coord>> {
    actions.into_iter().map(|action| action.coords(game.board())).collect()
}

/// The best trade comes first, and of equal trades the one that moves least.
fn attacks(game: &Game, unit: &Unit, actions: &[Action]) -> Vec<Attack> {
    let board = game.board();
    let attack = |&action| {
        let Action::Attack { to, target, .. } = action else { return None };
        let fight = game.check(action).ok()??;
        let attack = Attack {
            to: board.coord(to),
            target: board.coord(target),
            dealt: Loss::of(fight.dealt),
            taken: fight.taken.is_fired().then(|| Loss::of(fight.taken)),
            gang_up: fight.gang_up,
        };
        Some((fight.taken.mean() - fight.dealt.mean(), board.distance(unit.hex, to), attack))
    };
    let mut attacks: Vec<_> = actions.iter().filter_map(attack).collect();
    attacks.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    attacks.into_iter().map(|(_, _, attack)| attack).collect()
}

fn build_options(game: &Game, at: Hex) -> Vec<BuildOption> {
    let offer = |unit| match game.check(Action::Build { at, unit }) {
        Err(Refusal::CannotBuild { .. } | Refusal::Disabled(_)) => None,
        checked => {
            Some(BuildOption { unit, refusal: checked.err().map(|refusal| refusal.to_string()) })
        }
    };
    UnitKind::ALL.into_iter().filter_map(offer).collect()
}

/// What one side of a battle stands to lose.
#[derive(Serialize)]
struct Loss {
    likely: usize,
    least: usize,
    most: usize,
    kill: f64,
    chances: Vec<f32>,
}

impl Loss {
    fn of(fire: Fire) -> Self {
        let chances: Vec<_> = fire.chances().collect();
        let quantile = |share| {
            let mut sum = 0.0;
            let reached = chances.iter().position(|chance| {
                sum += chance;
                sum >= share
            });
            reached.unwrap_or_default()
        };
        Self {
            likely: likeliest(fire).into(),
            least: quantile(TAIL),
            most: quantile(1.0 - TAIL),
            kill: fire.kill_chance(),
            chances: chances.iter().map(|&chance| chance as f32).collect(),
        }
    }
}

/// The way to a far hex. It has no turns if there is none.
#[derive(Default, Serialize)]
pub(in crate::site) struct Route {
    /// The hexes entered in each turn.
    turns: Vec<Vec<Coord>>,
    /// Whether other units bar every way, so that this is the way on an empty board.
    barred: bool,
    /// The moves that take the unit as far along it as it can get in this turn.
    moves: Vec<Action<Coord>>,
}

impl Route {
    pub fn find(game: &Game, from: Hex, to: Hex) -> Option<Self> {
        let unit = game.unit(from).filter(|unit| game.is_playing(unit.owner))?;
        let way = game.way_to(unit, to);
        let barred = way.is_none();
        let turns = way.or_else(|| game.open_way_to(unit, to))?;
        let destinations = game.destinations(unit);
        let reached = |hex: &Hex| destinations.iter().find(|it| it.hex == *hex);
        let farthest = turns.first()?.iter().rev().find_map(reached);
        let moves = written(game, farthest.map(|it| it.moves.clone()).unwrap_or_default());
        Some(Self {
            turns: turns.into_iter().map(|turn| coords(game, turn)).collect(),
            barred,
            moves,
        })
    }
}
