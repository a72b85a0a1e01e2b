//! The lines of the protocol.

use serde::{Deserialize, Serialize};
use serde_json::{Map as Object, Value};
use tempi_files::{json, text};
use tempi_rules::{Action, Coord, Fault, Forfeit, Game, GameView, Map, Seat, Tables};

use super::questions::Answer;

/// New types of message and new keys do not raise it, since a program ignores what it does not know.
pub(super) const PROTOCOL: u64 = 1;

/// A line from Tempi to a program.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Message<'a> {
    Hello {
        protocol: u64,
        tempi: &'static str,
        rules: Tables,
    },
    /// The seed comes in halves, since many languages cannot read a number of 64 bits.
    Start {
        you: Seat,
        seed: u32,
        seed_high: u32,
        turn_ms: Option<u64>,
        map: &'a Map,
    },
    Act {
        time_left_ms: u64,
        game: GameView,
        actions: Vec<Action<Coord>>,
    },
    Answer {
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<Value>,
        #[serde(flatten)]
        answer: Answer,
    },
    Error {
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<Value>,
        message: String,
    },
    End {
        result: &'static str,
        winner: Option<Seat>,
        game: GameView,
    },
}

impl Message<'_> {
    pub fn line(&self) -> Vec<u8> {
        let mut line = serde_json::to_vec(self).expect("a message is strings and numbers");
        line.push(b'\n');
        line
    }
}

/// The legal actions, as they are written.
pub(super) fn actions(game: &Game) -> Vec<Action<Coord>> {
    game.actions().into_iter().map(|action| action.coords(game.board())).collect()
}

/// A line from a program.
pub(super) enum Reply {
    Action(Action<Coord>),
    Question(Object<String, Value>),
    Hello(Greeting),
    /// A remark, for the transcript alone.
    Info,
}

/// What a program may say of itself.
#[derive(Deserialize)]
pub(super) struct Greeting {
    /// The version that it needs.
    pub protocol: Option<u64>,
    /// Whether it can play one game after another.
    #[serde(default)]
    pub reuse: bool,
}

impl Reply {
    pub fn parse(line: &[u8]) -> Result<Self, Forfeit> {
        let line = String::from_utf8_lossy(line);
        let line = line.trim_start_matches('\u{feff}').trim();
        let wrong = |cause, problem: &str| {
            Forfeit::new(cause, format!("the program wrote `{}`, {problem}", text::quotable(line)))
        };
        let unreadable = |cause, what, error: serde_json::Error| {
            wrong(cause, &format!("which is no {what}: {}", text::quotable(error)))
        };
        let Ok(object) = json::parse::<Object<_, _>>(line) else {
            let problem = "which is not a JSON object; remarks belong on standard error";
            return Err(wrong(Fault::BadOutput, problem));
        };
        match object.get("type").and_then(Value::as_str) {
            _ if object.contains_key("ask") => Ok(Self::Question(object)),
            _ if object.contains_key("do") => serde_json::from_value(object.into())
                .map(Self::Action)
                .map_err(|error| unreadable(Fault::IllegalAction, "action", error)),
            Some("hello") => serde_json::from_value(object.into())
                .map(Self::Hello)
                .map_err(|error| unreadable(Fault::BadOutput, "greeting", error)),
            Some("info") => Ok(Self::Info),
            _ => Err(wrong(
                Fault::BadOutput,
                r#"which is neither an action, with "do", nor a question, with "ask""#,
            )),
        }
    }
}
