//! Bots that play Weewar, and the trait for writing your own.
