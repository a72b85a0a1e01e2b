//! The numbers that were fitted to games rather than taken from the rules. Each is declared once,
//! here. To fit them again, and print new defaults:
//!
//! ```sh
//! cargo bench -p tempi-lab --bench planner -- fit
//! ```

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:literal, step $step:literal, in $range:expr;)*) => {
        /// A value for each of the planner's fitted numbers.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Tuning {
            $($(#[$doc])* pub(super) $name: f32,)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        #[cfg(feature = "unstable")]
        impl Tuning {
            /// Every number, in the order of its declaration.
            pub const PARAMETERS: &[Parameter] = &[$(Parameter {
                name: stringify!($name),
                step: $step,
                range: $range,
                value: |tuning| &mut tuning.$name,
            },)*];
        }
    };
}

/// One fitted number.
#[cfg(feature = "unstable")]
#[derive(Debug)]
pub struct Parameter {
    /// The name of its field in [`Tuning`].
    pub name: &'static str,
    /// A change that is large enough to matter.
    pub step: f32,
    /// The values that make sense.
    pub range: std::ops::RangeInclusive<f32>,
    /// Finds it in a [`Tuning`].
    pub value: fn(&mut Tuning) -> &mut f32,
}

parameters! {
    // Travel times, in frames.

    /// What a well-planned leg to the depot takes beyond its length at top speed.
    home_overhead = 18.0, step 2.0, in 0.0..=40.0;
    /// The same for a leg to a patch.
    out_overhead = 16.0, step 2.0, in 0.0..=40.0;
    /// An untried patch is taken to be at most this much slower than guessed, however slow the
    /// others are. Else a worker that starts on a bad patch would never try a better one.
    untried_patch_error = 6.0, step 2.0, in 0.0..=20.0;
    /// What resets add to a planned trip.
    reset_loss = 2.5, step 1.0, in 0.0..=6.0;
    /// By how much a usual trip exceeds the best one in the plan cache.
    usual_trip_loss = 1.5, step 1.0, in 0.0..=6.0;

    // Assigning patches. Costs are in frames of one worker.

    /// The weight of a patch's round trip, which stands for the way back from it.
    way_back_weight = 0.8, step 0.1, in 0.0..=2.0;
    /// The share of that weight that goes for each further worker a patch.
    crowding_discount = 0.1, step 0.15, in 0.0..=1.0;
    /// What is added to it where patches are free, since a worker then stays for many trips.
    free_patch_weight = 0.5, step 0.3, in 0.0..=3.0;
    /// The cost of changing a worker's next patch after its pick-up, which throws away search.
    late_change_cost = 2.0, step 1.0, in 0.0..=12.0;
    /// The same shortly before its pick-up.
    early_change_cost = 0.5, step 0.7, in 0.0..=12.0;
    /// The cost of going to another patch than the last, since trips that recur are better planned.
    switch_cost = 0.3, step 1.0, in 0.0..=12.0;
    /// How far off, in frames, a forecast of a worker or a patch may well be.
    forecast_error = 6.0, step 2.0, in 1.0..=20.0;
    /// From this many workers a patch on, it is the patches that limit income.
    saturation = 1.7, step 0.15, in 1.0..=3.0;
    /// What a patch's frame is worth when workers queue at every patch.
    patch_frame_weight = 6.0, step 2.0, in 0.0..=20.0;

    // Choosing a plan. Costs are in frames.

    /// What a command must always save.
    command_cost = 0.45, step 0.15, in 0.05..=2.0;
    /// What a leg that has not been searched is taken to exceed its guess by.
    unsearched_cost = 2.6, step 1.0, in 0.0..=10.0;
    /// The share of its head start that a worker that delivers at speed is guessed to keep.
    head_start_weight = 0.6, step 0.2, in 0.0..=1.5;
    /// What is taken off every guess at a way out.
    usual_head_start = 2.5, step 1.0, in -4.0..=8.0;
    /// How far to count on the forecast of what a reset does to the length of mining.
    reset_foresight = 0.8, step 0.3, in 0.0..=1.0;
    /// What a frame on the way home is worth to a worker that would only wait for its patch.
    home_haste = 0.3, step 0.08, in 0.0..=1.0;
    /// The same on the way out.
    out_haste = 0.08, step 0.03, in 0.0..=1.0;
    /// By how much a timed hand-over is slower than a queue.
    timed_hand_over = 1.0, step 0.7, in 0.0..=6.0;
    /// What the upset costs when a worker leaves for another patch.
    straying_cost = 2.0, step 1.5, in 0.0..=12.0;

    /// What a plan is taken to lose, until it is due, by needing a command before the pick-up is seen.
    early_command_penalty = 0.6, step 0.5, in 0.0..=6.0;
    /// The same for needing room for a move command.
    move_penalty = 1.8, step 0.7, in 0.0..=8.0;
    /// What a move command must save for the risk of bumping into a worker.
    move_cost = 0.5, step 0.5, in 0.0..=6.0;
    /// The pixels by which it must miss a walking worker, for each frame ahead.
    move_margin = 0.3, step 0.15, in 0.0..=2.0;
    /// Move commands are searched for up to this many workers a patch.
    move_crowding = 0.7, step 0.2, in 0.0..=3.0;
    /// What a command costs that lands before the pick-up, and so wastes the load.
    lost_load_cost = 90.0, step 25.0, in 40.0..=300.0;

    // Searching one leg. A prefix's rank is about its frames beyond the best plan's.

    /// By how many frames a plan home may be slower than the best and still be kept.
    home_slack = 2.0, step 1.0, in 0.0..=10.0;
    /// The same with gas, whose few legs can be searched more widely.
    gas_slack = 4.0, step 1.0, in 0.0..=10.0;
    /// The same for a plan out.
    out_slack = 0.0, step 1.0, in -2.0..=4.0;
    /// Added for each command of a prefix.
    rank_of_command = 1.5, step 1.0, in 0.0..=8.0;
    /// The rank of the first detour on the way out.
    detour_rank = -3.0, step 1.5, in -10.0..=10.0;
    /// Added for each earlier frame on which it could have begun.
    rank_of_delay = 3.7, step 1.0, in -2.0..=8.0;
    /// Added for each patch that is nearer to the goal than the one aimed at.
    rank_of_remoteness = 0.6, step 0.3, in 0.0..=3.0;
    /// The rank of the first right-click on the way home.
    home_click_rank = -6.0, step 1.5, in -10.0..=10.0;
    /// Added for each patch that is nearer to the worker than the one aimed at.
    rank_of_home_remoteness = 0.5, step 0.3, in -1.0..=2.0;
    /// The rank of the first move command.
    move_rank = 0.0, step 1.5, in -10.0..=10.0;
    /// Added for each step that it turns away from the depot.
    rank_of_angle = 0.6, step 0.2, in -0.5..=2.0;
    /// Added to either if it waits until the pick-up is seen.
    rank_of_home_delay = 2.0, step 1.0, in -4.0..=8.0;
    /// A new leg first tries the best plans of so many legs that begin nearby.
    similar_legs = 3.0, step 1.0, in 0.0..=6.0;
    /// Added for trying swerves after a prefix, instead of plain returns.
    rank_of_swerve = -2.0, step 1.5, in -12.0..=100.0;
    /// A swerve begins at most this many pixels from the depot.
    swerve_range = 48.0, step 8.0, in 30.0..=200.0;

    // Which leg to search next. A rank counts expansions, and the lowest goes first.

    /// Requests of this rank are not served.
    max_rank = 30.0, step 3.0, in 4.0..=60.0;
    /// What an expansion counts on the coming leg home.
    home_expansion = 0.35, step 0.15, in 0.1..=2.0;
    /// What it counts on a leg home that is a whole trip off.
    next_trip_expansion = 1.5, step 0.4, in 0.1..=4.0;
    /// Added for a way out that may not be taken.
    rank_of_alternative = 2.0, step 1.0, in 0.0..=10.0;
    /// Added for each frame by which it seems worse than the best.
    rank_of_regret = 1.7, step 0.5, in 0.0..=6.0;
    /// Added for each frame that a worker would wait for its patch, beyond a safe margin.
    rank_of_slack = 0.8, step 0.25, in 0.0..=4.0;
    /// Added for each worker a patch beyond two, since patches that never rest gain nothing from haste.
    rank_of_saturation = 114.0, step 5.0, in 0.0..=160.0;
    /// What an expansion counts on a leg out that is being walked, or is sure to be.
    out_expansion = 0.65, step 0.15, in 0.1..=2.0;
    /// What it counts on a leg out that may not be taken.
    alternative_expansion = 1.6, step 0.25, in 0.1..=3.0;
    /// Added for each frame until a miner picks up.
    rank_of_time_left = 0.03, step 0.02, in 0.0..=0.2;
    /// Added for a way home that is a whole trip off.
    rank_of_next_trip = 6.0, step 1.5, in 0.0..=16.0;
}
