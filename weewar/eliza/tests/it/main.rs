//! Tests of the wire format, the client and the army.

mod client;
mod commands;
mod config;
mod faults;
mod fuzz;
mod invitations;
mod matchmaking;
mod memory;
mod mock;
mod programs;
mod retries;
mod samples;
mod schedule;
