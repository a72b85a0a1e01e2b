//! How much a technique may think and say.

/// Limits for a technique that plans ahead. The published techniques do a fixed, small amount of
/// work and take no notice of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// Thinking in one frame, counted in simulated frames of one worker so that runs repeat.
    pub work_per_frame: u32,
    /// The most commands in one frame.
    pub commands_per_frame: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { work_per_frame: 4000, commands_per_frame: 24 }
    }
}
