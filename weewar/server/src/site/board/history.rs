//! A game's events as changes to what is on the screen.

use serde::Serialize;
use tempi_rules::{
    Action, Battle, Coord, Credits, Departure, Ending, Event, Game, Hex, MAX_QUANTITY, Position,
    Refusal, Replay, Seat, Status, Unit,
};

use super::coords;

/// Whose credits a viewer may see.
#[derive(Clone, Copy)]
pub(in crate::site) enum Sight {
    Everyone,
    Only(Option<Seat>),
}

/// The state after `first` events, and the steps that follow.
#[derive(Serialize)]
pub(in crate::site) struct History {
    first: usize,
    start: Patch,
    steps: Vec<Step>,
}

impl History {
    /// A game as it stands, with no past.
    pub fn still(game: &Game) -> Self {
        Self {
            first: 0,
            start: Patch::new(None, &Frame::of(game, Sight::Everyone)),
            steps: Vec::new(),
        }
    }

    /// The first `events` events of a replay, without those before a round.
    pub fn from_round(
        replay: &Replay,
        events: usize,
        round: u32,
        sight: Sight,
    ) -> Result<Self, Refusal> {
        let (mut game, mut first) = (replay.start().clone(), 0);
        while game.round() < round && first < events {
            game.apply(replay.events()[first])?;
            first += 1;
        }
        let start = Patch::new(None, &Frame::of(&game, sight));
        Ok(Self { first, start, steps: steps(&mut game, &replay.events()[first..events], sight)? })
    }
}

#[derive(Serialize)]
pub(in crate::site) struct Step {
    seat: Seat,
    says: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<Action<Coord>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    battle: Option<Exchange>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    path: Vec<Coord>,
    patch: Patch,
}

#[derive(Serialize)]
struct Exchange {
    #[serde(flatten)]
    battle: Battle,
    /// Whether the defender fired back.
    answered: bool,
}

/// Plays events on a game, and says what each changed.
pub(in crate::site) fn steps(
    game: &mut Game,
    events: &[Event],
    sight: Sight,
) -> Result<Vec<Step>, Refusal> {
    let mut before = Frame::of(game, sight);
    let step = |&event| {
        let (mut path, mut exchange, mut act) = (Vec::new(), None, None);
        let (seat, mut says) = match event {
            Event::Act { action: written, battle } => {
                let action = written.hexes(game.board())?;
                let fight = game.check(action)?;
                path = path_of(game, action);
                exchange = fight
                    .zip(battle)
                    .map(|(it, battle)| Exchange { battle, answered: it.taken.is_fired() });
                act = Some(written);
                (game.current(), describe(game, action, battle.unwrap_or_default()))
            }
            Event::Leave { seat, how } => (seat, format!("Out: {}", departure(how))),
            Event::Peace { seat, offered: true } => (seat, "Offers peace".into()),
            Event::Peace { seat, offered: false } => (seat, "Withdraws the offer of peace".into()),
            _ => (game.current(), String::new()),
        };
        game.apply(event)?;
        let after = Frame::of(game, sight);
        let patch = Patch::new(Some(&before), &after);
        before = after;
        for (at, owner) in &patch.owners {
            says += &format!("; {owner} takes {at}");
        }
        Ok(Step { seat, says, action: act, battle: exchange, path, patch })
    };
    events.iter().map(step).collect()
}

fn path_of(game: &Game, action: Action) -> Vec<Coord> {
    match action {
        Action::Move { from, to }
        | Action::Attack { from, to, .. }
        | Action::Capture { from, to }
            if from != to =>
        {
            coords(game, game.unit(from).and_then(|unit| game.path(unit, to)).unwrap_or_default())
        }
        _ => Vec::new(),
    }
}

