//! `match --from`: a point of a saved game, from which other bots play on.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use tempi_rules::{Ending, Game, Replay, Seat, UnitKind};

use super::load;

#[derive(clap::Args)]
#[group(id = "branch")]
pub struct Args {
    /// Start from a point of this replay, with its map and settings [default point: its end]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["map", "credits"], help_heading = HEADING)]
    from: Option<PathBuf>,
    /// Start as this round begins
    #[arg(long, value_name = "N", requires = "from", help_heading = HEADING)]
    round: Option<u32>,
    /// Start as this seat's turn of that round begins
    #[arg(long, value_name = "COLOUR", requires = "round", help_heading = HEADING)]
    seat: Option<Seat>,
    /// Start after so many events, which may be in the middle of a turn
    #[arg(long, value_name = "N", requires = "from", conflicts_with = "round", help_heading = HEADING)]
    event: Option<usize>,
}

const HEADING: &str = "Playing on from a replay";

/// A point of a replay.
pub struct Point {
    file: String,
    pub replay: Replay,
    events: usize,
    game: Game,
}

impl Args {
    pub fn point(&self) -> Result<Option<Point>> {
        let Some(path) = &self.from else { return Ok(None) };
        let (file, replay) = (path.display().to_string(), load::replay(path)?);
        let (all, rounds) = (replay.events().len(), replay.game().round());
        let is_there = |events, game: &Game| match self.round {
            Some(round) => game.round() == round && self.seat.is_none_or(|it| it == game.current()),
            None => events == self.event.unwrap_or(all),
        };
        let missing = || match self.round {
            Some(round) => {
                let whose = self.seat.map(|seat| format!(" of {seat}")).unwrap_or_default();
                format!(
                    "{file}: round {round} has no turn{whose}; the game has rounds 1 to {rounds}"
                )
            }
            None => format!("{file}: the game has only {all} events"),
        };
        let (mut game, mut events) = (replay.start().clone(), 0);
        while !is_there(events, &game) {
            game.apply(*replay.events().get(events).with_context(missing)?)?;
            events += 1;
        }
        ensure!(
            game.ending().is_none_or(|ending| ending == Ending::RoundLimit),
            "{file}: the game is over there; choose an earlier point, with --round 1 to {rounds} \
             or --event below {all}"
        );
        Ok(Some(Point { file, replay, events, game }))
    }
}

impl Point {
    /// The replay's own round limit, or `more` rounds from here if it leaves none.
    pub fn round_limit(&self, more: u32) -> u32 {
        let own = self.game.round_limit().filter(|_| self.game.ending().is_none());
        own.unwrap_or(self.game.round().saturating_add(more))
    }

    /// The game up to here, for other players.
    pub fn branch(&self, names: Vec<String>, rounds: u32, disable: &[UnitKind]) -> Result<Replay> {
        let (file, round) = (&self.file, self.game.round());
        let least = round.saturating_add(self.game.ending().is_some().into());
        ensure!(rounds >= least, "{file}: to play on from there, --rounds must be {least} or more");
        let mut settings = self.replay.settings().clone();
        settings.round_limit = Some(rounds);
        settings.disabled.extend(disable);
        self.replay.branch(self.events, settings, names).map_err(|error| {
            anyhow!("{file}: {error}; --disable holds for the whole game, so start before that")
        })
    }
}
