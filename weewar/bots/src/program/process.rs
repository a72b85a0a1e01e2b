//! A running program, as lines in and lines out. Nothing that it does can block Tempi.
//!
//! Each of its three pipes has a thread, which ends when the pipe closes.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tempi_rules::{Fault, Forfeit};

use super::command::CommandLine;
use super::group::Group;
use super::transcript::Log;

const MB: usize = 1_000_000;
const LONGEST_LINE: usize = MB;
/// The most that a program may write for one action, to each of its two outputs.
const MOST_OUTPUT: usize = 32 * MB;
/// The most that it may leave unread.
const MOST_UNREAD: usize = 64 * MB;
/// How long it has to exit once its input is closed, as to save what it has learned.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);
/// How often a silent program is looked at. Its child may hold the pipe open after it has exited.
const POLL: Duration = Duration::from_millis(50);

/// What the threads share with the process's owner.
#[derive(Default)]
struct Shared {
    unread: AtomicUsize,
    stderr_bytes: AtomicUsize,
    stderr_tail: Mutex<VecDeque<u8>>,
}

pub(super) struct Process {
    child: Child,
    group: Option<Group>,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    /// Nothing is sent on it. It disconnects once standard error has been read to its end.
    stderr_open: Receiver<()>,
    shared: Arc<Shared>,
    /// Whole lines that have come, and the start of the next.
    lines: VecDeque<Vec<u8>>,
    partial: Vec<u8>,
    output_bytes: usize,
    pub log: Log,
}

