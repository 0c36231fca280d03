//! The service's gate, as the gateway uses it.
//!
//! The gateway is each server's provider, each client's agent, and a confirmer for clients that can ask their user. It
//! takes a confirmed call's invocation as a permit and ends it at once, since results, progress and questions go by its own relay.

use crate::places;
use mcp_desc_core::guard::{Masker, Origin};
use mcp_desc_core::{Error, Result};
use mcp_desc_service::protocol::{self, Confirmation, Done, Event, Registered, Registration, Reply, Request, Verdict};
use mcp_desc_service::socket::Listener;
use mcp_desc_service::{lock, Caller, Config, EventSink, Role, Service, Session};
use serde::de::DeserializeOwned;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;
use tokio::sync::{mpsc, watch};

/// A user has to read the agent's message, and find a terminal.
pub const CONFIRMATION_TIME: Duration = Duration::from_secs(600);
const MOST_CONFIRMATIONS: usize = 16_384;

type Mail = (Vec<u8>, Option<Weak<Mutex<Session>>>);

/// A connection to the service.
#[derive(Clone)]
pub struct Connection(Arc<Mutex<Session>>);

/// Makes connections, on any thread.
#[derive(Clone)]
pub struct Door {
    service: Service,
    mail: mpsc::UnboundedSender<Mail>,
}

struct Sink {
    mail: mpsc::UnboundedSender<Mail>,
    session: OnceLock<Weak<Mutex<Session>>>,
}

pub struct Gate {
    pub door: Door,
    pub masker: Masker,
    /// For questions, and to answer confirmations.
    pub operator: Connection,
    last_call: Cell<u64>,
    /// By the gate's id: the call's number, and where to report.
    waiting: RefCell<HashMap<String, (u64, watch::Sender<Stage>)>>,
    socket: RefCell<Option<Listener>>,
    _claim: File,
}

#[derive(Clone)]
enum Stage {
    Made,
    Asked(Box<Confirmation>),
    Settled(Result<()>),
}

/// A call that waits for the user. Dropping it withdraws the question.
pub struct Held {
    agent: Connection,
    number: u64,
    stage: watch::Receiver<Stage>,
}

impl EventSink for Sink {
    fn send(&self, event: Vec<u8>) {
        let _ = self.mail.send((event, self.session.get().cloned()));
    }
}

impl Connection {
    pub fn ask<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        protocol::decode::<Reply<T>>(&lock(&self.0).handle(&protocol::encode(request)))?.into()
    }
}

impl Door {
    pub fn connect(&self) -> Result<Connection> {
        let sink = Arc::new(Sink { mail: self.mail.clone(), session: OnceLock::new() });
        let connection = Connection(Arc::new(Mutex::new(self.service.connect(Caller::own(), sink.clone())?)));
        let _ = sink.session.set(Arc::downgrade(&connection.0));
        connection.ask::<Done>(&Request::Hello { version: protocol::VERSION, roles: None }).map(|_| connection)
    }

    /// Registers a server's tools. Calls pass for as long as the connection is kept.
    pub fn register(&self, server: &str, tools: String) -> Result<Connection> {
        let (provider, server) = (self.connect()?, Some(server.to_owned()));
        provider.ask::<Registered>(&Request::Register(Registration {
            tools,
            server,
            serve: true,
            ..Default::default()
        }))?;
        Ok(provider)
    }
}

