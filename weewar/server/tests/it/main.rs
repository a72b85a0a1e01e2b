//! The server as bots and its owner see it.

mod client;
mod commands;
mod games;
mod harness;
mod historic;
mod mischief;
mod routes;
mod storage;
mod xml;
