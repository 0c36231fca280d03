//! The wire protocol: JSON requests, replies and events, the same on every transport.
//!
//! Users' JSON (tools, arguments, results) travels as strings, so that no number is rounded and no key dropped on
//! the way. Within a version, messages and fields may be added; readers skip the fields and events they do not know.

use crate::caller::Roles;
use mcp_desc_core::discover::{Mode, View};
use mcp_desc_core::guard::Effect;
use mcp_desc_core::tool::{Difference, Supplied};
use mcp_desc_core::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The newest version of the protocol.
pub const VERSION: u32 = 1;

/// What a client asks. `docs/protocol.md` gives each request's fields, roles and answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Request {
    /// The first request. `roles` can only narrow what the transport gave. Answer: [`Welcome`].
    Hello { version: u32, roles: Option<Roles> },
    /// Answer: [`Registered`].
    Register(Registration),
    /// Answer: [`Done`].
    Remove { server: String },
    /// Answer: [`Selection`](mcp_desc_core::improve::Selection).
    Select { tool: String },
    /// Answer: [`Policy`](mcp_desc_core::guard::Policy).
    Policy { tool: String },
    /// With `tool`, the text is that tool's arguments. Answer: [`Text`].
    Mask { text: String, tool: Option<String> },
    /// Answer: [`Ranking`].
    TopK(View),
    /// Answer: [`Size`].
    Estimate {
        mode: Mode,
        #[serde(default)]
        view: View,
    },
    /// Answer: [`Text`].
    Payload {
        mode: Mode,
        #[serde(default)]
        view: View,
    },
    /// One page of served tools. Answer: [`Page`].
    List { cursor: Option<String>, limit: Option<usize> },
    /// One served tool. Answer: [`Text`].
    Get { tool: String },
    /// Asks for [`Event::Changed`], now and after each change. Answer: [`Done`].
    Watch {},
    /// `call` is the client's own number for it. Answer: [`Accepted`], and in the end [`Event::Finished`].
    Call { call: u64, tool: String, arguments: String, timeout_ms: Option<u32> },
    /// Answer: [`Done`].
    Cancel { call: u64 },
    /// A provider's outcome of an [`Event::Invoke`]: an MCP result, or why there is none. Answer: [`Done`].
    Respond { invocation: String, result: Option<String>, error: Option<String> },
    /// Asks for [`Event::Confirm`], for the calls that wait now and those to come. Answer: [`Done`].
    Attend {},
    /// `binding` is that of the [`Confirmation`] that the user saw. Answer: [`Done`].
    Answer { confirmation: String, binding: String, verdict: Verdict },
    /// Answer: [`Approved`].
    Approve(Approval),
    /// A server's tools as registered, one to a line, withheld ones too. Answer: [`Text`].
    Export { server: String },
    /// The tools that differ from their pins. Answer: [`Changes`].
    Changes {},
    /// Answer: [`Status`].
    Status {},
}

/// Tools to register. Each server in them is replaced whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Registration {
    /// The text of a tool file.
    pub tools: String,
    /// The server of every tool, whatever the text says.
    pub server: Option<String>,
    /// Without `server`: the server of tools that name none.
    pub default_server: Option<String>,
    /// Candidates and scores, by tool name or id.
    pub supplied: BTreeMap<String, Supplied>,
    /// Send the calls to this connection. The tools must then be of one server.
    pub serve: bool,
}

/// An operator's word on a tool or a server, pinned to the definitions as they are now.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Approval {
    /// A tool's id, or a server's name.
    pub target: String,
    /// Whose calls need no confirmation. Everyone's if unset.
    pub caller: Option<String>,
    /// Show withheld tools to agents instead. Their calls are still confirmed.
    pub release: bool,
    /// Take back all approvals and releases of the target instead.
    pub revoke: bool,
    /// Only take the definitions as they are now for the pins, and allow nothing.
    pub pin: bool,
}

