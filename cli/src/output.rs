//! Writing to standard output and to files. Users' text cannot steer a terminal through any of it but [`Output::raw`].

use anyhow::{Context, Result};
use mcp_desc_core::json;
use serde::Serialize;
use std::fmt;
use std::fs;
use std::io::{self, BufWriter, Stdout, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// The `--format` flag.
#[derive(Clone, Copy, clap::Args)]
pub struct Style {
    /// Text for people, or one JSON object a line
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Jsonl,
}

impl Style {
    pub fn is_jsonl(self) -> bool {
        self.format == Format::Jsonl
    }
}

/// Standard output. Once its reader has gone, writes are dropped quietly, and the exit status is still the gate's.
pub struct Output {
    writer: BufWriter<Stdout>,
    is_closed: bool,
}

impl Output {
    pub fn stdout() -> Self {
        Self { writer: BufWriter::with_capacity(1 << 16, io::stdout()), is_closed: false }
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn attempt(&mut self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) -> Result<()> {
        if !self.is_closed {
            match write(&mut self.writer) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.is_closed = true,
                other => other.context("cannot write the output")?,
            }
        }
        Ok(())
    }

    pub fn raw(&mut self, bytes: &[u8]) -> Result<()> {
        self.attempt(|writer| writer.write_all(bytes))
    }

    /// One line, with every control character in it escaped.
    pub fn line(&mut self, text: fmt::Arguments<'_>) -> Result<()> {
        self.attempt(|writer| writeln!(writer, "{}", json::escape_line(&text.to_string())))
    }

    pub fn object(&mut self, value: &impl Serialize) -> Result<()> {
        self.raw(json_line(value)?.as_bytes())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.attempt(Write::flush)
    }
}

/// A value as one line of JSON that is safe for a terminal.
pub fn json_line(value: &impl Serialize) -> Result<String> {
    let mut bytes = Vec::with_capacity(4096);
    serde_json::to_writer(&mut bytes, value)?;
    let text = String::from_utf8(bytes)?;
    Ok(match json::escape_line(&text) {
        std::borrow::Cow::Owned(escaped) => escaped,
        std::borrow::Cow::Borrowed(_) => text,
    } + "\n")
}

/// Writes a line of text for people.
macro_rules! say {
    ($out:expr) => { $out.line(format_args!(""))? };
    ($out:expr, $($text:tt)*) => { $out.line(format_args!($($text)*))? };
}
pub(crate) use say;

/// `1 tool`, `2 tools`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The start of a text, on one line.
pub fn brief(text: &str, most: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.char_indices().nth(most).map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

/// Replaces a file whole or not at all, keeping its permissions and any link that leads to it.
pub fn replace_file(path: &Path, text: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(path, text);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::metadata(folder)?;
        let mode = old.as_ref().map_or(fs::Permissions::from_mode(0o666), fs::Metadata::permissions);
        let draft = tempfile::Builder::new().permissions(mode.clone()).tempfile_in(folder)?;
        if old.is_some() {
            draft.as_file().set_permissions(mode)?;
        }
        draft.as_file().write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(target).map(drop).map_err(|failed| failed.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
