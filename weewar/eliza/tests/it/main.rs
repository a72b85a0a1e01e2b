//! Tests of the wire format, the client and the runner.

mod commands;
