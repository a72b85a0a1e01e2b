//! How much a technique may think and say.

/// Limits for a technique that plans ahead. The published techniques do a fixed, small amount of
/// work and take no notice of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// Thinking in one frame, counted in simulated frames of one worker so that runs repeat. The
    /// last piece of a frame may overdraw it; later frames then think that much less.
    pub work_per_frame: u32,
    /// The most commands in one frame.
    pub commands_per_frame: u32,
    /// The kinds of plan that it may make.
    pub ingredients: Ingredients,
}

impl Default for Budget {
    fn default() -> Self {
        Self { work_per_frame: 2000, commands_per_frame: 24, ingredients: Ingredients::default() }
    }
}

/// The parts of the planner. All are on by default; turn one off to see what it adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ingredients {
    /// Repeat the return command, for a better path to the depot and a tick on arrival.
    pub returns: bool,
    /// Repeat the right-click on the patch, to the same ends.
    pub timed_clicks: bool,
    /// Set off towards another patch, in order to reach one's own at speed.
    pub detours: bool,
    /// Keep a worker from wandering off while its patch is still taken.
    pub holds: bool,
    /// Choose a patch for each trip, instead of going back to the last.
    pub patch_choice: bool,
    /// Infer each worker's hidden timer from what all the others are seen to do.
    pub timer_pooling: bool,
    /// Walk the start of the way home under a move command, where no other worker is in the way.
    pub moves: bool,
}

impl Default for Ingredients {
    fn default() -> Self {
        Self {
            returns: true,
            timed_clicks: true,
            detours: true,
            holds: true,
            patch_choice: true,
            timer_pooling: true,
            moves: true,
        }
    }
}
