//! Seeded damage to the shared memory, in both directions. It may give an error but never a panic.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;
use tempi_gather::{Manager, Point, Race, Snapshot, Technique};

use super::{Rules, Start, World};
use crate::block::Block;
use crate::layout::{self, EVENTS, PLAYERS, UNITS, player, unit};
use crate::{Frame, UnitCommand};

const FRAMES: u32 = 300;
/// The units of the start, and a few slots past them.
const SLOTS: i32 = 24;
const UNIT_FIELDS: [usize; 14] = [
    unit::PLAYER,
    unit::TYPE,
    unit::POSITION,
    unit::POSITION + 4,
    unit::ANGLE + 4,
    unit::VELOCITY_X + 4,
    unit::RESOURCES,
    unit::ORDER_TIMER,
    unit::BUILD_TYPE,
    unit::ORDER,
    unit::ORDER_TARGET,
    unit::EXISTS,
    unit::CARRY_RESOURCE_TYPE,
    unit::IS_COMPLETED,
];
const GAME_FIELDS: [usize; 12] = [
    layout::REMAINING_LATENCY,
    layout::HAS_LAT_COM,
    layout::FRAME_COUNT,
    layout::MAP_WIDTH,
    layout::IS_IN_GAME,
    layout::SELF,
    UNITS.count,
    EVENTS.count,
    EVENTS.start,
    PLAYERS.start + player::RACE,
    PLAYERS.start + player::MINERALS,
    PLAYERS.start + player::SUPPLY_TOTAL,
];

/// A number that is near `right`, names a unit, type or order, or lies at some limit.
fn wrong_number(right: i32, dice: &mut Pcg32) -> i32 {
    let edges = [i32::MIN, -1, 0, 255, 256, 4095, 9999, 10_000, 40_000, i32::MAX];
    match dice.random_range(0..4) {
        0 => right.wrapping_add(dice.random_range(-300..=300)),
        1 => dice.random_range(0..SLOTS),
        2 => dice.random_range(0..240),
        _ => *edges.choose(dice).unwrap(),
    }
}

/// Gives `read` the block with a few numbers changed, and then puts them back.
fn with_damage<T>(block: &mut [u8], dice: &mut Pcg32, read: impl FnOnce(&[u8]) -> T) -> T {
    let mut undo = Vec::new();
    for _ in 0..dice.random_range(1..=3) {
        let in_unit = UNITS.at(dice.random_range(0..SLOTS) as usize);
        let in_unit = in_unit + UNIT_FIELDS.choose(dice).unwrap();
        let at =
            if dice.random_ratio(1, 30) { *GAME_FIELDS.choose(dice).unwrap() } else { in_unit };
        undo.push((at, block.int(at)));
        block.set_int(at, wrong_number(block.int(at), dice));
    }
    let result = read(block);
    undo.into_iter().rev().for_each(|(at, value)| block.set_int(at, value));
    result
}

/// A record of the client's that is a real command but for a number or two.
fn wrong_command(frame: &Frame, dice: &mut Pcg32) -> [i32; 6] {
    let [unit, target] = [(); 2].map(|()| frame.units.choose(dice).unwrap());
    let kind = *[2, 4, 5, 10, 13, 15, 16, 30, 31].choose(dice).unwrap();
    let made = *[7, 41, 42, 64, 106, 109, 110, 131, 142, 149, 154, 156, 157].choose(dice).unwrap();
    let (scale, extra) = if kind <= 5 { (32, made) } else { (1, 0) };
    let Point { x, y } = target.position;
    [kind, unit.id.0, target.id.0, x / scale, y / scale, extra]
        .map(|right| if dice.random_ratio(1, 6) { wrong_number(right, dice) } else { right })
}

/// Plays a short match in which the client reads damaged frames and the stand-in damaged commands.
/// Returns how many frames were refused.
fn play(start: &Start, block: &mut [u8], dice: &mut Pcg32) -> u32 {
    block[..start.block.len()].copy_from_slice(&start.block);
    block.set_flag(layout::HAS_LAT_COM, dice.random());
    // One match in four starts from a damaged dump.
    let damaged = dice
        .random_ratio(1, 4)
        .then(|| with_damage(block, dice, |block| Start::from_block(block.to_vec())));
    let start = damaged.as_ref().and_then(|start| start.as_ref().ok()).unwrap_or(start);
    let rules = Rules { race: *Race::ALL.choose(dice).unwrap(), ..Rules::default() };
    let mut world = World::new(start, &rules);
    let mut manager = Manager::new(*Technique::ALL.choose(dice).unwrap(), start.map());
    let (mut snapshot, mut refused) = (Snapshot::default(), 0);
    for _ in 0..FRAMES {
        world.show(block);
        let frame = match dice.random_ratio(1, 4) {
            true => with_damage(block, dice, Frame::read),
            false => Frame::read(block),
        };
        refused += u32::from(frame.is_err());
        if let Some(frame) = frame.ok().filter(|frame| !frame.units.is_empty()) {
            frame.fill(&mut snapshot, |_| true);
            for &command in manager.step(&snapshot) {
                world.receive(UnitCommand::from(command).encode(), block);
            }
            if dice.random_ratio(1, 10) {
                world.receive(wrong_command(&frame, dice), block);
                manager.cheapest_worker(frame.units.choose(dice).unwrap().position);
                manager.frame_when(manager.bank_at(dice.random()));
            }
        }
        world.step();
    }
    refused
}

#[test]
fn damaged_memory_never_panics() {
    let start = Start::from_base(&tempi_lab::bundled_base("python_start1").unwrap()).unwrap();
    let mut block = vec![0; layout::SIZE];
    let mut refused = 0;
    let rounds = tempi_fuzz::run(24, |_, dice| refused += play(&start, &mut block, dice)) as u32;
    assert!(0 < refused && refused < rounds * FRAMES / 4, "{refused} frames were refused");
}
