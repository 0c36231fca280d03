//! The logger behind the `log` facade. Every line is masked and escaped, since messages quote what others sent.

use log::{Level, LevelFilter, Log, Metadata, Record};
use mcp_desc_core::guard::Masker;
use mcp_desc_core::json;
use std::io::Write;
use std::sync::mpsc;
use std::time::Duration;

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
    to(move |level, line| write_line(program, level, line), level);
}

/// The same from a thread of its own, for a program that must go on even if nobody reads its standard error. Lines are
/// then dropped. Call the result before the program ends, to let the last ones out.
pub fn to_stderr_without_waiting(program: &'static str, level: LevelFilter) -> impl FnOnce() {
    let ((lines, queue), (flushed, done)) = (mpsc::sync_channel::<Option<(Level, String)>>(1024), mpsc::channel());
    let write_all = move || {
        queue.iter().map_while(|line| line).for_each(|(level, line)| write_line(program, level, &line));
        let _ = flushed.send(());
    };
    let (_, end) = (crate::spawn("mcp-desc-log", write_all), lines.clone());
    to(move |level, line| drop(lines.try_send(Some((level, line.to_owned())))), level);
    move || drop(end.try_send(None).map(|()| done.recv_timeout(Duration::from_millis(500))))
}

fn write_line(program: &str, level: Level, line: &str) {
    let _ = std::io::stderr().write_all(format!("{program}: {}: {line}\n", level.as_str().to_lowercase()).as_bytes());
}
