//! Calls: the decision, the wait for the user, and the way to the provider and back.

mod board;
mod confirm;
mod decision;
mod presence;
mod timer;

pub(crate) use board::Peer;
pub(crate) use decision::{policy_for, withheld};

use crate::audit::{self, Audit, Entry};
use crate::config::Config;
use crate::lock;
use crate::protocol::{Accepted, Confirmation, Event, Invocation};
use crate::quota::Resource;
use crate::registry::Registry;
use board::{Board, Call, Stage};
use decision::{decide, Decision};
use mcp_desc_core::guard::Scope;
use mcp_desc_core::json::Json;
use mcp_desc_core::registry::{Hash, Record, Server};
use mcp_desc_core::{tool, Error, Result};
use std::hash::{BuildHasher, Hasher};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const CHANGED: &str = "its definition has changed since it was pinned";

pub(crate) struct Gate {
    pub registry: Registry,
    pub audit: Audit,
    call_timeout: Duration,
    confirmation_timeout: Duration,
    /// Starts each id, so that none from before a restart can be mistaken for a new one.
    run: u64,
    made: AtomicU64,
    /// It has a data folder, and so is meant to run for long.
    is_resident: bool,
    holds_table: AtomicBool,
    board: Mutex<Board>,
    wake: Condvar,
    timer: Mutex<Option<JoinHandle<()>>>,
}

impl Gate {
    pub fn open(config: Config) -> Result<Self> {
        let (call_timeout, confirmation_timeout) = (config.call_timeout, config.confirmation_timeout);
        let audit = Audit::new(config.data_dir.as_deref(), config.audit_bytes);
        let is_resident = config.data_dir.is_some();
        let registry = Registry::open(config)?;
        let board = Mutex::new(Board { announced: registry.state().catalog.digest().to_owned(), ..Board::default() });
        let run = std::collections::hash_map::RandomState::new().build_hasher().finish();
        Ok(Self {
            registry,
            audit,
            call_timeout,
            confirmation_timeout,
            run,
            made: AtomicU64::new(0),
            is_resident,
            holds_table: AtomicBool::new(false),
            board,
            wake: Condvar::new(),
            timer: Mutex::new(None),
        })
    }

    /// Starts a call. It is refused here and now, or ends later in an [`Event::Finished`].
    pub fn call(
        self: &Arc<Self>,
        agent: &Peer,
        number: u64,
        tool: &str,
        arguments: &str,
        way: Way,
    ) -> Result<Accepted> {
        let state = self.registry.state();
        let id = format!("{:016x}-{:08x}", self.run, self.made.fetch_add(1, Ordering::Relaxed));
        let mut logged = String::new();
        let started = parse_arguments(arguments).and_then(|arguments| {
            let (masker, text) = (self.registry.rules.masker(), arguments.to_string());
            let masked = match state.catalog.snapshot().find(tool) {
                Ok((_, record)) => masker.mask_arguments(&text, record.policy(), Scope::All)?,
                Err(_) => masker.mask(&text)?,
            };
            logged = audit::clip(&masked).to_owned();
            let decision = decide(&self.registry, &state, &agent.caller, tool)?;
            let question = decision.policy.requires_user_confirmation && !decision.approved;
            let question = question.then(|| self.question(&id, agent, &decision, &arguments, &text)).transpose()?;
            self.start(Start { id: &id, agent, number, way, logged: &logged, arguments: text, question }, &decision)
        });
        if let Err(error) = &started {
            let caller = &agent.caller.identity;
            // The message of a syntax error may quote the arguments.
            let reason = if logged.is_empty() { "the arguments are not a valid JSON object" } else { &error.message };
            self.audit.note(Entry { decision: "refused", caller, target: tool, call: &id, arguments: &logged, reason });
        }
        started
    }

