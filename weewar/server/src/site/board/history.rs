//! A game's events as changes to what is on the screen.

use serde::Serialize;
use tempi_rules::{Action, Battle, Coord, Event, Game, Hex, Refusal, Seat};

use super::coords;
use super::patch::{CreditsShown, Frame, Patch, departure};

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
            start: Patch::new(None, &Frame::of(game, None, CreditsShown::Everyone)),
            steps: Vec::new(),
        }
    }

    /// The events of a game that begins as `game`, without those before a round.
    pub fn from_round(
        mut game: Game,
        events: &[Event],
        round: u32,
        shown: CreditsShown,
    ) -> Result<Self, Refusal> {
        let mut first = 0;
        while game.round() < round && first < events.len() {
            game.apply(events[first])?;
            first += 1;
        }
        let start = Patch::new(None, &Frame::of(&game, None, shown));
        Ok(Self { first, start, steps: steps(&mut game, &events[first..], shown)? })
    }
}

#[derive(Serialize)]
pub(in crate::site) struct Step {
    seat: Seat,
    says: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<Action<Coord>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    battle: Option<ShownBattle>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    path: Vec<Coord>,
    patch: Patch,
}

#[derive(Serialize)]
struct ShownBattle {
    #[serde(flatten)]
    battle: Battle,
    /// Whether the defender fired back.
    answered: bool,
}

/// Plays events on a game, and says what each changed.
pub(in crate::site) fn steps(
    game: &mut Game,
    events: &[Event],
    credits_shown: CreditsShown,
) -> Result<Vec<Step>, Refusal> {
    let step = |&event| {
        let (mut path, mut exchange, mut act) = (Vec::new(), None, None);
        let (seat, mut says) = match event {
            Event::Act { action: written, battle } => {
                let action = written.hexes(game.board())?;
                let fight = game.check(action)?;
                path = path_of(game, action);
                exchange = fight
                    .zip(battle)
                    .map(|(it, battle)| ShownBattle { battle, answered: it.taken.is_fired() });
                act = Some(written);
                (game.current(), describe(game, action, battle.unwrap_or_default()))
            }
            Event::Leave { seat, how } => (seat, format!("Out: {}", departure(how))),
            Event::Peace { seat, offered: true } => (seat, "Offers peace".into()),
            Event::Peace { seat, offered: false } => (seat, "Withdraws the offer of peace".into()),
            _ => (game.current(), String::new()),
        };
        let hexes = act.and_then(|action| hexes_changed(game, action));
        let before = Frame::of(game, hexes.as_deref(), credits_shown);
        game.apply(event)?;
        let patch = Patch::new(Some(&before), &Frame::of(game, hexes.as_deref(), credits_shown));
        for (at, owner) in &patch.owners {
            says += &format!("; {owner} takes {at}");
        }
        Ok(Step { seat, says, action: act, battle: exchange, path, patch })
    };
    events.iter().map(step).collect()
}

/// The only hexes that an action can change. None if it may end the turn, which changes any.
fn hexes_changed(game: &Game, action: Action<Coord>) -> Option<Vec<Coord>> {
    match action {
        Action::Move { from, to } | Action::Capture { from, to } => Some(vec![from, to]),
        Action::Repair { at } | Action::Build { at, .. } => Some(vec![at]),
        // A player's last unit may be lost, and the turn with it.
        Action::Attack { from, to, target } => {
            game.units_of(game.current()).nth(1).map(|_| vec![from, to, target])
        }
        Action::EndTurn => None,
    }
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
