//! The service, and one caller's session with it: where each request meets its role check and its handler.

use crate::audit::Entry;
use crate::caller::{Caller, Role, Roles};
use crate::config::Config;
use crate::gate::{Gate, Peer, Way};
use crate::protocol::{self, Accepted, Done, Reply, Request, Size, Status, Text, Welcome};
use crate::quota::{Lease, Meters, Quotas, Resource};
use crate::transport::EventSink;
use crate::{catch_panic, changes, queries};
use mcp_desc_core::{Error, Result};
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::Arc;

/// A running service. Clones share it, and it stops when the last clone and session are gone.
#[derive(Clone)]
pub struct Service(Arc<Shared>);

struct Shared {
    gate: Arc<Gate>,
    roles: BTreeMap<String, Roles>,
    quotas: Quotas,
    meters: Meters,
    sessions: AtomicU64,
}

/// One connection of one caller. Dropping it ends the calls that depend on it.
pub struct Session {
    service: Service,
    peer: Peer,
    greeted: bool,
    _slot: Lease,
}

impl Service {
    /// Loads and analyses what the config and the store hold.
    pub fn open(config: Config) -> Result<Self> {
        let (roles, quotas) = (config.roles.clone(), config.quotas);
        let gate = Arc::new(Gate::open(config)?);
        Ok(Self(Arc::new(Shared { gate, roles, quotas, meters: Meters::default(), sessions: AtomicU64::new(0) })))
    }

    /// The roles that the config gives an identity, for transports whose platform has no permissions.
    pub fn roles_of(&self, identity: &str) -> Roles {
        self.0.roles.get(identity).copied().unwrap_or_default()
    }

    /// Opens a session for a caller that the transport has identified.
    pub fn connect(&self, caller: Caller, events: Arc<dyn EventSink>) -> Result<Session> {
        if caller.roles == Roles::default() {
            return Err(Error::denied(format!("{} holds no role on this service", caller.identity)));
        }
        let meter = self.0.meters.of(&caller.identity, self.0.quotas);
        let slot = meter.take(Resource::Connections, 1)?;
        let peer = Peer { id: self.0.sessions.fetch_add(1, Ordering::Relaxed), caller, meter, events };
        self.0.gate.join();
        Ok(Session { service: self.clone(), peer, greeted: false, _slot: slot })
    }

    /// The service's state, as the operator sees it.
    pub fn status(&self) -> Status {
        queries::status(&self.0.gate)
    }

    /// Whether nobody would notice if it stopped: no call is under way, and no client serves, attends or watches.
    pub fn is_idle(&self) -> bool {
        self.0.gate.is_idle()
    }

    /// Ends every call with an error that says why, and refuses new ones.
    pub fn stop(&self) {
        self.0.gate.close();
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.gate.close();
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.service.0.gate.leave(self.peer.id);
    }
}

/// Tells the gate of a search when that has ended, however long it took.
struct Searched(Arc<Gate>);

impl Drop for Searched {
    fn drop(&mut self) {
        self.0.note_search();
    }
}

fn reply(answer: impl Serialize) -> Vec<u8> {
    protocol::encode(&Reply::Ok(answer))
}

fn text(text: String) -> Vec<u8> {
    reply(Text { text })
}

fn done((): ()) -> Vec<u8> {
    reply(Done {})
}

/// The roles of which a request needs one.
fn needs(request: &Request) -> &'static [Role] {
    use Request::*;
    match request {
        Hello { .. } | Mask { tool: None, .. } => &[Role::Agent, Role::Provider, Role::Confirmer, Role::Operator],
        Register(_) | Respond { .. } => &[Role::Provider],
        Remove { .. } => &[Role::Provider, Role::Operator],
        Select { .. }
        | Policy { .. }
        | Mask { .. }
        | TopK(_)
        | Estimate { .. }
        | Payload { .. }
        | List { .. }
        | Get { .. }
        | Watch {} => &[Role::Agent, Role::Operator],
        Call { .. } | Cancel { .. } => &[Role::Agent],
        Attend {} | Answer { .. } => &[Role::Confirmer],
        Approve(_) | Export { .. } | Changes {} | Status {} => &[Role::Operator],
    }
}

impl Session {
    /// Counts bytes that the transport is about to buffer against the caller's quota.
    pub fn reserve(&self, bytes: usize) -> Result<Lease> {
        self.peer.meter.take(Resource::BufferedBytes, bytes)
    }

