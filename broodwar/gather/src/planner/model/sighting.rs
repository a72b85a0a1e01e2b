//! An observed worker in the simulator's terms.

use tempi_sim::{Direction, Fine, Order, Point, SolidId};

/// What is seen of a worker on one frame.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub position: Point,
    pub heading: Direction,
    pub velocity: Fine,
    /// `None` for one that the simulator does not know.
    pub order: Option<Order>,
    pub target: Option<SolidId>,
    pub mining_timer: u8,
    /// Minerals or gas.
    pub carrying: bool,
}

impl Sighting {
    /// Whether it holds a patch or refinery, or stands in the queue of one.
    pub fn is_at_patch(&self) -> bool {
        matches!(
            self.order,
            Some(
                Order::WaitForMinerals
                    | Order::MiningMinerals
                    | Order::WaitForGas
                    | Order::HarvestGas
            )
        )
    }

    /// Whether it holds a patch or refinery.
    pub fn is_working(&self) -> bool {
        self.order == Some(Order::MiningMinerals) || self.is_inside()
    }

    /// Whether it is in a refinery, or goes in on the next frame.
    pub fn is_inside(&self) -> bool {
        self.order == Some(Order::HarvestGas)
    }

    pub fn waits_for_gas(&self) -> bool {
        self.order == Some(Order::WaitForGas)
    }

    pub fn is_returning(&self) -> bool {
        matches!(self.order, Some(Order::ReturnMinerals | Order::ReturnGas))
    }

    /// Whether it is tidying up between two orders, as on the frame of a pick-up or on which a
    /// command lands, or is inside a refinery. BWAPI refuses a command that is sent on such a frame.
    pub fn is_busy(&self) -> bool {
        self.order.is_some_and(|order| !order.is_interruptible())
    }

    /// Whether it goes on gathering if it is left alone.
    pub fn is_gathering(&self) -> bool {
        self.order.is_some_and(|order| !order.is_idle() && order != Order::Move)
    }
}
