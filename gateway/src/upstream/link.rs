//! One connection to a server: its requests under way, and who is to hear what the server says.
//!
//! Each request gets an id and a progress token of the link's own, so those of two clients can never meet.

use super::salvage::{self, Salvage};
use super::{child, http};
use crate::config::Reach;
use crate::era::{self, Terms};
use crate::mirror::{self, Mirror};
use crate::rpc::{self, Fault, Message, Object, Outcome};
use crate::Server;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::future::Future;
use std::rc::Rc;
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, watch};
use tokio::task::AbortHandle;

/// So many messages may wait for one call, and more notifications are dropped.
const MOST_WAITING: usize = 256;
/// A server may work on after a cancellation, so what it says for this long may still be about that call.
const AFTERMATH: Duration = Duration::from_secs(60);
const ABANDONED: &str = "the client gave up on the request that this was about";

/// What a server says besides an answer.
pub enum Event {
    Notification {
        method: String,
        params: Object,
    },
    /// To be answered with [`Link::answer_with`].
    Request {
        id: String,
        method: String,
        params: Object,
    },
}

/// Gets the events that belong to no call.
pub type Listener = Rc<dyn Fn(&Rc<Link>, Event)>;

/// What a server said of itself.
#[derive(Default)]
pub struct About {
    pub version: String,
    pub capabilities: Object,
    pub info: Option<String>,
    pub instructions: Option<String>,
}

pub(super) enum Wire {
    Child(Box<child::Child>),
    Http(Rc<http::Endpoint>),
}

pub struct Link {
    pub name: String,
    pub(super) about: OnceCell<About>,
    pub(super) wire: Wire,
    listener: Listener,
    last_id: Cell<u64>,
    pending: RefCell<BTreeMap<u64, Pending>>,
    /// The owners of cancelled calls that have not been answered.
    cancelled: RefCell<BTreeMap<u64, (u64, Instant)>>,
    /// The tasks that work on the server's own requests.
    answering: RefCell<HashMap<String, AbortHandle>>,
    /// Why it ended, once it has.
    ended: watch::Sender<Option<String>>,
    noise: Cell<u64>,
}

struct Pending {
    sender: mpsc::Sender<Result<Event, Outcome>>,
    /// The client that it is for; none for the gateway's own.
    owner: Option<u64>,
    can_be_asked: bool,
}

/// A request under way. Dropping it cancels the request.
pub struct Call {
    link: Rc<Link>,
    id: u64,
    receiver: mpsc::Receiver<Result<Event, Outcome>>,
    post: Option<AbortHandle>,
}

impl Link {
    pub(super) fn open(server: &Server, listener: Listener) -> Result<Rc<Self>, String> {
        let (wire, pipes) = match &server.reach {
            Reach::Command { words, variables, folder } => {
                let (child, pipes) = child::Child::start(words, variables, folder.as_deref())?;
                (Wire::Child(Box::new(child)), Some(pipes))
            }
            Reach::Url { url, headers } => (Wire::Http(Rc::new(http::Endpoint::new(url, headers)?)), None),
        };
        let (about, last_id, pending, cancelled, answering, ended, noise) = Default::default();
        let link = Rc::new(Self {
            name: server.name.clone(),
            about,
            wire,
            listener,
            last_id,
            pending,
            cancelled,
            answering,
            ended,
            noise,
        });
        pipes.into_iter().for_each(|pipes| pipes.attach(&link));
        Ok(link)
    }

    pub fn about(&self) -> &About {
        self.about.get_or_init(About::default)
    }

    pub fn is_modern(&self) -> bool {
        self.about().version == era::MODERN
    }

    pub fn is_http(&self) -> bool {
        matches!(self.wire, Wire::Http(_))
    }

    pub fn has(&self, capability: &str) -> bool {
        self.about().capabilities.has(capability)
    }

    /// Sends a request for a client. If it has a progress token, progress comes back with any token.
    pub fn call(self: &Rc<Self>, method: &str, params: Object, client: (u64, &Terms), mirrors: &[Mirror]) -> Call {
        self.start(method, params, (Some(client.0), client.1), self.is_modern(), mirrors)
    }

    /// Sends a request of the gateway's own.
    pub fn begin(self: &Rc<Self>, method: &str, params: Object) -> Call {
        self.start(method, params, (None, &Terms::own()), self.is_modern(), &[])
    }

    pub async fn ask(self: &Rc<Self>, method: &str, params: Object) -> Outcome {
        self.begin(method, params).outcome().await
    }

