//! Maps, and routes over their bare terrain.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use tempi_draw::Picture;
use tempi_rules::{Generator, Ground, Theme, UnitKind};

use super::action::{Pair, Place, pairs};
use crate::convert::{Named, Reduced, invalid, invalid_file, not_found, read, write};

/// A map: a bundled one by its name, or a file in either of the two formats.
///
/// A place is `(x, y)`, from the top left. Odd rows sit half a hex to the right.
#[pyclass(module = "tempi.weewar", frozen, eq)]
#[derive(PartialEq)]
pub struct Map(pub Arc<tempi_rules::Map>);

/// A `Map`, the name of a bundled map, or a path.
impl FromPyObject<'_, '_> for Map {
    type Error = PyErr;

    fn extract(map: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(map) = map.cast::<Self>() {
            return Ok(Self(map.get().0.clone()));
        }
        let path: PathBuf = map.extract()?;
        if !path.is_file()
            && let Ok(map) = tempi_rules::Map::bundled(&path.to_string_lossy())
        {
            return Ok(Self(map));
        }
        if !path.exists() {
            return Err(not_found(&path, "maps", tempi_rules::Map::bundled_names()));
        }
        let map = tempi_rules::Map::parse(&read(&path, tempi_rules::Map::MAX_BYTES)?);
        Ok(Self(Arc::new(map.map_err(|error| invalid_file(&path, error))?)))
    }
}

#[pymethods]
impl Map {
    #[new]
    fn new(source: Self) -> Self {
        source
    }

    /// The names of the maps that come with Tempi.
    #[staticmethod]
    fn bundled() -> Vec<&'static str> {
        tempi_rules::Map::bundled_names().collect()
    }

    /// Reads the contents of a map file.
    #[staticmethod]
    fn parse(text: &str) -> PyResult<Self> {
        Ok(Self(Arc::new(tempi_rules::Map::parse(text.as_bytes()).map_err(invalid)?)))
    }

    /// Makes a fair map. `theme` is "land", "air", "sea" or "mixed", and `size` limits its
    /// columns and rows.
    #[staticmethod]
    #[pyo3(signature = (seed, *, players=2, theme="land", size=None))]
    fn generate(seed: u64, players: u8, theme: &str, size: Option<[u16; 2]>) -> PyResult<Self> {
        let mut generator = Generator::new(players);
        generator.theme = theme.parse::<Theme>().map_err(invalid)?;
        [generator.width, generator.height] = size.unwrap_or([generator.width, generator.height]);
        Ok(Self(Arc::new(generator.generate(seed).map_err(invalid)?)))
    }

    /// Its title.
    #[getter]
    fn name(&self) -> String {
        self.0.title()
    }

    /// Who made it. It may be empty.
    #[getter]
    fn creator(&self) -> String {
        self.0.maker()
    }

    /// The number of columns.
    #[getter]
    fn width(&self) -> u16 {
        self.0.info().width
    }

    /// The number of rows.
    #[getter]
    fn height(&self) -> u16 {
        self.0.info().height
    }

    /// The most players that it takes.
    #[getter]
    fn players(&self) -> u8 {
        self.0.info().players
    }

    /// Why no game can be played on it, or None if one can.
    #[getter]
    fn problem(&self) -> Option<String> {
        self.0.check_playable().err().map(|problem| problem.to_string())
    }

    /// Every hex, row by row.
    fn hexes(&self) -> Vec<Pair> {
        pairs(self.0.board(), self.0.board().hexes().iter().copied())
    }

    /// The terrain of a hex, such as "Woods".
    fn terrain(&self, at: Place) -> PyResult<&'static str> {
        Ok(self.0.board().terrain(at.on(self.0.board())?).name())
    }

    /// The hexes next to one, clockwise from the east.
    fn neighbours(&self, at: Place) -> PyResult<Vec<Pair>> {
        let board = self.0.board();
        Ok(pairs(board, board.neighbours(at.on(board)?)))
    }

    /// The steps between two hexes, whatever lies between. This is how range is measured.
    fn distance(&self, a: Place, b: Place) -> PyResult<u32> {
        let board = self.0.board();
        Ok(board.distance(a.on(board)?, b.on(board)?))
    }

    /// The hexes that a kind of unit gets to in one move, on terrain alone.
    fn reach(&self, unit: Named<UnitKind>, start: Place) -> PyResult<Vec<Pair>> {
        let board = self.0.board();
        Ok(pairs(board, self.ground(unit, start)?.reach(start.on(board)?)))
    }

    /// Where each turn ends on a route of fewest turns, on terrain alone. None if there is no way.
    fn route(
        &self,
        unit: Named<UnitKind>,
        start: Place,
        goal: Place,
    ) -> PyResult<Option<Vec<Pair>>> {
        let board = self.0.board();
        let route = self.ground(unit, start)?.route(start.on(board)?, goal.on(board)?);
        Ok(route.map(|route| pairs(board, route.stops().iter().copied())))
    }

    /// The turns to the nearest of `goals` from every hex that has a way, on terrain alone.
    ///
    /// A turn that is only partly needed counts as a fraction, so the nearer hex has less.
    fn turns_to(
        &self,
        unit: Named<UnitKind>,
        goals: &Bound<'_, PyAny>,
    ) -> PyResult<BTreeMap<Pair, f32>> {
        let board = self.0.board();
        let goals = goals.try_iter()?.map(|goal| goal?.extract::<Place>()?.on(board));
        let way = Ground::terrain(board, unit.0).turns_to(goals.collect::<PyResult<Vec<_>>>()?);
        let turns = |&hex| Some((board.coord(hex).into(), way.fractional_turns(hex)?));
        Ok(board.hexes().iter().filter_map(turns).collect())
    }

    /// The map in the JSON format.
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// Writes the map in the JSON format.
    fn save(&self, path: PathBuf) -> PyResult<()> {
        write(&path, &self.to_json())
    }

    fn _repr_svg_(&self) -> String {
        Picture::new(&self.0, None).map()
    }

    fn __repr__(&self) -> String {
        format!("<Map {:?}, {} by {}>", self.name(), self.width(), self.height())
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.0.info().name, self.0.board().buildings()).hash(&mut hasher);
        hasher.finish()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (String,)> {
        Ok((py.get_type::<Self>().getattr("parse")?, (self.to_json(),)))
    }
}

impl Map {
    fn ground(&self, Named(kind): Named<UnitKind>, start: Place) -> PyResult<Ground<'_>> {
        let board = self.0.board();
        let (ground, start) = (Ground::terrain(board, kind), start.on(board)?);
        if !ground.is_open(start) {
            let (terrain, at) = (board.terrain(start), board.coord(start));
            return Err(invalid(format!("the {kind} cannot stand on the {terrain} at {at}")));
        }
        Ok(ground)
    }
}
