//! The other end of the protocol: a [`Bot`] as a program.

use std::io::{self, BufRead, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tempi_files::{json, text};
use tempi_rules::{Forfeit, Game, GameView, Map};

use super::messages::PROTOCOL;
use crate::Bot;

/// Far more than the actions of a packed map take.
const LONGEST_LINE: u64 = 256_000_000;

/// What is known of a game as it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Start {
    /// The seed that a built-in bot would have been given in this seat.
    pub seed: u64,
    /// The time for a turn, if that is limited.
    pub time_limit: Option<Duration>,
}

/// Why [`run_engine`] stopped before the end of its input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum EngineError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {line} of the input: {problem}")]
    Input { line: u64, problem: String },
    #[error(transparent)]
    Bot(#[from] Forfeit),
}

/// The keys that an engine reads, of whichever message.
#[derive(Deserialize)]
struct Incoming {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    seed: u32,
    #[serde(default)]
    seed_high: u32,
    turn_ms: Option<u64>,
    map: Option<Arc<Map>>,
    game: Option<GameView>,
}

/// Plays as a `cmd:` bot until `input` ends. `build` makes the player of each game.
///
/// ```no_run
/// use std::io::{stdin, stdout};
///
/// let spec: tempi_bots::BotSpec = "scripted".parse()?;
/// tempi_bots::run_engine(|start| spec.build(start.seed), stdin().lock(), stdout().lock())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If a line is not of the protocol, the output is closed, or the bot fails.
pub fn run_engine<B: Bot + 'static>(
    mut build: impl FnMut(Start) -> B,
    mut input: impl BufRead,
    mut output: impl Write,
) -> Result<(), EngineError> {
    run(&mut |start| Box::new(build(start)), &mut input, &mut output)
}

fn run(
    build: &mut dyn FnMut(Start) -> Box<dyn Bot>,
    input: &mut dyn BufRead,
    output: &mut dyn Write,
) -> Result<(), EngineError> {
    let mut say = |value: serde_json::Value| {
        output.write_all(format!("{value}\n").as_bytes()).and_then(|()| output.flush())
    };
    let (mut playing, mut bytes) = (None::<(Box<dyn Bot>, Arc<Map>)>, Vec::new());
    for line in 1.. {
        let wrong = |problem: String| EngineError::Input { line, problem };
        bytes.clear();
        if input.take(LONGEST_LINE).read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let text = text::decode(&bytes).map_err(|_| wrong(text::NotText::PROBLEM.into()))?;
        if text.trim().is_empty() {
            continue;
        }
        let message: Incoming = json::parse_line(text.trim_end()).map_err(wrong)?;
        match (&*message.kind, &mut playing) {
            ("hello", _) => say(json!({"type": "hello", "protocol": PROTOCOL, "reuse": true}))?,
            ("start", _) => {
                let map = message.map.ok_or_else(|| wrong("`map` is missing".into()))?;
                let seed = u64::from(message.seed_high) << 32 | u64::from(message.seed);
                let time_limit = message.turn_ms.map(Duration::from_millis);
                playing = Some((build(Start { seed, time_limit }), map));
            }
            ("act", None) => return Err(wrong("`start` must come before `act`".into())),
            ("act", Some((bot, map))) => {
                let game = game_of(message.game, map).map_err(wrong)?;
                if game.ending().is_some() {
                    return Err(wrong("the game is over".into()));
                }
                say(json!(bot.try_act(&game)?.coords(game.board())))?;
            }
            ("end", Some((bot, map))) => {
                bot.finish(&game_of(message.game, map).map_err(wrong)?);
                playing = None;
            }
            _ => {}
        }
    }
    Ok(())
}

fn game_of(view: Option<GameView>, map: &Arc<Map>) -> Result<Game, String> {
    view.ok_or("`game` is missing")?.to_game(map.clone()).map_err(|error| error.to_string())
}
