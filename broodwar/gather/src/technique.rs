//! The techniques by name.

use std::fmt;
use std::str::FromStr;

use crate::Map;
use crate::gatherer::Policy;
use crate::planner::Planner;
use crate::published::Published;

/// A way to gather minerals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Technique {
    /// One command for each worker; the game does the rest.
    Builtin,
    /// Mineral Lock: each worker is held to one patch.
    Lock,
    /// The Queue System: each trip goes to the patch that will deliver soonest.
    Queue,
    /// Co-operative Pathfinding: workers aim past their patch, and so reach it without braking.
    Coop,
    /// Co-operative Pathfinding and the Queue System together.
    CoopQueue,
    /// Mineral Lock with commands timed so that mining starts on arrival.
    Timed,
    /// The planner: it tries commands ahead in a simulator, and sends those that deliver soonest.
    Tempi,
}

impl Technique {
    /// Every technique, oldest first.
    pub const ALL: &[Self] = &[
        Self::Builtin,
        Self::Lock,
        Self::Queue,
        Self::Coop,
        Self::CoopQueue,
        Self::Timed,
        Self::Tempi,
    ];

    /// Its name on the command line and in the C interface.
    pub fn name(self) -> &'static str {
        match self {
            Self::Builtin => "builtin",
            Self::Lock => "lock",
            Self::Queue => "queue",
            Self::Coop => "coop",
            Self::CoopQueue => "coop-queue",
            Self::Timed => "timed",
            Self::Tempi => "tempi",
        }
    }

    pub(crate) fn policy(self, map: &Map) -> Box<dyn Policy> {
        match self {
            Self::Builtin => Box::new(Published::builtin()),
            Self::Lock => Box::new(Published::lock()),
            Self::Queue => Box::new(Published::lock().with_queues()),
            Self::Coop => Box::new(Published::lock().with_tricks(map)),
            Self::CoopQueue => Box::new(Published::lock().with_queues().with_tricks(map)),
            Self::Timed => Box::new(Published::lock().with_timing()),
            Self::Tempi => Box::new(Planner::new(map, Default::default())),
        }
    }
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Technique {
    type Err = UnknownTechnique;

    /// Reads a name in any letter case, with `_` or `-`.
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let wanted = name.trim().replace('_', "-");
        let found = Self::ALL.iter().find(|known| known.name().eq_ignore_ascii_case(&wanted));
        found.copied().ok_or_else(|| UnknownTechnique(name.to_owned()))
    }
}

/// A name that no technique has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no technique is called {0:?}; there are {names}", names = names())]
pub struct UnknownTechnique(String);

fn names() -> String {
    Technique::ALL.iter().map(|technique| technique.name()).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_loosely_and_a_wrong_one_lists_the_rest() {
        for &technique in Technique::ALL {
            assert_eq!(technique.name().to_uppercase().parse(), Ok(technique));
        }
        assert_eq!(" coop_queue".parse(), Ok(Technique::CoopQueue));
        let message = "fast".parse::<Technique>().unwrap_err().to_string();
        assert!(message.contains("\"fast\"") && message.contains("builtin, lock, queue"));
    }
}
