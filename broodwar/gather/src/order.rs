//! What a worker is seen to be doing.

/// A unit's order, by BWAPI's number. Those that matter to gathering have names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Order(pub i32);

impl Order {
    /// Coming to a halt after a stop command.
    pub const STOP: Self = Self(1);
    /// Out of orders, and about to be idle.
    pub const GUARD: Self = Self(2);
    /// Idle.
    pub const PLAYER_GUARD: Self = Self(3);
    /// Walking to a pixel, and colliding with other workers on the way.
    pub const MOVE: Self = Self(6);
    /// The first frame of a gather command (`Harvest1`).
    pub const HARVEST: Self = Self(79);
    /// Walking to a refinery.
    pub const MOVE_TO_GAS: Self = Self(81);
    /// At a refinery: about to enter, or in its queue. Gathering workers bump into one that waits
    /// so, unless they are returning gas.
    pub const WAIT_FOR_GAS: Self = Self(82);
    /// Inside a refinery, from the frame before it disappears. BWAPI refuses commands meanwhile.
    pub const HARVEST_GAS: Self = Self(83);
    /// Carrying gas to the depot.
    pub const RETURN_GAS: Self = Self(84);
    /// Walking to a patch.
    pub const MOVE_TO_MINERALS: Self = Self(85);
    /// At a patch: about to mine, or in its queue.
    pub const WAIT_FOR_MINERALS: Self = Self(86);
    /// Holding a patch.
    pub const MINING_MINERALS: Self = Self(87);
    /// Called away from a patch while mining (`Harvest3`).
    pub const LEAVE_PATCH: Self = Self(88);
    /// Called away from a patch's queue (`Harvest4`).
    pub const LEAVE_QUEUE: Self = Self(89);
    /// Carrying minerals to the depot.
    pub const RETURN_MINERALS: Self = Self(90);
    /// Between two orders. BWAPI reports the game's order 151 under this number too.
    pub const RESET_COLLISION: Self = Self(150);

    /// Whether the worker is walking to, waiting for or mining its order target.
    pub fn is_at_work_on_patch(self) -> bool {
        matches!(self, Self::MOVE_TO_MINERALS | Self::WAIT_FOR_MINERALS | Self::MINING_MINERALS)
    }

    /// Whether the worker goes on gathering minerals if it is left alone.
    pub fn is_gathering(self) -> bool {
        matches!(self.0, 79 | 85..=90 | 150)
    }

    /// Whether the worker is walking to a refinery, waiting for it, inside it, or returning gas.
    pub fn is_gathering_gas(self) -> bool {
        matches!(self.0, 81..=84)
    }

    /// Whether BWAPI passes a command on to a worker with this order (`isInterruptible`).
    pub fn is_interruptible(self) -> bool {
        !matches!(
            self,
            Self::HARVEST_GAS | Self::LEAVE_PATCH | Self::LEAVE_QUEUE | Self::RESET_COLLISION
        )
    }
}

impl From<tempi_sim::Order> for Order {
    /// The number that BWAPI shows for an order of the simulator.
    fn from(order: tempi_sim::Order) -> Self {
        match order {
            tempi_sim::Order::ResetHarvestCollision => Self::RESET_COLLISION,
            _ => Self(order.id().into()),
        }
    }
}
