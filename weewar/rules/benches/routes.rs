//! Route search beside the `pathfinding` crate, on the archived maps.
//!
//! `cargo bench -p tempi-rules --bench routes [-- FOLDER]`
//!
//! Both sides start from a board's cost array and end with the same answer, which is checked.
//! The rival is given every way that we know to use it well, and its best time counts.

use std::hint::black_box;
use std::ops::Add;
use std::time::{Duration, Instant};

use arrayvec::ArrayVec;
use pathfinding::num_traits::Zero;
use pathfinding::prelude::{astar, dijkstra, dijkstra_all, dijkstra_reach};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;
use tempi_rules::{Board, Ground, Hex, Map, UnitKind};

const KINDS: [UnitKind; 6] = [
    UnitKind::Trooper,
    UnitKind::Tank,
    UnitKind::Raider,
    UnitKind::HeavyTank,
    UnitKind::Hovercraft,
    UnitKind::Helicopter,
];
const REPEATS: usize = 9;

/// The rival's copy of the board's arrays: a padded grid in which neighbours are fixed offsets.
struct Grid {
    costs: Vec<u8>,
    offsets: [u16; 6],
    axial: Vec<(i16, i16)>,
    mobility: u32,
    cheapest: u32,
}

/// A cost for the rival that loses leftover points at the end of a turn, so that it need search
/// only hexes: no explicit graph of turns, and no (hex, points) states.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Clock {
    /// Points gone, counting those lost.
    now: u16,
    /// In a time, the points left of this turn. In a step, the unit's mobility. In an estimate, 0.
    left: u8,
}

impl Add for Clock {
    type Output = Self;

    #[inline]
    fn add(self, step: Self) -> Self {
        if step.left == 0 {
            Self { now: self.now + step.now, left: 0 }
        } else if step.now <= self.left.into() {
            Self { now: self.now + step.now, left: self.left - step.now as u8 }
        } else {
            Self {
                now: self.now + u16::from(self.left) + step.now,
                left: step.left - step.now as u8,
            }
        }
    }
}

impl Zero for Clock {
    fn zero() -> Self {
        Self { now: 0, left: 0 }
    }

    fn is_zero(&self) -> bool {
        self.now == 0
    }
}

impl Grid {
    fn new(map: &Map, kind: UnitKind) -> Self {
        let board = map.board();
        let (mut costs, mut axial) = (vec![0; board.slots()], vec![(0, 0); board.slots()]);
        for &hex in board.hexes() {
            let at = board.coord(hex);
            costs[hex.index()] =
                board.terrain(hex).move_cost(kind.class()).map_or(0, |cost| cost.0);
            axial[hex.index()] = (at.x - at.y / 2, at.y);
        }
        let stride = map.info().width as i16 + 2;
        let offsets = [1, stride, stride - 1, -1, -stride, 1 - stride].map(|by| by as u16);
        let cheapest = costs.iter().filter(|&&cost| cost > 0).min().map_or(3, |&cost| cost.into());
        Self { costs, offsets, axial, mobility: kind.stats().mobility.0.into(), cheapest }
    }

    #[inline]
    fn steps(&self, from: u16) -> impl Iterator<Item = (u16, u8)> + '_ {
        let around = self.offsets.into_iter().map(move |by| from.wrapping_add(by));
        around.map(|to| (to, self.costs[usize::from(to)])).filter(|&(_, cost)| cost > 0)
    }

    #[inline]
    fn clock(&self, cost: u8) -> Clock {
        Clock { now: cost.into(), left: self.mobility as u8 }
    }

    fn turns(&self, clock: Clock) -> u32 {
        u32::from(clock.now).div_ceil(self.mobility)
    }

    fn reach(&self, from: u16) -> impl Iterator<Item = u16> + '_ {
        let found = dijkstra_reach(&from, |&hex| self.steps(hex));
        found
            .take_while(|item| u32::from(item.total_cost) <= self.mobility)
            .skip(1)
            .map(|item| item.node)
    }

    /// Keeps each hex's cost in an array beside the search, so that no step past the budget is queued.
    fn reach_cut_short(&self, from: u16) -> impl Iterator<Item = u16> {
        let mut spent = vec![u8::MAX; self.costs.len()];
        spent[usize::from(from)] = 0;
        let within = move |&hex: &u16| {
            let so_far = spent[usize::from(hex)];
            let mut steps = ArrayVec::<_, 6>::new();
            if u32::from(so_far) + self.cheapest <= self.mobility {
                for (to, cost) in self.steps(hex) {
                    if u32::from(so_far + cost) <= self.mobility
                        && so_far + cost < spent[usize::from(to)]
                    {
                        spent[usize::from(to)] = so_far + cost;
                        steps.push((to, cost));
                    }
                }
            }
            steps
        };
        dijkstra_reach(&from, within).skip(1).map(|item| item.node)
    }

    fn turns_to(&self, goal: u16) -> u64 {
        // Backwards, a step costs what the hex that it leaves costs to enter.
        let back = |&hex: &u16| {
            self.steps(hex).map(move |(to, _)| (to, self.clock(self.costs[usize::from(hex)])))
        };
        dijkstra_all(&goal, back).values().map(|&(_, clock)| u64::from(self.turns(clock))).sum()
    }

    fn turns_to_lazily(&self, goal: u16) -> u64 {
        let back = |&hex: &u16| {
            self.steps(hex).map(move |(to, _)| (to, self.clock(self.costs[usize::from(hex)])))
        };
        dijkstra_reach(&goal, back).map(|item| u64::from(self.turns(item.total_cost))).sum()
    }

    fn forward(&self, hex: u16) -> impl Iterator<Item = (u16, Clock)> + '_ {
        self.steps(hex).map(|(to, cost)| (to, self.clock(cost)))
    }

    fn route_astar(&self, from: u16, to: u16) -> Option<u32> {
        let goal = self.axial[usize::from(to)];
        let estimate = |&hex: &u16| {
            let (q, r) = self.axial[usize::from(hex)];
            let (dq, dr) = (q - goal.0, r - goal.1);
            Clock {
                now: (dq.abs() + dr.abs() + (dq + dr).abs()) as u16 / 2 * self.cheapest as u16,
                left: 0,
            }
        };
        astar(&from, |&hex| self.forward(hex), estimate, |&hex| hex == to)
            .map(|(_, clock)| self.turns(clock))
    }

    fn route_dijkstra(&self, from: u16, to: u16) -> Option<u32> {
        dijkstra(&from, |&hex| self.forward(hex), |&hex| hex == to)
            .map(|(_, clock)| self.turns(clock))
    }
}

