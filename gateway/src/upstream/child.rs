//! A stdio server's process.
//!
//! It runs in the process group of a keeper: a shell that waits on a pipe from the gateway and then ends the group. So
//! what a launcher such as `npx` started goes with it, even if the gateway is killed.

use super::link::{Link, Wire};
use crate::lines::Lines;
use crate::outbox::{self, Outbox};
use mcp_desc_core::guard::Masker;
use mcp_desc_core::limits::MESSAGE_BYTES;
use mcp_desc_service::sys::{signal_group, Signal};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::Path;
use std::process::Stdio;
use std::rc::Rc;
use std::time::{Duration, Instant};
use tokio::process::{ChildStderr, ChildStdout, Command};
use tokio::sync::watch;
use tokio::time::timeout;

const KEEPER: &str = "trap '' TERM; read _; kill -TERM 0; sleep 1; kill -KILL 0";
const PATIENCE: Duration = Duration::from_millis(500);
const KEPT_LINES: usize = 5;
const LOGGED_LINES_A_SECOND: u32 = 50;

pub(super) struct Child {
    input: RefCell<Option<Outbox>>,
    keeper: RefCell<Option<tokio::process::Child>>,
    /// How the server ended, once it has.
    status: watch::Receiver<Option<String>>,
}

pub(super) struct Pipes(ChildStdout, ChildStderr);

impl Child {
    pub fn start(
        words: &[OsString],
        variables: &[(String, String)],
        folder: Option<&Path>,
    ) -> Result<(Self, Pipes), String> {
        let (program, arguments) = words.split_first().ok_or("its command is empty")?;
        let mut keeper = Command::new("/bin/sh");
        keeper.args(["-c", KEEPER]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        let mut keeper = keeper.spawn().map_err(|error| format!("cannot start /bin/sh: {error}"))?;
        let mut command = Command::new(program);
        command.args(arguments).env_remove(crate::Http::TOKEN_VARIABLE).envs(variables.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.process_group(keeper.id().and_then(|id| id.try_into().ok()).ok_or("/bin/sh ended at once")?);
        folder.into_iter().for_each(|folder| _ = command.current_dir(folder));
        let mut server = command.spawn().map_err(|error| {
            let _ = keeper.start_kill();
            format!(
                "cannot start {program:?}{}: {error}",
                folder.map_or(String::new(), |folder| format!(" in {folder:?}"))
            )
        })?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (server.stdin.take(), server.stdout.take(), server.stderr.take())
        else {
            return Err("it has no pipes".to_owned());
        };
        let ((input, drain), (ended, status)) = (outbox::new(), watch::channel(None));
        tokio::task::spawn_local(drain.pour(stdin));
        tokio::task::spawn_local(async move {
            ended.send_replace(Some(
                server.wait().await.map_or_else(|error| error.to_string(), |status| status.to_string()),
            ))
        });
        Ok((
            Self { input: RefCell::new(Some(input)), keeper: RefCell::new(Some(keeper)), status },
            Pipes(stdout, stderr),
        ))
    }

    pub fn send(&self, text: String) -> bool {
        self.input.borrow().as_ref().is_some_and(|input| !input.is_full() && input.send(text))
    }

    async fn exit(&self) -> String {
        self.status.clone().wait_for(Option::is_some).await.ok().and_then(|status| status.clone()).unwrap_or_default()
    }

    /// Closes its input, and gives it a moment before SIGTERM and another before SIGKILL.
    pub async fn stop(&self) {
        self.input.take();
        let Some(mut keeper) = self.keeper.take() else { return };
        for signal in [Signal::Terminate, Signal::Kill] {
            let _ = timeout(PATIENCE, self.exit()).await;
            keeper.id().into_iter().for_each(|group| _ = signal_group(group, signal));
        }
        let _ = timeout(PATIENCE, async { tokio::join!(self.exit(), keeper.wait()) }).await;
    }
}

impl Pipes {
    pub fn attach(self, link: &Rc<Link>) {
        let (link, Self(stdout, stderr)) = (link.clone(), self);
        tokio::task::spawn_local(async move {
            let Wire::Child(child) = &link.wire else { return };
            let last_words = Rc::default();
            let logger = tokio::task::spawn_local(log_lines(link.name.clone(), stderr, Rc::clone(&last_words)));
            // A process that it started may hold its output open.
            let gone = async {
                child.exit().await;
                tokio::time::sleep(PATIENCE / 5).await;
            };
            let mut reader = tokio::task::spawn_local(read_messages(link.clone(), stdout));
            tokio::select! {
                _ = &mut reader => {}
                () = gone => reader.abort(),
            }
            child.input.take();
            let status =
                timeout(PATIENCE / 5, child.exit()).await.unwrap_or_else(|_| "it closed its output".to_owned());
            let _ = timeout(PATIENCE / 10, logger).await;
            let said =
                Masker::default().mask(&last_words.borrow_mut().make_contiguous().join(" | ")).unwrap_or_default();
            link.end(&if said.is_empty() { status } else { format!("{status}; it last said: {said}") });
        });
    }
}

async fn read_messages(link: Rc<Link>, stdout: ChildStdout) {
    let mut lines = Lines::new(stdout, MESSAGE_BYTES);
    while let Some(line) = lines.next().await {
        match line.text() {
            Ok(text) => link.receive(text, None),
            // It was someone's answer, and they would wait for ever.
            Err(cause) if line.is_cut => return link.end(cause),
            Err(_) => link.receive(&String::from_utf8_lossy(&line.bytes), None),
        }
    }
}

async fn log_lines(name: String, stderr: ChildStderr, last_words: Rc<RefCell<VecDeque<String>>>) {
    let (mut lines, mut second, mut logged) = (Lines::new(stderr, 1024), Instant::now(), 0);
    while let Some(line) = lines.next().await {
        let line = String::from_utf8_lossy(line.bytes.trim_ascii()).into_owned();
        if second.elapsed().as_secs() > 0 {
            (second, logged) = (Instant::now(), 0);
        }
        logged += 1;
        if logged <= LOGGED_LINES_A_SECOND {
            log::info!("{name}: {line}");
        }
        let mut kept = last_words.borrow_mut();
        kept.push_back(line);
        if kept.len() > KEPT_LINES {
            kept.pop_front();
        }
    }
}