    pub(super) fn start(
        self: &Rc<Self>,
        method: &str,
        mut params: Object,
        (owner, terms): (Option<u64>, &Terms),
        is_modern: bool,
        mirrors: &[Mirror],
    ) -> Call {
        let id = self.last_id.replace(self.last_id.get() + 1) + 1;
        params.edit_meta(|meta| {
            terms.introduce(meta, is_modern);
            if meta.has("progressToken") {
                meta.set("progressToken", id);
            }
        });
        let (sender, receiver) = mpsc::channel(MOST_WAITING + 1);
        self.pending
            .borrow_mut()
            .insert(id, Pending { sender, owner, can_be_asked: era::INTERACTIVE.contains(&method) });
        let (text, mut post) = (rpc::request(id, method, &params), None);
        match &self.wire {
            _ if self.has_ended() => {
                self.finish(id, Err(Fault::unsent(format!("server {:?} has gone away", self.name))))
            }
            Wire::Child(child) => {
                if !child.send(text) {
                    self.finish(id, Err(Fault::unsent(format!("server {:?} does not read its input", self.name))));
                }
            }
            Wire::Http(endpoint) => {
                let mirrored = is_modern.then(|| mirror::write(method, &params, mirrors));
                post = Some(
                    tokio::task::spawn_local(endpoint.clone().request(self.clone(), id, text, mirrored)).abort_handle(),
                );
            }
        }
        Call { link: self.clone(), id, receiver, post }
    }

    /// Sends a notification or a response.
    pub fn tell(&self, text: String) {
        match &self.wire {
            Wire::Child(child) => drop(child.send(text)),
            Wire::Http(endpoint) => drop(tokio::task::spawn_local(endpoint.clone().tell(text))),
        }
    }

    /// Answers a request of the server's with the outcome of `work`, unless the server cancels it first.
    pub fn answer_with(self: &Rc<Self>, id: String, work: impl Future<Output = Outcome> + 'static) {
        if self.answering.borrow().len() >= MOST_WAITING {
            return self.refuse(&id, "too many requests wait");
        }
        let (link, key) = (self.clone(), id.clone());
        let task = tokio::task::spawn_local(async move {
            link.tell(rpc::response(&id, &work.await));
            link.answering.borrow_mut().remove(&id);
        });
        self.answering.borrow_mut().insert(key, task.abort_handle());
    }

    /// Takes one message, or a batch. `stream` is the request on whose HTTP response it came.
    pub(super) fn receive(self: &Rc<Self>, text: &str, stream: Option<u64>) {
        if let Some(batch) = text.starts_with('[').then(|| rpc::items(text)).flatten() {
            return batch.into_iter().filter(|item| !item.starts_with('[')).for_each(|item| self.receive(item, stream));
        }
        match Message::parse(text) {
            Ok(Message::Response { id, outcome }) => {
                let only =
                    || Some(self.pending.borrow()).filter(|all| all.len() == 1 && id == "null")?.keys().next().copied();
                let target = stream.or_else(|| id.trim_matches('"').parse().ok()).or_else(only);
                if let Some(id) = target {
                    self.finish(id, outcome);
                }
            }
            Ok(Message::Request { id, method, .. }) if method == "ping" => {
                self.tell(rpc::response(&id, &Ok("{}".into())))
            }
            Ok(Message::Request { id, method, params }) => self.deliver(stream, Event::Request { id, method, params }),
            Ok(Message::Notification { method, params }) => self.notice(method, params, stream),
            Err((_, fault)) => match salvage::of(text) {
                Salvage::Message(rest) => self.receive(rest, stream),
                Salvage::AnswerTo(id) => {
                    let cause = format!(
                        "server {:?} gave a broken answer, and may have done the work: {}",
                        self.name,
                        fault.message()
                    );
                    self.finish(stream.unwrap_or(id), Err(Fault::lost(cause)));
                }
                Salvage::Nothing => self.skip(text),
            },
        }
    }

    fn skip(&self, text: &str) {
        self.noise.set(self.noise.get() + 1);
        if self.noise.get() <= 3 || self.noise.get().is_power_of_two() && self.noise.get() > 1000 {
            log::warn!("server {:?} wrote what is no message, which was skipped: {text:.200}", self.name);
        }
    }

    fn notice(self: &Rc<Self>, method: String, params: Object, stream: Option<u64>) {
        match method.trim_start_matches("notifications/") {
            "cancelled" => {
                let task = params.get("requestId").and_then(|id| self.answering.borrow_mut().remove(id));
                task.iter().for_each(AbortHandle::abort);
            }
            "progress" => {
                let token = params.get("progressToken").and_then(|token| token.trim_matches('"').parse().ok());
                token.into_iter().for_each(|id| {
                    self.deliver(Some(id), Event::Notification { method: method.clone(), params: params.clone() })
                });
            }
            "subscriptions/acknowledged" => {}
            kind if kind.ends_with("/list_changed") || kind == "resources/updated" => {
                (self.listener)(self, Event::Notification { method, params })
            }
            _ => self.deliver(stream, Event::Notification { method, params }),
        }
    }