    fn question(
        &self,
        id: &str,
        agent: &Peer,
        decision: &Decision<'_>,
        arguments: &Json,
        text: &str,
    ) -> Result<Confirmation> {
        let (caller, tool) = (agent.caller.identity.clone(), decision.record.id().to_owned());
        let bound = [&caller, &tool, &decision.record.hash().to_string(), &arguments.canonical()];
        Ok(Confirmation {
            confirmation: id.to_owned(),
            binding: Hash::of(bound.map(|part| part.as_bytes())).to_string(),
            arguments: self.registry.rules.masker().mask_arguments(text, &decision.policy, Scope::Credentials)?,
            effect: decision.policy.effect,
            reasons: decision
                .changed
                .then(|| CHANGED.to_owned())
                .into_iter()
                .chain(decision.policy.reasons.clone())
                .collect(),
            expires_in_ms: self.confirmation_timeout.as_millis() as u64,
            tool,
            caller,
        })
    }

    fn start(self: &Arc<Self>, start: Start<'_>, decision: &Decision<'_>) -> Result<Accepted> {
        let Start { id, agent, number, way, logged, arguments, question } = start;
        let timeout = match way {
            Way::Provider { timeout_ms: Some(ms @ 1..) } => Duration::from_millis(ms.into()),
            _ => self.call_timeout,
        };
        let slot = agent.meter.take(Resource::Calls, 1)?;
        let mut board = lock(&self.board);
        if board.closed {
            return Err(stopping());
        }
        if board.calls.values().any(|call| call.agent.id == agent.id && call.number == number) {
            return Err(Error::invalid(format!("call {number} of this connection has not ended yet")));
        }
        let provider = provider_of(&board, decision.server)?;
        let mut call = Call {
            agent: agent.clone(),
            number,
            tool: decision.record.id().to_owned(),
            definition: *decision.record.hash(),
            owner: decision.server.origin().owner.to_owned(),
            logged_arguments: logged.to_owned(),
            timeout,
            deadline: Instant::now() + self.confirmation_timeout,
            stage: Stage::Running { provider: provider.clone() },
            slot,
        };
        let is_allowed = || {
            board.allowed.get(&agent.id).is_some_and(|all| all.contains(&allowance(decision.server, decision.record)))
        };
        let question = question.filter(|_| !is_allowed());
        let accepted = Accepted {
            id: id.to_owned(),
            confirming: question.is_some(),
            within_ms: timeout.as_millis() as u64 + question.as_ref().map_or(0, |asked| asked.expires_in_ms),
        };
        match question {
            Some(asked) => self.ask(&mut board, id, &mut call, asked, arguments)?,
            None => {
                if decision.policy.requires_user_confirmation {
                    self.audit.require(call.entry(id, "allowed", "the user approved it beforehand"))?;
                } else if decision.record.policy().requires_user_confirmation {
                    self.audit.require(call.entry(id, "allowed", "the operator's policy allows it"))?;
                } else {
                    // A full disk stops changes, but not harmless reads.
                    self.audit.note(call.entry(id, "read", ""));
                }
                if matches!(way, Way::Own) {
                    return Ok(accepted);
                }
                self.invoke(&mut board, id, &mut call, &provider, arguments)?;
            }
        }
        board.calls.insert(id.to_owned(), call);
        Ok(accepted)
    }

    fn ask(
        self: &Arc<Self>,
        board: &mut Board,
        id: &str,
        call: &mut Call,
        asked: Confirmation,
        arguments: String,
    ) -> Result<()> {
        self.watch_until(board, call.deadline)?;
        let confirmers: Vec<_> = board.confirmers_for(&call.agent).filter(|peer| !peer.events.is_backed_up()).collect();
        if confirmers.is_empty() {
            let why = asked.reasons.join("; ");
            // The reasons of a released tool quote its poison.
            let why = why.split("poisoned:").next().unwrap_or_default().trim_end_matches([';', ' ']);
            return Err(Error::denied(format!(
                "{} needs the user's confirmation ({why}), and no confirmer is connected",
                call.tool
            )));
        }
        let meter = &call.agent.meter;
        let held = [meter.take(Resource::Confirmations, 1)?, meter.take(Resource::BufferedBytes, arguments.len())?];
        self.audit.require(call.entry(id, "asked", ""))?;
        let event = Event::Confirm(asked.clone());
        confirmers.iter().for_each(|confirmer| confirmer.tell(&event));
        call.stage = Stage::Confirming { asked: Box::new(asked), arguments, _held: held };
        Ok(())
    }