/// A confirmer's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The call does not go out.
    Deny,
    /// This call only.
    Once,
    /// This tool, for this caller, until its definition changes.
    Tool,
    /// This server's tools as they are now, until the agent disconnects.
    Session,
}

/// What the service tells a client unasked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// To a watcher: what is served has changed.
    Changed { digest: String },
    /// To an agent: its call has ended, with an MCP result or an error.
    Finished { call: u64, outcome: Reply<Text> },
    /// To a provider: a call has passed the gate.
    Invoke(Invocation),
    /// To a provider: nobody waits for this invocation any more.
    Cancelled { invocation: String },
    /// To a provider: its server was removed, or redefined or taken over by another connection. It gets no more calls.
    Dismissed { server: String },
    /// To a confirmer: a call waits for the user.
    Confirm(Confirmation),
    /// To a confirmer: this confirmation was answered, expired or withdrawn.
    Settled { confirmation: String },
}

/// A call for a provider to carry out.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Invocation {
    /// What to quote in the response.
    pub invocation: String,
    /// The tool's server.
    pub server: String,
    /// The tool's name.
    pub name: String,
    /// A JSON object.
    pub arguments: String,
    /// The agent's identity.
    pub caller: String,
}

/// A call that waits for the user.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Confirmation {
    /// What to quote in the answer.
    pub confirmation: String,
    /// A hash of the caller, the definition and the canonical arguments, to quote in the answer too.
    pub binding: String,
    /// The tool's id.
    pub tool: String,
    /// The agent's identity.
    pub caller: String,
    /// The arguments, with only credentials hidden.
    pub arguments: String,
    /// What the call does.
    pub effect: Effect,
    /// Why it needs confirmation.
    pub reasons: Vec<String>,
    /// How long it waits, from when it was first asked.
    pub expires_in_ms: u64,
}

/// An answer or an error.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply<T> {
    /// The request's answer.
    Ok(T),
    /// Why there is none.
    Error(Error),
}

/// An answer with nothing to say.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Done {}

/// The answer to [`Request::Hello`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Welcome {
    /// The version that both sides speak.
    pub version: u32,
    /// Who the service takes the client for.
    pub identity: String,
    /// What the connection may do.
    pub roles: Roles,
}

/// The answer to [`Request::Register`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Registered {
    /// The servers that were registered.
    pub servers: Vec<String>,
    /// The ids of their tools, in the order given.
    pub tools: Vec<String>,
    /// Those of `tools` that are withheld.
    pub withheld: Vec<String>,
    /// The registry's digest now.
    pub digest: String,
}

/// An answer that is a text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Text {
    /// The text.
    pub text: String,
}

/// The answer to [`Request::List`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Page {
    /// A `tools/list` result.
    pub text: String,
    /// The cursor of the next page, unless this is the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

/// The answer to [`Request::Estimate`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Size {
    /// The payload's exact size.
    pub bytes: u64,
}

/// The answer to [`Request::TopK`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ranking {
    /// Best first.
    pub tools: Vec<Ranked>,
}

/// One tool of a [`Ranking`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ranked {
    /// `server/name`.
    pub id: String,
    /// The served description, or its first line if `is_summary`.
    pub description: String,
    /// Its overall score.
    pub overall: f64,
    /// How well it fits the query; 0 if it has nothing to do with it.
    pub relevance: f32,
    /// Whether the budget has room only for its summary.
    #[serde(default)]
    pub is_summary: bool,
    /// Why it ranks where it does, if that was asked.
    #[serde(default)]
    pub why: Vec<String>,
}

/// The answer to [`Request::Call`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Accepted {
    /// The id that its confirmation, its invocation and the audit log have.
    #[serde(default)]
    pub id: String,
    /// Whether the call waits for the user first.
    pub confirming: bool,
    /// The longest that it can take to end.
    pub within_ms: u64,
}

/// The answer to [`Request::Approve`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Approved {
    /// The ids of the tools that it covered.
    pub tools: Vec<String>,
}

