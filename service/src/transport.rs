//! What a transport must offer, and the one that needs no transport at all.

use crate::caller::Caller;
use crate::service::{Service, Session};
use mcp_desc_core::{Error, Result};
use std::sync::Arc;

/// Where events for one client go. No method may block or call back into the service.
pub trait EventSink: Send + Sync {
    /// Takes one encoded [`Event`](crate::protocol::Event).
    fn send(&self, event: Vec<u8>);

    /// Whether so much waits here that the client should be given no more work.
    fn is_backed_up(&self) -> bool {
        false
    }

    /// No more events will come.
    fn close(&self) {}
}

/// How far a client is behind with its events, by the same measure on every transport.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backlog {
    /// It keeps up.
    Fine,
    /// It should be given no more work.
    BackedUp,
    /// It should be cut off.
    Hopeless,
}

impl Backlog {
    /// The backlog when this many events, of this many bytes in all, wait.
    pub fn of(events: usize, bytes: usize) -> Self {
        match (events / 2048).max(bytes / mcp_desc_core::limits::MESSAGE_BYTES) {
            0 => Self::Fine,
            1..=3 => Self::BackedUp,
            _ => Self::Hopeless,
        }
    }
}

/// A way to reach a service.
pub trait Transport: Send + Sync {
    /// Opens a connection whose events go to `events`.
    fn connect(&self, events: Arc<dyn EventSink>) -> Result<Box<dyn Link>>;
}

/// One connection, closed when dropped.
pub trait Link: Send {
    /// Sends a request and waits for its reply.
    fn exchange(&mut self, request: &[u8]) -> std::result::Result<Vec<u8>, Lost>;

    /// Called before any request that leads to events. Until then a link need not watch for them.
    fn expect_events(&mut self) -> Result<()> {
        Ok(())
    }
}

/// A connection has broken.
#[derive(Debug)]
pub struct Lost {
    /// How.
    pub error: Error,
    /// Whether the service may have got the request.
    pub maybe_delivered: bool,
}

/// The transport to a service in the same process, whose caller is the service's own identity.
pub struct InProcess(pub Service);

impl Transport for InProcess {
    fn connect(&self, events: Arc<dyn EventSink>) -> Result<Box<dyn Link>> {
        Ok(Box::new(self.0.connect(Caller::own(), events)?))
    }
}

impl Link for Session {
    fn exchange(&mut self, request: &[u8]) -> std::result::Result<Vec<u8>, Lost> {
        Ok(self.handle(request))
    }
}
