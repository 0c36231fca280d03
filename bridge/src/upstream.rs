//! A running MCP server: its tools, their changes, and calls.

use crate::handshake::{self, Terms, SILENT};
use crate::process::Process;
use crate::rpc::{Fault, Outcome, Rpc, GONE};
use mcp_desc_core::{json, limits, Error, Result};
use mcp_desc_service::lock;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::HashSet;
use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{mpsc, Arc, Mutex};
use std::time::{Duration, Instant};

const MOST_PAGES: usize = 10_000;
const METHOD_NOT_FOUND: i64 = -32601;

/// How to start a server.
#[derive(Clone, Debug)]
pub struct Launch {
    /// The program and its arguments. No shell reads them.
    pub command: Vec<OsString>,
    /// How long it may take to start, and to list its tools.
    pub timeout: Duration,
}

/// What a running server does unasked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// Its tools have changed.
    ToolsChanged,
    /// It has ended by itself.
    Ended,
}

/// A running server. Dropping it stops the server and all that it started.
pub struct Upstream {
    rpc: Arc<Rpc>,
    process: Mutex<Process>,
    terms: Terms,
    timeout: Duration,
    /// Whether its end would be news.
    in_use: Arc<AtomicBool>,
}

#[derive(Deserialize)]
struct Page<'a> {
    #[serde(borrow)]
    tools: Vec<&'a RawValue>,
    #[serde(rename = "nextCursor")]
    next_cursor: Option<String>,
}

impl Upstream {
    /// Starts a server and shakes hands with it.
    pub fn start(launch: &Launch, notice: impl Fn(Notice) + Clone + Send + 'static) -> Result<Self> {
        let deadline = Instant::now() + launch.timeout;
        let mut probes = true;
        loop {
            let mut upstream = Self::spawn(launch, notice.clone())?;
            match handshake::shake_hands(&upstream.rpc, probes, deadline) {
                Ok(terms) => {
                    upstream.terms = terms;
                    upstream.in_use.store(true, Ordering::SeqCst);
                    return Ok(upstream);
                }
                // Some legacy servers exit on any request before `initialize`.
                Err(cause) if probes && cause == GONE => probes = false,
                Err(cause) => {
                    return Err(
                        upstream.failure(&format!("{:?} did not start as an MCP server", launch.command[0]), &cause)
                    )
                }
            }
        }
    }

    fn spawn(launch: &Launch, notice: impl Fn(Notice) + Send + 'static) -> Result<Self> {
        let (process, input, output) = Process::start(&launch.command)?;
        let in_use = Arc::new(AtomicBool::new(false));
        let is_news = in_use.clone();
        let rpc = Rpc::start(input, output, move |method| match method {
            Some("notifications/tools/list_changed") => notice(Notice::ToolsChanged),
            None if is_news.load(Ordering::SeqCst) => notice(Notice::Ended),
            _ => {}
        })?;
        Ok(Self { rpc, process: Mutex::new(process), terms: Terms::default(), timeout: launch.timeout, in_use })
    }

    /// The name that the server gives itself. Nothing vouches for it.
    pub fn name(&self) -> Option<&str> {
        self.terms.name.as_deref()
    }

    /// An error with how the server ended, if it has, and its last words.
    pub(crate) fn failure(&self, what: &str, cause: &str) -> Error {
        Error::failure(format!("{what}: {cause}{}", lock(&self.process).epitaph()))
    }

    fn request(&self, method: &str, members: &str, done: impl FnOnce(Outcome) + Send + 'static) -> u64 {
        let meta = if self.terms.is_modern { handshake::modern_meta() } else { String::new() };
        let comma = if meta.is_empty() || members.is_empty() { "" } else { "," };
        self.rpc.request(method, &format!("{members}{comma}{meta}"), done)
    }

    /// Asks for [`Notice::ToolsChanged`], which a legacy server sends anyway.
    pub fn follow_changes(&self) {
        if self.terms.is_modern && self.terms.announces_changes {
            self.request("subscriptions/listen", r#""notifications":{"toolsListChanged":true}"#, |outcome| {
                if let Err(Fault::Error(error)) = outcome {
                    log::warn!("the server will not announce changes of its tools: {}", error.message);
                }
            });
        }
    }

    /// Every page of its tools, as one `tools/list` result with a tool on each line.
    pub fn list_tools(&self) -> Result<String> {
        let deadline = Instant::now() + self.timeout;
        let failure = |cause: &str| self.failure("cannot list the server's tools", cause);
        let (mut list, mut cursors, mut members) = (String::new(), HashSet::new(), String::new());
        loop {
            let (answered, answer) = mpsc::channel();
            self.request("tools/list", &members, move |outcome| drop(answered.send(outcome)));
            let text = match answer.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Ok(text)) => text,
                Ok(Err(Fault::Error(error))) if error.code == METHOD_NOT_FOUND && !self.terms.has_tools => break,
                Ok(Err(fault)) => return Err(failure(&fault.to_string())),
                Err(_) => return Err(failure(SILENT)),
            };
            let page: Page<'_> = serde_json::from_str(&text)
                .map_err(|error| failure(&format!("its answer is no list of tools: {error}")))?;
            page.tools.iter().for_each(|tool| list.extend([if list.is_empty() { "\n" } else { ",\n" }, tool.get()]));
            limits::check("the server's list of tools", list.len(), limits::FILE_BYTES)?;
            let Some(cursor) = page.next_cursor else { break };
            members = format!("\"cursor\":{}", json::quote(&cursor));
            if !cursors.insert(cursor) || cursors.len() > MOST_PAGES {
                return Err(failure("its pages never end: a cursor came twice, or there are more than 10,000"));
            }
        }
        Ok(format!("{{\"tools\":[{list}\n]}}\n"))
    }

    /// Starts a call, whose `arguments` are a JSON object on one line. Returns the number by which to cancel it.
    pub fn call(
        &self,
        name: &str,
        arguments: &str,
        done: impl FnOnce(std::result::Result<String, String>) + Send + 'static,
    ) -> u64 {
        #[derive(Deserialize)]
        struct Kind {
            #[serde(rename = "resultType")]
            result_type: Option<String>,
        }
        self.request("tools/call", &format!("\"name\":{},\"arguments\":{arguments}", json::quote(name)), |outcome| {
            done(outcome.map_err(|fault| fault.to_string()).and_then(|result| {
                match serde_json::from_str::<Kind>(&result).ok().and_then(|kind| kind.result_type) {
                    Some(kind) if kind != "complete" => {
                        Err(format!("the server answered {kind:?}, which the bridge cannot follow up"))
                    }
                    _ => Ok(result),
                }
            }));
        })
    }

    /// Tells the server to stop a call, whose `done` is then not called.
    pub fn cancel(&self, call: u64) {
        self.rpc.cancel(call);
    }
}

impl Drop for Upstream {
    fn drop(&mut self) {
        self.in_use.store(false, Ordering::SeqCst);
        self.rpc.close("the server was stopped");
    }
}
