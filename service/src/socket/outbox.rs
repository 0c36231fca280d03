//! The sending side of a connection. Events queue here, so that a client that does not read holds up only itself.

use super::frame;
use crate::lock;
use crate::protocol;
use crate::transport::{Backlog, EventSink};
use mcp_desc_core::limits::{self, MESSAGE_BYTES};
use std::collections::VecDeque;
use std::io;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::time::Duration;

pub(super) struct Outbox {
    stream: UnixStream,
    me: Weak<Outbox>,
    /// Held while a frame is written, so that replies and events do not mix.
    writing: Mutex<()>,
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    /// Taken from the front to be written, but counted in `bytes` until that is done.
    events: VecDeque<Vec<u8>>,
    bytes: usize,
    has_writer: bool,
    closed: bool,
}

impl Outbox {
    pub fn new(stream: UnixStream) -> Arc<Self> {
        Arc::new_cyclic(|me| Self {
            stream,
            me: me.clone(),
            writing: Mutex::new(()),
            queue: Mutex::default(),
            changed: Condvar::new(),
        })
    }

    pub fn stream(&self) -> &UnixStream {
        &self.stream
    }

    pub fn reply(&self, reply: &[u8]) -> io::Result<()> {
        let _turn = lock(&self.writing);
        match limits::check("the answer", reply.len(), MESSAGE_BYTES) {
            Ok(()) => frame::write(&self.stream, frame::REPLY, reply),
            Err(error) => frame::write(&self.stream, frame::REPLY, &protocol::encode_error(error)),
        }
    }

    /// Waits a moment for queued events to leave.
    pub fn flush(&self) {
        let is_pending = |queue: &mut Queue| queue.bytes > 0 && !queue.closed;
        drop(self.changed.wait_timeout_while(lock(&self.queue), Duration::from_millis(200), is_pending));
    }

    fn write_events(&self) {
        let mut queue = lock(&self.queue);
        while !queue.closed {
            let Some(event) = queue.events.pop_front() else {
                queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            drop(queue);
            let turn = lock(&self.writing);
            if frame::write(&self.stream, frame::EVENT, &event).is_err() {
                return self.close();
            }
            drop(turn);
            queue = lock(&self.queue);
            queue.bytes -= event.len();
            self.changed.notify_all();
        }
    }
}

impl EventSink for Outbox {
    fn send(&self, event: Vec<u8>) {
        let mut queue = lock(&self.queue);
        if queue.closed {
            return;
        }
        queue.bytes += event.len();
        queue.events.push_back(event);
        if let Some(outbox) = self.me.upgrade().filter(|_| !queue.has_writer) {
            queue.has_writer = crate::spawn("mcp-desc-outbox", move || outbox.write_events()).is_ok();
        }
        let is_lost = !queue.has_writer || Backlog::of(queue.events.len(), queue.bytes) == Backlog::Hopeless;
        drop(queue);
        self.changed.notify_all();
        if is_lost {
            log::warn!("cut off a client that does not read its events");
            self.close();
        }
    }

    fn is_backed_up(&self) -> bool {
        let queue = lock(&self.queue);
        Backlog::of(queue.events.len(), queue.bytes) != Backlog::Fine
    }

    fn close(&self) {
        let mut queue = lock(&self.queue);
        queue.closed = true;
        queue.events.clear();
        drop(queue);
        self.changed.notify_all();
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}
