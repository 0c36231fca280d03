//! The Unix socket transport. A caller is the uid that the kernel reports for its connection.

mod client;
pub mod frame;
mod outbox;
mod server;

pub use client::Socket;
pub use server::Listener;

use mcp_desc_core::guard::Origin;

/// The identity of a uid: `self` for this process's own, else `uid:N`.
pub fn identity_of(uid: u32) -> String {
    if uid == crate::sys::own_uid() {
        Origin::SELF.to_owned()
    } else {
        format!("uid:{uid}")
    }
}
