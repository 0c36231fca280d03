//! A server's process, in a group of its own so that a launcher's children go with it.

use mcp_desc_core::guard::Masker;
use mcp_desc_core::{Error, Result};
use mcp_desc_service::{lock, spawn, sys};
use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const KEPT_LINES: usize = 5;
const PATIENCE: Duration = Duration::from_secs(1);

/// The process groups of the servers that are running.
static GROUPS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// On SIGTERM, SIGINT or SIGHUP, stops every server that this process started, then calls `exit`, which must not
/// return. A server has a process group of its own, so a signal to this one would miss it. For programs only.
pub fn stop_servers_on_signal(exit: fn()) -> Result<()> {
    let signal = sys::StopSignal::catch().map_err(|error| Error::failure(format!("cannot catch signals: {error}")))?;
    let stop = move || {
        signal.wait();
        // Held to the end, so that no server starts meanwhile.
        let groups = lock(&GROUPS);
        groups.iter().for_each(|&group| end_group(group, || sys::reap(group)));
        exit();
    };
    spawn("mcp-desc-signal", stop).map(drop)
}

/// SIGTERM, and after a moment SIGKILL. `reap` collects the group's leader if it has ended.
fn end_group(group: u32, mut reap: impl FnMut()) {
    let mut is_gone = || {
        reap();
        !sys::signal_group(group, sys::Signal::Probe)
    };
    if sys::signal_group(group, sys::Signal::Terminate) && !wait_until(&mut is_gone, PATIENCE) {
        sys::signal_group(group, sys::Signal::Kill);
    }
}

pub(crate) struct Process {
    child: Child,
    /// The last lines of its standard error, which say why it failed if it did.
    complaints: Arc<Mutex<VecDeque<String>>>,
    listener: Option<JoinHandle<()>>,
}

/// The next line, cut after `most` bytes with the rest of it skipped. None at the end of the stream.
pub(crate) fn read_line(source: &mut impl BufRead, most: usize) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    source.take(most as u64).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
    let mut is_whole = line.ends_with(b"\n");
    while !is_whole {
        let mut rest = Vec::new();
        is_whole =
            source.take(1 << 16).read_until(b'\n', &mut rest).map_or(true, |count| count == 0) || rest.ends_with(b"\n");
    }
    Some(line)
}

fn wait_until(mut is_done: impl FnMut() -> bool, patience: Duration) -> bool {
    let deadline = Instant::now() + patience;
    while !is_done() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    true
}

impl Process {
    pub fn start(command: &[OsString]) -> Result<(Self, ChildStdin, ChildStdout)> {
        let (program, arguments) =
            command.split_first().ok_or_else(|| Error::invalid("the server's command is empty"))?;
        let mut launcher = Command::new(program);
        launcher.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
        let mut groups = lock(&GROUPS);
        let mut child =
            launcher.spawn().map_err(|error| Error::failure(format!("cannot start {program:?}: {error}")))?;
        groups.push(child.id());
        drop(groups);
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let mut process = Self { child, complaints: Arc::default(), listener: None };
        let (Some(input), Some(output), Some(errors)) = pipes else {
            return Err(Error::failure("the server has no pipes"));
        };
        let complaints = process.complaints.clone();
        process.listener = Some(spawn("mcp-desc-stderr", move || {
            let mut errors = BufReader::new(errors);
            while let Some(line) = read_line(&mut errors, 1024) {
                let line = String::from_utf8_lossy(&line).trim().to_owned();
                log::debug!("the server says: {line}");
                let mut kept = lock(&complaints);
                kept.extend((!line.is_empty()).then_some(line));
                if kept.len() > KEPT_LINES {
                    kept.pop_front();
                }
            }
        })?);
        Ok((process, input, output))
    }

    fn status(&mut self, patience: Duration) -> Option<ExitStatus> {
        wait_until(|| !matches!(self.child.try_wait(), Ok(None)), patience);
        self.child.try_wait().ok().flatten()
    }

    /// How it ended, if it has, and its last words; to append to an error.
    pub fn epitaph(&mut self) -> String {
        let ending = self.status(PATIENCE / 4).map(|status| format!(" ({status})")).unwrap_or_default();
        wait_until(|| ending.is_empty() || self.listener.as_ref().map_or(true, JoinHandle::is_finished), PATIENCE / 4);
        let said = lock(&self.complaints).make_contiguous().join(" | ");
        match Masker::default().mask(&said) {
            Ok(said) if !said.is_empty() => format!("{ending}; it last said: {said}"),
            _ => ending,
        }
    }
}

/// Its input must be closed by now. It gets a moment to leave by itself, then SIGTERM, then SIGKILL.
impl Drop for Process {
    fn drop(&mut self) {
        self.status(PATIENCE / 2);
        let group = self.child.id();
        end_group(group, || drop(self.child.try_wait()));
        lock(&GROUPS).retain(|&other| other != group);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
