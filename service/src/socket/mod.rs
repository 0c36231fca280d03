//! The Unix socket transport. A caller is the uid that the kernel reports for its connection.

mod client;
pub mod frame;
mod outbox;
mod server;

pub use client::Socket;
pub use server::Listener;
