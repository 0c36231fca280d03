//! The client side of MCP over stdio, in both protocol eras, and the relay that makes such a server a provider.
//!
//! What a server sends is passed on as the text that it sent, so no field is dropped and no number rounded.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod handshake;
mod process;
mod relay;
mod rpc;
mod upstream;

pub use process::stop_servers_on_signal;
pub use relay::Bridge;
pub use upstream::{Launch, Notice, Upstream};
