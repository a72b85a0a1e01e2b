//! The C interface: its header, what it refuses, and programs in C, C++ and Java.

mod economy;
mod header;
mod kit;
#[cfg(target_os = "linux")]
mod programs;
mod refusals;
mod release;
mod survey;
mod tools;