    /// On stdio nothing says which call an event is about. While two clients have calls under way it goes to neither,
    /// since it may hold the other's data.
    fn deliver(self: &Rc<Self>, call: Option<u64>, event: Event) {
        let pending = self.pending.borrow();
        let owned = || pending.values().filter(|pending| pending.owner.is_some());
        let (target, is_clear) = match call {
            Some(id) => (pending.get(&id).filter(|pending| pending.owner.is_some()), pending.contains_key(&id)),
            None => {
                let mut cancelled = self.cancelled.borrow_mut();
                cancelled.retain(|_, (_, at)| at.elapsed() < AFTERMATH);
                let mut owners =
                    owned().filter_map(|pending| pending.owner).chain(cancelled.values().map(|(owner, _)| *owner));
                let first = owners.next();
                (owned().max_by_key(|pending| pending.can_be_asked), owners.all(|other| Some(other) == first))
            }
        };
        let sender = target.map(|pending| pending.sender.clone());
        drop(pending);
        match (sender, event) {
            (None, event) if is_clear => (self.listener)(self, event),
            // The last place is kept for the answer.
            (Some(sender), event) if is_clear && sender.capacity() > 1 => drop(sender.try_send(Ok(event))),
            (_, Event::Request { id, .. }) => {
                self.refuse(&id, "the gateway cannot tell which of its clients this request is for")
            }
            _ => {}
        }
    }

    fn refuse(&self, id: &str, cause: &str) {
        self.tell(rpc::response(id, &Err(Fault::new(rpc::INTERNAL_ERROR, cause))));
    }

    pub(super) fn is_pending(&self, id: u64) -> bool {
        self.pending.borrow().contains_key(&id)
    }

    pub(super) fn finish(&self, id: u64, outcome: Outcome) {
        self.cancelled.borrow_mut().remove(&id);
        if let Some(pending) = self.pending.borrow_mut().remove(&id) {
            let _ = pending.sender.try_send(Err(outcome));
        }
    }

    pub fn has_ended(&self) -> bool {
        self.ended.borrow().is_some()
    }

    /// Waits for its end, and gives the cause.
    pub async fn ended(&self) -> String {
        self.ended.subscribe().wait_for(Option::is_some).await.ok().and_then(|cause| cause.clone()).unwrap_or_default()
    }

    /// Fails every request under way.
    pub(super) fn end(&self, cause: &str) {
        if !self.has_ended() {
            self.ended.send_replace(Some(cause.to_owned()));
        }
        let fault = Fault::lost(format!(
            "server {:?} went away before it answered, and may have done the work: {cause}",
            self.name
        ));
        self.pending.take().into_values().for_each(|pending| drop(pending.sender.try_send(Err(Err(fault.clone())))));
        self.answering.take().values().for_each(AbortHandle::abort);
    }

    /// Ends the session, or the server and all that it started.
    pub async fn stop(&self) {
        self.end("it was stopped");
        match &self.wire {
            Wire::Child(child) => child.stop().await,
            Wire::Http(endpoint) => endpoint.leave().await,
        }
    }
}

impl Call {
    /// The next event, or in the end the outcome.
    pub async fn next(&mut self) -> Result<Event, Outcome> {
        self.receiver.recv().await.unwrap_or_else(|| Err(Err(Fault::lost("the request has ended"))))
    }

    pub async fn outcome(&mut self) -> Outcome {
        loop {
            if let Err(outcome) = self.next().await {
                return outcome;
            }
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        while let Ok(Ok(event)) = self.receiver.try_recv() {
            if let Event::Request { id, .. } = event {
                self.link.refuse(&id, ABANDONED);
            }
        }
        let Some(pending) = self.link.pending.borrow_mut().remove(&self.id) else { return };
        let mut cancelled = self.link.cancelled.borrow_mut();
        cancelled.extend(pending.owner.map(|owner| (self.id, (owner, Instant::now()))));
        if cancelled.len() > MOST_WAITING {
            cancelled.pop_first();
        }
        // Over modern HTTP, to hang up is to cancel.
        self.post.iter().for_each(AbortHandle::abort);
        if self.link.about.get().is_some() && !(self.link.is_http() && self.link.is_modern()) {
            self.link.tell(rpc::cancellation(self.id));
        }
    }
}

/// A server's request that a call has taken on. If the call ends first, the server is told so.
pub struct Owed<'a>(pub &'a Link, pub Option<String>);

impl Owed<'_> {
    pub fn answer(mut self, outcome: &Outcome) {
        self.1.take().into_iter().for_each(|id| self.0.tell(rpc::response(&id, outcome)));
    }
}

impl Drop for Owed<'_> {
    fn drop(&mut self) {
        self.1.iter().for_each(|id| self.0.refuse(id, ABANDONED));
    }
}
