//! Sizes past which input is refused with [`Code::LimitExceeded`](crate::Code::LimitExceeded).

use crate::{Error, Result};

/// Tools in one registry, and so in one file.
pub const TOOLS: usize = 100_000;
/// Bytes of one tool's definition.
pub const TOOL_BYTES: usize = 1 << 20;
/// Bytes of one tool file.
pub const FILE_BYTES: usize = 256 << 20;
/// Bytes of one message, or of a text masked in one call.
pub const MESSAGE_BYTES: usize = 64 << 20;
/// Bytes of a search query.
pub const QUERY_BYTES: usize = 1 << 20;
/// Bytes of a server's or a tool's name.
pub const NAME_BYTES: usize = 256;
/// Values in one JSON text. A text over 10 MB may have one for every ten bytes.
pub const VALUES: usize = 1_000_000;
/// Arrays and objects inside one another.
pub const NESTING: usize = 128;

/// Refuses `what` when its `size` in bytes is above `limit`.
pub fn check(what: &str, size: usize, limit: usize) -> Result<()> {
    if size > limit {
        return Err(Error::limit(format!("{what} is larger than the limit of {}", spell(limit))));
    }
    Ok(())
}

pub(crate) fn spell(bytes: usize) -> String {
    match bytes & 0xF_FFFF {
        0 => format!("{} MiB", bytes >> 20),
        _ => format!("{bytes} bytes"),
    }
}

pub(crate) fn too_many_tools() -> Error {
    Error::limit(format!("there are more tools than the limit of {TOOLS}"))
}
