//! `route` and `reach`: where a unit can go, and how soon.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tempi_draw::{Picture, Trail};
use tempi_rules::{Coord, Game, Ground, Hex, Map, Route, Seat, Settings, Turns, UnitKind};

use super::load;
use crate::output::{self, Output};

#[derive(clap::Args)]
struct Mover {
    /// A map file, or a bundled map's name
    #[arg(long, default_value = "lake")]
    map: PathBuf,
    /// The type of unit
    #[arg(long, value_name = "TYPE", default_value = "Trooper")]
    unit: UnitKind,
    /// Where it stands, in the map's own coordinates
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    from: Coord,
    /// Count the map's start units, their zones of control, and an aircraft's second move
    #[arg(long)]
    units: bool,
    /// Whose unit it is [default: the owner of what is on its hex, or else the first seat]
    #[arg(long, value_name = "COLOUR", requires = "units")]
    seat: Option<Seat>,
    /// Write a picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

/// The map, and the game on it if units count.
struct Scene {
    map: Arc<Map>,
    game: Option<Game>,
}

impl Mover {
    fn scene(&self) -> Result<Scene> {
        let map = load::map(&self.map)?;
        let game = self.units.then(|| Game::new(map.clone(), &Settings::new(&map))).transpose();
        Ok(Scene { game: game.with_context(|| self.map.display().to_string())?, map })
    }

    fn hex(&self, scene: &Scene, at: Coord) -> Result<Hex> {
        scene
            .map
            .board()
            .hex(at)
            .with_context(|| format!("{}: the map has no hex {at}", self.map.display()))
    }

    /// The unit's hex, and the ground as it finds it.
    fn start<'a>(&self, scene: &'a Scene) -> Result<(Hex, Ground<'a>)> {
        let (board, from) = (scene.map.board(), self.hex(scene, self.from)?);
        let bare = Ground::terrain(board, self.unit);
        ensure!(
            bare.is_open(from),
            "the {} cannot stand on the {} at {}",
            self.unit,
            board.terrain(from),
            self.from
        );
        let Some(game) = &scene.game else { return Ok((from, bare)) };
        let resident = game.unit(from).map(|unit| unit.owner).or(game.owner(from));
        let ground =
            Ground::with_units(game, self.unit, self.seat.or(resident).unwrap_or(game.current()));
        ensure!(ground.is_open(from), "an enemy stands at {}", self.from);
        Ok((from, ground))
    }
}

impl Scene {
    fn coords(&self, hexes: &[Hex]) -> Vec<Coord> {
        hexes.iter().map(|&hex| self.map.board().coord(hex)).collect()
    }

    fn picture(&self) -> Picture<'_> {
        Picture::new(&self.map, self.game.as_ref())
    }
}

/// Find the route of fewest turns between two hexes
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tempi weewar route --map lake --unit tank --from 1,4 --to 11,5 --svg route.svg"
)]
pub struct RouteArgs {
    #[command(flatten)]
    mover: Mover,
    /// Where it is to go
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, display_order = 2)]
    to: Coord,
}

impl RouteArgs {
    pub fn run(self, out: &Output) -> Result<()> {
        let scene = self.mover.scene()?;
        let (from, ground) = self.mover.start(&scene)?;
        let to = self.mover.hex(&scene, self.to)?;
        let (route, greedy) = (ground.route(from, to), ground.greedy(from, to));
        let (turns, stops) =
            (route.as_ref().map(Route::turns), route.as_ref().map_or(&[][..], Route::stops));

        let trip = format!("{} from {} to {}", self.mover.unit, self.mover.from, self.to);
        let best = turns
            .map_or("There is no way".into(), |turns| format!("Best route: {}", in_turns(turns)));
        let stuck = || {
            format!("stuck at {}", scene.coords(greedy.stops()).last().unwrap_or(&self.mover.from))
        };
        let straight =
            format!("Heading straight for it: {}", greedy.turns().map_or_else(stuck, in_turns));
        if let Some(path) = &self.mover.svg {
            let trails = [(&best, stops), (&straight, greedy.stops())]
                .map(|(caption, stops)| Trail::new(caption, stops));
            output::save(path, scene.picture().routes(&trip, &ground, from, to, &trails))?;
        }
        let result = json!({
            "turns": turns, "stops": scene.coords(stops),
            "vacuum_turns": greedy.turns(), "vacuum_stops": scene.coords(greedy.stops()),
        });
        out.result(&result, || {
            let stops =
                (1..).zip(scene.coords(stops)).map(|(turn, at)| format!("  turn {turn}: {at}\n"));
            format!("{trip}\n{best}\n{}{straight}", stops.collect::<String>())
        })
    }
}

fn in_turns(turns: Turns) -> String {
    format!("{turns} turn{}", if turns == Turns(1) { "" } else { "s" })
}

/// List the hexes that a unit can get to in one turn
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tempi weewar reach --map lake --unit raider --from 3,2 --svg reach.svg"
)]
pub struct ReachArgs {
    #[command(flatten)]
    mover: Mover,
}

impl ReachArgs {
    pub fn run(self, out: &Output) -> Result<()> {
        let scene = self.mover.scene()?;
        let (from, ground) = self.mover.start(&scene)?;
        let reach = ground.reach(from);
        let mut hexes = scene.coords(&reach);
        hexes.sort_unstable();
        let count = format!("{} hex{}", hexes.len(), if hexes.len() == 1 { "" } else { "es" });
        let caption = format!("{} at {}: {count} in one turn", self.mover.unit, self.mover.from);
        if let Some(path) = &self.mover.svg {
            output::save(path, scene.picture().reach(&caption, from, &reach))?;
        }
        out.result(&json!({"hexes": hexes}), || {
            let column =
                |hexes: &[Coord]| hexes.iter().map(|at| format!(" {at}")).collect::<String>();
            let columns =
                hexes.chunk_by(|a, b| a.x == b.x).map(|hexes| format!("\n {}", column(hexes)));
            caption + &columns.collect::<String>()
        })
    }
}