struct Trip<'a> {
    board: &'a Board,
    kind: UnitKind,
    grid: &'a Grid,
    from: Hex,
    to: Hex,
}

impl Trip<'_> {
    fn ground(&self) -> Ground<'_> {
        Ground::terrain(self.board, self.kind)
    }

    fn ends(&self) -> (u16, u16) {
        (self.from.index() as u16, self.to.index() as u16)
    }
}

type Entrant<'a> = (&'a str, &'a dyn Fn(&Trip) -> u64);

/// Times each entrant on short batches, in turn, and keeps each batch's best. That leaves out the
/// moments when the machine was busy with something else.
fn race(job: &str, trips: &[Trip], entrants: &[Entrant]) {
    for trip in trips {
        assert!(
            entrants.iter().all(|(_, answer)| answer(trip) == entrants[0].1(trip)),
            "{job}: the answers differ"
        );
    }
    let batches: Vec<_> = trips.chunks(24).collect();
    let mut best = vec![vec![Duration::MAX; batches.len()]; entrants.len()];
    for _ in 0..REPEATS {
        for ((_, answer), best) in entrants.iter().zip(&mut best) {
            for (batch, best) in batches.iter().zip(best) {
                let start = Instant::now();
                black_box(batch.iter().map(|trip| answer(black_box(trip))).sum::<u64>());
                *best = start.elapsed().min(*best);
            }
        }
    }
    let nanos: Vec<_> = best
        .iter()
        .map(|times| times.iter().sum::<Duration>().as_nanos() as f64 / trips.len() as f64)
        .collect();
    let rival = nanos[1..].iter().copied().fold(f64::MAX, f64::min);
    println!("{job}: {:.1} times as fast as the rival's best", rival / nanos[0]);
    for ((name, _), nanos) in entrants.iter().zip(nanos) {
        println!("  {name:<28}{nanos:>9.0} ns");
    }
}

fn main() {
    let usual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/weewar/maps");
    let folder = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or(usual.into());
    let mut files: Vec<_> = std::fs::read_dir(folder)
        .expect("a folder of maps")
        .map(|file| file.unwrap().path())
        .collect();
    files.sort();
    let maps: Vec<_> =
        files.iter().map(|file| Map::parse(&std::fs::read(file).unwrap()).unwrap()).collect();
    let grids: Vec<_> = maps
        .iter()
        .flat_map(|map| KINDS.map(|kind| (map.board(), kind, Grid::new(map, kind))))
        .collect();

    let mut rng = Pcg32::seed_from_u64(1);
    let mut trips = Vec::new();
    for &(board, kind, ref grid) in &grids {
        let ground = Ground::terrain(board, kind);
        let open: Vec<_> =
            board.hexes().iter().copied().filter(|&hex| ground.is_open(hex)).collect();
        for &to in open.sample(&mut rng, 2) {
            let turns = ground.turns_to([to]);
            let joined: Vec<_> =
                open.iter().copied().filter(|&hex| turns.turns(hex).is_some()).collect();
            trips.push(Trip { board, kind, grid, from: *joined.choose(&mut rng).unwrap(), to });
        }
    }
    println!("{} trips on {} maps", trips.len(), maps.len());

    let sum = |hex: u16| u64::from(hex).pow(2);
    race(
        "one turn's reach",
        &trips,
        &[
            ("tempi", &|trip| {
                trip.ground().reach(trip.from).iter().map(|hex| sum(hex.index() as u16)).sum()
            }),
            ("dijkstra_reach", &|trip| trip.grid.reach(trip.ends().0).map(sum).sum()),
            ("dijkstra_reach, cut short", &|trip| {
                trip.grid.reach_cut_short(trip.ends().0).map(sum).sum()
            }),
        ],
    );
    race(
        "turns from every hex",
        &trips,
        &[
            ("tempi", &|trip| {
                let map = trip.ground().turns_to([trip.to]);
                trip.board
                    .hexes()
                    .iter()
                    .filter_map(|&hex| map.turns(hex))
                    .map(|turns| u64::from(turns.0))
                    .sum()
            }),
            ("dijkstra_all", &|trip| trip.grid.turns_to(trip.ends().1)),
            ("dijkstra_reach", &|trip| trip.grid.turns_to_lazily(trip.ends().1)),
        ],
    );
    let rival = |route: fn(&Grid, u16, u16) -> Option<u32>| {
        move |trip: &Trip| u64::from(route(trip.grid, trip.ends().0, trip.ends().1).unwrap())
    };
    race(
        "one route",
        &trips,
        &[
            ("tempi", &|trip| trip.ground().route(trip.from, trip.to).unwrap().turns().0.into()),
            ("astar", &rival(Grid::route_astar)),
            ("dijkstra", &rival(Grid::route_dijkstra)),
        ],
    );
}