fn describe(game: &Game, action: Action, Battle { dealt, taken }: Battle) -> String {
    let unit = |hex: Hex| game.unit(hex).expect("the action has passed the rules");
    match action {
        Action::Move { from, to } => {
            format!("{} moves to {}", unit(from).kind, game.board().coord(to))
        }
        Action::Attack { from, target, .. } => {
            let (attacker, defender) = (unit(from), unit(target));
            let done = match defender.kind {
                kind if dealt >= defender.quantity => format!("destroys {kind}"),
                kind => format!("hits {kind} for {dealt}"),
            };
            match attacker.kind {
                kind if taken == 0 => format!("{kind} {done}"),
                kind if taken >= attacker.quantity => format!("{kind} {done} and is lost"),
                kind => format!("{kind} {done} and loses {taken}"),
            }
        }
        Action::Capture { from, to } => {
            format!("{} starts to capture the {}", unit(from).kind, game.board().terrain(to))
        }
        Action::Repair { at } => {
            format!("{} repairs by {}", unit(at).kind, game.repair_gain(unit(at), at))
        }
        Action::Build { unit, .. } => format!("Builds {unit}"),
        Action::EndTurn => "Ends the turn".into(),
    }
}

fn departure(how: Departure) -> &'static str {
    match how {
        Departure::Surrendered => "surrendered",
        Departure::VotedOut => "timed out",
        _ => "left",
    }
}

#[derive(Clone, PartialEq, Serialize)]
struct Side {
    seat: Seat,
    out: Option<&'static str>,
    credits: Option<Credits>,
    income: Credits,
    bases: u32,
    units: usize,
    /// The cost of its units, less their damage.
    army: u32,
    peace: bool,
}

/// All that the screen shows at one moment.
struct Frame {
    position: Position,
    sides: Vec<Side>,
}

impl Frame {
    fn of(game: &Game, sight: Sight) -> Self {
        let side = |seat| {
            let out = match game.side(seat).status {
                Status::Playing => None,
                Status::Defeated => Some("defeated"),
                Status::Left(how) => Some(departure(how)),
                _ => return None,
            };
            let shown = match sight {
                Sight::Everyone => true,
                Sight::Only(viewer) => viewer == Some(seat),
            };
            let worth: u32 =
                game.units_of(seat).map(|it| it.kind.cost().0 * u32::from(it.quantity)).sum();
            Some(Side {
                seat,
                out,
                credits: shown.then(|| game.credits(seat)),
                income: game.income(seat),
                bases: game.bases(seat),
                units: game.units_of(seat).count(),
                army: worth / u32::from(MAX_QUANTITY),
                peace: game.side(seat).offers_peace,
            })
        };
        Self { position: game.position(), sides: Seat::ALL.into_iter().filter_map(side).collect() }
    }
}

#[derive(Serialize)]
struct Patch {
    round: u32,
    current: Seat,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<Outcome>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    units: Vec<Unit<Coord>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gone: Vec<Coord>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    owners: Vec<(Coord, Seat)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sides: Vec<Side>,
}

#[derive(Serialize)]
struct Outcome {
    winner: Option<Seat>,
    reason: String,
}

impl Patch {
    fn new(before: Option<&Frame>, Frame { position: now, sides }: &Frame) -> Self {
        let (old_units, old_buildings, old_sides) = before
            .map(|it| (&it.position.units[..], &it.position.buildings[..], &it.sides[..]))
            .unwrap_or_default();
        // A position lists units and buildings in order of place.
        let unit_at = |units: &[Unit<Coord>], at| {
            units.binary_search_by_key(&at, |it| it.hex).ok().map(|index| units[index])
        };
        let old_owner = |at| {
            old_buildings
                .binary_search_by_key(&at, |it| it.at)
                .ok()
                .map(|index| old_buildings[index].owner)
        };
        let owners = now.buildings.iter().map(|it| (it.at, it.owner));
        Self {
            round: now.round,
            current: now.current,
            ending: now
                .ending
                .map(|it| Outcome { winner: it.winner(), reason: reason(it, now.round) }),
            units: now
                .units
                .iter()
                .copied()
                .filter(|&it| unit_at(old_units, it.hex) != Some(it))
                .collect(),
            gone: old_units
                .iter()
                .map(|it| it.hex)
                .filter(|&at| unit_at(&now.units, at).is_none())
                .collect(),
            owners: owners.filter(|&(at, owner)| old_owner(at) != Some(owner)).collect(),
            sides: sides.iter().filter(|side| !old_sides.contains(side)).cloned().collect(),
        }
    }
}

fn reason(ending: Ending, round: u32) -> String {
    match ending {
        Ending::Victory(seat) => format!("Only {seat} is left, in round {round}."),
        Ending::Peace => format!("The players made peace in round {round}."),
        Ending::RoundLimit => format!("Round {round} was the last."),
        _ => format!("Nobody is left, in round {round}."),
    }
}
