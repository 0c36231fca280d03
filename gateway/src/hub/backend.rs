//! One server as the hub knows it, across its restarts.

use super::subscription::Subscription;
use crate::catalog::Entry;
use crate::gate::Connection;
use crate::rpc::Fault;
use crate::upstream::Link;
use crate::Server;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};
use tokio::sync::{watch, Mutex, Notify};

/// A server need not say when its tools change, so a client's request for a list this old has it fetched again.
const LIST_LIFE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(super) enum State {
    /// It is starting, or its tools are being registered. Calls wait.
    Busy,
    Up(Rc<Link>),
    /// Its last start failed, for this cause.
    Down(String),
}

#[derive(Default)]
pub(super) struct Tools {
    pub entries: Vec<Rc<Entry>>,
    pub served: Vec<(Rc<Entry>, String)>,
    pub withheld: Vec<String>,
    pub listed: Option<(mcp_desc_core::tool::Hash, Instant)>,
    pub provider: Option<Connection>,
}

pub struct Backend {
    pub place: usize,
    pub(super) server: Server,
    pub(super) state: watch::Sender<State>,
    /// The last link that was made, also while its tools are being listed.
    pub(super) latest: RefCell<Option<Rc<Link>>>,
    /// For legacy clients of an HTTP server that speaks both eras: unset until one comes, and none if it speaks one.
    pub(super) session: Mutex<Option<Option<Rc<Link>>>>,
    pub(super) tools: RefCell<Tools>,
    pub(super) is_registering: Cell<bool>,
    pub(super) first_failure: RefCell<Option<String>>,
    /// How many changes it has announced, and how many of them the last list covers.
    pub(super) announced: Cell<u64>,
    pub(super) fetched: watch::Sender<u64>,
    pub(super) refetch: Notify,
    subscribing: Mutex<()>,
    subscriptions: RefCell<HashMap<String, Weak<Subscription>>>,
}

impl Backend {
    pub(super) fn new(place: usize, server: Server) -> Rc<Self> {
        let (
            latest,
            session,
            tools,
            is_registering,
            first_failure,
            announced,
            fetched,
            refetch,
            subscribing,
            subscriptions,
        ) = Default::default();
        let state = watch::Sender::new(State::Busy);
        Rc::new(Self {
            place,
            server,
            state,
            latest,
            session,
            tools,
            is_registering,
            first_failure,
            announced,
            fetched,
            refetch,
            subscribing,
            subscriptions,
        })
    }

    pub fn name(&self) -> &str {
        &self.server.name
    }

    /// It has neither come up nor failed yet.
    pub(super) fn is_new(&self) -> bool {
        self.tools.borrow().listed.is_none() && self.first_failure.borrow().is_none()
    }

    pub(super) fn never_started(&self) -> Option<String> {
        self.first_failure.borrow().clone().filter(|_| self.tools.borrow().listed.is_none())
    }

    pub(super) fn is_stale(&self) -> bool {
        *self.fetched.borrow() < self.announced.get()
    }

    pub(super) fn mark_stale(&self) {
        self.announced.set(self.announced.get() + 1);
        self.refetch.notify_one();
    }

    /// Waits until the changes that the server has announced are known, so that no call is judged by an old definition.
    pub async fn current(&self, patience: Duration) -> Result<(), Fault> {
        let (announced, mut fetched) = (self.announced.get(), self.fetched.subscribe());
        if self.is_stale() && tokio::time::timeout(patience, fetched.wait_for(|&seen| seen >= announced)).await.is_err()
        {
            return Err(Fault::lost(format!("server {:?} has changed its tools and does not list them", self.name())));
        }
        self.ready().await.map(drop)
    }

    /// Whether it has a capability or, never having come up, may have it.
    pub fn may_have(&self, capability: &str) -> bool {
        self.latest.borrow().as_ref().is_none_or(|link| link.has(capability))
    }

    pub fn refresh_if_old(&self) {
        if self.tools.borrow().listed.is_some_and(|(_, at)| at.elapsed() > LIST_LIFE) {
            self.refetch.notify_one();
        }
    }

    /// Its link once hands are shaken, even while its tools are being listed.
    pub fn greeted(&self) -> Option<Rc<Link>> {
        self.latest.borrow().clone()
    }

    /// Its link if it is up, without waiting.
    pub fn up(&self) -> Option<Rc<Link>> {
        self.latest.borrow().clone().filter(|link| !link.has_ended() && self.tools.borrow().listed.is_some())
    }

    pub fn links(&self) -> Vec<Rc<Link>> {
        let session = self.session.try_lock().ok().and_then(|session| session.clone().flatten());
        self.latest.borrow().clone().into_iter().chain(session).collect()
    }

    /// Its link, once a start that is under way has ended.
    pub async fn ready(&self) -> Result<Rc<Link>, Fault> {
        let is_known = |state: &State| match state {
            State::Busy => false,
            State::Up(link) => !link.has_ended(),
            State::Down(_) => true,
        };
        match &*self.state.borrow() {
            State::Up(link) if !link.has_ended() => return Ok(link.clone()),
            _ => {}
        }
        match self.state.subscribe().wait_for(is_known).await.map(|state| state.clone()) {
            Ok(State::Up(link)) => Ok(link),
            Ok(State::Down(cause)) => {
                Err(Fault::lost(format!("server {:?} is down, and will be tried again: {cause}", self.name())))
            }
            _ => Err(Fault::lost("the gateway is stopping")),
        }
    }

    pub(super) async fn subscribe(&self, link: Rc<Link>, uri: &str) -> Result<Rc<dyn Any>, Fault> {
        // Two at once would leave one to unsubscribe the other.
        let _turn = self.subscribing.lock().await;
        if let Some(known) = self.subscriptions.borrow().get(uri).and_then(Weak::upgrade) {
            return Ok(known);
        }
        let made = Subscription::open(link, uri).await?;
        self.subscriptions.borrow_mut().retain(|_, subscription| subscription.strong_count() > 0);
        self.subscriptions.borrow_mut().insert(uri.to_owned(), Rc::downgrade(&made));
        Ok(made)
    }

    /// Moves the subscriptions whose link has ended to this one.
    pub(super) fn resubscribe(&self, link: &Rc<Link>) {
        self.subscriptions
            .borrow()
            .values()
            .filter_map(Weak::upgrade)
            .for_each(|subscription| subscription.renew(link));
    }
}
