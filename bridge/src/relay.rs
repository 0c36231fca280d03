//! The relay between the service and one server. It follows the server's changes, and restarts it when it ends.

use crate::upstream::{Launch, Notice, Upstream};
use mcp_desc_core::{Code, Error, Result};
use mcp_desc_service::protocol::{Done, Event, Invocation, Registered, Registration, Request};
use mcp_desc_service::{lock, spawn, Client, Role, Transport};
use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const PAUSES: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(30)];

/// A provider that stands for a stdio MCP server. Dropping it stops the server; its registration stays.
pub struct Bridge {
    orders: Sender<Order>,
    threads: Vec<JoinHandle<()>>,
}

enum Order {
    Notice(Notice),
    Stop,
}

/// An invocation with its outcome; none ends the thread that reads them.
type Response = Option<(String, std::result::Result<String, String>)>;

/// What the event handler needs. Starting and listing take time, and happen on another thread, so calls never wait.
#[derive(Default)]
struct Desk {
    upstream: Option<Arc<Upstream>>,
    /// The server's number for each invocation under way.
    calls: HashMap<String, u64>,
    /// Set while the gate's definitions are known to be out of date, and why.
    stale: Option<String>,
}

struct Keeper {
    client: Arc<Client>,
    desk: Arc<Mutex<Desk>>,
    orders: Sender<Order>,
    name: String,
    launch: Launch,
}

impl Bridge {
    /// Starts the server and registers its tools as `name`. If either fails this first time, that is an error.
    pub fn start(transport: Arc<dyn Transport>, name: &str, launch: Launch) -> Result<Self> {
        let ((orders, inbox), (responses, outbox)) = (mpsc::channel(), mpsc::channel::<Response>());
        let desk = Arc::<Mutex<Desk>>::default();
        let (at_desk, responding, stopping) = (desk.clone(), responses.clone(), orders.clone());
        let handler = move |_: &Client, event| match event {
            Event::Dismissed { server } => {
                log::warn!("{server} was removed, or another provider has taken it over; stopping");
                let _ = stopping.send(Order::Stop);
            }
            event => lock(&at_desk).take(event, &responding),
        };
        let client = Client::with_events(transport, [Role::Provider].into_iter().collect(), handler)?;
        let keeper = Keeper {
            client: Arc::new(client),
            desk: desk.clone(),
            orders: orders.clone(),
            name: name.to_owned(),
            launch,
        };
        keeper.start_server()?;

        let client = keeper.client.clone();
        let responder = spawn("mcp-desc-respond", move || {
            while let Ok(Some((invocation, outcome))) = outbox.recv() {
                lock(&desk).calls.remove(&invocation);
                respond(&client, invocation, outcome);
            }
        })?;
        let keeping = spawn("mcp-desc-keeper", move || {
            keeper.keep(&inbox);
            keeper.stop_server();
            let _ = responses.send(None);
        })?;
        Ok(Self { orders, threads: vec![keeping, responder] })
    }

    /// Blocks until the service has dismissed this provider.
    pub fn wait(mut self) {
        self.join();
    }

    fn join(&mut self) {
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        let _ = self.orders.send(Order::Stop);
        self.join();
    }
}

fn respond(client: &Client, invocation: String, outcome: std::result::Result<String, String>) {
    let (result, error) = outcome.map_or_else(|error| (None, Some(error)), |result| (Some(result), None));
    match client.request::<Done>(&Request::Respond { invocation: invocation.clone(), result, error }) {
        Err(error) if error.code == Code::LimitExceeded => respond(client, invocation, Err(error.message)),
        Err(error) => log::debug!("a result was not delivered: {error}"),
        Ok(_) => {}
    }
}

impl Desk {
    fn take(&mut self, event: Event, responses: &Sender<Response>) {
        match (event, &self.upstream) {
            (Event::Invoke(call), _) if self.stale.is_some() => {
                let cause = format!(
                    "its tools have changed and cannot be registered: {}",
                    self.stale.as_deref().unwrap_or_default()
                );
                drop(responses.send(Some((call.invocation, Err(cause)))));
            }
            (Event::Invoke(Invocation { invocation, name, arguments, .. }), Some(upstream)) => {
                let (responses, id) = (responses.clone(), invocation.clone());
                self.calls.insert(
                    invocation,
                    upstream.call(&name, &arguments, move |outcome| drop(responses.send(Some((id, outcome))))),
                );
            }
            (Event::Invoke(call), None) => {
                drop(responses.send(Some((call.invocation, Err("the server is being restarted".to_owned())))))
            }
            (Event::Cancelled { invocation }, Some(upstream)) => {
                self.calls.remove(&invocation).into_iter().for_each(|call| upstream.cancel(call))
            }
            _ => {}
        }
    }
}

impl Keeper {
    fn start_server(&self) -> Result<()> {
        let orders = self.orders.clone();
        let upstream = Arc::new(Upstream::start(&self.launch, move |notice| drop(orders.send(Order::Notice(notice))))?);
        upstream.follow_changes();
        // Calls reach the new process only when the gate has judged its definitions, not those of the old one.
        let mut desk = lock(&self.desk);
        self.register(&upstream)?;
        desk.upstream = Some(upstream);
        Ok(())
    }

    fn stop_server(&self) -> Option<Error> {
        let upstream = std::mem::take(&mut *lock(&self.desk)).upstream?;
        Some(upstream.failure(&self.name, "the server ended"))
    }

    fn register(&self, upstream: &Upstream) -> Result<()> {
        let registration = Registration {
            tools: upstream.list_tools()?,
            server: Some(self.name.clone()),
            serve: true,
            ..Registration::default()
        };
        let Registered { tools, withheld, .. } = self.client.request(&Request::Register(registration))?;
        log::info!("{}: registered {} tools", self.name, tools.len());
        withheld.iter().for_each(|id| log::warn!("{id} is withheld as poisoned; `mcp-desc policy` says why"));
        Ok(())
    }

    /// Keeps the server running and its registration current, until told to stop.
    fn keep(&self, inbox: &Receiver<Order>) {
        let (mut pause, mut retry_at, mut since) = (PAUSES[0], None::<Instant>, Instant::now());
        loop {
            let order = match retry_at {
                Some(time) => inbox.recv_timeout(time.saturating_duration_since(Instant::now())),
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            // A burst of changes needs one new list.
            let orders: Vec<_> = order.into_iter().chain(inbox.try_iter()).collect();
            if orders.iter().any(|order| matches!(order, Order::Stop)) {
                return;
            }
            let ended = orders
                .iter()
                .any(|order| matches!(order, Order::Notice(Notice::Ended)))
                .then(|| self.stop_server())
                .flatten();
            let upstream = lock(&self.desk).upstream.clone();
            let outcome = match (ended, upstream) {
                (Some(error), _) => Err(error),
                (None, Some(upstream)) => {
                    let outcome = self.register(&upstream);
                    lock(&self.desk).stale = outcome.as_ref().err().map(Error::to_string);
                    outcome
                }
                (None, None) if retry_at.is_some_and(|time| time > Instant::now()) => continue,
                (None, None) => self.start_server(),
            };
            retry_at = outcome.err().map(|error| {
                // A server that has run well for a while starts again from the shortest pause.
                pause = if since.elapsed() > 2 * PAUSES[1] { PAUSES[0] } else { (2 * pause).min(PAUSES[1]) };
                since = Instant::now();
                log::warn!("{error}; trying again in {pause:?}");
                since + pause
            });
        }
    }
}
