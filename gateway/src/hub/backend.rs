//! One server as the hub knows it, across its restarts.

use crate::catalog::Entry;
use crate::gate::Connection;
use crate::rpc::{json, Fault, Object};
use crate::upstream::{Call, Link};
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
    pub(super) stale: (Cell<bool>, Notify),
    subscriptions: RefCell<HashMap<String, Weak<Subscription>>>,
}

/// A subscription to one resource, which all clients that want it share.
struct Subscription {
    uri: String,
    /// A modern server's subscription is a request that stays open.
    held: RefCell<(Rc<Link>, Option<Call>)>,
}

impl Backend {
    pub(super) fn new(place: usize, server: Server) -> Rc<Self> {
        let (latest, session, tools, is_registering, first_failure, stale, subscriptions) = Default::default();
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
            stale,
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
        self.stale.0.get()
    }

    pub(super) fn mark_stale(&self) {
        self.stale.0.set(true);
        self.stale.1.notify_one();
    }

    pub fn refresh_if_old(&self) {
        if self.tools.borrow().listed.is_some_and(|(_, at)| at.elapsed() > LIST_LIFE) {
            self.mark_stale();
        }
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
        match self.state.subscribe().wait_for(is_known).await.map(|state| state.clone()) {
            Ok(State::Up(link)) => Ok(link),
            Ok(State::Down(cause)) => {
                Err(Fault::lost(format!("server {:?} is down, and will be tried again: {cause}", self.name())))
            }
            _ => Err(Fault::lost("the gateway is stopping")),
        }
    }

    pub(super) async fn subscribe(&self, link: Rc<Link>, uri: &str) -> Result<Rc<dyn Any>, Fault> {
        let known = || self.subscriptions.borrow().get(uri).and_then(Weak::upgrade);
        if let Some(known) = known() {
            return Ok(known);
        }
        let mut call = Some(begin_subscription(&link, uri));
        if let Some(mut call) = call.take_if(|_| !link.is_modern()) {
            call.outcome().await?;
        }
        let made =
            known().unwrap_or_else(|| Rc::new(Subscription { uri: uri.to_owned(), held: RefCell::new((link, call)) }));
        self.subscriptions.borrow_mut().retain(|_, subscription| subscription.strong_count() > 0);
        self.subscriptions.borrow_mut().insert(uri.to_owned(), Rc::downgrade(&made));
        Ok(made)
    }

    /// Moves the subscriptions whose link has ended to this one.
    pub(super) fn resubscribe(&self, link: &Rc<Link>) {
        for subscription in self.subscriptions.borrow().values().filter_map(Weak::upgrade) {
            if subscription.held.borrow().0.has_ended() {
                subscription.held.replace((link.clone(), Some(begin_subscription(link, &subscription.uri))));
            }
        }
    }
}

fn begin_subscription(link: &Rc<Link>, uri: &str) -> Call {
    if link.is_modern() {
        let filter = Object::default().with("resourceSubscriptions", json([uri]));
        return link.begin("subscriptions/listen", Object::default().with("notifications", filter));
    }
    link.begin("resources/subscribe", Object::default().with("uri", json(uri)))
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let link = &self.held.get_mut().0;
        if !link.is_modern() && !link.has_ended() {
            let mut call = link.begin("resources/unsubscribe", Object::default().with("uri", json(&self.uri)));
            tokio::task::spawn_local(async move { call.outcome().await });
        }
    }
}
