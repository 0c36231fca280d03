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

/// Events that wait for one client, held to the same bounds on every transport.
#[derive(Default)]
pub struct Backlog {
    events: std::collections::VecDeque<Vec<u8>>,
    bytes: usize,
    closed: bool,
}

impl Backlog {
    /// How many times over it is full: 2,048 events, or one message of the largest size.
    fn fullness(&self) -> usize {
        (self.events.len() / 2048).max(self.bytes / mcp_desc_core::limits::MESSAGE_BYTES)
    }

    /// Adds an event. A backlog that is then four times full is closed.
    pub fn push(&mut self, event: Vec<u8>) {
        if self.closed {
            return;
        }
        self.bytes += event.len();
        self.events.push_back(event);
        if self.fullness() >= 4 {
            log::warn!("cut off a client that does not take its events");
            self.close();
        }
    }

    /// The oldest event.
    pub fn front(&self) -> Option<&[u8]> {
        self.events.front().map(Vec::as_slice)
    }

    /// Takes the oldest event.
    pub fn pop(&mut self) -> Option<Vec<u8>> {
        let event = self.events.pop_front()?;
        self.bytes -= event.len();
        Some(event)
    }

    /// Whether the client should be given no more work.
    pub fn is_backed_up(&self) -> bool {
        self.closed || self.fullness() > 0
    }

    /// Whether the client is cut off.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Drops what waits, and all that comes later.
    pub fn close(&mut self) {
        *self = Self { closed: true, ..Self::default() };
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