/// The answer to [`Request::Changes`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Changes {
    /// Sorted by id.
    pub tools: Vec<Change>,
}

/// How one tool has changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// Its id.
    pub tool: String,
    /// Each value that differs.
    pub differences: Vec<Difference>,
}

impl Change {
    /// The change of a tool by its id.
    pub fn new(tool: String, differences: Vec<Difference>) -> Self {
        Self { tool, differences }
    }
}

/// The answer to [`Request::Status`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Status {
    /// The service's release.
    pub version: String,
    /// The registry's digest.
    pub digest: String,
    /// Sorted by name.
    pub servers: Vec<ServerStatus>,
    /// Open connections.
    pub connections: usize,
    /// Those that attend to confirmations.
    pub confirmers: usize,
    /// Calls that wait for the user.
    pub confirming: usize,
    /// Calls that wait for a provider.
    pub running: usize,
    /// Stored files that were set aside as damaged.
    pub damaged: Vec<String>,
}

/// One server of a [`Status`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ServerStatus {
    /// Its name.
    pub name: String,
    /// The identity that registered it.
    pub owner: String,
    /// How many tools it has.
    pub tools: usize,
    /// Whether a provider is connected to take its calls.
    pub online: bool,
    /// The names of its withheld tools.
    pub withheld: Vec<String>,
    /// The names of the tools that some caller may call without confirmation.
    pub approved: Vec<String>,
    /// The names of the tools that differ from their pins.
    #[serde(default)]
    pub changed: Vec<String>,
}

impl Status {
    /// The status for people, with every control character escaped.
    pub fn lines(&self) -> Vec<String> {
        let Self { version, digest, connections, confirmers, confirming, running, .. } = self;
        let mut lines = vec![
            format!("mcp_desc_stack {version}, digest {digest}"),
            format!("connections: {connections}, of which confirmers: {confirmers}"),
            format!("calls waiting for the user: {confirming}, for a provider: {running}"),
            format!(
                "servers: {}, tools: {}",
                self.servers.len(),
                self.servers.iter().map(|server| server.tools).sum::<usize>()
            ),
        ];
        for ServerStatus { name, owner, tools, online, withheld, approved, changed } in &self.servers {
            lines.push(format!(
                "  {name}: owner {owner}, tools: {tools}, {}",
                if *online { "online" } else { "no provider" }
            ));
            let lists = [("withheld", withheld), ("approved", approved), ("changed", changed)]
                .into_iter()
                .filter(|(_, names)| !names.is_empty());
            lines.extend(lists.map(|(label, names)| format!("    {label}: {}", names.join(", "))));
        }
        lines.extend(self.damaged.iter().map(|path| format!("set aside as damaged: {path}")));
        lines.iter().map(|line| mcp_desc_core::json::escape_line(line).into_owned()).collect()
    }
}

impl<T> From<Result<T>> for Reply<T> {
    fn from(result: Result<T>) -> Self {
        result.map_or_else(Self::Error, Self::Ok)
    }
}

impl<T> From<Reply<T>> for Result<T> {
    fn from(reply: Reply<T>) -> Self {
        match reply {
            Reply::Ok(answer) => Ok(answer),
            Reply::Error(error) => Err(error),
        }
    }
}

/// A message's bytes.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(1024);
    serde_json::to_writer(&mut bytes, message).expect("messages have only string keys, and a Vec takes any write");
    bytes
}

/// The bytes of a reply that is an error.
pub fn encode_error(error: Error) -> Vec<u8> {
    encode(&Reply::<Done>::Error(error))
}

/// Reads a message.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    // Checking the encoding once is faster than once for each string.
    let text = std::str::from_utf8(bytes).map_err(|_| Error::invalid("the message is not UTF-8"))?;
    serde_json::from_str(text).map_err(|error| {
        let cause: String = error.to_string().chars().take(200).collect();
        Error::malformed(format!("the message is not one of protocol version {VERSION}: {cause}"))
    })
}
