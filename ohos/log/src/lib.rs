//! Sends the log to hilog. Elsewhere than on OpenHarmony this crate is empty.
//!
//! Each line is an argument of a fixed format. hilog's own Rust macros pass the finished text as the format, so a `%`
//! in a tool's name would be read as a conversion.
#![cfg(any(target_env = "ohos", mcp_desc_gn))]

use log::Level;
use std::ffi::{c_char, CString};

const TAG: *const c_char = b"McpDesc\0".as_ptr().cast();
const FORMAT: *const c_char = b"%{public}s\0".as_ptr().cast();
/// hilog cuts a line at 4096 bytes.
const LONGEST: usize = 1000;

/// Starts logging, unless this process's log already goes somewhere. Lines are masked before they get here.
pub fn init() {
    let write = |level, line: &str| {
        print(level, &CString::new(line.chars().take(LONGEST).collect::<String>()).unwrap_or_default())
    };
    mcp_desc_service::logging::to(write, log::LevelFilter::Info);
}

/// In the system image: the core log, in the AI subsystem's domain.
#[cfg(mcp_desc_gn)]
fn print(level: Level, line: &CString) {
    use std::ffi::{c_int, c_uint};
    extern "C" {
        fn HiLogPrint(
            kind: c_int,
            level: c_int,
            domain: c_uint,
            tag: *const c_char,
            format: *const c_char,
            ...
        ) -> c_int;
    }
    const LOG_CORE: c_int = 3;
    let level = match level {
        Level::Error => 6,
        Level::Warn => 5,
        Level::Info => 4,
        Level::Debug | Level::Trace => 3,
    };
    // SAFETY: the strings end in a NUL, and the format takes exactly one string.
    unsafe { HiLogPrint(LOG_CORE, level, 0xD00_2100, TAG, FORMAT, line.as_ptr()) };
}

/// With the SDK: an application's log.
#[cfg(not(mcp_desc_gn))]
fn print(level: Level, line: &CString) {
    use hilog_sys::{LogLevel, LogType, OH_LOG_Print};
    let level = match level {
        Level::Error => LogLevel::LOG_ERROR,
        Level::Warn => LogLevel::LOG_WARN,
        Level::Info => LogLevel::LOG_INFO,
        Level::Debug | Level::Trace => LogLevel::LOG_DEBUG,
    };
    // SAFETY: the strings end in a NUL, and the format takes exactly one string.
    unsafe { OH_LOG_Print(LogType::LOG_APP, level, 0x2100, TAG, FORMAT, line.as_ptr()) };
}
