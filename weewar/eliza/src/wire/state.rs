//! The `gamestate` reply, in every form from 2008 on.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use tempi_rules::{
    Coord, Credits, Departure, Ending, Game, HeldBuilding, Map, Position, Seat, Settings,
    SetupError, Stage, Status, Unit, UnitKind,
};

use super::headquarters::{Phase, Verdict};
use super::xml::{Element, WireError, plain};

/// A game as the server shows it to one account.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameState {
    /// The game's id.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// How far it has got.
    pub phase: Phase,
    /// The round, from 1.
    pub round: u32,
    /// The last round. Only Tempi's server has one.
    pub round_limit: Option<u32>,
    /// The map's id.
    pub map: u32,
    /// What a Base pays, if the reply says.
    pub credits_per_base: Option<Credits>,
    /// The kinds that cannot be built.
    pub disabled: BTreeSet<UnitKind>,
    /// The seats, in order of play.
    pub factions: Vec<Faction>,
    pub(crate) clock: Clock,
}

/// The turn clock, as both `game` and `gamestate` show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clock {
    /// The time for a turn, if there is a limit.
    pub pace: Option<Duration>,
    /// How long this turn has lasted. Servers before 2011 do not say.
    pub used: Option<Duration>,
}

impl Clock {
    #[cfg(feature = "client")]
    pub fn parse(body: &[u8]) -> Result<Self, WireError> {
        Ok(Self::read(&Element::parse(body)?.named("game")?))
    }

    fn read(game: &Element) -> Self {
        let seconds =
            |name| game.required::<u32>(name).ok().map(|it| Duration::from_secs(it.into()));
        Self { pace: seconds("pace").filter(|pace| !pace.is_zero()), used: seconds("sinceSeconds") }
    }
}

/// One seat of a [`GameState`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Faction {
    /// Its colour. The original server showed only the order, so then it is the nth colour.
    pub seat: Seat,
    /// The account that plays it or is invited to. An open seat has none.
    pub player: Option<String>,
    /// Whether it holds the turn, or did when the game ended.
    pub current: bool,
    /// Its credits, which only its own player is shown.
    pub credits: Option<Credits>,
    /// Its result, once it has one.
    pub result: Option<Verdict>,
    /// Whether it offers peace.
    pub offers_peace: bool,
    /// Its units, each `Ready` or `Done`. A capture is given the longest that it can have to run.
    pub units: Vec<Unit<Coord>>,
    /// Its buildings.
    pub buildings: Vec<HeldBuilding>,
}

/// `capture_left` of a unit that has just begun, and of one that finishes when its turn next comes.
pub(crate) const CAPTURE_BEGUN: u8 = tempi_rules::CAPTURE_TURNS;
#[cfg(feature = "client")]
pub(crate) const CAPTURE_DUE: u8 = 1;

impl GameState {
    /// Reads a `gamestate` reply. Unknown fields are ignored.
    ///
    /// # Errors
    /// If it is cut short, or lacks something that play needs.
    pub fn parse(body: &[u8]) -> Result<Self, WireError> {
        let game = Element::parse(body)?.named("game")?;
        let listed: Vec<_> = game.all("factions").flat_map(|list| list.all("faction")).collect();
        if !(1..=Seat::ALL.len()).contains(&listed.len()) {
            return Err(WireError::new(format!("The game has {} factions.", listed.len())));
        }
        let colours: Option<Vec<Seat>> =
            listed.iter().map(|it| it.required("colour").ok()).collect();
        let seats = colours.filter(|seats| seats.is_sorted_by(|a, b| a < b));
        let factions = listed.into_iter().zip(seats.unwrap_or(Seat::ALL.to_vec()));

        let types = game.all("disabledUnitTypes").flat_map(|list| list.all("type"));
        let mut disabled: BTreeSet<_> = types.filter_map(|kind| kind.text.parse().ok()).collect();
        if game.get("type") == Some("Basic") && game.all("disabledUnitTypes").next().is_none() {
            disabled.extend(UnitKind::ALL.into_iter().filter(|kind| !kind.is_basic()));
        }
        Ok(Self {
            id: game.required("id")?,
            name: plain(game.get("name").unwrap_or_default()),
            phase: Phase::read(&game),
            round: game.optional("round")?.unwrap_or(1).max(1),
            round_limit: game.required("roundLimit").ok().filter(|&last| last > 0),
            map: game.required("map")?,
            credits_per_base: game.optional("creditsPerBase")?.map(Credits),
            disabled,
            factions: factions.map(Faction::read).collect::<Result<_, _>>()?,
            clock: Clock::read(&game),
        })
    }

