//! Replays: a map, its settings and every event, as lines of JSON.

use std::collections::BTreeMap;
use std::sync::Arc;

use const_fnv1a_hash::fnv1a_hash_32;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempi_files::json;
use tempi_files::text::{self, NotText};

use crate::{
    Coord, Departure, Ending, Event, Forfeit, Game, Map, Refusal, Seat, Settings, SetupError,
};

const FORMAT: &str = "tempi-replay";

/// Version 2 adds [`Settings::seat_credits`], which a reader of version 1 would pass over. A game
/// without them is still written as version 1.
const VERSION: u32 = 2;

/// The history of a game. Every event in it has passed the rules.
///
/// ```
/// use tempi_rules::{Action, Event, Map, Replay, Settings};
///
/// let map = Map::bundled("lake")?;
/// let mut replay = Replay::new(map.clone(), Settings::new(&map), vec!["one".into(), "two".into()])?;
/// replay.push(Event::Act { action: Action::EndTurn, battle: None })?;
///
/// let again = Replay::parse(replay.to_text().as_bytes())?;
/// assert_eq!(again.game().position(), replay.game().position());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay {
    settings: Settings,
    players: Vec<String>,
    events: Vec<Event>,
    forfeits: BTreeMap<Seat, Forfeit>,
    start: Game,
    now: Game,
}

/// Where and why a replay file is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
#[non_exhaustive]
pub struct ReplayError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub problem: String,
}

/// Read before the rest of the first line, whose shape a later version may change.
#[derive(Serialize, Deserialize)]
struct Stamp {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    stamp: Stamp,
    players: Vec<String>,
    settings: Settings,
    map: Arc<Map>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    event: Event,
    /// The fingerprint of the game after the event. It finds damage that is still legal play.
    check: Option<u32>,
    /// Why a bot left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    forfeit: Option<Forfeit>,
}

/// The last line. Without it a file that was cut short would pass for a game in progress.
#[derive(Serialize, Deserialize, PartialEq)]
struct Footer {
    rounds: u32,
    ending: Option<Ending>,
}

impl Footer {
    fn of(game: &Game) -> Self {
        Self { rounds: game.round(), ending: game.ending() }
    }
}

impl Replay {
    /// The size of the largest replay file that is read.
    pub const MAX_BYTES: usize = 256_000_000;

    /// A game with no events yet. `players` names who sits in each of the seats, in their order.
    ///
    /// # Errors
    /// If the game cannot be set up, or there is not one name for each seat.
    pub fn new(
        map: Arc<Map>,
        settings: Settings,
        players: Vec<String>,
    ) -> Result<Self, SetupError> {
        let start = Game::new(map, &settings)?;
        if players.len() != settings.seats.len() {
            return Err(SetupError::Names { names: players.len(), seats: settings.seats.len() });
        }
        let (events, forfeits) = (Vec::new(), BTreeMap::new());
        Ok(Self { settings, players, events, forfeits, now: start.clone(), start })
    }

    /// The first `events` of this game, or all if it has fewer, as the start of another game.
    ///
    /// # Errors
    /// If the settings or the names do not suit the map, or the settings forbid one of the events.
    /// The line is that of a replay file.
    pub fn branch(
        &self,
        events: usize,
        settings: Settings,
        players: Vec<String>,
    ) -> Result<Self, ReplayError> {
        let mut branch = Self::new(self.start.map().clone(), settings, players)
            .map_err(|error| wrong(1, error.to_string()))?;
        for (line, &event) in (2..).zip(self.events.iter().take(events)) {
            branch
                .push_with(event, self.forfeit_at(event))
                .map_err(|refusal| wrong(line, refusal.to_string()))?;
        }
        Ok(branch)
    }

    /// Plays an event and records it.
    ///
    /// # Errors
    /// If the rules refuse it. Then nothing is recorded.
    pub fn push(&mut self, event: Event) -> Result<(), Refusal> {
        self.now.apply(event)?;
        self.events.push(event);
        Ok(())
    }

    /// Takes a bot out of the game, as one that abandons it, and records why.
    ///
    /// # Errors
    /// If the game is over or the seat is not in it.
    pub fn push_forfeit(&mut self, seat: Seat, forfeit: Forfeit) -> Result<(), Refusal> {
        self.push_with(Event::Leave { seat, how: Departure::Abandoned }, Some(forfeit))
    }

    fn push_with(&mut self, event: Event, forfeit: Option<Forfeit>) -> Result<(), Refusal> {
        self.push(event)?;
        if let (Event::Leave { seat, .. }, Some(forfeit)) = (event, forfeit) {
            self.forfeits.insert(seat, forfeit);
        }
        Ok(())
    }

    /// Why the bot in a seat forfeited, if it did.
    pub fn forfeit(&self, seat: Seat) -> Option<&Forfeit> {
        self.forfeits.get(&seat)
    }

    fn forfeit_at(&self, event: Event) -> Option<Forfeit> {
        let Event::Leave { seat, .. } = event else { return None };
        self.forfeit(seat).cloned()
    }

