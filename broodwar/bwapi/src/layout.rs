//! Where BWAPI 4.4 keeps things in its shared memory. Offsets are in bytes, and the names follow
//! its `GameData`. A field is a little-endian `i32` unless it says otherwise.

use std::ops::Range;

pub const VERSION: i32 = 10003;
pub const SIZE: usize = 33_017_048;

/// An array of records with a count.
pub struct List {
    pub name: &'static str,
    pub count: usize,
    pub start: usize,
    pub stride: usize,
    pub capacity: usize,
}

impl List {
    const fn new(name: &'static str, count: usize, stride: usize, capacity: usize) -> Self {
        Self { name, count, start: count + 4, stride, capacity }
    }

    pub const fn at(&self, index: usize) -> usize {
        self.start + index * self.stride
    }
}

/// Each is a name.
pub const FORCES: List = List::new("forceCount", 24, 32, 5);
pub const PLAYERS: List = List::new("playerCount", 188, 5788, 12);
/// The count is of the slots in use on frame 0 only. A unit's id is its index.
pub const UNITS: List =
    List { start: 69_656, ..List::new("initialUnitCount", 69_648, 336, 10_000) };
pub const REGIONS: List = List::new("regionCount", 5_246_476, 1068, 5000);
/// Each is the top left tile of a depot.
pub const START_LOCATIONS: List = List::new("startLocationCount", 10_586_480, 8, 8);
pub const EVENTS: List = List::new("eventCount", 10_586_620, 12, 10_000);
pub const COMMANDS: List = List::new("commandCount", 32_242_636, 12, 20_000);
pub const UNIT_COMMANDS: List = List::new("unitCommandCount", 32_482_640, 24, 20_000);

/// The edges of all readable units in rising order, each as id and pixel. They share one count.
pub const X_UNIT_SEARCH: List = List::new("unitSearchSize", 32_962_644, 8, 3400);
pub const Y_UNIT_SEARCH: List = List { start: 32_989_848, ..X_UNIT_SEARCH };

pub const CLIENT_VERSION: usize = 0;
pub const REVISION: usize = 4;
/// For each of the game's own 1700 slots, a unit's id or -1.
pub const UNIT_ARRAY: Range<usize> = 3_429_656..3_436_456;
pub const GAME_TYPE: usize = 3_446_060;
pub const LATENCY_SETTING: usize = 3_446_064;
/// Milliseconds.
pub const LATENCY_TIME: usize = 3_446_072;
pub const REMAINING_LATENCY_TIME: usize = 3_446_080;
pub const LATENCY: usize = 3_446_068;
pub const REMAINING_LATENCY: usize = 3_446_076;
/// A bool.
pub const HAS_LAT_COM: usize = 3_446_084;
pub const FRAME_COUNT: usize = 3_446_096;
pub const MAP_WIDTH: usize = 3_446_400;
pub const MAP_HEIGHT: usize = 3_446_404;
/// Texts that end with a zero.
pub const MAP_FILE_NAME: Range<usize> = 3_446_408..3_446_669;
pub const MAP_PATH_NAME: Range<usize> = 3_446_669..3_446_930;
pub const MAP_NAME: Range<usize> = 3_446_930..3_446_963;
pub const MAP_HASH: Range<usize> = 3_446_963..3_447_004;
/// Bools.
pub const IS_IN_GAME: usize = 10_586_548;
pub const IS_REPLAY: usize = 10_586_552;
/// Indices of players.
pub const SELF: usize = 10_586_608;
pub const ENEMY: usize = 10_586_612;
pub const NEUTRAL: usize = 10_586_616;
pub const STRING_COUNT: usize = 10_962_628;
pub const SHAPE_COUNT: usize = 31_442_632;

pub mod region {
    use super::List;

    pub const ID: usize = 0;
    pub const ISLAND: usize = 4;
    pub const CENTER: usize = 8;
    /// Left, right, top and bottom.
    pub const BOUNDS: usize = 20;
    pub const NEIGHBORS: List = List::new("neighborCount", 36, 4, 256);
    /// A bool.
    pub const IS_ACCESSIBLE: usize = 1064;
}

/// Three arrays of `u16` for the tiles that have two regions.
pub mod split {
    /// Marks a tile's entry as an index into them.
    pub const FLAG: u16 = 0x2000;
    pub const CAPACITY: usize = 5000;
    pub const MASK: usize = 5_216_476;
    pub const FIRST: usize = 5_226_476;
    pub const SECOND: usize = 5_236_476;
}

/// The grids run column by column. All but the heights are of bools.
pub mod grid {
    pub const fn ground_height(x: usize, y: usize) -> usize {
        3_447_004 + 4 * (256 * x + y)
    }

    /// By walk cell; the others are by tile.
    pub const fn is_walkable(x: usize, y: usize) -> usize {
        3_709_148 + 1024 * x + y
    }

    pub const fn is_buildable(x: usize, y: usize) -> usize {
        4_757_724 + 256 * x + y
    }

    pub const fn is_visible(x: usize, y: usize) -> usize {
        4_823_260 + 256 * x + y
    }

    /// A `u16`.
    pub const fn region(x: usize, y: usize) -> usize {
        5_085_404 + 2 * (256 * x + y)
    }

