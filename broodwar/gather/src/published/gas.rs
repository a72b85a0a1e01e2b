//! Gas as the game gathers it: one command for each worker, and another only if it stops.

use crate::{Action, Command, GasWorker, Observation, Order, UnitId};

#[derive(Default)]
pub(crate) struct GasCrew {
    /// The workers whose last command has yet to show, each with the frame on which it lands.
    in_flight: Vec<(UnitId, u32)>,
}

impl GasCrew {
    /// Appends a command for each gas worker that is not at its work.
    pub(crate) fn step(&mut self, seen: &Observation, commands: &mut Vec<Command>) {
        self.in_flight.retain(|&(_, lands)| seen.frame <= lands);
        for on_gas in &seen.gas_workers {
            let id = on_gas.worker.id;
            if self.in_flight.iter().all(|&(other, _)| other != id)
                && let Some(action) = action_for(on_gas, seen)
            {
                self.in_flight.push((id, seen.frame.saturating_add(seen.latency)));
                commands.push(Command::new(id, action));
            }
        }
    }
}

fn action_for(&GasWorker { worker, refinery }: &GasWorker, seen: &Observation) -> Option<Action> {
    match worker.order {
        order if !order.is_interruptible() => None,
        Order::RETURN_GAS | Order::RETURN_MINERALS if worker.has_cargo() => None,
        // Gas would replace the minerals in its hands.
        _ if worker.has_cargo() => Some(Action::ReturnCargo),
        Order::HARVEST | Order::MOVE_TO_GAS | Order::WAIT_FOR_GAS
            if worker.order_target == Some(refinery) =>
        {
            None
        }
        _ => seen.refinery(refinery).map(|_| Action::Gather(refinery)),
    }
}