    fn invoke(
        self: &Arc<Self>,
        board: &mut Board,
        id: &str,
        call: &mut Call,
        provider: &Peer,
        arguments: String,
    ) -> Result<()> {
        call.deadline = Instant::now() + call.timeout;
        self.watch_until(board, call.deadline)?;
        let (server, name) = tool::split_id(&call.tool)?;
        let caller = call.agent.caller.identity.clone();
        provider.tell(&Event::Invoke(Invocation {
            invocation: id.to_owned(),
            server: server.to_owned(),
            name: name.to_owned(),
            arguments,
            caller,
        }));
        Ok(())
    }

    /// Ends a call with its provider's outcome. A result that is not a JSON object fails both sides.
    pub fn respond(&self, provider: &Peer, id: &str, result: Option<String>, error: Option<String>) -> Result<()> {
        let is_object = |text: &str| {
            text.trim_start().starts_with('{') && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
        };
        let is_valid = result.as_deref().map_or(error.is_some(), is_object);
        let mut board = lock(&self.board);
        let is_theirs = |call: &Call| matches!(&call.stage, Stage::Running { provider: own } if own.id == provider.id);
        let call = board.calls.get(id).is_some_and(is_theirs).then(|| board.calls.remove(id)).flatten();
        drop(board);
        let call = call.ok_or_else(|| {
            Error::not_found("no such invocation waits for this provider; it may have timed out or been cancelled")
        })?;
        let invalid = "its result is not a JSON object";
        let failed = |cause: &str| Error::failure(format!("the provider of {} failed: {cause}", call.tool));
        let outcome = result.filter(|_| is_valid).ok_or_else(|| failed(error.as_deref().unwrap_or(invalid)));
        call.finish(outcome);
        is_valid
            .then_some(())
            .ok_or_else(|| Error::malformed("a response needs a result that is a JSON object, or an error"))
    }

    pub fn cancel(&self, agent: &Peer, number: u64) -> Result<()> {
        let cancelled = |call: &Call| ("cancelled", Error::failure(format!("the call of {} was cancelled", call.tool)));
        match lock(&self.board)
            .abort(&self.audit, |_, call| (call.agent.id == agent.id && call.number == number).then(|| cancelled(call)))
        {
            0 => Err(Error::not_found(format!("call {number} is not under way"))),
            _ => Ok(()),
        }
    }
}

/// How a call reaches its server.
#[derive(Clone, Copy)]
pub(crate) enum Way {
    Provider {
        timeout_ms: Option<u32>,
    },
    /// The caller takes it there itself, so one that needs no confirmation is over once it is logged.
    Own,
}

/// A call that has been decided on.
struct Start<'a> {
    id: &'a str,
    agent: &'a Peer,
    number: u64,
    way: Way,
    logged: &'a str,
    arguments: String,
    question: Option<Confirmation>,
}

/// The provider gets this value written anew, so it can read nothing in it that the gate did not.
fn parse_arguments(text: &str) -> Result<Json> {
    let arguments =
        Json::parse(if text.trim().is_empty() { "{}" } else { text }).map_err(|error| error.within("the arguments"))?;
    if !arguments.is_object() {
        return Err(Error::malformed(format!("the arguments must be an object, not {}", arguments.kind())));
    }
    Ok(arguments)
}

fn provider_of(board: &Board, server: &Server) -> Result<Peer> {
    let name = server.name();
    match board.providers.get(name).filter(|provider| provider.caller.identity == server.origin().owner) {
        Some(provider) if provider.events.is_backed_up() => {
            Err(Error::failure(format!("the provider of server {name:?} is not keeping up with its calls")))
        }
        Some(provider) => Ok(provider.clone()),
        None => Err(Error::failure(format!(
            "server {name:?} is registered, but no provider is connected to take its calls"
        ))),
    }
}

fn allowance(server: &Server, record: &Record) -> (String, String, Hash) {
    (server.name().to_owned(), server.origin().owner.to_owned(), *record.hash())
}

fn stopping() -> Error {
    Error::failure("the service is stopping")
}
