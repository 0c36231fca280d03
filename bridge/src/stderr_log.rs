//! The logger of the programs. Every line is masked and escaped, since messages quote what servers and callers sent.

use log::{LevelFilter, Log, Metadata, Record};
use mcp_desc_core::guard::Masker;
use mcp_desc_core::json;
use std::io::Write;

struct Stderr(&'static str);

impl Log for Stderr {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &Record<'_>) {
        let Ok(message) = Masker::default().mask(&record.args().to_string()) else { return };
        let level = record.level().as_str().to_lowercase();
        let _ = writeln!(std::io::stderr(), "{}: {level}: {}", self.0, json::escape_line(&message));
    }

    fn flush(&self) {}
}

/// Sends the log to standard error. `MCP_DESC_LOG` (`off`, `error`, `warn`, `info`, `debug`) overrides `level`.
pub fn log_to_stderr(program: &'static str, level: LevelFilter) {
    if log::set_logger(Box::leak(Box::new(Stderr(program)))).is_ok() {
        log::set_max_level(std::env::var("MCP_DESC_LOG").ok().and_then(|name| name.parse().ok()).unwrap_or(level));
    }
}