    /// Answers one request. Whatever the bytes are, the answer is a well-formed reply.
    pub fn handle(&mut self, request: &[u8]) -> Vec<u8> {
        catch_panic(|| self.answer(protocol::decode(request)?)).unwrap_or_else(protocol::encode_error)
    }

    /// For the gateway, which relays calls itself: a `call` request that invokes the provider only after a confirmation.
    #[doc(hidden)]
    pub fn permit(&self, call: u64, tool: &str, arguments: &str) -> Result<Accepted> {
        self.peer.caller.require(&[Role::Agent])?;
        catch_panic(|| self.service.0.gate.call(&self.peer, call, tool, arguments, Way::Own))
    }

    fn greet(&mut self, version: u32, roles: Option<Roles>) -> Result<Vec<u8>> {
        if version == 0 || self.greeted {
            return Err(Error::invalid("hello is said once, with a protocol version from 1"));
        }
        self.greeted = true;
        let caller = &mut self.peer.caller;
        caller.roles = caller.roles.and(roles.unwrap_or(Roles::ALL));
        Ok(reply(Welcome {
            version: version.min(protocol::VERSION),
            identity: caller.identity.clone(),
            roles: caller.roles,
        }))
    }

    fn admit(&self, request: &Request) -> Result<()> {
        if !self.greeted && !matches!(request, Request::Hello { .. }) {
            return Err(Error::invalid("the first request must be hello"));
        }
        let allowed = self.peer.caller.require(needs(request));
        if let (Err(error), Request::Call { tool: target, .. } | Request::Answer { confirmation: target, .. }) =
            (&allowed, request)
        {
            let caller = &self.peer.caller.identity;
            self.service.0.gate.audit.note(Entry {
                decision: "refused",
                caller,
                target,
                reason: &error.message,
                ..Entry::default()
            });
        }
        allowed
    }

    fn answer(&mut self, request: Request) -> Result<Vec<u8>> {
        self.admit(&request)?;
        let (gate, peer, caller) = (&self.service.0.gate, &self.peer, &self.peer.caller);
        let (state, rules) = (gate.registry.state(), &gate.registry.rules);
        let is_search = matches!(&request, Request::TopK(view) | Request::Estimate { view, .. } | Request::Payload { view, .. } if view.query.is_some());
        let _searched = is_search.then(|| Searched(gate.clone()));
        match request {
            Request::Hello { version, roles } => self.greet(version, roles),
            Request::Register(registration) => changes::register(gate, peer, &registration).map(reply),
            Request::Remove { server } => changes::remove(gate, peer, &server).map(done),
            Request::Select { tool } => {
                queries::find(&state, caller, &tool).map(|(_, record)| reply(record.selection()))
            }
            Request::Policy { tool } => queries::policy(&state, rules, caller, &tool).map(reply),
            Request::Mask { text: plain, tool } => {
                queries::mask(&state, rules, caller, &plain, tool.as_deref()).map(text)
            }
            Request::TopK(view) => queries::top_k(&state, &view).map(reply),
            Request::Estimate { mode, view } => {
                state.catalog.estimate(mode, &view).map(|bytes| reply(Size { bytes: bytes as u64 }))
            }
            Request::Payload { mode, view } => state.catalog.payload(mode, &view).map(text),
            Request::List { cursor, limit } => queries::page(&state, cursor.as_deref(), limit).map(reply),
            Request::Get { tool } => queries::served(&state, &tool).map(text),
            Request::Watch {} => {
                gate.watch(peer);
                Ok(done(()))
            }
            Request::Call { call, tool, arguments, timeout_ms } => {
                gate.call(peer, call, &tool, &arguments, Way::Provider { timeout_ms }).map(reply)
            }
            Request::Cancel { call } => gate.cancel(peer, call).map(done),
            Request::Respond { invocation, result, error } => gate.respond(peer, &invocation, result, error).map(done),
            Request::Attend {} => {
                gate.attend(peer);
                Ok(done(()))
            }
            Request::Answer { confirmation, binding, verdict } => {
                gate.answer(peer, &confirmation, &binding, verdict).map(done)
            }
            Request::Approve(approval) => changes::approve(gate, peer, &approval).map(reply),
            Request::Export { server } => queries::export(&state, &server).map(text),
            Request::Changes {} => Ok(reply(queries::changes(&state))),
            Request::Status {} => Ok(reply(queries::status(gate))),
        }
    }
}
