//! A game in progress, with dice of its own.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};
use tempi_draw::{Image, Picture};
use tempi_rules::{
    Battle, Credits, Ending, Event, Hex, Position, Seat, SeededDice, Settings, Status, Unit,
    UnitKind,
};

use super::action::{Pair, Place, pairs};
use super::figures::odds_of;
use super::terms::Kinds;
use super::{Action, IllegalActionError, Map, Replay, Terms};
use crate::convert::{Named, Object, Reduced, from_plain, invalid, json_name, record, to_plain};

/// A game of Weewar, at the start of its first turn.
///
/// `map` is a `Map`, a bundled map's name or a path. `players` defaults to the number that the
/// map has pieces for. The game is drawn after `rounds` rounds, the units in `disable` cannot be
/// built, and `credits` gives each player's starting credits. `seed` decides the dice, which
/// are otherwise random.
#[pyclass(module = "tempi.weewar")]
#[derive(Clone)]
pub struct Game {
    pub now: tempi_rules::Game,
    /// How it came about, unless it began in the middle.
    history: Option<(Arc<Settings>, Vec<Event>)>,
    /// The seed of the next battle. One number is all that a pickle has to keep of the dice.
    dice: u64,
}

#[derive(Serialize, Deserialize)]
struct Pickle {
    settings: Settings,
    position: Position,
    history: Option<(Arc<Settings>, Vec<Event>)>,
    dice: u64,
}

impl Game {
    pub fn without_history(now: tempi_rules::Game, dice: u64) -> Self {
        Self { now, history: None, dice }
    }

    pub fn after(replay: &tempi_rules::Replay, dice: Option<u64>) -> Self {
        let history = Some((Arc::new(replay.settings().clone()), replay.events().to_vec()));
        Self { now: replay.game().clone(), history, dice: dice.unwrap_or_else(rand::random) }
    }

    fn unit_on(&self, at: Place) -> PyResult<&Unit> {
        let hex = at.on(self.now.board())?;
        let nobody = || invalid(tempi_rules::Refusal::NoUnit(self.now.board().coord(hex)));
        self.now.unit(hex).ok_or_else(nobody)
    }

    fn pair(&self, hex: Hex) -> Pair {
        self.now.board().coord(hex).into()
    }

