//! A sparring partner, written from a description of micktaiwan's chuckbot of 2011.
//!
//! It keeps the original's way of playing, weaknesses included. It is spared three plain faults:
//! its unit table is right, it sees that a destroyed enemy is gone, and where the original would
//! send an illegal order it goes on to its next idea.

mod build;
mod path;

use std::cmp::Reverse;

use tempi_rules::{Action, Game, Hex, Seat, Stage, Terrain, Unit};

use self::path::Avoid;

/// The bots `chuckbot` and `chuckbot2`.
pub struct Chuckbot {
    /// Whether it looks for targets from where its move ends. The original looked only from where
    /// the move began, so its opponent always struck first.
    sharp: bool,
    turn: Option<Turn>,
}

impl Chuckbot {
    /// `chuckbot`, or if it is `sharp`, `chuckbot2`, which can move into range and fire in one turn.
    pub fn new(sharp: bool) -> Self {
        Self { sharp, turn: None }
    }

    /// The next action of [`Game::current`], given what that player sees.
    pub fn act(&mut self, game: &Game) -> Action {
        self.turn.take_if(|turn| turn.when != (game.round(), game.current()));
        let action = self.turn.get_or_insert_with(|| Turn::new(game, self.sharp)).next(game);
        self.turn.take_if(|_| action == Action::EndTurn);
        action
    }
}

struct Turn {
    when: (u32, Seat),
    sharp: bool,
    /// The units yet to act, the next one last.
    units: Vec<Hex>,
    /// The Bases and the enemies that units have set out for.
    claimed: Vec<Hex>,
    chosen: Vec<Hex>,
    bases: Option<Vec<Hex>>,
    fighters: u32,
}

/// Which enemies a unit may attack at the end of an advance.
#[derive(Clone, Copy)]
enum Fire {
    Hold,
    AtTargets,
}

impl Turn {
    fn new(game: &Game, sharp: bool) -> Self {
        let mut units: Vec<_> = game.units_of(game.current()).collect();
        units.sort_by_key(|unit| {
            Reverse((unit.kind.stats().mobility, game.board().coord(unit.hex)))
        });
        let (when, units) =
            ((game.round(), game.current()), units.iter().map(|unit| unit.hex).collect());
        Self {
            when,
            sharp,
            units,
            claimed: Vec::new(),
            chosen: Vec::new(),
            bases: None,
            fighters: 0,
        }
    }

    fn next(&mut self, game: &Game) -> Action {
        while let Some(hex) = self.units.pop() {
            let ready = |unit: &&Unit| unit.owner == game.current() && unit.stage == Stage::Ready;
            if let Some(action) =
                game.unit(hex).filter(ready).and_then(|unit| self.order(game, unit))
            {
                return action;
            }
        }
        let bases = self.bases.get_or_insert_with(|| build::bases(game));
        while let Some(at) = bases.pop() {
            let build =
                build::choose(game, at, &mut self.fighters).map(|unit| Action::Build { at, unit });
            if let Some(build) = build.filter(|&build| game.check(build).is_ok()) {
                return build;
            }
        }
        Action::EndTurn
    }

    /// The first of its ideas for a unit that the rules accept.
    fn order(&mut self, game: &Game, unit: &Unit) -> Option<Action> {
        let (board, from) = (game.board(), unit.hex);
        let walled = |hex| {
            game.unit(hex).is_some_and(|other| other.owner == unit.owner)
                || board.terrain(hex).move_cost(unit.kind.class()).is_none()
        };
        if board.neighbours(from).all(walled) {
            return None;
        }
        let legal = |action: &Action| game.check(*action).is_ok();
        let job = if unit.kind.can_capture() {
            self.take_base(game, unit)
        } else {
            self.make_way(game, unit)
        };
        let off_base = || {
            let mut around = board.coord(from).neighbours();
            // North-east first, then clockwise.
            around.rotate_right(1);
            let mut steps = around
                .into_iter()
                .filter_map(|at| board.hex(at))
                .map(|to| Action::Move { from, to });
            steps.find(legal).filter(|_| board.terrain(from) == Terrain::Base)
        };
        job.filter(legal)
            .or_else(|| self.fight(game, unit).filter(legal))
            .or_else(off_base)
            .or_else(|| Some(Action::Repair { at: from }).filter(legal))
            .or_else(|| wander(game, unit))
    }

    fn take_base(&mut self, game: &Game, unit: &Unit) -> Option<Action> {
        let enemy_on = |hex| game.unit(hex).is_some_and(|other| other.owner != unit.owner);
        let unclaimed = foreign_bases(game).filter(|(hex, _)| {
            !self.claimed.contains(hex)
                && !enemy_on(*hex)
                && !game.unit(*hex).is_some_and(Unit::is_capturing)
        });
        if let Some((base, _)) = path::nearest(game, unit, unclaimed, Avoid::Enemies) {
            self.claimed.push(base);
            return self.advance(game, unit, base, Avoid::Enemies, Fire::Hold);
        }
        let (base, _) = path::nearest(game, unit, foreign_bases(game), Avoid::Everyone)?;
        self.advance(game, unit, base, Avoid::Everyone, Fire::AtTargets)
    }

    /// Gets out of a capturer's way, which by a slip of the original means going ahead of it.
    fn make_way(&self, game: &Game, unit: &Unit) -> Option<Action> {
        let capturers = game
            .units_of(unit.owner)
            .filter(|other| other.kind.can_capture() && !other.is_capturing());
        let (hex, way) = path::nearest(
            game,
            unit,
            capturers.map(|other| (other.hex, other.quantity)),
            Avoid::Enemies,
        )?;
        let capturer = game
            .unit(hex)
            .filter(|capturer| way.len() + 2 <= capturer.kind.stats().mobility.0.into())?;
        let (base, _) = path::nearest(game, unit, foreign_bases(game), Avoid::Enemies)?;
        let in_the_way = path::find(game, capturer, base, Avoid::Enemies, &[])?.contains(&unit.hex);
        in_the_way.then(|| self.advance(game, unit, base, Avoid::Enemies, Fire::AtTargets))?
    }

