//! Messages on their way to one peer. Sending never waits, so a peer that does not read holds up nobody else.

use crate::rpc::{self, Outcome};
use mcp_desc_core::limits::MESSAGE_BYTES;
use std::cell::Cell;
use std::rc::Rc;
use std::task::{Context, Poll};
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;

/// With this much unread, a peer gets no more notifications.
const BEHIND_BYTES: usize = 4 << 20;

pub struct Sent {
    pub text: String,
    /// Set for a response: its error's code, or 0.
    pub answer: Option<i64>,
}

#[derive(Clone)]
pub struct Outbox {
    sender: mpsc::UnboundedSender<Sent>,
    bytes: Rc<Cell<usize>>,
}

/// The other end, which ends when every [`Outbox`] is gone.
pub struct Drain {
    receiver: mpsc::UnboundedReceiver<Sent>,
    bytes: Rc<Cell<usize>>,
}

pub fn new() -> (Outbox, Drain) {
    let ((sender, receiver), bytes) = (mpsc::unbounded_channel(), Rc::default());
    (Outbox { sender, bytes: Rc::clone(&bytes) }, Drain { receiver, bytes })
}

impl Outbox {
    /// False if nobody reads any more.
    pub fn put(&self, sent: Sent) -> bool {
        self.bytes.set(self.bytes.get() + sent.text.len());
        self.sender.send(sent).is_ok()
    }

    pub fn send(&self, text: String) -> bool {
        self.put(Sent { text, answer: None })
    }

    pub fn answer(&self, id: &str, outcome: &Outcome) {
        self.put(Sent {
            text: rpc::response(id, outcome),
            answer: Some(outcome.as_ref().map_or_else(rpc::Fault::code, |_| 0)),
        });
    }

    /// Sends what the peer can do without, unless it is far behind.
    pub fn offer(&self, text: String) {
        if self.bytes.get() < BEHIND_BYTES {
            self.send(text);
        }
    }

    pub fn is_full(&self) -> bool {
        self.bytes.get() > MESSAGE_BYTES
    }

    pub fn is_open(&self) -> bool {
        !self.sender.is_closed()
    }
}

impl Drain {
    pub fn poll(&mut self, context: &mut Context<'_>) -> Poll<Option<Sent>> {
        self.receiver
            .poll_recv(context)
            .map(|sent| sent.inspect(|sent| self.bytes.set(self.bytes.get() - sent.text.len())))
    }

    pub async fn next(&mut self) -> Option<Sent> {
        std::future::poll_fn(|context| self.poll(context)).await
    }

    /// Writes each message as a line, until either end closes.
    pub async fn pour(mut self, mut sink: impl AsyncWrite + Unpin) {
        while let Some(Sent { mut text, .. }) = self.next().await {
            text.push('\n');
            if sink.write_all(text.as_bytes()).await.is_err() || sink.flush().await.is_err() {
                return;
            }
        }
    }
}
