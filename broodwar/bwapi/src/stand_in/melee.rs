//! Frame 0 of a melee game on a base layout, with all that BWAPI shows of a real one.
//!
//! Clients index their arrays with these fields unchecked. JBWAPI needs an enemy, every player's
//! force and every tile's region. The values are those of dumps of the real game.

use std::collections::BTreeMap;
use std::ops::Range;

use tempi_gather::{Point, Race};
use tempi_sim::{Base, Terrain};

use super::show;
use crate::UnitType;
use crate::block::Block;
use crate::ground::TILE;
use crate::layout::{
    self, FORCES, PLAYERS, REGIONS, START_LOCATIONS, UNITS, grid, player, region, split, unit,
};

const SELF: i32 = 0;
/// It has no units, and so is never seen.
const ENEMY: i32 = 1;
const NEUTRAL: i32 = 2;

/// The game's block.
pub(super) fn first_frame(base: &Base) -> Vec<u8> {
    let mut block = vec![0; layout::SIZE];
    write_game(&mut block, base);
    write_players(&mut block, base);
    write_ground(&mut block, base);
    write_regions(&mut block, &base.terrain);
    write_units(&mut block, base);
    block
}

fn write_text(block: &mut [u8], field: Range<usize>, text: &str) {
    let text = &text[..text.floor_char_boundary(field.len() - 1)];
    block[field][..text.len()].copy_from_slice(text.as_bytes());
}

fn write_game(block: &mut [u8], base: &Base) {
    const MELEE: i32 = 2;
    const SINGLE_PLAYER: i32 = 2;
    for (at, value) in [
        (layout::CLIENT_VERSION, layout::VERSION),
        (layout::REVISION, 5016),
        (layout::GAME_TYPE, MELEE),
        (layout::LATENCY_SETTING, SINGLE_PLAYER),
        (layout::SELF, SELF),
        (layout::ENEMY, ENEMY),
        (layout::NEUTRAL, NEUTRAL),
    ] {
        block.set_int(at, value);
    }
    block.set_flag(layout::IS_IN_GAME, true);
    // Every entry is -1 unless the bot may see the whole map.
    block[layout::UNIT_ARRAY].fill(0xFF);
    for field in [layout::MAP_FILE_NAME, layout::MAP_PATH_NAME, layout::MAP_NAME] {
        write_text(block, field, &base.name);
    }
    // Bots name the files of their map analysis by it, so it must differ from layout to layout.
    let hash = const_fnv1a_hash::fnv1a_hash_str_128(&base.to_json());
    write_text(block, layout::MAP_HASH, &format!("{hash:040x}"));
}

fn write_players(block: &mut [u8], base: &Base) {
    const COMPUTER: i32 = 1;
    const PERSON: i32 = 2;
    // BWAPI's tile positions for "none" and "unknown".
    const NOWHERE: Point = Point::new(1000, 1001);
    const HIDDEN: Point = Point::new(1000, 1002);
    let start = Point::new(base.depot.x / TILE - 2, base.depot.y / TILE - 1);
    block.set_int(START_LOCATIONS.count, 1);
    block.set_int(START_LOCATIONS.at(0), start.x);
    block.set_int(START_LOCATIONS.at(0) + 4, start.y);
    block.set_int(FORCES.count, FORCES.capacity as i32);
    write_text(block, FORCES.at(0)..FORCES.at(1), "Players");

    block.set_int(PLAYERS.count, 3);
    for (index, name, kind, race, force, colour, start) in [
        (SELF, "Bot", PERSON, 1, 0, 111, start),
        (ENEMY, "Enemy", COMPUTER, 1, 0, 165, HIDDEN),
        (NEUTRAL, "Neutral", 0, 0, 4, 51, NOWHERE),
    ] {
        let record = &mut block[PLAYERS.at(index as usize)..][..PLAYERS.stride];
        write_text(record, player::NAME, name);
        for (at, value) in [
            (player::TYPE, kind),
            (player::RACE, race),
            (player::FORCE, force),
            (player::COLOR, colour),
            (player::START_LOCATION, start.x),
            (player::START_LOCATION + 4, start.y),
        ] {
            record.set_int(at, value);
        }
        if index == NEUTRAL {
            record.set_flag(player::IS_NEUTRAL, true);
        } else {
            record.set_flag(player::IS_PARTICIPATING, true);
            record.set_flag(player::IS_ALLY + index as usize, true);
            record.set_flag(player::IS_ENEMY + (SELF + ENEMY - index) as usize, true);
        }
    }
    write_technology(&mut block[PLAYERS.at(SELF as usize)..][..PLAYERS.stride]);
}

