//! `maps`: check, balance, generate, list, show and import.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Subcommand, value_parser};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;
use tempi_draw::Picture;
use tempi_rules::{Game, Generator, Map, Settings, Terrain, Theme};

use super::{board, load};
use crate::output::{self, Output, WrongCall};

#[derive(Subcommand)]
pub enum Command {
    /// Say which files can make a game, and why the others cannot
    #[command(
        after_help = "Exits with 1 if any cannot.\n\nExample:\n  tempi weewar maps check my-maps/"
    )]
    Check {
        /// Map files, or folders of them
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    Balance(super::balance::Args),
    /// Print a new fair map, in the JSON map format
    #[command(
        after_help = "Example:\n  tempi weewar maps generate --players 4 --theme sea --seed 7 > four.json"
    )]
    Generate(Generate),
    /// List the bundled maps
    #[command(after_help = "Example:\n  tempi weewar maps list")]
    List,
    /// Draw a map as a game on it starts; with --json, print it in the JSON map format
    #[command(after_help = "Example:\n  tempi weewar maps show lake --svg lake.svg")]
    Show {
        /// A map file, or a bundled map's name
        map: PathBuf,
        /// Also write a picture
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    #[cfg(feature = "online")]
    #[command(flatten)]
    Import(super::host::import::Command),
}

#[derive(clap::Args)]
pub struct Generate {
    /// 2 to 6
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(2..=6))]
    players: u8,
    /// Each seed gives another map
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The most columns, up to 200 [default: to suit the players]
    #[arg(long, value_name = "N")]
    width: Option<u16>,
    /// The most rows, up to 200 [default: the width if that is given]
    #[arg(long, value_name = "N")]
    height: Option<u16>,
    /// land, air, sea or mixed
    #[arg(long, default_value = "land")]
    theme: Theme,
}

impl Command {
    pub fn run(self, out: &Output) -> Result<()> {
        match self {
            Self::Check { paths } => check(&paths, out),
            Self::Balance(args) => args.run(out),
            Self::Generate(Generate { players, seed, width, height, theme }) => {
                let mut wish = Generator::new(players);
                wish.width = width.or(height).unwrap_or(wish.width);
                wish.height = height.or(width).unwrap_or(wish.height);
                wish.theme = theme;
                output::line(
                    wish.generate(seed).map_err(|error| WrongCall(error.to_string()))?.to_json(),
                )
            }
            Self::List => list(out),
            #[cfg(feature = "online")]
            Self::Import(command) => command.run(out),
            Self::Show { map: name, svg } => {
                let map = load::map(&name)?;
                let game = Game::new(map.clone(), &Settings::new(&map))
                    .with_context(|| name.display().to_string())?;
                if let Some(path) = svg {
                    output::save(&path, Picture::new(&map, Some(&game)).map())?;
                }
                out.result(&map, || board::draw(&game))
            }
        }
    }
}

#[derive(Serialize)]
struct Verdict {
    path: String,
    playable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

fn check(paths: &[PathBuf], out: &Output) -> Result<()> {
    let judge = |path: &PathBuf| {
        let problem = load::map_unnamed(path).and_then(|map| Ok(map.check_playable()?)).err();
        Verdict {
            path: path.display().to_string(),
            playable: problem.is_none(),
            problem: problem.map(|error| format!("{error:#}")),
        }
    };
    let verdicts: Vec<_> = load::map_paths(paths)?.par_iter().map(judge).collect();
    for verdict in &verdicts {
        out.result(verdict, || {
            format!("{}: {}", verdict.path, verdict.problem.as_deref().unwrap_or("playable"))
        })?;
    }
    let unfit = verdicts.iter().filter(|verdict| !verdict.playable).count();
    ensure!(unfit == 0, "{unfit} of {} maps cannot make a game", verdicts.len());
    Ok(())
}

fn list(out: &Output) -> Result<()> {
    let (mut entries, mut rows) = (Vec::new(), Vec::new());
    for name in Map::bundled_names() {
        let map = Map::bundled(name)?;
        let has = |&(terrain, _): &(Terrain, &str)| {
            map.tiles().iter().any(|tile| tile.terrain == terrain)
        };
        let arms = [(Terrain::Base, "land"), (Terrain::Airfield, "air"), (Terrain::Harbor, "sea")];
        let arms: Vec<_> = arms.into_iter().filter(has).map(|(_, arm)| arm).collect();
        let (players, hexes) = (map.info().players, map.tiles().len());
        rows.push([
            name.into(),
            map.title(),
            arms.join(", "),
            players.to_string(),
            hexes.to_string(),
        ]);
        entries.push(json!({"name": name, "id": map.info().id, "title": map.title(), "arms": arms, "players": players, "hexes": hexes}));
    }
    out.result(&entries, || output::table(&["name", "title", "arms", "players", "hexes"], 3, rows))
}
