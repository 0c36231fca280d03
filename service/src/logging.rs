//! The logger behind the `log` facade. Every line is masked and escaped, since messages quote what others sent.

use log::{Level, LevelFilter, Log, Metadata, Record};
use mcp_desc_core::guard::Masker;
use mcp_desc_core::json;
use std::io::Write;

struct Logger<F>(F);

impl<F: Fn(Level, &str) + Send + Sync> Log for Logger<F> {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &Record<'_>) {
        if let Ok(message) = Masker::default().mask(&record.args().to_string()) {
            (self.0)(record.level(), &json::escape_line(&message));
        }
    }

    fn flush(&self) {}
}

/// Sends the log to `write`, unless it already goes somewhere. `MCP_DESC_LOG` (`off` to `debug`) overrides `level`.
pub fn to(write: impl Fn(Level, &str) + Send + Sync + 'static, level: LevelFilter) {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        if log::set_logger(Box::leak(Box::new(Logger(write)))).is_ok() {
            log::set_max_level(std::env::var("MCP_DESC_LOG").ok().and_then(|name| name.parse().ok()).unwrap_or(level));
        }
    });
}

/// Sends the log to standard error.
pub fn to_stderr(program: &'static str, level: LevelFilter) {
    to(
        move |level, line| drop(writeln!(std::io::stderr(), "{program}: {}: {line}", level.as_str().to_lowercase())),
        level,
    );
}