/// What a player starts with and may go on to, by the game's numbers.
fn write_technology(record: &mut [u8]) {
    record[player::IS_UNIT_AVAILABLE..][..UnitType::NONE.0.into()].fill(1);
    record[player::IS_RESEARCH_AVAILABLE..][..unit::NO_TECH as usize].fill(1);
    for tech in [4, 6, 12, 14, 18, 23, 26, 28, 29, 45].into_iter().chain(33..44) {
        record.set_flag(player::HAS_RESEARCHED + tech, true);
    }
    for upgrade in (0..55).filter(|upgrade| ![18, 45, 46, 48, 50].contains(upgrade)) {
        record.set_int(player::MAX_UPGRADE_LEVEL + 4 * upgrade, if upgrade < 16 { 3 } else { 1 });
    }
}

fn write_ground(block: &mut [u8], base: &Base) {
    let (width, height) = base.terrain.map_size_tiles();
    block.set_int(layout::MAP_WIDTH, width as i32);
    block.set_int(layout::MAP_HEIGHT, height as i32);
    for (x, y) in (0..width as usize).flat_map(|x| (0..height as usize).map(move |y| (x, y))) {
        let corner = Point::new(TILE * x as i32, TILE * y as i32);
        let mut is_open = true;
        for cell in 0..16 {
            let is_walkable =
                base.terrain.is_walkable(corner + Point::new(cell % 4 * 8, cell / 4 * 8));
            block.set_flag(
                grid::is_walkable(4 * x + cell as usize % 4, 4 * y + cell as usize / 4),
                is_walkable,
            );
            is_open &= is_walkable;
        }
        let middle = corner + Point::new(TILE / 2, TILE / 2);
        block.set_int(grid::ground_height(x, y), 2 * i32::from(base.terrain.ground_height(middle)));
        block.set_flag(grid::is_buildable(x, y), is_open);
        for at in [grid::is_visible(x, y), grid::is_explored(x, y)] {
            block.set_flag(at, base.terrain.area().contains(middle));
        }
    }
}

