//! The games that training plays: their maps, settings and lengths.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_pcg::Pcg32;
use tempi_champion::position::TurnDistances;
use tempi_rules::{Class, Game, Map, Seat, Settings, SetupError, UnitKind};

/// The shares of games with more than two players, with kinds disabled, and with a handicap.
const CROWDED: f64 = 0.03;
const DISABLED: f64 = 0.2;
const HANDICAPPED: f64 = 0.25;

/// The share of games for two that are played on a map for more.
const SPARE_SEATS: f64 = 0.08;

/// The share of games that go on when they are decided, or long, so that ending them is learned too.
const PLAYED_OUT: f64 = 0.15;

/// The maps of a run.
pub(super) struct Maps {
    for_two: Vec<Arc<TurnDistances>>,
    for_more: Vec<Arc<TurnDistances>>,
    /// The kinds that no game allows.
    disabled: Vec<UnitKind>,
}

/// A game at its start.
pub(super) struct Setup {
    settings: Settings,
    pub game: Game,
    pub distances: Arc<TurnDistances>,
    /// The round at which it is cut short.
    pub rounds: u32,
    pub played_out: bool,
}

impl Setup {
    /// Starts again, with one seat alone going without some percentage of its income.
    pub fn handicap(&mut self, seat: Seat, percent: u8) -> Result<(), SetupError> {
        self.settings.handicaps = [(seat, percent)].into();
        self.game = Game::new(self.game.map().clone(), &self.settings)?;
        Ok(())
    }
}

impl Maps {
    /// There must be a map, and each must be playable.
    pub fn new(maps: &[Arc<Map>], disabled: Vec<UnitKind>) -> Self {
        // So that the order in which they were named makes no difference.
        let mut maps = maps.to_vec();
        maps.sort_by_key(|map| (map.info().id, map.tiles().len()));
        let tables = maps.iter().map(|map| Arc::new(TurnDistances::new(map.clone())));
        let (for_two, for_more) = tables.partition(|it| it.map().seats().len() == 2);
        Self { for_two, for_more, disabled }
    }

    pub fn set_up(&self, rng: &mut Pcg32) -> Result<Setup, SetupError> {
        let crowded = rng.random_bool(CROWDED);
        let large = crowded || rng.random_bool(SPARE_SEATS);
        let (first, second) =
            if large { (&self.for_more, &self.for_two) } else { (&self.for_two, &self.for_more) };
        let maps = if first.is_empty() { second } else { first };
        // Of two maps the smaller is likelier, as its games take less time.
        let pair = [(); 2].map(|()| maps.choose(rng).expect("a run has a map"));
        let distances = match rng.random_bool(0.5) {
            true => pair[0],
            false => pair.into_iter().min_by_key(|it| it.map().tiles().len()).unwrap_or(pair[0]),
        };
        let map = distances.map();
        let mut settings = Settings::new(map);
        if !crowded {
            settings.seats = settings.seats.iter().copied().sample(rng, 2).into_iter().collect();
        }
        // Other credits make other openings, so that few maps teach more.
        if rng.random_bool(0.6) {
            let initial = &mut settings.initial_credits.0;
            *initial = initial.saturating_add(rng.random_range(0..300)).saturating_sub(100);
        }
        if rng.random_bool(0.3) {
            let pay = &mut settings.per_base_credits.0;
            *pay = pay.saturating_mul(rng.random_range(3..8)) / 4;
        }
        if rng.random_bool(HANDICAPPED) {
            let seat = settings.seats.iter().choose(rng).copied();
            settings.handicaps.extend(seat.map(|seat| (seat, rng.random_range(5..=50))));
        }
        if rng.random_bool(DISABLED) {
            settings.disabled = disabled(rng).into_iter().collect();
        }
        settings.disabled.extend(&self.disabled);
        let played_out = rng.random_bool(PLAYED_OUT);
        let rounds = if played_out { rng.random_range(30..70) } else { rng.random_range(12..32) };
        Ok(Setup {
            game: Game::new(map.clone(), &settings)?,
            settings,
            distances: distances.clone(),
            rounds,
            played_out,
        })
    }
}

fn disabled(rng: &mut Pcg32) -> Vec<UnitKind> {
    let kinds = UnitKind::ALL.into_iter();
    let mut class = || *Class::ALL.choose(rng).expect("there are classes");
    let classes = [class(), class()];
    match rng.random_range(0..12) {
        0 => kinds.filter(|kind| kind.can_capture()).collect(),
        1 => kinds.filter(|kind| !kind.is_basic()).collect(),
        2..=4 => kinds.filter(|kind| kind.class() == Class::Soft).collect(),
        5..=7 => kinds.filter(|kind| [Class::Hard, classes[0]].contains(&kind.class())).collect(),
        8 | 9 => kinds.filter(|kind| classes.contains(&kind.class())).collect(),
        _ => kinds.filter(|_| rng.random_bool(0.4)).collect(),
    }
}