impl Process {
    pub fn spawn(command: &CommandLine, log: Log) -> io::Result<Self> {
        log.remark(format_args!("starting {command}"));
        let (group, mut child) = Group::spawn(
            command.command().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()),
        )?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = pipes.expect("all three are piped");
        let (input, to_write) = mpsc::channel();
        let (read, output) = mpsc::sync_channel(16);
        let (open, stderr_open) = mpsc::channel();
        let process = Self {
            child,
            group: Some(group),
            input: Some(input),
            output,
            stderr_open,
            shared: Arc::default(),
            lines: VecDeque::new(),
            partial: Vec::new(),
            output_bytes: 0,
            log: log.clone(),
        };
        let (shared, also_shared) = (process.shared.clone(), process.shared.clone());
        thread::Builder::new().spawn(move || write_input(stdin, &to_write, &shared))?;
        thread::Builder::new().spawn(move || read_output(stdout, &read))?;
        thread::Builder::new().spawn(move || {
            read_stderr(stderr, &also_shared, &log);
            drop(open);
        })?;
        Ok(process)
    }

    pub fn send(&mut self, line: Vec<u8>) {
        self.log.write('>', &line);
        self.shared.unread.fetch_add(line.len(), Relaxed);
        // If the program is gone, its output will show that.
        _ = self.input.as_ref().map(|input| input.send(line));
    }

    /// Starts to count its output afresh, for the next action.
    pub fn reset_counts(&mut self) {
        self.output_bytes = 0;
        self.shared.stderr_bytes.store(0, Relaxed);
    }

    /// A line that has come already.
    pub fn waiting_line(&mut self) -> Result<Option<Vec<u8>>, Forfeit> {
        while self.lines.is_empty()
            && let Ok(bytes) = self.output.try_recv()
        {
            self.take_in(&bytes)?;
        }
        self.pop_line()
    }

    /// The next line, or none if it does not come within `limit` of `since`.
    pub fn line(&mut self, since: Instant, limit: Duration) -> Result<Option<Vec<u8>>, Forfeit> {
        let mut is_late = false;
        loop {
            let line = self.pop_line()?;
            if line.is_some() || is_late {
                return Ok(line);
            }
            // It looks once more after the time is up, in case Tempi itself was held up.
            let left = limit.saturating_sub(since.elapsed());
            is_late = left.is_zero();
            match self.output.recv_timeout(left.clamp(POLL / 10, POLL)) {
                Ok(bytes) => self.take_in(&bytes)?,
                Err(RecvTimeoutError::Timeout) if self.is_running() => {}
                // What it wrote before it exited may still be on its way.
                Err(RecvTimeoutError::Timeout) if self.group.is_some() => self.kill(),
                Err(_) if !self.partial.is_empty() => self.take_in(b"\n")?,
                Err(_) => return Err(self.crash()),
            }
        }
    }

    /// Whether it has begun a line and not ended it.
    pub fn is_mid_line(&self) -> bool {
        !self.partial.is_empty()
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Kills it, and adds the end of its standard error to the reason.
    pub fn fail(mut self, forfeit: Forfeit) -> Forfeit {
        self.kill();
        self.log.remark(format_args!("forfeit: {forfeit}"));
        let mut tail = self.shared.stderr_tail.lock().unwrap_or_else(PoisonError::into_inner);
        forfeit.with_stderr(&String::from_utf8_lossy(tail.make_contiguous()))
    }

    fn take_in(&mut self, bytes: &[u8]) -> Result<(), Forfeit> {
        self.output_bytes += bytes.len();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.partial.extend_from_slice(piece);
            if self.partial.len() > LONGEST_LINE {
                return Err(flood("wrote a line of", LONGEST_LINE, ""));
            }
            if piece.ends_with(b"\n") {
                let line = std::mem::take(&mut self.partial);
                self.lines.extend(Some(line).filter(|line| !line.trim_ascii().is_empty()));
            }
        }
        self.check_counts()
    }

    fn pop_line(&mut self) -> Result<Option<Vec<u8>>, Forfeit> {
        self.check_counts()?;
        Ok(self.lines.pop_front().inspect(|line| self.log.write('<', line)))
    }

    fn check_counts(&self) -> Result<(), Forfeit> {
        if self.output_bytes > MOST_OUTPUT {
            Err(flood("wrote", MOST_OUTPUT, " for one action"))
        } else if self.shared.stderr_bytes.load(Relaxed) > MOST_OUTPUT {
            Err(flood("wrote", MOST_OUTPUT, " to standard error for one action"))
        } else if self.shared.unread.load(Relaxed) > MOST_UNREAD {
            Err(flood("left", MOST_UNREAD, " of its input unread"))
        } else {
            Ok(())
        }
    }

    fn crash(&mut self) -> Forfeit {
        let message = match self.wait_for_exit() {
            Some(status) => format!("the program ended before the game did ({status})"),
            None => "the program closed its standard output".into(),
        };
        Forfeit::new(Fault::Crash, message)
    }

    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            // Its last words must not fill the pipe and hold it up.
            for bytes in self.output.try_iter().take(16) {
                bytes.split_inclusive(|&byte| byte == b'\n').for_each(|it| self.log.write('<', it));
            }
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < TIME_TO_EXIT => {
                    thread::sleep((start.elapsed() / 4).clamp(POLL / 200, POLL));
                }
                status => return status.ok().flatten(),
            }
        }
    }

    fn kill(&mut self) {
        let Some(group) = self.group.take() else { return };
        drop(group);
        _ = self.child.kill();
        _ = self.child.wait();
        // A daemon that has left the group could keep the pipe open for ever.
        _ = self.stderr_open.recv_timeout(TIME_TO_EXIT);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.input = None;
        if self.group.is_some() {
            let status = self.wait_for_exit();
            self.kill();
            match status {
                Some(status) => self.log.remark(format_args!("ended ({status})")),
                None => self.log.remark("killed, since it did not exit when its input closed"),
            }
        }
    }
}

fn flood(did: &str, limit: usize, rest: &str) -> Forfeit {
    Forfeit::new(Fault::Flood, format!("the program {did} over {} MB{rest}", limit / MB))
}

fn write_input(mut stdin: impl Write, lines: &Receiver<Vec<u8>>, shared: &Shared) {
    while let Ok(line) = lines.recv()
        && stdin.write_all(&line).is_ok()
    {
        shared.unread.fetch_sub(line.len(), Relaxed);
    }
}

fn read_output(mut stdout: impl Read, to: &SyncSender<Vec<u8>>) {
    let mut buffer = vec![0; 1 << 16];
    loop {
        match stdout.read(&mut buffer) {
            Ok(count @ 1..) if to.send(buffer[..count].to_vec()).is_ok() => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}

fn read_stderr(stderr: impl Read, shared: &Shared, log: &Log) {
    let (mut stderr, mut line) = (BufReader::new(stderr), Vec::new());
    while let Ok(count @ 1..) = (&mut stderr).take(1 << 16).read_until(b'\n', &mut line) {
        shared.stderr_bytes.fetch_add(count, Relaxed);
        log.write('!', &line);
        let mut tail = shared.stderr_tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend(&line);
        let excess = tail.len().saturating_sub(Forfeit::MAX_STDERR);
        tail.drain(..excess);
        line.clear();
    }
}
