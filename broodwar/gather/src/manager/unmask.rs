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

use tempi_sim::MINING_TIMER;

use super::member::Member;
use super::minerals::Minerals;
use crate::{Action, Order, Worker};

/// The order that `shown` really has on `frame`. `member` holds the frame before.
pub(super) fn true_order(
    member: &Member,
    shown: &Worker,
    frame: u32,
    minerals: &Minerals,
) -> Order {
    let before = &member.worker;
    let is_masked = member.letters.last().is_some_and(|letter| {
        letter.due > frame
            && (shown.order == order_of(letter.action, minerals) || shown.order == FOLLOW)
    });
    if !is_masked {
        return shown.order;
    }
    let landing =
        member.letters.iter().find(|letter| letter.due == frame).map(|letter| letter.action);
    let starts = |action| match action {
        Action::Gather(_) => Order::HARVEST,
        _ => order_of(action, minerals),
    };
    let patch = shown.order_target.and_then(|id| minerals.get(id));
    let has_claimed = patch
        .is_some_and(|known| known.just_claimed && known.patch.bounds().gap(shown.bounds()) == 0);
    match (before.order, landing) {
        _ if shown.carrying && !before.carrying => Order::RESET_COLLISION,
        (Order::MINING_MINERALS, Some(_)) if shown.order_target.is_none() => Order::LEAVE_PATCH,
        (Order::WAIT_FOR_MINERALS, Some(_)) if shown.order_target.is_none() => Order::LEAVE_QUEUE,
        (order, Some(_)) if order.is_gathering() && shown.order_target.is_none() => {
            Order::RESET_COLLISION
        }
        (order, Some(action)) if !order.is_gathering() => starts(action),
        _ if before.carrying && !shown.carrying => Order::MOVE_TO_MINERALS,
        _ if shown.mining_timer == MINING_TIMER || has_claimed => Order::MINING_MINERALS,
        (Order::LEAVE_PATCH | Order::LEAVE_QUEUE, _) => Order::RESET_COLLISION,
        (Order::RESET_COLLISION | Order::HARVEST, _) if patch.is_some() => Order::MOVE_TO_MINERALS,
        (Order::RESET_COLLISION, _) => member.landed.map_or(Order::RETURN_MINERALS, starts),
        (order, _) => order,
    }
}

/// What BWAPI shows for a right-click on one's own depot.
const FOLLOW: Order = Order(49);

/// The order that a command leads to.
fn order_of(action: Action, minerals: &Minerals) -> Order {
    match action {
        Action::Gather(_) => Order::MOVE_TO_MINERALS,
        Action::RightClick(unit) if minerals.get(unit).is_some() => Order::MOVE_TO_MINERALS,
        Action::RightClick(_) | Action::ReturnCargo => Order::RETURN_MINERALS,
        Action::Move(_) => Order::MOVE,
        Action::Stop => Order::STOP,
    }
}