    /// Whether the game is running and waits for this account's orders.
    pub fn is_turn_of(&self, account: &str) -> bool {
        let on_turn = self.factions.iter().find(|faction| faction.current);
        self.phase == Phase::Running
            && on_turn.is_some_and(|it| it.result.is_none() && it.is_played_by(account))
    }

    /// The state as a game of the rules.
    ///
    /// ELIZA does not show how far a capture has got, who was attacked from where in this turn, or
    /// which aircraft and Battleships have used their first action. Here captures have just begun
    /// and the rest has not happened. An [`Army`](crate::Army) remembers better.
    ///
    /// # Errors
    /// If the state does not fit the map. The error names the hex.
    pub fn game(&self, map: &Arc<Map>) -> Result<Game, SetupError> {
        let settings = self.settings(map);
        Game::at(map.clone(), &settings, &self.position(map, &settings)?)
    }

    pub(crate) fn settings(&self, map: &Map) -> Settings {
        let mut settings = Settings::new(map);
        settings.seats = self.factions.iter().map(|faction| faction.seat).collect();
        settings.per_base_credits = self.credits_per_base.unwrap_or(settings.per_base_credits);
        settings.round_limit = self.round_limit;
        settings.disabled = self.disabled.clone();
        settings
    }

    pub(crate) fn position(
        &self,
        map: &Arc<Map>,
        settings: &Settings,
    ) -> Result<Position, SetupError> {
        let mut position = Position::bare(map, settings)?;
        position.round = self.round;
        let current = self.factions.iter().find(|it| it.current).or(self.factions.first());
        position.current = current.map_or(Seat::Blue, |faction| faction.seat);
        for faction in &self.factions {
            let side = &mut position.sides[faction.seat.index()];
            side.credits = faction.credits.unwrap_or_default();
            side.offers_peace = faction.offers_peace;
            side.status = match faction.result {
                None | Some(Verdict::Victory | Verdict::Draw) => Status::Playing,
                Some(Verdict::Defeat) => Status::Defeated,
                Some(Verdict::Surrendered) => Status::Left(Departure::Surrendered),
                Some(Verdict::VotedOut) => Status::Left(Departure::VotedOut),
                Some(Verdict::Abandoned | Verdict::Unknown) => Status::Left(Departure::Abandoned),
            };
            position.buildings.extend(&faction.buildings);
            position.units.extend(&faction.units);
        }
        if self.phase == Phase::Finished {
            let winner = self.factions.iter().find(|it| it.result == Some(Verdict::Victory));
            let limit = self.round_limit.is_some_and(|last| self.round >= last);
            let draw = if limit { Ending::RoundLimit } else { Ending::Peace };
            position.ending = Some(winner.map_or(draw, |faction| Ending::Victory(faction.seat)));
        }
        Ok(position)
    }
}

impl Faction {
    fn read((faction, seat): (&Element, Seat)) -> Result<Self, WireError> {
        let result = Verdict::read(faction);
        let building = |terrain: &Element| {
            let mut building = HeldBuilding::new(terrain.coord()?, seat);
            building.built = terrain.flag("finished");
            Ok(building)
        };
        let buildings: Vec<_> = faction.all("terrain").map(building).collect::<Result<_, _>>()?;
        let unit = |element: &Element| {
            let mut unit = Unit::new(element.coord()?, element.required("type")?, seat);
            unit.quantity = element.required("quantity")?;
            if element.flag("finished") || element.flag("capturing") {
                unit.stage = Stage::Done;
            }
            // The flag outlives the capture when its player leaves.
            if element.flag("capturing") && result.is_none() {
                unit.capture_left = CAPTURE_BEGUN;
            }
            Ok(unit)
        };
        Ok(Self {
            seat,
            player: faction.get("playerName").map(plain),
            current: faction.flag("current"),
            credits: faction.optional("credits")?.map(Credits),
            result,
            offers_peace: faction.flag("offerPeace"),
            units: faction.all("unit").map(unit).collect::<Result<_, _>>()?,
            buildings,
        })
    }

    /// Whether this is an account's seat. Letter case does not matter.
    pub fn is_played_by(&self, account: &str) -> bool {
        self.player.as_ref().is_some_and(|player| player.to_lowercase() == account.to_lowercase())
    }
}
