//! A program in one seat of one game.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Map as Object, Value, json};
use tempi_files::text;
use tempi_rules::{Action, Coord, Fault, Forfeit, Game, Seat, Tables};

use super::command::CommandLine;
use super::messages::{self, Greeting, Message, PROTOCOL, Reply};
use super::process::Process;
use super::questions;
use super::transcript::{Log, Transcript};
use crate::Bot;

/// How outside programs are run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProgramOptions {
    /// The longest that a program may take over one action. By default that is
    /// [`ProgramOptions::TIMEOUT`], unless its turns have a time limit.
    pub timeout: Option<Duration>,
    /// The longest that it may take to write its first line. By default, the same as `timeout`, or
    /// else [`ProgramOptions::TIMEOUT`].
    pub start_timeout: Option<Duration>,
    /// How far it may go past the time limit of a turn: [`ProgramOptions::MARGIN`] by default.
    pub margin: Duration,
    /// Where to write all that is said.
    pub transcript: Option<Transcript>,
}

impl ProgramOptions {
    /// The usual time for one action.
    pub const TIMEOUT: Duration = Duration::from_secs(20);
    /// The usual margin.
    pub const MARGIN: Duration = Duration::from_secs(1);
}

impl Default for ProgramOptions {
    fn default() -> Self {
        Self { timeout: None, start_timeout: None, margin: Self::MARGIN, transcript: None }
    }
}

/// A process that has been greeted.
struct Connection {
    process: Process,
    has_spoken: bool,
    reuse: bool,
}

/// Starts a program's processes, and keeps those that offer to play another game.
pub(super) struct Launcher {
    pub command: CommandLine,
    idle: Mutex<Vec<Connection>>,
}

impl Launcher {
    pub fn new(command: CommandLine) -> Self {
        Self { command, idle: Mutex::default() }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Connection>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn connect(&self, transcript: Option<&Transcript>) -> Result<Connection, Forfeit> {
        let idle = self.idle().pop();
        if let Some(mut connection) = idle
            && connection.process.is_running()
        {
            return Ok(connection);
        }
        let mut process = Process::spawn(&self.command, Log::new(transcript)).map_err(|error| {
            Forfeit::new(Fault::Crash, format!("the program cannot be started: {error}"))
        })?;
        let tempi = env!("CARGO_PKG_VERSION");
        process.send(Message::Hello { protocol: PROTOCOL, tempi, rules: Tables::new() }.line());
        Ok(Connection { process, has_spoken: false, reuse: false })
    }
}

impl fmt::Debug for Launcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.command.fmt(f)
    }
}

/// The time that a program has.
struct Clock {
    options: ProgramOptions,
    per_turn: Option<Duration>,
    /// The round of its last action, and the time that it has used in that turn.
    round: u32,
    used: Duration,
}

impl Clock {
    fn timeout(&self) -> Duration {
        let usual = if self.per_turn.is_some() { Duration::MAX } else { ProgramOptions::TIMEOUT };
        self.options.timeout.unwrap_or(usual)
    }

    /// What is left of the turn's time with this margin, or the time for one action if that is less.
    fn left(&self, margin: Duration) -> Duration {
        let turn = self.per_turn.unwrap_or(Duration::MAX).saturating_add(margin);
        turn.saturating_sub(self.used).min(self.timeout())
    }

    fn limit(&self, has_spoken: bool) -> Duration {
        let ProgramOptions { timeout, start_timeout, margin, .. } = self.options;
        if has_spoken {
            self.left(margin)
        } else {
            start_timeout.or(timeout).unwrap_or(ProgramOptions::TIMEOUT)
        }
    }

    fn forfeit(&self, connection: &Connection) -> Forfeit {
        let limit = self.limit(connection.has_spoken);
        let message = match self.per_turn {
            _ if connection.process.is_mid_line() => {
                format!("the program did not end its line within {limit:.1?}")
            }
            _ if !connection.has_spoken => format!(
                "the program wrote nothing within {limit:?}; it must flush its output after each line"
            ),
            Some(per_turn) if limit < self.timeout() => format!(
                "the program went more than {:?} past its {per_turn:?} for a turn",
                self.options.margin
            ),
            _ => format!("the program gave no action within {limit:?}"),
        };
        Forfeit::new(Fault::Timeout, message)
    }
}

/// The process starts when the first action is asked for, and ends with the game.
pub(crate) struct Player {
    launcher: Arc<Launcher>,
    clock: Clock,
    seed: u64,
    playing: Option<(Connection, Seat)>,
    forfeit: Option<Forfeit>,
}

impl Player {
    pub(super) fn new(
        launcher: Arc<Launcher>,
        options: ProgramOptions,
        seed: u64,
        per_turn: Option<Duration>,
    ) -> Self {
        let clock = Clock { options, per_turn, round: 0, used: Duration::ZERO };
        Self { launcher, clock, seed, playing: None, forfeit: None }
    }

