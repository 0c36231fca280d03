//! The gateway as a server: on standard input and output for one client, or over Streamable HTTP for many.

mod access;
mod events;
pub mod http;
mod sessions;
pub mod stdio;
