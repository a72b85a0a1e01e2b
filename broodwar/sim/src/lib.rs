//! A frame-exact simulator of mineral gathering in Brood War.
