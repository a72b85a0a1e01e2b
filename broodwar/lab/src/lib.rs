//! Brood War maps, and comparisons of gathering techniques on them.
