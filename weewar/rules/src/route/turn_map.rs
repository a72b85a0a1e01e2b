//! The turns from every hex to a set of goals, by one search backwards from them.
//!
//! The search goes move by move, and within a move by points spent. A hex that does not fit into
//! this move is where the move starts, and so is where the move before it ends. Points left over are
//! lost, as in the game. A step costs the same from every side, so the first time that the search
//! meets a hex is the best, and each hex is queued once.

use super::{Ground, Step};
use crate::{Hex, Turns};

const UNREACHED: u32 = u32::MAX;

/// For every hex, the turns that a unit starting there needs to the nearest goal.
#[derive(Clone, Debug)]
pub struct TurnMap {
    /// Points to go, counting those lost at the end of each move.
    pub(super) remaining: Vec<u32>,
    points_per_turn: u32,
}

/// The hexes that wait in one move, in a list for each number of points spent.
#[derive(Default)]
struct Buckets {
    /// Slot 0 is off every board, so it ends a list.
    first: [u16; 32],
    filled: u32,
}

impl Buckets {
    #[inline]
    fn push(&mut self, spent: u8, hex: Hex, links: &mut [u16]) {
        links[hex.index()] = std::mem::replace(&mut self.first[usize::from(spent & 31)], hex.0);
        self.filled |= 1 << spent;
    }

    /// Takes out the cheapest list.
    #[inline]
    fn pop(&mut self) -> Option<(u8, Hex)> {
        let spent = self.filled.trailing_zeros();
        let first = self.first.get_mut(spent as usize)?;
        self.filled &= self.filled - 1;
        Some((spent as u8, Hex(std::mem::take(first))))
    }
}

impl TurnMap {
    /// The fewest turns from a hex, if there is any way.
    #[inline]
    pub fn turns(&self, from: Hex) -> Option<Turns> {
        self.points(from).map(|points| Turns(points.div_ceil(self.points_per_turn)))
    }

    /// The same with a fraction, which tells apart hexes that are equally many turns away.
    /// Rounded up, it is [`TurnMap::turns`].
    #[inline]
    pub fn fractional_turns(&self, from: Hex) -> Option<f32> {
        self.points(from).map(|points| points as f32 / self.points_per_turn as f32)
    }

    #[inline]
    fn points(&self, from: Hex) -> Option<u32> {
        Some(self.remaining[from.index()]).filter(|&points| points != UNREACHED)
    }

    /// Searches the whole board, or only until `wanted` and all that is nearer are known.
    pub(super) fn search(
        ground: &Ground,
        goals: impl IntoIterator<Item = Hex>,
        wanted: Option<Hex>,
    ) -> Self {
        let points_per_turn = u32::from(ground.mobility.0 + ground.second_move.0);
        let mut search = Search {
            around: ground.board.offsets(),
            unseen: ground.steps.to_vec(),
            remaining: vec![UNREACHED; ground.steps.len()],
            links: vec![0; ground.steps.len()],
            this_move: Buckets::default(),
            next_move: Buckets::default(),
            crossed: Vec::new(),
        };
        goals.into_iter().for_each(|goal| search.add_goal(goal));
        let moves =
            [ground.second_move.0, ground.mobility.0].into_iter().filter(|&points| points > 0);
        let mut elapsed = 0;
        for points in moves.cycle() {
            while let Some((spent, mut hex)) = search.this_move.pop() {
                while hex.0 != 0 {
                    let following = Hex(search.links[hex.index()]);
                    let friend_near = search.expand(hex, elapsed, spent, points);
                    // A row of friends may be too long for what is left of this move, and not for
                    // a whole one. So a hex beside them is also tried as the end of later moves.
                    let step = ground.step(hex);
                    if friend_near
                        && step.can_stop()
                        && elapsed < search.remaining[hex.index()] + points_per_turn
                    {
                        search.next_move.push(step.cost(), hex, &mut search.links);
                    }
                    hex = following;
                }
                if wanted.is_some_and(|hex| search.remaining[hex.index()] != UNREACHED) {
                    return Self { remaining: search.remaining, points_per_turn };
                }
            }
            if search.next_move.filled == 0 {
                break;
            }
            elapsed += u32::from(points);
            std::mem::swap(&mut search.this_move, &mut search.next_move);
            for hex in search.crossed.drain(..) {
                search.unseen[hex.index()] = ground.step(hex).0;
            }
        }
        Self { remaining: search.remaining, points_per_turn }
    }
}

struct Search {
    around: [i16; 6],
    /// The ground, with each hex closed once it is queued.
    unseen: Vec<u8>,
    remaining: Vec<u32>,
    links: Vec<u16>,
    this_move: Buckets,
    next_move: Buckets,
    /// Friends crossed in this move. Nobody stops on them, so a later move may cross them again.
    crossed: Vec<Hex>,
}

impl Search {
    fn add_goal(&mut self, goal: Hex) {
        let step = Step(self.unseen[goal.index()]);
        if step.is_closed() {
            return;
        }
        self.remaining[goal.index()] = 0;
        if step.can_stop() {
            self.unseen[goal.index()] = Step::CLOSED.0;
            self.this_move.push(step.cost(), goal, &mut self.links);
        }
    }

    /// Queues the hexes from which a unit steps onto `hex`. Returns whether a friend holds any.
    #[inline]
    fn expand(&mut self, hex: Hex, elapsed: u32, spent: u8, points: u8) -> bool {
        let remaining = elapsed + u32::from(spent);
        let mut friend_near = false;
        for by in self.around {
            let before = hex.shifted(by);
            let step = Step(self.unseen[before.index()]);
            if step.is_closed() {
                continue;
            }
            let total = spent + step.cost();
            let fits = step.can_cross() && total <= points;
            if step.can_stop() {
                self.unseen[before.index()] = Step::CLOSED.0;
                self.remaining[before.index()] = remaining;
                let (buckets, spent) = if fits {
                    (&mut self.this_move, total)
                } else {
                    (&mut self.next_move, step.cost())
                };
                buckets.push(spent, before, &mut self.links);
            } else {
                friend_near = true;
                let known = &mut self.remaining[before.index()];
                *known = remaining.min(*known);
                if fits {
                    self.unseen[before.index()] = step.without_crossing().0;
                    self.crossed.push(before);
                    self.this_move.push(total, before, &mut self.links);
                }
            }
        }
        friend_near
    }
}
