//! Tests of the rules, through the public interface.

mod advice;
mod facts;
mod maps;
mod plain;
mod random_games;
mod refusals;
mod replays;
mod routes;
mod scene;
mod survey;
mod turns;
mod worked_cases;
