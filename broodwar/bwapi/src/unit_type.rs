//! The kinds of unit that mining has to do with.

use tempi_gather::Resources;
use tempi_sim::{Point, Race, Rect};

/// A type of unit, by the game's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnitType(pub u16);

/// What a player pays for a unit, and gets.
#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    pub race: Race,
    pub cost: Resources,
    pub frames: u32,
    /// The workers that it makes room for.
    pub supply: u32,
    /// The tiles that it stands on, across and down.
    pub tiles: Point,
}

impl UnitType {
    /// A Zerg larva.
    pub const LARVA: Self = Self(35);
    /// A larva that is turning into something.
    pub const EGG: Self = Self(36);
    /// The first of the three looks of a mineral patch.
    pub const MINERAL_FIELD: Self = Self(176);
    /// A geyser with no building on it.
    pub const GEYSER: Self = Self(188);
    pub(crate) const NONE: Self = Self(228);

    /// The SCV, Probe or Drone.
    pub const fn worker(race: Race) -> Self {
        Self([7, 64, 41][race as usize])
    }

    /// The Command Center, Nexus or Hatchery.
    pub const fn depot(race: Race) -> Self {
        Self([106, 154, 131][race as usize])
    }

    /// The Supply Depot, Pylon or Overlord.
    pub const fn supply(race: Race) -> Self {
        Self([109, 156, 42][race as usize])
    }

    /// The Refinery, Assimilator or Extractor.
    pub const fn refinery(race: Race) -> Self {
        Self([110, 157, 149][race as usize])
    }

    /// Its race, if workers gather gas from it.
    pub fn refinery_race(self) -> Option<Race> {
        Race::ALL.into_iter().find(|&race| Self::refinery(race) == self)
    }

    /// Whether it is an egg on the ground: that of a larva, or of a Lurker.
    pub(crate) fn is_egg(self) -> bool {
        matches!(self.0, 36 | 97)
    }

    /// Whether it is a worker of any race.
    pub fn is_worker(self) -> bool {
        Race::ALL.map(Self::worker).contains(&self)
    }

    /// Whether it is a mineral patch.
    pub fn is_patch(self) -> bool {
        matches!(self.0, 176..=178)
    }

    /// Its race, if workers deliver to it.
    pub fn depot_race(self) -> Option<Race> {
        let first_form = if self.is_upgraded_depot() { Self::depot(Race::Zerg) } else { self };
        Race::ALL.into_iter().find(|&race| Self::depot(race) == first_form)
    }

    /// A Lair or Hive, which takes minerals even while it is unfinished.
    pub(crate) fn is_upgraded_depot(self) -> bool {
        matches!(self.0, 132 | 133)
    }

    /// The pixels that it blocks with its centre at `at`, if it is a building or a resource.
    pub fn bounds(self, at: Point) -> Option<Rect> {
        let (_, [left, up, right, down]) =
            SOLIDS.iter().find(|(types, _)| types.contains(&self.0))?;
        Some(Rect::new(at.x - left, at.y - up, at.x + right, at.y + down))
    }

    /// For workers, Overlords, and the buildings that a worker can put up early in a game.
    pub(crate) fn recipe(self) -> Option<Recipe> {
        use Race::*;
        let (race, minerals, gas, frames, supply, across, down) = match self.0 {
            7 => (Terran, 50, 0, 300, 0, 1, 1),       // SCV
            106 => (Terran, 400, 0, 1800, 10, 4, 3),  // Command Center
            109 => (Terran, 100, 0, 600, 8, 3, 2),    // Supply Depot
            110 => (Terran, 100, 0, 600, 0, 4, 2),    // Refinery
            111 => (Terran, 150, 0, 1200, 0, 4, 3),   // Barracks
            112 => (Terran, 150, 0, 1200, 0, 3, 2),   // Academy
            113 => (Terran, 200, 100, 1200, 0, 4, 3), // Factory
            122 => (Terran, 125, 0, 900, 0, 4, 3),    // Engineering Bay
            125 => (Terran, 100, 0, 450, 0, 3, 2),    // Bunker
            64 => (Protoss, 50, 0, 300, 0, 1, 1),     // Probe
            154 => (Protoss, 400, 0, 1800, 9, 4, 3),  // Nexus
            156 => (Protoss, 100, 0, 450, 8, 2, 2),   // Pylon
            157 => (Protoss, 100, 0, 600, 0, 4, 2),   // Assimilator
            160 => (Protoss, 150, 0, 900, 0, 4, 3),   // Gateway
            164 => (Protoss, 200, 0, 900, 0, 3, 2),   // Cybernetics Core
            166 => (Protoss, 150, 0, 600, 0, 3, 2),   // Forge
            41 => (Zerg, 50, 0, 300, 0, 1, 1),        // Drone
            42 => (Zerg, 100, 0, 600, 8, 2, 2),       // Overlord
            131 => (Zerg, 300, 0, 1800, 1, 4, 3),     // Hatchery
            135 => (Zerg, 100, 50, 600, 0, 3, 2),     // Hydralisk Den
            139 => (Zerg, 75, 0, 600, 0, 3, 2),       // Evolution Chamber
            142 => (Zerg, 200, 0, 1200, 0, 3, 2),     // Spawning Pool
            143 => (Zerg, 75, 0, 300, 0, 2, 2),       // Creep Colony
            149 => (Zerg, 50, 0, 600, 0, 4, 2),       // Extractor
            _ => return None,
        };
        let (cost, tiles) = (Resources::new(minerals, gas), Point::new(across, down));
        Some(Recipe { race, cost, frames, supply, tiles })
    }

