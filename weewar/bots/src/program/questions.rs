//! What a program may ask of the rules. Every answer comes from the game as the program sees it.

use std::collections::BTreeSet;
use std::error::Error;

use serde::{Deserialize, Serialize};
use serde_json::{Map as Object, Value};
use tempi_rules::{
    Action, Battle, Class, Coord, Event, Fight, Fighter, Game, GameView, Ground, Hex, MAX_QUANTITY,
    Refusal, Seat, Terrain, Turns, Unit, UnitKind,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case", deny_unknown_fields)]
enum Question {
    Odds { action: Action<Coord> },
    Fight { attacker: Combatant, defender: Combatant, distance: Option<u32>, gang_up: Option<u8> },
    Reach { from: Coord, unit: Option<UnitKind> },
    Route { from: Coord, to: Coord, unit: Option<UnitKind>, around_units: Option<bool> },
    Turns { unit: UnitKind, to: Vec<Coord>, around_units: Option<bool> },
    Threats { seat: Option<Seat> },
    Try { actions: Vec<Step> },
}

/// An action to suppose, and how its battle went.
#[derive(Deserialize)]
struct Step {
    #[serde(flatten)]
    action: Action<Coord>,
    battle: Option<Battle>,
}

/// One side of a fight that need not be on the board. An entry of `units` will do.
#[derive(Deserialize)]
struct Combatant {
    kind: UnitKind,
    quantity: Option<u8>,
    terrain: Option<Terrain>,
    at: Option<Coord>,
    #[serde(default)]
    capture_left: u8,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Answer {
    Odds { dealt: Vec<f64>, taken: Vec<f64>, mean_dealt: f64, mean_taken: f64 },
    Hexes { hexes: BTreeSet<Coord> },
    Route { turns: Option<usize>, stops: Vec<Coord> },
    Turns { turns: Vec<Vec<Option<Turns>>> },
    Trial { battles: Vec<Option<Battle>>, game: Box<GameView>, actions: Vec<Action<Coord>> },
}

/// Answers the current player's question, which may suppose the actions in its `after`.
pub(super) fn answer(game: &Game, mut question: Object<String, Value>) -> Result<Answer> {
    let (you, mut game) = (game.current(), game.seen_by(game.current()));
    if let Some(after) = question.remove("after") {
        play(&mut game, &serde_json::from_value::<Vec<_>>(after)?)?;
    }
    let coords = |game: &Game, hexes: Vec<Hex>| Answer::Hexes {
        hexes: hexes.into_iter().map(|hex| game.board().coord(hex)).collect(),
    };
    Ok(match serde_json::from_value(question.into())? {
        Question::Odds { action } => {
            odds(game.check(action.hexes(game.board())?)?.ok_or("only an attack has odds")?)
        }
        Question::Fight { attacker, defender, distance, gang_up } => {
            let (attacker, defender) = (attacker.fighter(&game)?, defender.fighter(&game)?);
            let (unit, target) = (attacker.kind, defender.kind);
            let range = unit.range(defender.class()).filter(|_| !attacker.capturing);
            let range = range.ok_or(Refusal::CannotAttack { unit, target })?;
            let distance = distance.unwrap_or((*range.start()).into());
            let fight = Fight::new(attacker, defender, distance, gang_up.unwrap_or(0));
            odds(fight.ok_or(Refusal::OutOfRange { unit, target, distance })?)
        }
        Question::Reach { from, unit } => {
            let destinations = game.destinations(&mover(&game, from, unit, you)?);
            coords(&game, destinations.into_iter().map(|destination| destination.hex).collect())
        }
        Question::Route { from, to, unit, around_units } => {
            let way_to = if around_units == Some(true) { Game::way_to } else { Game::open_way_to };
            let way = way_to(&game, &mover(&game, from, unit, you)?, hex(&game, to)?);
            let stop = |turn: &Vec<_>| turn.last().map_or(from, |&hex| game.board().coord(hex));
            let stops = way.iter().flatten().map(stop).collect();
            Answer::Route { turns: way.map(|turns| turns.len()), stops }
        }
        Question::Turns { unit, to, around_units } => {
            let goals = to.into_iter().map(|at| hex(&game, at)).collect::<Result<Vec<_>>>()?;
            let ground = match around_units {
                Some(true) => Ground::with_units(&game, unit, you),
                _ => Ground::terrain(game.board(), unit),
            };
            let (to_goal, info) = (ground.turns_to(goals), game.map().info());
            let turns = |x, y| to_goal.turns(game.board().hex(Coord::new(x as i16, y as i16))?);
            let row = |y| (0..info.width).map(|x| turns(x, y)).collect();
            Answer::Turns { turns: (0..info.height).map(row).collect() }
        }
        Question::Threats { seat: Some(seat) } if !game.is_playing(seat) => {
            return Err(Refusal::NotPlaying(seat).into());
        }
        Question::Threats { seat } => {
            let meant = |&other: &Seat| seat.map_or(other != you, |seat| seat == other);
            let ranges = game.players().filter(meant).map(|it| game.threats_of(it).whole_range());
            coords(&game, ranges.flatten().collect())
        }
        Question::Try { actions } => Answer::Trial {
            battles: play(&mut game, &actions)?,
            game: game.view(you).into(),
            actions: game.actions().iter().map(|action| action.coords(game.board())).collect(),
        },
    })
}

/// A battle that is not given goes as it typically would. No dice are rolled.
fn play(game: &mut Game, steps: &[Step]) -> Result<Vec<Option<Battle>>> {
    let mut play = |&Step { action, battle }| {
        let battle = battle.or(game.check(action.hexes(game.board())?)?.map(Fight::typical));
        game.apply(Event::Act { action, battle }).map(|()| battle)
    };
    let numbered = |(number, step)| {
        play(step).map_err(|refusal: Refusal| format!("action {number}: {refusal}").into())
    };
    (1..).zip(steps).map(numbered).collect()
}

fn odds(Fight { dealt, taken, .. }: Fight) -> Answer {
    Answer::Odds {
        dealt: dealt.chances().collect(),
        taken: taken.chances().collect(),
        mean_dealt: dealt.mean(),
        mean_taken: taken.mean(),
    }
}

fn hex(game: &Game, at: Coord) -> Result<Hex> {
    Ok(game.board().hex(at).ok_or(Refusal::OffBoard(at))?)
}

fn check_ground(kind: UnitKind, terrain: Terrain) -> Result<()> {
    match terrain.move_cost(kind.class()) {
        Some(_) => Ok(()),
        None => Err(format!("the {kind} cannot stand on {terrain}").into()),
    }
}

/// The unit that stands at a place, or a fresh one of the asker's there if a kind is given.
fn mover(game: &Game, at: Coord, kind: Option<UnitKind>, you: Seat) -> Result<Unit> {
    let hex = hex(game, at)?;
    let Some(kind) = kind else { return Ok(*game.unit(hex).ok_or(Refusal::NoUnit(at))?) };
    check_ground(kind, game.board().terrain(hex))?;
    Ok(Unit::new(hex, kind, you))
}

impl Combatant {
    fn fighter(&self, game: &Game) -> Result<Fighter> {
        let terrain = match (self.terrain, self.at, self.kind.class()) {
            (Some(terrain), ..) => terrain,
            (_, Some(at), _) => game.board().terrain(hex(game, at)?),
            (.., Class::Speedboat | Class::Boat | Class::Sub) => Terrain::Water,
            _ => Terrain::Plains,
        };
        check_ground(self.kind, terrain)?;
        let quantity = self.quantity.unwrap_or(MAX_QUANTITY);
        if !(1..=MAX_QUANTITY).contains(&quantity) {
            return Err("a quantity is 1 to 10".into());
        }
        let mut fighter = Fighter::new(self.kind, quantity, terrain);
        fighter.capturing = self.capture_left > 0;
        Ok(fighter)
    }
}