    fn start(&self, game: &Game) -> Result<(Connection, Seat), Forfeit> {
        let mut connection = self.launcher.connect(self.clock.options.transcript.as_ref())?;
        let start = Message::Start {
            you: game.current(),
            seed: self.seed as u32,
            seed_high: (self.seed >> 32) as u32,
            turn_ms: self.clock.per_turn.map(milliseconds),
            map: game.map(),
        };
        connection.process.send(start.line());
        Ok((connection, game.current()))
    }

    fn ask(&mut self, game: &Game) -> Result<Action, Forfeit> {
        let (mut connection, seat) = self.playing.take().map_or_else(|| self.start(game), Ok)?;
        match connection.ask(game, &mut self.clock) {
            Ok(action) => {
                self.playing = Some((connection, seat));
                Ok(action)
            }
            Err(forfeit) => Err(connection.process.fail(forfeit)),
        }
    }
}

impl Bot for Player {
    /// A program that has failed ends every turn.
    fn act(&mut self, game: &Game) -> Action {
        self.try_act(game).unwrap_or(Action::EndTurn)
    }

    fn try_act(&mut self, game: &Game) -> Result<Action, Forfeit> {
        match &self.forfeit {
            Some(forfeit) => Err(forfeit.clone()),
            None => self.ask(game).inspect_err(|forfeit| self.forfeit = Some(forfeit.clone())),
        }
    }

    fn finish(&mut self, game: &Game) {
        let Some((mut connection, seat)) = self.playing.take() else { return };
        let winner = game.ending().and_then(|ending| ending.winner());
        let result = match winner {
            _ if !game.is_playing(seat) && game.players().next().is_some() => "loss",
            Some(_) => "win",
            None => "draw",
        };
        connection.process.send(Message::End { result, winner, game: game.view(seat) }.line());
        if connection.reuse {
            self.launcher.idle().push(connection);
        }
    }
}

impl Connection {
    fn ask(&mut self, game: &Game, clock: &mut Clock) -> Result<Action, Forfeit> {
        self.process.reset_counts();
        // Taken for the next answer, a spare action would be played in a position it was not for.
        while self.has_spoken
            && let Some(line) = self.process.waiting_line()?
        {
            if let Some(action) = self.hear(&line, game)? {
                let message = format!("the program wrote {} unasked", json!(action));
                return Err(Forfeit::new(Fault::Flood, message));
            }
        }
        if clock.round != game.round() {
            (clock.round, clock.used) = (game.round(), Duration::ZERO);
        }
        let act = Message::Act {
            time_left_ms: milliseconds(clock.left(Duration::ZERO)),
            game: game.view(game.current()),
            actions: messages::actions(game),
        };
        self.process.send(act.line());
        let mut since = Instant::now();
        loop {
            let limit = clock.limit(self.has_spoken);
            let line = self.process.line(since, limit)?.ok_or_else(|| clock.forfeit(self))?;
            // The time that it takes to start is not time for thought.
            if !std::mem::replace(&mut self.has_spoken, true) {
                since = Instant::now();
            }
            if let Some(action) = self.hear(&line, game)? {
                clock.used += since.elapsed();
                return legal(action, game);
            }
            if since.elapsed() > clock.limit(true) {
                return Err(clock.forfeit(self));
            }
        }
    }

    /// Deals with a line, unless it is an action.
    fn hear(&mut self, line: &[u8], game: &Game) -> Result<Option<Action<Coord>>, Forfeit> {
        match Reply::parse(line)? {
            Reply::Action(action) => return Ok(Some(action)),
            Reply::Question(question) => self.process.send(answer(game, question).line()),
            Reply::Hello(Greeting { protocol: Some(needed), .. }) if needed > PROTOCOL => {
                let message = format!(
                    "the program needs protocol {needed}, and this Tempi speaks {PROTOCOL}"
                );
                return Err(Forfeit::new(Fault::BadOutput, message));
            }
            Reply::Hello(greeting) => self.reuse = greeting.reuse,
            Reply::Info => {}
        }
        Ok(None)
    }
}

fn answer(game: &Game, mut question: Object<String, Value>) -> Message<'static> {
    let id = question.remove("id");
    match questions::answer(game, question) {
        Ok(answer) => Message::Answer { id, answer },
        Err(error) => Message::Error { id, message: text::quotable(error) },
    }
}

fn legal(written: Action<Coord>, game: &Game) -> Result<Action, Forfeit> {
    let checked = written.hexes(game.board()).and_then(|action| game.check(action).map(|_| action));
    checked.map_err(|refusal| {
        Forfeit::new(Fault::IllegalAction, format!("{}: {refusal}", json!(written)))
    })
}

/// At most what a signed number of 32 bits holds, so that every language can read it.
fn milliseconds(time: Duration) -> u64 {
    time.as_millis().min(i32::MAX as u128) as u64
}