    /// For those with a recipe, whose shields are as many if they are Protoss. The rest, such as
    /// resources, cannot be hurt.
    pub(crate) fn hit_points(self) -> i32 {
        match self.0 {
            64 => 20,
            35 => 25,
            41 => 40,
            7 => 60,
            36 | 42 => 200,
            156 => 300,
            125 => 350,
            143 => 400,
            157 => 450,
            109 | 160 | 164 => 500,
            166 => 550,
            112 => 600,
            110 | 139 | 142 | 149 | 154 => 750,
            122 | 135 => 850,
            111 => 1000,
            113 | 131 => 1250,
            106 => 1500,
            _ => 100_000,
        }
    }

    pub(crate) fn cost(self) -> Resources {
        self.recipe().map(|recipe| recipe.cost).unwrap_or_default()
    }

    pub(crate) fn build_time(self) -> u32 {
        self.recipe().map_or(0, |recipe| recipe.frames)
    }
}

/// Types that stand still, with their pixels left, up, right and down of the centre.
const SOLIDS: &[(&[u16], [i32; 4])] = &[
    (&[176, 177, 178], [32, 16, 31, 15]),      // Mineral fields
    (&[188, 149], [64, 32, 63, 31]),           // Geyser, Extractor
    (&[106, 130], [58, 41, 58, 41]),           // Command Center, and infested
    (&[107, 108], [37, 16, 31, 25]),           // Comsat Station, Nuclear Silo
    (&[109], [38, 22, 38, 26]),                // Supply Depot
    (&[110], [56, 32, 56, 31]),                // Refinery
    (&[111], [48, 40, 56, 32]),                // Barracks
    (&[112], [40, 32, 44, 24]),                // Academy
    (&[113], [56, 40, 56, 40]),                // Factory
    (&[114], [48, 40, 48, 38]),                // Starport
    (&[115, 117, 118], [47, 24, 28, 22]),      // Control Tower, Covert Ops, Physics Lab
    (&[116], [48, 38, 48, 38]),                // Science Facility
    (&[120], [39, 24, 31, 24]),                // Machine Shop
    (&[122], [48, 32, 48, 28]),                // Engineering Bay
    (&[123], [48, 32, 47, 22]),                // Armory
    (&[124], [16, 32, 16, 16]),                // Missile Turret
    (&[125], [32, 24, 32, 16]),                // Bunker
    (&[131, 132, 133], [49, 32, 49, 32]),      // Hatchery, Lair, Hive
    (&[134, 150], [32, 32, 31, 31]),           // Nydus Canal, Mature Chrysalis
    (&[135], [40, 32, 40, 24]),                // Hydralisk Den
    (&[136], [48, 32, 48, 4]),                 // Defiler Mound
    (&[137, 141], [28, 32, 28, 24]),           // Greater Spire, Spire
    (&[138], [38, 28, 32, 28]),                // Queen's Nest
    (&[139], [44, 32, 32, 20]),                // Evolution Chamber
    (&[140, 151, 152], [40, 32, 32, 31]),      // Ultralisk Cavern, Cerebrates
    (&[142], [36, 28, 40, 18]),                // Spawning Pool
    (&[143, 144, 146], [24, 24, 23, 23]),      // Colonies
    (&[147, 148], [80, 32, 79, 40]),           // Overminds
    (&[154], [56, 39, 56, 39]),                // Nexus
    (&[155], [36, 16, 40, 20]),                // Robotics Facility
    (&[156], [16, 12, 16, 20]),                // Pylon
    (&[157], [48, 32, 48, 24]),                // Assimilator
    (&[159], [44, 16, 44, 28]),                // Observatory
    (&[160], [48, 32, 48, 40]),                // Gateway
    (&[162], [20, 16, 20, 16]),                // Photon Cannon
    (&[163], [24, 24, 40, 24]),                // Citadel of Adun
    (&[164], [40, 24, 40, 24]),                // Cybernetics Core
    (&[165], [32, 24, 32, 24]),                // Templar Archives
    (&[166], [36, 24, 36, 20]),                // Forge
    (&[167], [48, 40, 48, 32]),                // Stargate
    (&[168, 173], [64, 48, 63, 47]),           // Stasis Cell, Khaydarin Crystal Formation
    (&[169], [40, 32, 47, 24]),                // Fleet Beacon
    (&[170], [44, 28, 44, 28]),                // Arbiter Tribunal
    (&[171], [32, 32, 32, 20]),                // Robotics Support Bay
    (&[172], [32, 16, 32, 16]),                // Shield Battery
    (&[174], [112, 48, 111, 47]),              // Protoss Temple
    (&[175], [80, 34, 79, 63]),                // Xel'Naga Temple
    (&[190], [80, 38, 69, 47]),                // Psi Disrupter
    (&[200], [56, 28, 63, 43]),                // Power Generator
    (&[126, 127, 189, 201], [48, 32, 47, 31]), // Norad II, Ion Cannon, Warp Gate, Overmind Cocoon
];
