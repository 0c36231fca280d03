//! JSON-RPC over a server's pipes. Sending never blocks, so a server that stops reading holds up nobody.

use crate::process::read_line;
use mcp_desc_core::{limits, Result};
use mcp_desc_service::{lock, spawn};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};

/// With this many bytes not yet read by the server, it gets no new request.
const BACKLOG: usize = limits::MESSAGE_BYTES;

/// Why a request has no result.
#[derive(Debug)]
pub(crate) enum Fault {
    Error(RpcError),
    Broken(&'static str),
}

pub(crate) const GONE: &str = "the server ended";

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct RpcError {
    pub code: i64,
    pub message: String,
    pub data: serde_json::Value,
}

/// A result's JSON text, or why there is none.
pub(crate) type Outcome = std::result::Result<String, Fault>;
type Callback = Box<dyn FnOnce(Outcome) + Send>;

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    method: Option<String>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    error: Option<RpcError>,
}

#[derive(Default)]
struct Pending {
    next: u64,
    callbacks: HashMap<u64, Callback>,
    /// None once the server's input is closed or its output has ended.
    lines: Option<Sender<String>>,
}

#[derive(Default)]
pub(crate) struct Rpc {
    pending: Mutex<Pending>,
    unsent: Arc<AtomicUsize>,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Error(error) => write!(f, "the server answered with error {}: {}", error.code, error.message),
            Self::Broken(cause) => f.write_str(cause),
        }
    }
}

impl Rpc {
    /// `notified` gets the method of each notification, and none when the server's output has ended.
    pub fn start(
        mut input: ChildStdin,
        output: ChildStdout,
        notified: impl Fn(Option<&str>) + Send + 'static,
    ) -> Result<Arc<Self>> {
        let (lines, queue) = mpsc::channel::<String>();
        let rpc = Arc::new(Self {
            pending: Mutex::new(Pending { lines: Some(lines), ..Pending::default() }),
            ..Self::default()
        });
        let unsent = rpc.unsent.clone();
        spawn("mcp-desc-stdin", move || {
            for line in queue {
                let _ = input.write_all(line.as_bytes());
                unsent.fetch_sub(line.len(), Ordering::Relaxed);
            }
        })?;
        let reading = rpc.clone();
        spawn("mcp-desc-stdout", move || {
            let mut output = BufReader::new(output);
            while let Some(line) = read_line(&mut output, limits::MESSAGE_BYTES) {
                reading.receive(&line, &notified);
            }
            reading.close(GONE);
            notified(None);
        })?;
        Ok(rpc)
    }

    fn receive(&self, line: &[u8], notified: &impl Fn(Option<&str>)) {
        if line.len() >= limits::MESSAGE_BYTES {
            // Whose answer it was cannot be told from its start.
            return self.fail_all("the server sent a message larger than the limit of 64 MiB");
        }
        let text = String::from_utf8_lossy(line);
        let text = text.trim_start_matches('\u{FEFF}').trim();
        match serde_json::from_str::<Message<'_>>(text) {
            Ok(Message { id: Some(id), method: Some(method), .. }) => {
                let answer = if method == "ping" {
                    r#""result":{}"#
                } else {
                    r#""error":{"code":-32601,"message":"Method not found"}"#
                };
                self.send(&lock(&self.pending), format!(r#""id":{id},{answer}"#));
            }
            Ok(Message { method: Some(method), .. }) => notified(Some(&method)),
            Ok(Message { id: Some(id), result, error, .. }) => {
                let callback = id
                    .get()
                    .trim_matches('"')
                    .parse()
                    .ok()
                    .and_then(|id: u64| lock(&self.pending).callbacks.remove(&id));
                let fault = || {
                    error.map_or(Fault::Broken("the server answered with neither a result nor an error"), Fault::Error)
                };
                if let Some(callback) = callback {
                    callback(result.map(|result| result.get().to_owned()).ok_or_else(fault));
                }
            }
            _ if text.is_empty() => {}
            _ => log::warn!(
                "skipped a line of the server's output that is not JSON-RPC: {}",
                text.chars().take(120).collect::<String>()
            ),
        }
    }

    fn send(&self, pending: &Pending, members: String) {
        if let Some(lines) = &pending.lines {
            let line = format!("{{\"jsonrpc\":\"2.0\",{members}}}\n");
            self.unsent.fetch_add(line.len(), Ordering::Relaxed);
            let _ = lines.send(line);
        }
    }

    /// Sends a request whose `params` object has these members. `done` is called once, unless it is cancelled.
    pub fn request(&self, method: &str, params: &str, done: impl FnOnce(Outcome) + Send + 'static) -> u64 {
        let mut pending = lock(&self.pending);
        pending.next += 1;
        let id = pending.next;
        let is_backed_up = self.unsent.load(Ordering::Relaxed) > BACKLOG;
        if pending.lines.is_none() || is_backed_up {
            drop(pending);
            done(Err(Fault::Broken(if is_backed_up { "the server does not read its input" } else { GONE })));
        } else {
            pending.callbacks.insert(id, Box::new(done));
            self.send(&pending, format!(r#""id":{id},"method":"{method}","params":{{{params}}}"#));
        }
        id
    }

    pub fn notify(&self, method: &str) {
        self.send(&lock(&self.pending), format!(r#""method":"{method}""#));
    }

    pub fn cancel(&self, id: u64) {
        let mut pending = lock(&self.pending);
        if pending.callbacks.remove(&id).is_some() {
            self.send(&pending, format!(r#""method":"notifications/cancelled","params":{{"requestId":{id}}}"#));
        }
    }

    /// Closes the server's input, and fails what is pending.
    pub fn close(&self, cause: &'static str) {
        lock(&self.pending).lines = None;
        self.fail_all(cause);
    }

    fn fail_all(&self, cause: &'static str) {
        let callbacks = std::mem::take(&mut lock(&self.pending).callbacks);
        callbacks.into_values().for_each(|callback| callback(Err(Fault::Broken(cause))));
    }
}
