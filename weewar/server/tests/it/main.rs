//! The server as bots and its owner see it.

mod board;
mod client;
mod club;
mod commands;
mod drafts;
mod editor;
mod games;
mod harness;
mod historic;
mod learning;
mod mischief;
mod new_games;
mod routes;
mod site;
mod storage;
mod upgrade;
mod visitor;
mod xml;
