//! Mineral gathering techniques for Brood War bots.
