//! Matches and tournaments, with Python's bots among the players.

use std::path::PathBuf;

use pyo3::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::ThreadPoolBuilder;
use tempi_arena::{ArenaError, Entrant, Match, Outcome, Shard, Sprt, Tournament};

use super::{Host, Map, OnError, Player, Replay, Terms};
use crate::convert::{Object, invalid, to_plain};

#[pyfunction]
pub fn play(
    py: Python<'_>,
    players: Vec<Player>,
    map: Map,
    terms: Terms,
    seed: u64,
    on_error: OnError,
) -> PyResult<Replay> {
    let settings = terms.settings(&map.0).map_err(invalid)?;
    Host::run(py, on_error, move |host| {
        // As in `Match::new`, so that a seed gives the game that it gives on the command line.
        let mut seeds = Pcg64::seed_from_u64(seed);
        let bots = players.iter().map(|player| (player.name(), player.build(host, seeds.random())));
        let mut game = Match::with_bots(map.0, settings, bots.collect(), seed).map_err(invalid)?;
        while !host.is_stopped() && game.play_turn().map_err(invalid)? {}
        Ok(Replay(game.replay().clone()))
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    games: Option<u64>,
    handicap: u8,
    seed: u64,
    sprt: Option<[f64; 2]>,
    threads: usize,
    replays: Option<PathBuf>,
    losses_only: bool,
    on_error: OnError,
}

fn raised(error: ArenaError) -> PyErr {
    match &error {
        ArenaError::File { .. } => std::io::Error::other(error.to_string()).into(),
        ArenaError::Game { source, .. } => invalid(format!("{error}: {source}")),
        _ => invalid(error),
    }
}

#[pyfunction]
pub fn arena(
    py: Python<'_>,
    players: Vec<Player>,
    maps: Vec<(String, Map)>,
    terms: Terms,
    options: Options,
) -> Object<'_> {
    let report = Host::run(py, options.on_error, move |host| {
        let entrant = |player| match player {
            Player::Spec(spec) => spec.into(),
            Player::Python { .. } => {
                let host = host.clone();
                Entrant::new(player.name(), move |seed| player.build(&host, seed))
            }
        };
        let maps = maps.into_iter().map(|(name, map)| (name, map.0));
        let mut tournament = Tournament::new(players.into_iter().map(entrant), maps);
        tournament.players = terms.players.unwrap_or(2).try_into().unwrap_or(u8::MAX);
        tournament.rounds = terms.rounds.unwrap_or(tournament.rounds);
        tournament.credits = terms.credits().unwrap_or_default();
        tournament.disabled = terms.disable.0;
        tournament.games = options.games.unwrap_or(tournament.usual_games());
        (tournament.handicap, tournament.seed) = (options.handicap, options.seed);
        let sprt = options.sprt.map(|[lower, higher]| Sprt::new(lower, higher));
        tournament.sprt = sprt.transpose().map_err(raised)?;
        if let Some(folder) = options.replays {
            tournament
                .save_replays(folder, if options.losses_only { &[Outcome::Loss] } else { &[] });
        }
        let mut results = tournament.results().map_err(raised)?;
        let pool =
            ThreadPoolBuilder::new().num_threads(options.threads).build().map_err(invalid)?;
        let play = || tournament.play_until(&mut results, Shard::default(), &host.stop, |_, _| {});
        pool.install(play).map_err(raised)?;
        Ok(results.report())
    })?;
    to_plain(py, &report)
}
