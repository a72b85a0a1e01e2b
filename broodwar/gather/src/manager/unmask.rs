//! Seeing through latency compensation.
//!
//! While a command is on its way, BWAPI overwrites the unit's order with the one that it expects.
//! The order target, cargo and timer stay true, and they tell what the real order has become.
//!
//! ```text
//! frame    sent      +1        +2        lands
//! real     Mining    Mining    Reset     Reset
//! shown    Mining    Return    Return    Reset
//! ```

use tempi_sim::{GAS_TIMER, MINING_TIMER};

use super::layout::Layout;
use super::member::Member;
use crate::{Action, Order, Worker};

/// The order that `shown` really has on `frame`. `member` holds the frame before.
pub(super) fn true_order(member: &Member, shown: &Worker, frame: u32, layout: &Layout) -> Order {
    let (before, frame) = (&member.worker, frame as i32);
    let is_masked = member.in_flight.last().is_some_and(|sent| {
        sent.due > frame
            && (shown.order == order_of(sent.command.action, before, layout)
                || shown.order == FOLLOW)
    });
    if !is_masked {
        return shown.order;
    }
    let landing =
        member.in_flight.iter().find(|sent| sent.due == frame).map(|sent| sent.command.action);
    let starts = |action| match action {
        Action::Gather(_) => Order::HARVEST,
        _ => order_of(action, shown, layout),
    };
    let patch = shown.order_target.and_then(|id| layout.minerals.get(id));
    let has_claimed = patch
        .is_some_and(|known| known.just_claimed && known.patch.bounds().gap(shown.bounds()) == 0);
    let is_at_gas = shown.order_target.is_some_and(|id| layout.refinery(id).is_some());
    let has_no_target = shown.order_target.is_none();
    match (before.order, landing) {
        _ if shown.has_cargo() && !before.has_cargo() => Order::RESET_COLLISION,
        (Order::HARVEST_GAS, _) => Order::HARVEST_GAS,
        (Order::MINING_MINERALS, Some(_)) if has_no_target => Order::LEAVE_PATCH,
        (Order::WAIT_FOR_MINERALS | Order::WAIT_FOR_GAS, Some(_)) if has_no_target => {
            Order::LEAVE_QUEUE
        }
        (_, Some(_)) if member.is_gathering() && has_no_target => Order::RESET_COLLISION,
        (_, Some(action)) if !member.is_gathering() => starts(action),
        _ if before.carrying && !shown.carrying => Order::MOVE_TO_MINERALS,
        _ if before.carrying_gas && !shown.carrying_gas => Order::MOVE_TO_GAS,
        _ if is_at_gas && shown.mining_timer > before.mining_timer.max(GAS_TIMER - 2) => {
            Order::HARVEST_GAS
        }
        _ if shown.mining_timer == MINING_TIMER || has_claimed => Order::MINING_MINERALS,
        (Order::LEAVE_PATCH | Order::LEAVE_QUEUE, _) => Order::RESET_COLLISION,
        (Order::RESET_COLLISION | Order::HARVEST, _) if patch.is_some() => Order::MOVE_TO_MINERALS,
        (Order::RESET_COLLISION, _) if is_at_gas => {
            member.landed.map_or(Order::MOVE_TO_GAS, starts)
        }
        (Order::RESET_COLLISION, _) => starts(member.landed.unwrap_or(Action::ReturnCargo)),
        (order, _) => order,
    }
}

/// What BWAPI shows for a right-click on one's own depot.
const FOLLOW: Order = Order(49);

/// The order that a command to `worker` leads to.
fn order_of(action: Action, worker: &Worker, layout: &Layout) -> Order {
    match action {
        Action::Gather(unit) | Action::RightClick(unit) if layout.refinery(unit).is_some() => {
            Order::MOVE_TO_GAS
        }
        Action::Gather(_) => Order::MOVE_TO_MINERALS,
        Action::RightClick(unit) if layout.minerals.get(unit).is_some() => Order::MOVE_TO_MINERALS,
        Action::RightClick(_) | Action::ReturnCargo if worker.carrying_gas => Order::RETURN_GAS,
        Action::RightClick(_) | Action::ReturnCargo => Order::RETURN_MINERALS,
        Action::Move(_) => Order::MOVE,
        Action::Stop => Order::STOP,
    }
}
