//! The commands that measure, explain and train bots.

mod bench;
mod explain;
mod report;
mod tournament;
mod train;
mod train_champion;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use tempi_bots::{BotSpec, Weights};
use tempi_rules::{Generator, Map, Theme};

use super::load;
use crate::output::{self, Output};

#[derive(Subcommand)]
pub enum Command {
    Arena(tournament::ArenaArgs),
    Merge(tournament::MergeArgs),
    Bots(bench::BotsArgs),
    Explain(explain::Args),
    Bench(bench::Args),
    /// Make the weights of tempi again, or those of tempi1
    #[command(
        subcommand,
        after_help = "Example:\n  tempi weewar train champion --out weights.toml"
    )]
    Train(train::Command),
}

impl Command {
    pub fn run(self, out: &Output) -> Result<()> {
        match self {
            Self::Arena(args) => args.run(out),
            Self::Merge(args) => args.run(out),
            Self::Bots(args) => args.run(out),
            Self::Explain(args) => args.run(out),
            Self::Bench(args) => args.run(out),
            Self::Train(command) => command.run(out),
        }
    }
}

/// The maps of `--maps`, each with its name; by default the bundled maps for two.
fn maps(paths: &[PathBuf]) -> Result<Vec<(String, Arc<Map>)>> {
    maps_for(paths, 2)
}

/// The same for any number of players. If no bundled map is for so many, four are generated.
///
/// A map in a folder that cannot make such a game is passed over. One that was asked for is an error.
fn maps_for(paths: &[PathBuf], players: u8) -> Result<Vec<(String, Arc<Map>)>> {
    let (mut maps, wanted) = (Vec::new(), usize::from(players));
    if paths.is_empty() {
        for name in Map::bundled_names() {
            let map = Some(Map::bundled(name)?).filter(|map| map.seats().len() == wanted);
            maps.extend(map.map(|map| (name.into(), map)));
        }
        if maps.is_empty() {
            for seed in 1..=4 {
                let map = Generator::new(players).generate(seed)?;
                maps.push((format!("generated {seed}"), map.into()));
            }
        }
    }
    let check = |map: &Map| {
        map.check_playable()?;
        let seats = map.seats().len();
        ensure!(seats >= wanted, "the map has {seats} seats, too few for {players} players");
        Ok(())
    };
    for path in load::map_paths(paths)? {
        let map = load::map(&path)?;
        match check(&map) {
            Err(error) if !paths.contains(&path) => {
                output::note(format_args!("passing over {}: {error}", path.display()))
            }
            playable => {
                playable.with_context(|| path.display().to_string())?;
                let (stem, title) =
                    (path.file_stem().unwrap_or_default().to_string_lossy(), map.title());
                let name = if stem.chars().all(|c| c.is_ascii_digit()) {
                    format!("{stem} {title}")
                } else {
                    stem.into()
                };
                maps.push((name, map));
            }
        }
    }
    ensure!(!maps.is_empty(), "none of the maps can make a game for {players} players");
    Ok(maps)
}

/// So many generated maps for two, with each theme in turn.
fn generated(count: u64, seed: u64) -> Result<Vec<Arc<Map>>> {
    let generate = |(number, theme)| {
        let mut generator = Generator::new(2);
        generator.theme = theme;
        Ok(Arc::new(generator.generate(seed.wrapping_mul(10_007).wrapping_add(number))?))
    };
    (0..count).zip(Theme::ALL.into_iter().cycle()).map(generate).collect()
}

/// A bot with the weights of a file.
fn with_weights(bot: &BotSpec, path: &Path) -> Result<BotSpec> {
    let read = || anyhow::Ok(Weights::parse(&load::read(path, Weights::MAX_BYTES)?)?);
    let (weights, path) = (read().with_context(|| path.display().to_string())?, path.display());
    if weights.is_for_tempi1() && bot.is_tempi() {
        output::note(format_args!("{path} holds weights for tempi1, so {bot} plays as tempi1"));
    }
    ensure!(
        weights.is_for_tempi1() || bot.is_tempi(),
        "{path} holds weights for tempi and its personalities, which {bot} cannot use"
    );
    Ok(bot.clone().with_weights(weights))
}
