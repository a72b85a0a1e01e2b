//! Matches, ratings and tuning for Weewar bots.
