//! The rules of Weewar: maps, battles, turns, routes and replays.