    pub const fn is_explored(x: usize, y: usize) -> usize {
        4_888_796 + 256 * x + y
    }
}

pub mod unit {
    pub const PLAYER: usize = 8;
    pub const TYPE: usize = 12;
    pub const POSITION: usize = 16;
    /// Each an `f64`.
    pub const ANGLE: usize = 24;
    pub const VELOCITY_X: usize = 32;
    pub const VELOCITY_Y: usize = 40;
    pub const HIT_POINTS: usize = 48;
    pub const LAST_HIT_POINTS: usize = 52;
    pub const SHIELDS: usize = 56;
    pub const RESOURCES: usize = 64;
    pub const ORDER_TIMER: usize = 128;
    pub const BUILD_TYPE: usize = 148;
    pub const TRAINING_QUEUE_COUNT: usize = 152;
    pub const TRAINING_QUEUE: usize = 156;
    pub const TECH: usize = 176;
    pub const NO_TECH: i32 = 44;
    pub const UPGRADE: usize = 180;
    pub const NO_UPGRADE: i32 = 61;
    pub const REMAINING_BUILD_TIME: usize = 184;
    pub const REMAINING_TRAIN_TIME: usize = 188;
    pub const TARGET: usize = 204;
    pub const ORDER: usize = 216;
    pub const ORDER_TARGET: usize = 220;
    pub const SECONDARY_ORDER: usize = 232;
    pub const RALLY_POSITION: usize = 236;
    pub const TRANSPORT: usize = 260;
    pub const HATCHERY: usize = 268;
    /// Every field that names another unit, with -1 for none.
    pub const REFERENCES: [usize; 10] = [200, 204, 220, 244, 248, 252, 256, 260, 264, 268];
    /// 0 for nothing, 1 for gas, 2 for minerals.
    pub const CARRY_RESOURCE_TYPE: usize = 284;

    /// Bools, from here on.
    pub const EXISTS: usize = 272;
    pub const IS_BEING_GATHERED: usize = 277;
    pub const IS_COMPLETED: usize = 289;
    pub const IS_CONSTRUCTING: usize = 290;
    pub const IS_DETECTED: usize = 291;
    pub const IS_GATHERING: usize = 292;
    pub const IS_IDLE: usize = 294;
    pub const IS_INTERRUPTIBLE: usize = 295;
    pub const IS_LIFTED: usize = 297;
    pub const IS_MOVING: usize = 299;
    pub const IS_TRAINING: usize = 304;
    pub const IS_POWERED: usize = 308;
    /// One for each player.
    pub const IS_VISIBLE: usize = 309;
}

pub mod player {
    use tempi_sim::Race;

    /// The races by number.
    pub const RACES: [Race; 3] = [Race::Zerg, Race::Terran, Race::Protoss];

    pub const NAME: std::ops::Range<usize> = 0..25;
    pub const RACE: usize = 28;
    pub const TYPE: usize = 32;
    pub const FORCE: usize = 36;
    /// Bools by player.
    pub const IS_ALLY: usize = 40;
    pub const IS_ENEMY: usize = 52;
    /// Bools.
    pub const IS_NEUTRAL: usize = 64;
    pub const IS_PARTICIPATING: usize = 79;
    /// A tile.
    pub const START_LOCATION: usize = 68;
    pub const MINERALS: usize = 80;
    pub const GAS: usize = 84;
    pub const GATHERED_MINERALS: usize = 88;
    pub const GATHERED_GAS: usize = 92;
    /// By race, in halves.
    pub const SUPPLY_TOTAL: usize = 112;
    pub const SUPPLY_USED: usize = 124;
    /// By type of unit.
    pub const UNIT_TYPES: usize = 234;
    pub const ALL_UNIT_COUNT: usize = 136;
    pub const VISIBLE_UNIT_COUNT: usize = 1072;
    pub const COMPLETED_UNIT_COUNT: usize = 2008;
    pub const COLOR: usize = 5228;
    /// By type of upgrade.
    pub const MAX_UPGRADE_LEVEL: usize = 5252;
    /// Bools by type of technology.
    pub const HAS_RESEARCHED: usize = 5068;
    pub const IS_RESEARCH_AVAILABLE: usize = 5504;
    /// Bools by type of unit.
    pub const IS_UNIT_AVAILABLE: usize = 5551;
}

pub mod event {
    pub const MATCH_START: i32 = 0;
    pub const MATCH_END: i32 = 1;
    pub const MATCH_FRAME: i32 = 2;
    pub const MENU_FRAME: i32 = 3;
    pub const UNIT_DISCOVER: i32 = 8;
    pub const UNIT_EVADE: i32 = 9;
    pub const UNIT_SHOW: i32 = 10;
    pub const UNIT_HIDE: i32 = 11;
    pub const UNIT_CREATE: i32 = 12;
    pub const UNIT_DESTROY: i32 = 13;
    pub const UNIT_MORPH: i32 = 14;
    pub const UNIT_RENEGADE: i32 = 15;
    pub const UNIT_COMPLETE: i32 = 17;
}

pub mod game_command {
    pub const LEAVE_GAME: i32 = 8;
    pub const SET_LOCAL_SPEED: i32 = 10;
    pub const SET_LAT_COM: i32 = 11;
    pub const SET_COMMAND_OPTIMIZER_LEVEL: i32 = 17;
}
