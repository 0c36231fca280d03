//! Who is connected, and which calls are under way. Every method is quick, and none waits for anybody.

use crate::audit::{Audit, Entry};
use crate::caller::Caller;
use crate::protocol::{self, Confirmation, Event, Text};
use crate::quota::{Lease, Meter};
use crate::transport::EventSink;
use mcp_desc_core::registry::Hash;
use mcp_desc_core::{Error, Result};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// One connection.
#[derive(Clone)]
pub(crate) struct Peer {
    pub id: u64,
    pub caller: Caller,
    pub meter: Arc<Meter>,
    pub events: Arc<dyn EventSink>,
}

impl Peer {
    pub fn tell(&self, event: &Event) {
        self.events.send(protocol::encode(event));
    }
}

pub(super) struct Call {
    pub agent: Peer,
    /// The agent's own number for it.
    pub number: u64,
    pub tool: String,
    /// The definition and the owner that it was decided on.
    pub definition: Hash,
    pub owner: String,
    /// Masked and clipped, for the audit log.
    pub logged_arguments: String,
    pub timeout: Duration,
    pub deadline: Instant,
    pub stage: Stage,
    pub slot: Lease,
}

pub(super) enum Stage {
    Confirming { asked: Box<Confirmation>, arguments: String, _held: [Lease; 2] },
    Running { provider: Peer },
}

#[derive(Default)]
pub(super) struct Board {
    pub connections: usize,
    pub watchers: HashMap<u64, Peer>,
    pub confirmers: HashMap<u64, Peer>,
    pub providers: HashMap<String, Peer>,
    /// For each agent's connection, the definitions (with their server and owner) that it may call unasked.
    pub allowed: HashMap<u64, HashSet<(String, String, Hash)>>,
    /// By id, which sorts in the order that they were made.
    pub calls: BTreeMap<String, Call>,
    /// The digest that watchers last heard of.
    pub announced: String,
    /// When the timer will next wake, if it sleeps for a set time.
    pub alarm: Option<Instant>,
    pub release_table: Option<Instant>,
    pub has_timer: bool,
    pub closed: bool,
}

impl Call {
    pub fn entry<'a>(&'a self, id: &'a str, decision: &'a str, reason: &'a str) -> Entry<'a> {
        Entry {
            decision,
            caller: &self.agent.caller.identity,
            target: &self.tool,
            call: id,
            arguments: &self.logged_arguments,
            reason,
        }
    }

    pub fn is_confirming(&self) -> bool {
        matches!(self.stage, Stage::Confirming { .. })
    }

    /// The agent's quota is free again before it hears of the end.
    pub fn finish(self, outcome: Result<String>) {
        drop((self.slot, self.stage));
        self.agent.tell(&Event::Finished { call: self.number, outcome: outcome.map(|text| Text { text }).into() });
    }
}

impl Board {
    /// The confirmers that may answer for `agent`: never its own connection.
    pub fn confirmers_for<'a>(&'a self, agent: &'a Peer) -> impl Iterator<Item = &'a Peer> {
        self.confirmers.values().filter(move |confirmer| confirmer.id != agent.id)
    }

    /// Takes a call off the board, and tells whoever was working on it.
    pub fn withdraw(&mut self, id: &str) -> Option<Call> {
        let call = self.calls.remove(id)?;
        match &call.stage {
            Stage::Confirming { .. } => {
                let settled = Event::Settled { confirmation: id.to_owned() };
                self.confirmers_for(&call.agent).for_each(|confirmer| confirmer.tell(&settled));
            }
            Stage::Running { provider } => provider.tell(&Event::Cancelled { invocation: id.to_owned() }),
        }
        Some(call)
    }

    /// Ends each call for which `why` has a decision and an error. Returns how many there were.
    pub fn abort(&mut self, audit: &Audit, why: impl Fn(&Self, &Call) -> Option<(&'static str, Error)>) -> usize {
        let doomed: Vec<_> = self.calls.iter().filter_map(|(id, call)| Some((id.clone(), why(self, call)?))).collect();
        let count = doomed.len();
        for (id, (decision, error)) in doomed {
            let Some(call) = self.withdraw(&id) else { continue };
            audit.note(call.entry(&id, decision, &error.message));
            call.finish(Err(error));
        }
        count
    }
}