/// The layout's regions, numbered from 1. Region 0 is all the rest, where nothing can walk.
fn write_regions(block: &mut [u8], terrain: &Terrain) {
    let regions = &terrain.regions()[..terrain.regions().len().min(REGIONS.capacity - 1)];
    let numbers: BTreeMap<u16, u16> = regions.iter().map(|region| region.id).zip(1..).collect();
    block.set_int(REGIONS.count, regions.len() as i32 + 1);
    block.set_int(REGIONS.at(0) + region::ISLAND, -1);
    for (number, listed) in (1..).zip(regions) {
        let record = &mut block[REGIONS.at(number)..][..REGIONS.stride];
        let centre = listed.center.pixel();
        record.set_int(region::ID, number as i32);
        record.set_int(region::ISLAND, listed.group.into());
        record.set_flag(region::IS_ACCESSIBLE, listed.walkable);
        for (at, value) in [(region::CENTER, centre.x), (region::CENTER + 4, centre.y)] {
            record.set_int(at, value);
        }
        for (side, value) in [centre.x, centre.x, centre.y, centre.y].into_iter().enumerate() {
            record.set_int(region::BOUNDS + 4 * side, value);
        }
        let neighbours = listed.neighbours.iter().filter_map(|id| numbers.get(id));
        for (index, &neighbour) in neighbours.take(region::NEIGHBORS.capacity).enumerate() {
            record.set_int(region::NEIGHBORS.at(index), neighbour.into());
            record.set_int(region::NEIGHBORS.count, index as i32 + 1);
        }
    }

    let (width, height) = terrain.map_size_tiles();
    let mut splits = 0..split::CAPACITY;
    for (x, y) in (0..width as i32).flat_map(|x| (0..height as i32).map(move |y| (x, y))) {
        let corner = Point::new(TILE * x, TILE * y);
        let cells: [u16; 16] = std::array::from_fn(|cell| {
            let pixel = corner + Point::new(cell as i32 % 4 * 8, cell as i32 / 4 * 8);
            terrain.region_at(pixel).and_then(|region| numbers.get(&region.id)).map_or(0, |&n| n)
        });
        let mut entry = cells[0];
        // A tile has at most two regions, and a mask says which cells are of the second.
        let second = cells.into_iter().find(|&number| number != cells[0]);
        if let Some((second, index)) = second.and_then(|second| Some((second, splits.next()?))) {
            let mask = (0..16).filter(|&cell| cells[cell] == second).map(|cell| 1 << cell).sum();
            for (at, value) in [(split::MASK, mask), (split::FIRST, entry), (split::SECOND, second)]
            {
                block.set_short(at + 2 * index, value);
            }
            entry = split::FLAG | index as u16;
        }
        block.set_short(grid::region(x as usize, y as usize), entry);
        for number in [cells[0]].into_iter().chain(second) {
            grow_bounds(&mut block[REGIONS.at(number.into()) + region::BOUNDS..], corner);
        }
    }
}

/// Makes a region's left, right, top and bottom take in a tile.
fn grow_bounds(bounds: &mut [u8], corner: Point) {
    for (at, edge) in [(0, corner.x), (8, corner.y)] {
        bounds.set_int(at, bounds.int(at).min(edge));
        bounds.set_int(at + 4, bounds.int(at + 4).max(edge + TILE));
    }
}

