//! Tests of the wire format, the client and the army.

mod client;
mod commands;
mod config;
mod faults;
mod fuzz;
mod invitations;
mod memory;
mod mock;
mod samples;
mod schedule;
