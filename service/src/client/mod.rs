//! The client: thread-safe, the same over every transport, and back by itself after the service restarts.

mod connection;
mod inbox;

use crate::caller::Roles;
use crate::lock;
use crate::protocol::{self, Accepted, Done, Event, Registered, Registration, Request};
use crate::transport::Transport;
use connection::{answer, Connection};
use inbox::{Inbox, Note, Waiter};
use mcp_desc_core::{Error, Result};
use serde::de::DeserializeOwned;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

/// How long past its own deadline the service may stay silent before a call is given up.
const GRACE: Duration = Duration::from_secs(10);
const RETRY_PAUSES: [Duration; 2] = [Duration::from_millis(20), Duration::from_secs(1)];

/// A connection to a service. Requests from many threads take turns; a call takes its turn only to start.
pub struct Client {
    shared: Arc<Shared>,
    /// The thread that runs the event handler. The client that the handler is lent has none.
    listener: Option<(Mutex<Sender<Note>>, JoinHandle<()>)>,
}

struct Shared {
    connection: Mutex<Connection>,
    has_handler: bool,
    calls: AtomicU64,
    closing: AtomicBool,
}

/// How to make a call.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CallOptions {
    /// How long to wait for the provider, once the call has passed the gate. The service's default if unset.
    pub timeout_ms: Option<u32>,
    /// A number of the caller's choice by which [`Client::cancel`] finds the call.
    pub tag: u64,
}

impl Client {
    /// Connects with those of `roles` that the service gives this caller.
    pub fn connect(transport: Arc<dyn Transport>, roles: Roles) -> Result<Self> {
        Self::open(Connection::new(transport, roles, None), false)
    }

    /// Connects as a provider, confirmer or watcher. `handler` gets the events one at a time, on a thread of its own,
    /// and may use the client that it is lent.
    pub fn with_events(
        transport: Arc<dyn Transport>,
        roles: Roles,
        handler: impl FnMut(&Client, Event) + Send + 'static,
    ) -> Result<Self> {
        let (notes, queue) = mpsc::channel();
        let mut client = Self::open(Connection::new(transport, roles, Some(notes.clone())), true)?;
        let lent = Self { shared: client.shared.clone(), listener: None };
        client.listener =
            Some((Mutex::new(notes), crate::spawn("mcp-desc-events", move || lent.listen(&queue, handler))?));
        Ok(client)
    }

    fn open(mut connection: Connection, has_handler: bool) -> Result<Self> {
        connection.open()?;
        let shared = Shared {
            connection: Mutex::new(connection),
            has_handler,
            calls: AtomicU64::new(0),
            closing: AtomicBool::new(false),
        };
        Ok(Self { shared: Arc::new(shared), listener: None })
    }

    fn listen(&self, queue: &Receiver<Note>, mut handler: impl FnMut(&Client, Event)) {
        let mut pause = None;
        loop {
            let note = match pause {
                Some(pause) => queue.recv_timeout(pause),
                None => queue.recv().map_err(RecvTimeoutError::from),
            };
            match note {
                _ if self.shared.closing.load(Ordering::SeqCst) => return,
                Ok(Note::Event(event)) => {
                    if let Event::Dismissed { server } = &event {
                        lock(&self.shared.connection).forget(server);
                    }
                    handler(self, event);
                }
                Ok(Note::Disconnected) => pause = pause.or(Some(RETRY_PAUSES[0])),
                Err(RecvTimeoutError::Timeout) => {
                    let is_back = lock(&self.shared.connection).open().is_ok();
                    pause = pause.filter(|_| !is_back).map(|pause| (2 * pause).min(RETRY_PAUSES[1]));
                }
                Ok(Note::Quit) | Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Sends any request but a call, and reads its answer as `T`.
    ///
    /// Watching, attending and serving stand: they are asked for again on each new connection.
    pub fn request<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        let stands = matches!(request, Request::Watch {} | Request::Attend {})
            || matches!(request, Request::Register(r) if r.serve);
        if stands && !self.shared.has_handler {
            return Err(Error::invalid("to serve, watch or attend, a client needs an event callback"));
        }
        let repeatable = !matches!(request, Request::Call { .. } | Request::Answer { .. } | Request::Remove { .. });
        let bytes = protocol::encode(request);
        let mut connection = lock(&self.shared.connection);
        let reply = connection.exchange(&bytes, repeatable, |_, _| Ok(()))?;
        match request {
            Request::Register(registration) => {
                let servers = answer::<Registered>(&reply)?.servers;
                if stands || matches!(&servers[..], [server] if connection.serves(server)) {
                    connection.keep(
                        servers.into_iter().next(),
                        protocol::encode(&Request::Register(Registration { serve: true, ..registration.clone() })),
                    );
                }
            }
            Request::Remove { server } => answer::<Done>(&reply).map(|_| connection.forget(server))?,
            _ if stands => answer::<Done>(&reply).map(|_| connection.keep(None, bytes))?,
            _ => {}
        }
        drop(connection);
        answer(&reply)
    }

    /// Calls a tool through the gate, and waits for its MCP result. A call is never sent twice.
    pub fn call(&self, tool: &str, arguments: &str, options: CallOptions) -> Result<String> {
        let call = self.shared.calls.fetch_add(1, Ordering::Relaxed);
        let request = Request::Call {
            call,
            tool: tool.to_owned(),
            arguments: arguments.to_owned(),
            timeout_ms: options.timeout_ms,
        };
        let mut waiting: Option<(Arc<Inbox>, Receiver<_>)> = None;
        let reply = lock(&self.shared.connection).exchange(&protocol::encode(&request), false, |link, inbox| {
            let (outcome, receiver) = mpsc::channel();
            lock(&inbox.waiting).insert(call, Waiter { tag: options.tag, outcome });
            waiting = Some((inbox.clone(), receiver));
            link.expect_events()
        });
        let outcome = reply.and_then(|reply| answer::<Accepted>(&reply)).and_then(|accepted| {
            let ended = waiting.as_ref().and_then(|(_, receiver)| {
                receiver.recv_timeout(Duration::from_millis(accepted.within_ms) + GRACE).ok()
            });
            ended.unwrap_or_else(|| {
                Err(Error::failure("the service did not end the call in time; it may have taken effect"))
            })
        });
        if let Some((inbox, _)) = waiting {
            lock(&inbox.waiting).remove(&call);
        }
        outcome.map(|result| result.text)
    }

    /// Cancels the calls under way that have this tag. Each of them fails with an error that says so.
    pub fn cancel(&self, tag: u64) -> Result<()> {
        let inbox = lock(&self.shared.connection).open()?.1.clone();
        let calls: Vec<_> =
            lock(&inbox.waiting).iter().filter(|(_, waiter)| waiter.tag == tag).map(|(&call, _)| call).collect();
        match calls.into_iter().filter(|&call| self.request::<Done>(&Request::Cancel { call }).is_ok()).count() {
            0 => Err(Error::not_found(format!("no call with the tag {tag} is under way"))),
            _ => Ok(()),
        }
    }
}

/// Once this returns, the handler is not running and will not run again, unless it is the handler that drops it.
impl Drop for Client {
    fn drop(&mut self) {
        let Some((notes, thread)) = self.listener.take() else { return };
        self.shared.closing.store(true, Ordering::SeqCst);
        let _ = lock(&notes).send(Note::Quit);
        if thread.thread().id() != std::thread::current().id() {
            let _ = thread.join();
        }
        lock(&self.shared.connection).close();
    }
}