    fn unit_record<'py>(&self, py: Python<'py>, unit: &Unit) -> Object<'py> {
        let (at, kind, owner) = (self.pair(unit.hex), unit.kind.name(), unit.owner.name());
        let fields = (at, kind, owner, unit.quantity, json_name(unit.stage), unit.capture_left);
        record!(py, "weewar", "Unit", fields)
    }

    fn seat(&self, seat: Option<Named<Seat>>) -> Seat {
        seat.map_or(self.now.current(), |seat| seat.0)
    }

    /// The settings that [`tempi_rules::Game::at`] needs beside the position.
    fn limits(&self) -> Settings {
        let mut settings = Settings::new(self.now.map());
        settings.round_limit = self.now.round_limit();
        settings.disabled =
            UnitKind::ALL.into_iter().filter(|&it| self.now.is_disabled(it)).collect();
        settings
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (map, *, players=None, rounds=None, disable=None, credits=None, seed=None))]
    fn new(
        map: Map,
        players: Option<usize>,
        rounds: Option<u32>,
        disable: Option<Kinds>,
        credits: Option<Vec<u32>>,
        seed: Option<u64>,
    ) -> PyResult<Self> {
        let terms = Terms::new(players, rounds, disable, credits);
        let settings = terms.settings(&map.0).map_err(invalid)?;
        let now = tempi_rules::Game::new(map.0, &settings).map_err(invalid)?;
        let history = Some((Arc::new(settings), Vec::new()));
        Ok(Self { now, history, dice: seed.unwrap_or_else(rand::random) })
    }

    /// The map.
    #[getter]
    fn map(&self) -> Map {
        Map(self.now.map().clone())
    }

    /// The seat whose turn it is, such as "blue".
    #[getter]
    fn current(&self) -> &'static str {
        self.now.current().name()
    }

    /// The round, from 1.
    #[getter]
    fn round(&self) -> u32 {
        self.now.round()
    }

    /// The last round, after which the game is drawn.
    #[getter]
    fn round_limit(&self) -> Option<u32> {
        self.now.round_limit()
    }

    /// The seats that began the game, in order of play.
    #[getter]
    fn seats(&self) -> Vec<&'static str> {
        let taken = |&seat: &Seat| self.now.side(seat).status != Status::Empty;
        Seat::ALL.into_iter().filter(taken).map(Seat::name).collect()
    }

    /// The seats that are still in the game.
    #[getter]
    fn playing(&self) -> Vec<&'static str> {
        self.now.players().map(Seat::name).collect()
    }

    /// Whether the game has ended.
    #[getter]
    fn is_over(&self) -> bool {
        self.now.ending().is_some()
    }

    /// How it ended: "victory", or the draws "round_limit", "nobody_left" and "peace".
    #[getter]
    fn ending(&self) -> Option<String> {
        self.now.ending().map(json_name)
    }

    /// The seat that has won, if one has.
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.now.ending().and_then(Ending::winner).map(Seat::name)
    }

    /// What a seat, by default the current one, has to spend. A bot reads 0 for the others.
    #[pyo3(signature = (seat=None))]
    fn credits(&self, seat: Option<Named<Seat>>) -> u32 {
        self.now.credits(self.seat(seat)).0
    }

    /// What the Bases of a seat, by default the current one, pay each turn.
    #[pyo3(signature = (seat=None))]
    fn income(&self, seat: Option<Named<Seat>>) -> u32 {
        self.now.income(self.seat(seat)).0
    }

    /// Sets a seat's credits, as a bot does to put its guess into a game that it searches.
    fn set_credits(&mut self, seat: Named<Seat>, credits: u32) {
        self.history = None;
        self.now.set_credits(seat.0, Credits(credits));
    }

    /// The units of one seat, or of all.
    #[pyo3(signature = (seat=None))]
    fn units<'py>(
        &self,
        py: Python<'py>,
        seat: Option<Named<Seat>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let wanted = |unit: &&Unit| seat.is_none_or(|seat| unit.owner == seat.0);
        self.now.units().iter().filter(wanted).map(|unit| self.unit_record(py, unit)).collect()
    }

    /// The unit on a hex, if there is one.
    fn unit<'py>(&self, py: Python<'py>, at: Place) -> PyResult<Option<Bound<'py, PyAny>>> {
        let unit = self.now.unit(at.on(self.now.board())?);
        unit.map(|unit| self.unit_record(py, unit)).transpose()
    }

    /// The Bases, Airfields and Harbors of one seat, or all of them.
    #[pyo3(signature = (seat=None))]
    fn buildings<'py>(
        &self,
        py: Python<'py>,
        seat: Option<Named<Seat>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let board = self.now.board();
        let wanted = |&&hex: &&Hex| seat.is_none_or(|seat| self.now.owner(hex) == Some(seat.0));
        let building = |&hex| {
            let owner = self.now.owner(hex).map(Seat::name);
            record!(py, "weewar", "Building", (self.pair(hex), board.terrain(hex).name(), owner))
        };
        board.buildings().iter().filter(wanted).map(building).collect()
    }

    /// All that the current player can do, with the end of the turn last. With `at`, only what
    /// the unit or the building on that hex can do.
    #[pyo3(signature = (at=None))]
    fn legal_actions(&self, at: Option<Place>) -> PyResult<Vec<Action>> {
        let (game, mut actions) = (&self.now, Vec::new());
        match at.map(|at| at.on(game.board())).transpose()? {
            None => actions = game.actions(),
            Some(hex) => crate::learn::actions_on(game, hex, &mut actions),
        }
        Ok(actions.into_iter().map(|action| Action(action.coords(game.board()))).collect())
    }

    /// Whether the rules allow an action now.
    fn is_legal(&self, action: Action) -> bool {
        action.0.hexes(self.now.board()).and_then(|action| self.now.check(action)).is_ok()
    }

    /// The exact chances of a legal attack, with terrain and gang-up counted.
    fn odds<'py>(&self, py: Python<'py>, action: Action) -> Object<'py> {
        let fight = action.checked(&self.now)?.1;
        odds_of(py, fight.ok_or_else(|| invalid("only an attack has odds"))?)
    }

    /// Plays an action, and gives the battle if it is an attack.
    ///
    /// With `battle`, the dice are not rolled and the attack ends so. An illegal action raises
    /// `IllegalActionError`, which says why, and leaves the game as it was.
    #[pyo3(signature = (action, battle=None))]
    fn play<'py>(
        &mut self,
        py: Python<'py>,
        action: Action,
        battle: Option<[u8; 2]>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (checked, fight) = action.checked(&self.now)?;
        let battle = match (fight, battle.map(|[dealt, taken]| Battle { dealt, taken })) {
            (None, None) => None,
            (Some(fight), None) => {
                let battle = fight.roll(&mut SeededDice::new(self.dice));
                self.dice = Pcg64::seed_from_u64(self.dice).random();
                Some(battle)
            }
            (Some(fight), Some(battle)) if fight.allows(battle) => Some(battle),
            (_, Some(_)) => {
                let refusal = tempi_rules::Refusal::ImpossibleBattle;
                return Err(IllegalActionError::new_err(refusal.to_string()));
            }
        };
        self.now.play_unchecked(checked, battle.unwrap_or_default());
        if let Some((_, events)) = &mut self.history {
            events.push(Event::Act { action: action.0, battle });
        }
        battle.map(|it| record!(py, "weewar", "Battle", (it.dealt, it.taken))).transpose()
    }

    /// The hexes that the unit on `at` can move to now, past other units and zones of control.
    fn reach(&self, at: Place) -> PyResult<Vec<Pair>> {
        Ok(pairs(self.now.board(), self.now.reach(self.unit_on(at)?)))
    }

    /// Where the unit on `at` ends each turn on its quickest way to `goal`, if all other units
    /// stay where they are. None if there is no way.
    fn route(&self, at: Place, goal: Place) -> PyResult<Option<Vec<Pair>>> {
        let (board, unit) = (self.now.board(), self.unit_on(at)?);
        let stop = |turn: Vec<Hex>| turn.last().copied().unwrap_or(unit.hex);
        let way = self.now.way_to(unit, goal.on(board)?);
        Ok(way.map(|turns| pairs(board, turns.into_iter().map(stop))))
    }

    /// The hexes that a seat's units could fire on in its next turn.
    fn threatened_by(&self, seat: Named<Seat>) -> Vec<Pair> {
        pairs(self.now.board(), self.now.threats_of(seat.0).whole_range())
    }

    /// A game of its own to try actions in. It rolls the same dice, unless it is given a `seed`.
    #[pyo3(signature = (*, seed=None))]
    fn copy(&self, seed: Option<u64>) -> Self {
        Self { dice: seed.unwrap_or(self.dice), ..self.clone() }
    }

    /// The game as one player may know it: without the others' credits, and with other dice.
    #[pyo3(signature = (seat, *, seed=None))]
    fn seen_by(&self, seat: Named<Seat>, seed: Option<u64>) -> Self {
        Self::without_history(self.now.seen_by(seat.0), seed.unwrap_or_else(rand::random))
    }

    /// The units, buildings and credits as plain data, which may be changed for `with_position`.
    fn position<'py>(&self, py: Python<'py>) -> Object<'py> {
        to_plain(py, &self.now.position())
    }

    /// A game on the same map and terms, in another position.
    fn with_position(&self, position: &Bound<'_, PyAny>) -> PyResult<Self> {
        let now = tempi_rules::Game::at(self.map().0, &self.limits(), &from_plain(position)?);
        Ok(Self::without_history(now.map_err(invalid)?, self.dice))
    }

    /// The game so far as a replay, with the players' `names` in order of play.
    #[pyo3(signature = (names=None))]
    fn replay(&self, names: Option<Vec<String>>) -> PyResult<Replay> {
        let (settings, events) = self.history.as_ref().ok_or_else(|| {
            invalid("the game has no history: it is a player's view, or it was changed by hand")
        })?;
        let names = names.unwrap_or_else(|| self.seats().into_iter().map(Into::into).collect());
        Replay::of(self.now.map(), settings, names, events)
    }

    /// The board as text, with ANSI colours if asked.
    #[pyo3(signature = (*, colour=false))]
    fn to_text(&self, colour: bool) -> String {
        format!("{}\n\n{}", tempi_draw::text(&self.now, colour), self.caption())
    }

    /// The board as an SVG picture.
    fn to_svg(&self) -> String {
        Picture::new(self.now.map(), Some(&self.now)).captioned(&self.caption())
    }

    /// The board as an array of height by width by red, green and blue, with room for at least
    /// `size` columns and rows.
    #[pyo3(signature = (size=None))]
    fn to_image<'py>(
        &self,
        py: Python<'py>,
        size: Option<[u8; 2]>,
    ) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let [columns, rows] = size.unwrap_or_default();
        let image = Image::new(&self.now, columns, rows);
        let shape = [image.height(), image.width(), 3];
        image.into_pixels().into_pyarray(py).reshape(shape)
    }

    fn _repr_svg_(&self) -> String {
        self.to_svg()
    }

    fn __str__(&self) -> String {
        self.to_text(false)
    }

    fn __repr__(&self) -> String {
        format!("<Game on {:?}. {}>", self.now.map().title(), self.caption())
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (Map, String)> {
        // The order of the units decides that of the legal actions.
        let (board, mut position) = (self.now.board(), self.now.position());
        let place = |at| self.now.units().iter().position(|unit| board.coord(unit.hex) == at);
        position.units.sort_by_cached_key(|unit| place(unit.hex));
        let (settings, history) = (self.limits(), self.history.clone());
        let pickle =
            serde_json::to_string(&Pickle { settings, position, history, dice: self.dice });
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (self.map(), pickle.map_err(invalid)?)))
    }

    #[staticmethod]
    fn _unpickle(map: Map, text: &str) -> PyResult<Self> {
        let Pickle { settings, position, history, dice } =
            serde_json::from_str(text).map_err(invalid)?;
        let now = tempi_rules::Game::at(map.0, &settings, &position).map_err(invalid)?;
        Ok(Self { now, history, dice })
    }
}

impl Game {
    fn caption(&self) -> String {
        let round = self.now.round();
        match self.now.ending().map(Ending::winner) {
            None => format!("Round {round}: {} to play", self.now.current()),
            Some(Some(winner)) => format!("Round {round}: {winner} has won"),
            Some(None) => format!("Round {round}: a draw"),
        }
    }
}
