//! Steering the workers that no technique has in hand: those on their way to a base, and those
//! whose work lies outside every base.

use super::Manager;
use super::member::{Click, Member, Progress, Task};
use super::site::Site;
use super::walks::ON_THE_SPOT;
use crate::{Action, Order, Point, UnitId};

/// A stuck worker is told again this often.
const RETRY_EVERY: u32 = 48;
/// Patches this near each other are one field, within which a far-off miner may wander.
const ONE_FIELD: i32 = 256;
/// The patches that are tried for a walk through a crowd.
const CLICKS_TRIED: usize = 5;
/// Pixels that a worker covers in a frame.
const SPEED: i32 = tempi_sim::TOP_SPEED / 256;

impl Manager {
    /// Commands the workers that have yet to reach their work, and notes those that have.
    pub(super) fn lead_travellers(&mut self) {
        let (now, landing) = (self.frame(), self.landing());
        for index in 0..self.members.len() {
            let member = &mut self.members[index];
            if member.task == Task::Minerals && member.worker.carrying_gas {
                member.progress = Progress::Transferred;
            } else if member.base.is_some() && member.has_arrived() {
                continue;
            }
            self.follow_walk(index);
            let member = &self.members[index];
            if !member.has_arrived() && self.can_start(member) {
                self.members[index].progress = Progress::Arrived;
                continue;
            }
            let is_between_orders = !member.worker.order.is_interruptible()
                || (member.is_gathering() && member.worker.order_target.is_none());
            let is_resting = member.watch.is_stuck() && !now.is_multiple_of(RETRY_EVERY);
            if member.in_flight.is_empty()
                && !is_between_orders
                && !is_resting
                && let Some(action) = self.next_action(member)
            {
                self.commands.push(self.members[index].send(action, landing));
            }
        }
    }

    /// Whether `member` has reached its work.
    fn can_start(&self, member: &Member) -> bool {
        let worker = &member.worker;
        let site = member.base.and_then(|id| self.site(id));
        let is_near = site.is_some_and(|site| site.is_near(worker.position));
        member.in_flight.is_empty()
            && !member.watch.is_stuck()
            && match member.task {
                Task::Minerals => {
                    let is_on_gas = worker.carrying_gas
                        || worker.order.is_gathering_gas()
                        || member.is_bound_for(|id| self.layout.refinery(id).is_some());
                    let has_let_go = member.progress == Progress::New
                        || !member.is_gathering()
                        || site.is_some_and(|site| member.is_bound_for(|id| site.has(id)));
                    is_near && has_let_go && !is_on_gas
                }
                Task::Gas(refinery) => {
                    is_near && !worker.carrying && member.is_bound_for(|id| id == refinery)
                }
                Task::FarPatch(_) | Task::Clear(_) => {
                    worker.order == Order::MINING_MINERALS && self.next_action(member).is_none()
                }
                Task::Walk { spot, by } => {
                    let gap = worker.position.distance(spot);
                    let has_stopped = worker.order == Order::PLAYER_GUARD && gap <= 4 * ON_THE_SPOT;
                    by.is_none() && !member.is_gathering() && (gap <= ON_THE_SPOT || has_stopped)
                }
            }
    }