impl Gate {
    /// Opens the service, with a socket for `confirm`, `approve` and `status`. `on_change` hears of a release.
    pub fn open(mut config: Config, data_dir: &Path, on_change: impl Fn() + 'static) -> Result<Rc<Self>> {
        let (folder, claim) = places::claim(data_dir)?;
        (config.data_dir, config.confirmation_timeout) = (Some(folder), CONFIRMATION_TIME);
        config.quotas.confirmations = MOST_CONFIRMATIONS;
        config.roles = [(Origin::SELF.to_owned(), [Role::Confirmer, Role::Operator].into_iter().collect())].into();
        let (masker, (mail, mut inbox)) = (config.rules.masker().clone(), mpsc::unbounded_channel());
        let door = Door { service: Service::open(config)?, mail };
        let (operator, socket) = (door.connect()?, Listener::start(door.service.clone(), &places::new_socket()?)?);
        operator.ask::<Done>(&Request::Attend {})?;
        operator.ask::<Done>(&Request::Watch {})?;
        let (last_call, waiting) = Default::default();
        let gate = Rc::new(Self {
            door,
            masker,
            operator,
            last_call,
            waiting,
            socket: RefCell::new(Some(socket)),
            _claim: claim,
        });
        let weak = Rc::downgrade(&gate);
        tokio::task::spawn_local(async move {
            while let Some(((event, session), gate)) = inbox.recv().await.zip(weak.upgrade()) {
                match protocol::decode(&event) {
                    Ok(Event::Changed { .. }) => on_change(),
                    Ok(event) => gate.hear(event, session.and_then(|session| session.upgrade()).map(Connection)),
                    Err(_) => {}
                }
            }
        });
        Ok(gate)
    }

    fn hear(&self, event: Event, connection: Option<Connection>) {
        let mut waiting = self.waiting.borrow_mut();
        match event {
            Event::Confirm(asked) => {
                if let Some((_, stage)) = waiting.get(&asked.confirmation) {
                    stage.send_replace(Stage::Asked(Box::new(asked)));
                }
            }
            Event::Invoke(protocol::Invocation { invocation, .. }) => {
                waiting
                    .remove(&invocation)
                    .into_iter()
                    .for_each(|(_, stage)| drop(stage.send_replace(Stage::Settled(Ok(())))));
                let done = Request::Respond { invocation, result: Some("{}".to_owned()), error: None };
                connection.iter().for_each(|provider| drop(provider.ask::<Done>(&done)));
            }
            Event::Finished { call, outcome: Reply::Error(error) } => waiting.retain(|_, (number, stage)| {
                if *number == call {
                    stage.send_replace(Stage::Settled(Err(error.clone())));
                }
                *number != call
            }),
            _ => {}
        }
    }

    /// Decides on a call and logs it. None if it may go out now.
    pub fn check(&self, agent: &Connection, tool: &str, arguments: &str) -> Result<Option<Held>> {
        let number = self.last_call.replace(self.last_call.get() + 1);
        let accepted = lock(&agent.0).permit(number, tool, arguments)?;
        Ok(accepted.confirming.then(|| {
            let (report, stage) = watch::channel(Stage::Made);
            self.waiting.borrow_mut().insert(accepted.id, (number, report));
            Held { agent: agent.clone(), number, stage }
        }))
    }

    pub fn answer(&self, asked: Confirmation, verdict: Verdict) -> Result<()> {
        let Confirmation { confirmation, binding, .. } = asked;
        self.operator.ask::<Done>(&Request::Answer { confirmation, binding, verdict }).map(drop)
    }

    /// Ends every held call, and removes the socket.
    pub fn close(&self) {
        self.socket.take();
    }

    /// Whether `mcp-desc confirm` is running.
    pub fn is_attended(&self) -> bool {
        self.door.service.status().confirmers > 1
    }
}

impl Held {
    /// What to ask the user. None if the call was settled meanwhile.
    pub async fn question(&self) -> Option<Confirmation> {
        match &*self.stage.clone().wait_for(|stage| !matches!(stage, Stage::Made)).await.ok()? {
            Stage::Asked(asked) => Some((**asked).clone()),
            _ => None,
        }
    }

    pub fn verdict(&self) -> Option<Result<()>> {
        match &*self.stage.borrow() {
            Stage::Settled(verdict) => Some(verdict.clone()),
            _ => None,
        }
    }

    pub async fn settled(&self) -> Result<()> {
        let _ = self.stage.clone().wait_for(|stage| matches!(stage, Stage::Settled(_))).await;
        self.verdict().unwrap_or_else(|| Err(Error::failure("the gateway is stopping")))
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if self.verdict().is_none() {
            let _ = self.agent.ask::<Done>(&Request::Cancel { call: self.number });
        }
    }
}