    fn fight(&mut self, game: &Game, unit: &Unit) -> Option<Action> {
        let enemies = || game.units().iter().filter(|other| other.owner != unit.owner);
        let nearest = |wanted: &dyn Fn(&Unit) -> bool| {
            let goals =
                enemies().filter(|enemy| wanted(enemy)).map(|enemy| (enemy.hex, enemy.quantity));
            path::nearest(game, unit, goals, Avoid::Everyone).map(|found| found.0)
        };
        let close =
            |hex: &Hex| game.board().distance(unit.hex, *hex) < unit.kind.stats().mobility.0.into();
        let goal = (weakest_target(game, unit, unit.hex, unit.hex))
            .or_else(|| {
                nearest(&|enemy| {
                    unit.kind.attack(enemy.class()) > 0 && edge(game, unit, enemy) >= 0
                })
            })
            .or_else(|| nearest(&|enemy| self.chosen.contains(&enemy.hex)).filter(close))?;
        self.chosen.push(goal);
        self.advance(game, unit, goal, Avoid::Everyone, Fire::AtTargets)
    }

    /// Goes as far along the path to `goal` as one move allows, then captures or attacks if it can.
    fn advance(
        &self,
        game: &Game,
        unit: &Unit,
        goal: Hex,
        avoid: Avoid,
        fire: Fire,
    ) -> Option<Action> {
        let (from, gun) = (unit.hex, !unit.kind.attacks_after_move());
        let stays =
            goal == from || (gun && targets(game, unit, from).any(|enemy| enemy.hex == goal));
        let to = if stays { from } else { last_stop(game, unit, goal, avoid) };
        if to == goal && game.can_capture(unit, to) {
            return Some(Action::Capture { from, to });
        }
        let may_fire = matches!(fire, Fire::AtTargets) && (to == from || !gun);
        match weakest_target(game, unit, if self.sharp { to } else { from }, to)
            .filter(|_| may_fire)
        {
            Some(target) => Some(Action::Attack { from, to, target }),
            None => (to != from).then_some(Action::Move { from, to }),
        }
    }
}

/// Each Base that is not ours, with 0 if it is unowned and 1 if not.
fn foreign_bases(game: &Game) -> impl Iterator<Item = (Hex, u8)> + '_ {
    let bases =
        game.board().buildings().iter().filter(|&&hex| game.board().terrain(hex) == Terrain::Base);
    bases
        .filter(|&&hex| game.owner(hex) != Some(game.current()))
        .map(|&hex| (hex, game.owner(hex).is_some().into()))
}

/// The last hex on the path that the unit can reach. A friend's hex is shut, and the path found anew.
fn last_stop(game: &Game, unit: &Unit, goal: Hex, avoid: Avoid) -> Hex {
    let (reach, mut closed) = (game.reach(unit), Vec::new());
    let mut stop = unit.hex;
    while closed.len() < 4
        && let Some(path) = path::find(game, unit, goal, avoid, &closed)
    {
        let last = path.iter().rposition(|hex| reach.contains(hex));
        stop = last.map_or(stop, |last| path[last]);
        let mut spent = 0_u32;
        let within = path.iter().take_while(|&&hex| {
            spent += game
                .board()
                .terrain(hex)
                .move_cost(unit.kind.class())
                .map_or(99, |cost| cost.0.into());
            hex != goal && spent <= unit.points().0.into()
        });
        match within.last() {
            Some(&hex) if game.unit(hex).is_some() => closed.push(hex),
            _ => break,
        }
    }
    stop
}

/// Its measure of a match-up, which knows nothing of health, range or gang-up.
fn edge(game: &Game, unit: &Unit, enemy: &Unit) -> i32 {
    let one_way = |shooter: &Unit, target: &Unit| {
        let on = |unit: &Unit| game.board().terrain(unit.hex);
        crate::sense::attack_strength(shooter.kind, on(shooter), target.class())
            - crate::sense::defence_strength(target, on(target))
    };
    one_way(unit, enemy) - one_way(enemy, unit)
}

fn targets<'a>(game: &'a Game, unit: &'a Unit, seen_from: Hex) -> impl Iterator<Item = &'a Unit> {
    game.targets(unit, seen_from).filter(move |enemy| edge(game, unit, enemy) > 0)
}

/// The weakest of the targets seen from one hex that can be hit from another.
fn weakest_target(game: &Game, unit: &Unit, seen_from: Hex, hit_from: Hex) -> Option<Hex> {
    let hittable =
        targets(game, unit, seen_from).filter(|enemy| game.fight(unit, hit_from, enemy).is_some());
    hittable.min_by_key(|enemy| enemy.quantity).map(|enemy| enemy.hex)
}

/// Goes to the emptiest hex in reach.
fn wander(game: &Game, unit: &Unit) -> Option<Action> {
    let board = game.board();
    let clutter = |hex| {
        let terrain = match board.terrain(hex) {
            Terrain::Plains => 0,
            Terrain::Desert | Terrain::Woods | Terrain::Swamp => 2,
            Terrain::Mountains => 3,
            _ => 1,
        };
        terrain + if game.unit(hex).is_some() { 5 } else { -1 }
    };
    let around = |&hex: &Hex| 2 * clutter(hex) + board.ring(hex, 1, 4).map(clutter).sum::<i32>();
    game.reach(unit).into_iter().min_by_key(around).map(|to| Action::Move { from: unit.hex, to })
}