    /// What brings `member` nearer to its work, unless it is on its way.
    fn next_action(&self, member: &Member) -> Option<Action> {
        let (worker, minerals) = (&member.worker, &self.layout.minerals);
        let site = member.base.and_then(|id| self.site(id));
        let gather = |patch| member.within_sight(Action::Gather(patch), minerals);
        let is_returning = matches!(worker.order, Order::RETURN_MINERALS | Order::RETURN_GAS);
        match member.task {
            Task::Walk { .. } if member.has_arrived() => None,
            Task::Walk { spot, by: None } => member.walk_to(spot),
            Task::Walk { by: Some(Click { patch, .. }), .. } => {
                (!member.is_bound_for(|id| id == patch)).then_some(Action::RightClick(patch))
            }
            _ if member.is_idle() && !worker.has_cargo() => None,
            _ if worker.has_cargo() || is_returning => match site {
                // Left to itself it would go to the nearest depot, which is the one in danger.
                Some(site) if self.is_evacuating(member) && worker.has_cargo() => {
                    let depot = site.id();
                    (!member.is_bound_for(|id| id == depot)).then_some(Action::RightClick(depot))
                }
                _ => {
                    let has_depot = self.sites.iter().any(Site::is_open);
                    (!is_returning && has_depot).then_some(Action::ReturnCargo)
                }
            },
            Task::Gas(refinery) => {
                (!member.is_bound_for(|id| id == refinery)).then_some(Action::Gather(refinery))
            }
            Task::Clear(patch) => gather(patch).filter(|_| !member.is_bound_for(|id| id == patch)),
            Task::FarPatch(patch) => {
                let own = minerals.get(patch)?.patch.position;
                let is_in_field = |id| {
                    minerals.get(id).is_some_and(|known| {
                        known.is_for_mining() && known.patch.position.distance(own) <= ONE_FIELD
                    })
                };
                gather(patch).filter(|_| !member.is_bound_for(is_in_field))
            }
            Task::Minerals => {
                let site = site.filter(|site| !member.is_bound_for(|id| site.has(id)))?;
                let is_hidden = |id| !minerals.get(id).is_some_and(|known| known.in_sight);
                let patches = site.seen.patches.iter();
                let nearest = patches
                    .min_by_key(|it| (is_hidden(it.id), it.position.distance(worker.position)))?;
                gather(nearest.id)
            }
        }
    }

    fn is_evacuating(&self, member: &Member) -> bool {
        member.evacuated_from.and_then(|id| self.site(id)).is_some_and(|site| !site.is_open())
    }

    /// Sets off the workers that the bot has asked to walk somewhere.
    pub(super) fn start_walks(&mut self) {
        for (worker, spot) in std::mem::take(&mut self.settings.walks) {
            let Some(index) = self.member_index(worker) else { continue };
            let member = &self.members[index];
            if !matches!(member.task, Task::Walk { spot: old, .. } if old == spot) {
                let by = self.best_click(member.worker.position, spot);
                self.members[index].assign(Task::Walk { spot, by }, None);
            }
        }
    }

    /// The patch in sight whose way passes nearest to `spot`, if that is a real step towards it.
    fn best_click(&self, from: Point, spot: Point) -> Option<Click> {
        let in_sight = self.layout.minerals.iter().filter(|known| known.in_sight);
        let mut patches: Vec<(UnitId, Point)> =
            in_sight.map(|known| (known.patch.id, known.patch.position)).collect();
        // The least detour: the spot lies on the way to the patch, or the patch on the way to it.
        patches.sort_by_key(|&(id, patch)| {
            (patch.distance(spot) + (from.distance(spot) - from.distance(patch)).abs(), id)
        });
        let passes = patches.iter().take(CLICKS_TRIED).filter_map(|&(patch, _)| {
            let (until, frames) = self.layout.walks().nearest_pass(from, patch, spot)?;
            Some((until.distance(spot).max(ON_THE_SPOT), frames, Click { patch, until }))
        });
        let (gap, _, click) = passes.min_by_key(|&(gap, frames, _)| (gap, frames))?;
        (gap + ON_THE_SPOT < from.distance(spot)).then_some(click)
    }

    /// Leaves the way to the patch so that the move command lands where that way is nearest.
    fn follow_walk(&mut self, index: usize) {
        let latency = (self.landing() - self.frame()).min(32) as i32;
        let member = &mut self.members[index];
        let Task::Walk { spot, by: Some(Click { patch, until }) } = member.task else { return };
        let worker = &member.worker;
        let is_bound = member.is_bound_for(|id| id == patch);
        let has_ended = self.layout.minerals.get(patch).is_none_or(|known| {
            let is_at_patch = worker.bounds().gap(known.patch.bounds()) <= SPEED * latency + 12;
            if is_bound { is_at_patch } else { !known.in_sight }
        });
        let is_there =
            [until, spot].iter().any(|it| it.distance(worker.position) <= SPEED * latency + 8);
        if has_ended || is_there {
            member.task = Task::Walk { spot, by: None };
        }
    }
}
