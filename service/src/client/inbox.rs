//! Where a connection's events arrive: the ends of calls go to the threads that wait for them, the rest to a queue.

use crate::lock;
use crate::protocol::{self, Event, Text};
use crate::transport::EventSink;
use mcp_desc_core::{Error, Result};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::Mutex;

/// What the client's event thread is told.
pub(super) enum Note {
    Event(Event),
    Disconnected,
    Quit,
}

/// A call that has not ended.
pub(super) struct Waiter {
    pub tag: u64,
    pub outcome: Sender<Result<Text>>,
}

/// The inbox of one connection. A new connection gets a new one, so a late word from the old cannot reach it.
#[derive(Default)]
pub(super) struct Inbox {
    pub waiting: Mutex<HashMap<u64, Waiter>>,
    notes: Option<Mutex<Sender<Note>>>,
    closed: AtomicBool,
}

impl Inbox {
    pub fn new(notes: Option<Sender<Note>>) -> Self {
        Self { notes: notes.map(Mutex::new), ..Self::default() }
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::SeqCst)
    }

    fn note(&self, note: Note) {
        if let Some(notes) = &self.notes {
            let _ = lock(notes).send(note);
        }
    }
}

impl EventSink for Inbox {
    fn send(&self, event: Vec<u8>) {
        match protocol::decode(&event) {
            Ok(Event::Finished { call, outcome }) => {
                if let Some(waiter) = lock(&self.waiting).remove(&call) {
                    let _ = waiter.outcome.send(outcome.into());
                }
            }
            Ok(event) => self.note(Note::Event(event)),
            Err(_) => log::debug!("skipped an event of a newer protocol"),
        }
    }

    fn close(&self) {
        if self.closed.swap(true, Ordering::SeqCst) {
            return;
        }
        for (_, waiter) in lock(&self.waiting).drain() {
            let _ = waiter
                .outcome
                .send(Err(Error::failure("the service went away in mid-call; the call may have taken effect")));
        }
        self.note(Note::Disconnected);
    }
}
