//! What a player could do now, and what would come of it.

use std::collections::BTreeSet;

use serde::Serialize;
use tempi_rules::{Action, Coord, Fire, Game, Ground, Hex, Refusal, Seat, Unit, UnitKind};

use super::{coords, threat};

/// The share of results left out at each end of the range of a loss.
const TAIL: f64 = 0.025;

/// What the board marks before any unit is chosen.
#[derive(Default, Serialize)]
pub(in crate::site) struct Outlook {
    ready: Vec<Coord>,
    factories: Vec<Coord>,
    threat: Vec<Coord>,
}

impl Outlook {
    /// A spectator is shown the threats to whoever is to move.
    pub fn of(game: &Game, viewer: Option<Seat>) -> Self {
        let threatened = threat::against_seat(game, viewer.unwrap_or(game.current()), None);
        let mut outlook = Self { threat: coords(game, threatened), ..Self::default() };
        if let Some(seat) = viewer.filter(|&seat| is_to_move(game, seat)) {
            let ready = game.units_of(seat).filter(|unit| !actions(game, unit).is_empty());
            outlook.ready = coords(game, ready.map(|unit| unit.hex).collect::<BTreeSet<_>>());
            outlook.factories = coords(
                game,
                game.buildings_of(seat).filter(|&at| game.builds(at).next().is_some()),
            );
        }
        outlook
    }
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
    range: Vec<Coord>,
    repair: u8,
    builds: Vec<Offer>,
}

#[derive(Serialize)]
struct Stop {
    to: Coord,
    path: Vec<Coord>,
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
struct Offer {
    unit: UnitKind,
    refusal: Option<String>,
}

impl Options {
    pub fn at(game: &Game, viewer: Option<Seat>, hex: Hex) -> Self {
        let commands = |owner| viewer == Some(owner) && is_to_move(game, owner);
        let Some(unit) = game.unit(hex) else {
            let builds = game.owner(hex).is_some_and(commands).then(|| offers(game, hex));
            return Self { builds: builds.unwrap_or_default(), ..Self::default() };
        };
        let actions = if commands(unit.owner) { actions(game, unit) } else { Vec::new() };
        if actions.is_empty() {
            let (unit, mut range) = (threat::rested(unit), BTreeSet::new());
            threat::add_range(game, &unit, None, &mut range);
            let stops = stops(game, &unit, &[], &BTreeSet::new());
            return Self { stops, range: coords(game, range), ..Self::default() };
        }
        let repairs = actions.contains(&Action::Repair { at: hex });
        Self {
            mine: true,
            stops: stops(game, unit, &actions, &threat::against_unit(game, unit)),
            attacks: attacks(game, unit, &actions),
            repair: if repairs { game.repair_gain(unit, hex) } else { 0 },
            ..Self::default()
        }
    }
}

fn stops(game: &Game, unit: &Unit, actions: &[Action], threatened: &BTreeSet<Hex>) -> Vec<Stop> {
    let stop = |to| Stop {
        to: game.board().coord(to),
        path: coords(game, game.path(unit, to).filter(|_| to != unit.hex).unwrap_or_default()),
        capture: actions.contains(&Action::Capture { from: unit.hex, to }),
        threatened: threatened.contains(&to),
    };
    [unit.hex].into_iter().chain(game.reach(unit)).map(stop).collect()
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

fn offers(game: &Game, at: Hex) -> Vec<Offer> {
    let offer = |unit| match game.check(Action::Build { at, unit }) {
        Err(Refusal::CannotBuild { .. } | Refusal::Disabled(_)) => None,
        checked => Some(Offer { unit, refusal: checked.err().map(|refusal| refusal.to_string()) }),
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
        let likeliest = chances.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1));
        Self {
            likely: likeliest.map_or(0, |(loss, _)| loss),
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
    /// The farthest of them that the unit can move to now.
    first: Option<Coord>,
}

impl Route {
    /// Around the other units if that can be, and otherwise as if they will have gone.
    pub fn find(game: &Game, from: Hex, to: Hex) -> Option<Self> {
        let unit = game.unit(from).filter(|unit| !unit.is_capturing())?;
        let grounds = [
            Ground::with_units(game, unit.kind, unit.owner),
            Ground::terrain(game.board(), unit.kind),
        ];
        let (ground, route) =
            grounds.iter().find_map(|ground| Some((ground, ground.route(from, to)?)))?;
        let starts = [from].into_iter().chain(route.stops().iter().copied());
        let turns: Vec<_> = starts
            .zip(route.stops())
            .map(|(from, &to)| ground.path(from, to))
            .collect::<Option<_>>()?;
        let reach = game.reach(unit);
        let first = turns.first()?.iter().rfind(|hex| reach.contains(hex));
        let first = first.map(|&hex| game.board().coord(hex));
        Some(Self { turns: turns.into_iter().map(|turn| coords(game, turn)).collect(), first })
    }
}
