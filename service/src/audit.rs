//! The audit log: one line of JSON for each decision, in files that together never pass a set size.
//!
//! What any caller can cause at will (reads, questions, refusals, registrations) has files of its own, so that a flood of it cannot push out
//! the record of a gated call or an approval.

use crate::lock;
use mcp_desc_core::json;
use mcp_desc_core::{Error, Result};
use serde::Serialize;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{SystemTime, UNIX_EPOCH};

const VERSION: u32 = 1;
/// Of a call's masked arguments, or any other field, only this many bytes are kept.
const FIELD_BYTES: usize = 1024;

/// One decision.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Entry<'a> {
    pub decision: &'a str,
    pub caller: &'a str,
    /// A tool's id or a server's name.
    pub target: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub call: &'a str,
    /// Already masked.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub arguments: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub reason: &'a str,
}

#[derive(Serialize)]
struct Line<'a> {
    version: u32,
    time_ms: u128,
    #[serde(flatten)]
    entry: Entry<'a>,
}

pub(crate) struct Audit {
    gated: Log,
    routine: Log,
}

/// A file, and the one before it.
struct Log {
    path: Option<PathBuf>,
    file_bytes: u64,
    open: Mutex<Option<(File, u64)>>,
}

impl Audit {
    pub fn new(data_dir: Option<&Path>, most_bytes: u64) -> Self {
        let log = |name| Log {
            path: data_dir.map(|folder| folder.join(name)),
            file_bytes: most_bytes / 4,
            open: Mutex::new(None),
        };
        Self { gated: log("audit.jsonl"), routine: log("audit-routine.jsonl") }
    }

    /// Records a decision that must not stand unrecorded.
    pub fn require(&self, entry: Entry<'_>) -> Result<()> {
        let is_gated =
            ["allowed", "confirmed", "declined", "approved", "released", "revoked", "pinned"].contains(&entry.decision);
        let log = if is_gated { &self.gated } else { &self.routine };
        let Some(path) = &log.path else { return Ok(()) };
        let entry =
            Entry { target: clip(entry.target), arguments: clip(entry.arguments), reason: clip(entry.reason), ..entry };
        let time_ms = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis());
        let line = crate::protocol::encode(&Line { version: VERSION, time_ms, entry });
        let line = json::escape_hidden(&String::from_utf8_lossy(&line)).into_owned() + "\n";
        log.append(path, line.as_bytes())
            .map_err(|error| Error::failure(format!("cannot write the audit log {}: {error}", path.display())))
    }

    /// Records a decision that stands whether or not it can be recorded.
    pub fn note(&self, entry: Entry<'_>) {
        if let Err(error) = self.require(entry) {
            log::error!("{error}");
        }
    }
}

impl Log {
    fn append(&self, path: &Path, line: &[u8]) -> io::Result<()> {
        let open = || {
            let file = OpenOptions::new().create(true).append(true).mode(0o600).open(path)?;
            file.metadata().map(|about| (file, about.len()))
        };
        let mut held = lock(&self.open);
        let (mut file, mut size) = held.take().map_or_else(open, Ok)?;
        if size > 0 && size + line.len() as u64 > self.file_bytes {
            fs::rename(path, path.with_extension("1.jsonl")).or_else(|e| {
                if e.kind() == io::ErrorKind::NotFound {
                    Ok(())
                } else {
                    Err(e)
                }
            })?;
            (file, size) = open()?;
        }
        if let Err(error) = file.write_all(line) {
            let _ = file.set_len(size);
            return Err(error);
        }
        *held = Some((file, size + line.len() as u64));
        Ok(())
    }
}

pub(crate) fn clip(text: &str) -> &str {
    &text[..(0..=FIELD_BYTES.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)]
}
