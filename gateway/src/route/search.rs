//! The three fixed tools that stand for all others in search mode.

use crate::catalog::Entry;
use crate::hub::Hub;
use crate::rpc::{self, json, tool_text, Object};
use mcp_desc_core::discover::{estimate_tokens, Mode, View};
use mcp_desc_core::tool::SERVER_KEY;
use mcp_desc_service::protocol::{Ranked, Ranking, Request, Text};
use serde_json::json;

pub const SEARCH: &str = "search_tools";
pub const DESCRIBE: &str = "describe_tool";
const CALL: &str = "call_tool";
pub const NAMES: [&str; 3] = [SEARCH, DESCRIBE, CALL];
pub const INSTRUCTIONS: &str =
    "There are more tools than are listed. Find them with search_tools, and run them with call_tool.";
const DEFAULT_COUNT: usize = 5;
const MOST_COUNT: usize = 50;

/// It depends only on the config, so it never breaks a prompt cache.
pub fn tools(hub: &Hub) -> String {
    let servers = hub.backends.iter().map(|backend| backend.name()).collect::<Vec<_>>().join(", ");
    let name = json!({"type": "string", "description": "The tool's name, as search_tools gave it"});
    let reads = json!({"readOnlyHint": true, "openWorldHint": false});
    json(json!([
        {
            "name": SEARCH,
            "description": format!(
                "Finds the tools for a task among those of these servers: {servers:.600}. Use it before you conclude that \
                 no tool can do something. Returns the best matches with their input schemas, to run with call_tool; \
                 when space is short, later ones are only summaries."
            ),
            "inputSchema": {"type": "object", "required": ["query"], "properties": {
                "query": {"type": "string", "description": "The task in English or Chinese, such as \"find the failing build, then open an issue\""},
                "limit": {"type": "integer", "minimum": 1, "maximum": MOST_COUNT, "default": DEFAULT_COUNT, "description": "How many tools to return"},
                "server": {"type": "string", "description": "Search only this server"},
            }},
            "annotations": reads,
        },
        {
            "name": DESCRIBE,
            "description": "Returns one tool's full definition. Use it when search_tools gave only a summary of the tool that you need.",
            "inputSchema": {"type": "object", "required": ["name"], "properties": {"name": name}},
            "annotations": reads,
        },
        {
            "name": CALL,
            "description": "Runs a tool that search_tools found, and returns its result. A tool that changes something may \
                need the user's confirmation first. Arguments that break its schema return an error that says how to correct them.",
            "inputSchema": {"type": "object", "required": ["name"], "properties": {
                "name": name,
                "arguments": {"type": "object", "additionalProperties": true, "description": "As the tool's input schema has them"},
            }},
        },
    ]))
}

/// The related tools that clients may see. The service also ranks denied ones, and those of servers that are not up.
fn related(hub: &Hub, view: &mut View, count: usize) -> mcp_desc_core::Result<Vec<Ranked>> {
    let catalog = hub.catalog();
    let is_browsing = view.query.as_ref().is_none_or(|query| query.trim().is_empty());
    let mut k = 2 * count;
    loop {
        view.k = Some(k);
        let ranked = hub.gate.operator.ask::<Ranking>(&Request::TopK(view.clone()))?.tools;
        let related: Vec<_> = ranked.into_iter().filter(|tool| tool.relevance > 0.0 || is_browsing).collect();
        let is_all = related.len() < k;
        let visible: Vec<_> =
            related.into_iter().filter(|tool| catalog.served(&tool.id).is_some()).take(count).collect();
        if is_all || visible.len() == count {
            return Ok(visible);
        }
        k *= 4;
    }
}

pub fn search(hub: &Hub, arguments: &Object) -> String {
    let mut view = View::default();
    (view.query, view.server) = (arguments.text("query"), arguments.text("server").filter(|name| !name.is_empty()));
    if view.query.is_none() {
        return tool_text("search_tools needs a `query`: the task, in a few words.", true);
    }
    let count = arguments.read("limit").unwrap_or(DEFAULT_COUNT).clamp(1, MOST_COUNT);
    let found = related(hub, &mut view, count).and_then(|tools| {
        view.among = Some(tools.into_iter().map(|tool| tool.id).collect());
        fitted(hub, view)
    });
    match found {
        Ok(Some(text)) => tool_text(&text, false),
        Ok(None) => tool_text(&format!("None of the {} tools matches; try other words.", hub.catalog().len()), false),
        Err(error) => tool_text(&format!("The search failed: {error}."), true),
    }
}

/// The payload under public names. These may be longer than ids, so the budget is checked on the text that goes out.
fn fitted(hub: &Hub, mut view: View) -> mcp_desc_core::Result<Option<String>> {
    let (catalog, budget) = (hub.catalog(), hub.options.budget);
    let Some(first) = view.among.as_ref().and_then(|ids| ids.first()).cloned() else { return Ok(None) };
    let rename = |text: &str| {
        let mut tool = Object::parse(text)?;
        let id = tool.take("id").and_then(|id| serde_json::from_str(&id).ok()).or_else(|| {
            let tagged =
                tool.edit_meta(|meta| meta.take(SERVER_KEY)).and_then(|tag| serde_json::from_str::<String>(&tag).ok());
            Some(format!("{}/{}", tagged.as_deref().or(first.split('/').next())?, tool.text("name")?))
        })?;
        Some(tool.with("name", json(&catalog.served(&id)?.0)).to_string())
    };
    let mut allowed = budget;
    loop {
        view.max_tokens = Some(allowed);
        let payload = hub.gate.operator.ask::<Text>(&Request::Payload { mode: Mode::TopK, view: view.clone() })?.text;
        let mut answer = Object::default();
        for (key, list) in Object::parse(&payload).unwrap_or_default().members() {
            answer.set(key, rpc::array(rpc::items(list).unwrap_or_default().into_iter().filter_map(rename)));
        }
        let text = answer.to_string();
        match estimate_tokens(&text).saturating_sub(budget) {
            0 => return Ok(Some(text)),
            excess => allowed = allowed.saturating_sub(excess),
        }
    }
}

pub fn describe(hub: &Hub, entry: &Entry) -> String {
    match hub.catalog().served(&entry.id) {
        Some((_, definition)) => tool_text(definition, false),
        None => tool_text(&format!("{} is not available.", entry.name), true),
    }
}

/// What to say of a name that no tool has.
pub fn unknown(hub: &Hub, name: &str) -> String {
    let (catalog, mut view) = (hub.catalog(), View::default());
    view.query = Some(format!("{name:.200}"));
    let near = related(hub, &mut view, 3).unwrap_or_default();
    let names: Vec<_> = near.iter().filter_map(|tool| Some(catalog.served(&tool.id)?.0.as_str())).collect();
    let advice = if names.is_empty() { String::new() } else { format!("; the nearest are {}", names.join(", ")) };
    format!("Unknown tool: {name:.200}{advice}")
}
