//! A program and all that it starts, which end together and never outlive Tempi.
//!
//! Tempi cannot clean up after SIGKILL. So the program's process group is led by a shell that waits
//! on a pipe from Tempi, and kills the group when that closes, for whatever reason.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// The first line is the program's number, in case it makes a group of its own, as `timeout` does.
const WATCHDOG: &str = "trap '' HUP INT TERM TSTP TTIN TTOU; read -r program; read -r stop; \
                        kill -s KILL -- ${program:+-$program} 0";

/// Dropping it kills every process in it.
pub(super) struct Group {
    watchdog: Child,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let watchdog = Command::new("/bin/sh")
            .args(["-c", WATCHDOG])
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(|error| io::Error::other(format!("/bin/sh, which watches it: {error}")))?;
        let mut group = Self { watchdog };
        let child = command.process_group(group.watchdog.id().cast_signed()).spawn()?;
        group.tell(&format!("{}\n", child.id()));
        Ok((group, child))
    }

    fn tell(&mut self, lines: &str) {
        _ = self.watchdog.stdin.as_mut().map(|pipe| pipe.write_all(lines.as_bytes()));
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Closing the pipe is not enough if this process has been forked, as Python's may be.
        self.tell("\n\n");
        _ = self.watchdog.wait();
    }
}