fn write_units(block: &mut [u8], base: &Base) {
    let patches =
        base.patches.iter().map(|patch| (UnitType::MINERAL_FIELD, patch.position, patch.amount));
    let geysers =
        base.geysers.iter().map(|geyser| (UnitType::GEYSER, geyser.position, geyser.amount));
    let others = base
        .obstacles
        .iter()
        .map(|other| (UnitType(other.unit_type), other.position, other.amount));
    let workers = base.worker_positions(Race::Terran).iter().take(4);
    let workers = workers.map(|&spot| (UnitType::worker(Race::Terran), spot, 0));
    let own = [(UnitType::depot(Race::Terran), base.depot, 0)].into_iter().chain(workers);
    let units = patches
        .chain(geysers)
        .chain(others)
        .map(|unit| (NEUTRAL, unit))
        .chain(own.map(|unit| (SELF, unit)));
    for (slot, (owner, (kind, position, amount))) in units.enumerate() {
        let record = &mut block[UNITS.at(slot)..][..UNITS.stride];
        show::write_new_unit(record, owner, kind, position);
        record.set_int(unit::RESOURCES, amount as i32);
        block.set_int(UNITS.count, slot as i32 + 1);
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    fn python() -> Base {
        tempi_lab::bundled_base("python_start1").unwrap()
    }

    fn player(block: &[u8], role: usize) -> &[u8] {
        &block[PLAYERS.at(block.int(role) as usize)..][..PLAYERS.stride]
    }

    /// As BWAPI's clients look it up.
    fn region_at(block: &[u8], at: Point) -> &[u8] {
        let short = |at: usize| usize::from(u16::from_le_bytes([block[at], block[at + 1]]));
        let mut number = short(grid::region((at.x / TILE) as usize, (at.y / TILE) as usize));
        if number & usize::from(split::FLAG) != 0 {
            let (index, cell) = (2 * (number & 0x1FFF), at.x % TILE / 8 + at.y % TILE / 8 * 4);
            let is_second = short(split::MASK + index) >> cell & 1 == 1;
            number = short(index + if is_second { split::SECOND } else { split::FIRST });
        }
        assert!(number < block.int(REGIONS.count) as usize);
        &block[REGIONS.at(number)..][..REGIONS.stride]
    }

    #[test]
    fn every_index_that_a_client_follows_leads_somewhere() {
        let (base, block) = (python(), first_frame(&python()));
        let roles = [layout::SELF, layout::ENEMY, layout::NEUTRAL];
        assert_eq!((roles.map(|role| block.int(role)), block.int(PLAYERS.count)), ([0, 1, 2], 3));
        for role in roles {
            assert!(player(&block, role).int(player::FORCE) < block.int(FORCES.count));
        }
        assert!(player(&block, layout::SELF).flag(player::IS_ENEMY + ENEMY as usize));
        let start = [0, 4].map(|at| block.int(START_LOCATIONS.at(0) + at));
        assert_eq!(start, [83, 6]);

        let home = region_at(&block, base.depot);
        assert!(home.flag(region::IS_ACCESSIBLE) && home.int(region::NEIGHBORS.count) > 0);
        let bounds = [0, 4, 8, 12].map(|side| home.int(region::BOUNDS + side));
        assert!(
            (bounds[0]..bounds[1]).contains(&base.depot.x)
                && (bounds[2]..bounds[3]).contains(&base.depot.y)
        );
        for patch in &base.patches {
            assert_eq!(
                region_at(&block, patch.position).int(region::ISLAND),
                home.int(region::ISLAND)
            );
        }
        assert!(!region_at(&block, Point::new(0, 4000)).flag(region::IS_ACCESSIBLE));
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn it_shows_what_the_real_game_shows() {
        let path = "../../../shared/broodwar/bwapi-fixtures/(4)Python.scx_frame0_buffer.bin";
        let (mut real, ours) = (Vec::new(), first_frame(&python()));
        flate2::read::ZlibDecoder::new(std::fs::File::open(path).unwrap())
            .read_to_end(&mut real)
            .unwrap();
        for at in [
            layout::REVISION,
            FORCES.count,
            PLAYERS.count,
            layout::GAME_TYPE,
            layout::LATENCY_SETTING,
        ] {
            assert_eq!(ours.int(at), real.int(at), "at {at}");
        }
        assert_eq!(ours[layout::UNIT_ARRAY], real[layout::UNIT_ARRAY]);
        for role in [layout::SELF, layout::ENEMY, layout::NEUTRAL] {
            for part in [
                player::RACE..player::IS_ALLY,
                player::IS_NEUTRAL..player::START_LOCATION,
                player::IS_PARTICIPATING..player::MINERALS,
                player::HAS_RESEARCHED..player::COLOR,
                player::MAX_UPGRADE_LEVEL..PLAYERS.stride,
            ] {
                assert_eq!(
                    player(&ours, role)[part.clone()],
                    player(&real, role)[part.clone()],
                    "{part:?}"
                );
            }
        }
        for kind in
            [UnitType::worker(Race::Terran), UnitType::depot(Race::Terran), UnitType::GEYSER]
        {
            let [ours, real] = [&ours, &real].map(|block| {
                let mut units = block[UNITS.start..].chunks(UNITS.stride);
                let record =
                    units.find(|record| record.int(unit::TYPE) == i32::from(kind.0)).unwrap();
                [unit::HIT_POINTS, unit::SHIELDS, unit::TECH, unit::UPGRADE, unit::RALLY_POSITION]
                    .map(|at| record.int(at))
            });
            assert_eq!(ours, real, "{kind:?}");
        }
    }
}