    /// The game before its first event.
    pub fn start(&self) -> &Game {
        &self.start
    }

    /// The game after its last event.
    pub fn game(&self) -> &Game {
        &self.now
    }

    /// Every event, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What was chosen for the game.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Each seat and the name of its player, in order of play.
    pub fn players(&self) -> impl Iterator<Item = (Seat, &str)> {
        self.settings.seats.iter().copied().zip(self.players.iter().map(String::as_str))
    }

    /// The contents of a replay file.
    pub fn to_text(&self) -> String {
        fn line(value: &impl Serialize) -> String {
            serde_json::to_string(value).expect("a replay is strings and numbers") + "\n"
        }
        let version = if self.settings.seat_credits.is_empty() { 1 } else { VERSION };
        let mut text = line(&Header {
            stamp: Stamp { format: FORMAT.into(), version },
            players: self.players.clone(),
            settings: self.settings.clone(),
            map: self.start.map().clone(),
        });
        let mut game = self.start.clone();
        for &event in &self.events {
            game.apply(event).expect("the event passed when it was recorded");
            let (check, forfeit) = (Some(fingerprint(&game)), self.forfeit_at(event));
            text += &line(&Entry { event, check, forfeit });
        }
        text + &line(&Footer::of(&game))
    }

    /// Reads a replay file and plays it through the rules.
    ///
    /// # Errors
    /// Names the first line that cannot be read, breaks a rule or differs from what was recorded.
    pub fn parse(bytes: &[u8]) -> Result<Self, ReplayError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(wrong(
                1,
                format!("the file is over the limit of {} MB", Self::MAX_BYTES / 1_000_000),
            ));
        }
        let text = text::decode(bytes).map_err(|error| wrong(error.line, NotText::PROBLEM))?;
        let mut lines = text::filled_lines(&text).peekable();
        let (mut last, header) = lines.next().ok_or_else(|| wrong(1, "the file is empty"))?;
        let mut replay = Self::from_header(header).map_err(|problem| wrong(last, problem))?;
        while let Some((number, line)) = lines.next() {
            last = number;
            if line.contains(r#""rounds""#)
                && let Ok(footer) = read::<Footer>(line)
            {
                return match lines.peek() {
                    _ if footer != Footer::of(&replay.now) => {
                        Err(wrong(number, "the events do not lead to this result"))
                    }
                    Some(&(number, _)) => Err(wrong(number, "there is more after the result")),
                    None => Ok(replay),
                };
            }
            replay.push_line(line).map_err(|problem| wrong(number, problem))?;
        }
        Err(wrong(last, "the file is cut short: the line with the result is missing"))
    }

    fn from_header(line: &str) -> Result<Self, String> {
        let stamp = read::<Stamp>(line)
            .map_err(|problem| format!("this is not the start of a replay: {problem}"))?;
        if stamp.format != FORMAT {
            return Err(format!("this is not a replay: its format is not {FORMAT:?}"));
        }
        if !(1..=VERSION).contains(&stamp.version) {
            return Err(format!(
                "this is a replay of version {}, and this Tempi reads 1 to {VERSION}",
                stamp.version
            ));
        }
        let Header { map, settings, players, .. } = read(line)?;
        Self::new(map, settings, players).map_err(|error| error.to_string())
    }

    fn push_line(&mut self, line: &str) -> Result<(), String> {
        let Entry { event, check, forfeit } = read(line)?;
        self.push_with(event, forfeit).map_err(|refusal| refusal.to_string())?;
        match check {
            Some(check) if check != fingerprint(&self.now) => {
                Err("the game differs from the one recorded: this line is changed, or one before it is missing".into())
            }
            _ => Ok(()),
        }
    }
}

fn wrong(line: usize, problem: impl Into<String>) -> ReplayError {
    ReplayError { line, problem: problem.into() }
}

fn read<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    // The longest is the one with the map. Parsed, a line takes many times its size.
    if line.len() > Map::MAX_BYTES {
        return Err(format!("the line is over the limit of {} MB", Map::MAX_BYTES / 1_000_000));
    }
    json::parse_line(line)
}

/// A hash of the turn, the sides and the units. It is part of the format and must never change.
fn fingerprint(game: &Game) -> u32 {
    fn fnv<const N: usize>(words: &[u32; N]) -> u32 {
        fnv1a_hash_32(words.map(u32::to_le_bytes).as_flattened(), None)
    }
    let units = game.units().iter().map(|unit| {
        let Coord { x, y } = game.board().coord(unit.hex);
        let what = [unit.kind as u8, unit.owner as u8, unit.quantity, unit.stage as u8];
        fnv(&[
            u32::from_le_bytes([x as u8, y as u8, unit.capture_left, 0]),
            u32::from_le_bytes(what),
        ])
    });
    let sides = Seat::ALL.map(|seat| {
        fnv(&[
            game.credits(seat).0,
            game.is_playing(seat).into(),
            game.side(seat).offers_peace.into(),
        ])
    });
    // A sum, because the order of the units is not part of the state.
    fnv(&[game.round(), game.current() as u32, fnv(&sides), units.fold(0, u32::wrapping_add)])
}
