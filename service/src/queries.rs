//! The requests that only read. Each works on one state of the registry, and takes no lock that a writer holds.

use crate::caller::{Caller, Role};
use crate::gate::{self, Gate};
use crate::protocol::{Change, Changes, Page, Ranked, Ranking, ServerStatus, Status};
use crate::registry::State;
use mcp_desc_core::discover::View;
use mcp_desc_core::guard::{Policy, Rules, Scope};
use mcp_desc_core::registry::{Record, Server};
use mcp_desc_core::tool::Tool;
use mcp_desc_core::Result;

const DEFAULT_PAGE: usize = 100;

/// A tool that `caller` may know of. A withheld one is for the operator's eyes only.
pub(crate) fn find<'a>(state: &'a State, caller: &Caller, id: &str) -> Result<(&'a Server, &'a Record)> {
    let (server, record) = state.catalog.snapshot().find(id)?;
    if record.is_withheld() && !caller.roles.has(Role::Operator) {
        return Err(gate::withheld(id));
    }
    Ok((server, record))
}

pub(crate) fn policy(state: &State, rules: &Rules, caller: &Caller, id: &str) -> Result<Policy> {
    find(state, caller, id).map(|(server, record)| gate::policy_for(rules, server, record, caller))
}

pub(crate) fn mask(state: &State, rules: &Rules, caller: &Caller, text: &str, tool: Option<&str>) -> Result<String> {
    match tool {
        Some(id) => rules.masker().mask_arguments(text, find(state, caller, id)?.1.policy(), Scope::All),
        None => rules.masker().mask(text),
    }
}

pub(crate) fn served(state: &State, id: &str) -> Result<String> {
    let (_, record) = state.catalog.snapshot().find(id)?;
    (!record.is_withheld()).then(|| record.served()).ok_or_else(|| gate::withheld(id))
}

pub(crate) fn page(state: &State, cursor: Option<&str>, limit: Option<usize>) -> Result<Page> {
    let (text, next) = state.catalog.page(cursor, limit.unwrap_or(DEFAULT_PAGE))?;
    Ok(Page { text, next_cursor: next.map(str::to_owned) })
}

pub(crate) fn top_k(state: &State, view: &View) -> Result<Ranking> {
    let ranked = state.catalog.top_k(view)?.into_iter().map(|hit| {
        let selection = hit.record.selection();
        Ranked {
            id: hit.record.id().to_owned(),
            description: if hit.is_summary { hit.record.summary() } else { selection.description.clone() },
            overall: selection.scores.overall,
            relevance: hit.relevance,
            is_summary: hit.is_summary,
            why: hit.why,
        }
    });
    Ok(Ranking { tools: ranked.collect() })
}

pub(crate) fn export(state: &State, server: &str) -> Result<String> {
    let records = state.catalog.snapshot().server(server)?.records();
    records.iter().map(|record| Ok(record.original()?.to_line() + "\n")).collect()
}

pub(crate) fn changes(state: &State) -> Changes {
    let change = |record: &Record| {
        let pinned = state.approvals(record.server())?.pin(record.name())?;
        Some(Change::new(record.id().to_owned(), Tool::diff(Some(&pinned), record.original().ok().as_ref())))
    };
    let mut tools: Vec<_> =
        state.catalog.snapshot().servers().flat_map(|server| server.records()).filter_map(change).collect();
    tools.sort_by(|a, b| a.tool.cmp(&b.tool));
    Changes { tools }
}

pub(crate) fn status(gate: &Gate) -> Status {
    let (state, activity) = (gate.registry.state(), gate.activity());
    let servers = state.catalog.snapshot().servers().map(|server| {
        let names = |test: &dyn Fn(&Record) -> bool| {
            server.records().iter().filter(|r| test(r)).map(|r| r.name().to_owned()).collect()
        };
        let approvals = state.approvals(server.name());
        ServerStatus {
            name: server.name().to_owned(),
            owner: server.origin().owner.to_owned(),
            tools: server.records().len(),
            online: activity.online.contains(server.name()),
            withheld: names(&Record::is_withheld),
            approved: names(&|record| approvals.is_some_and(|approvals| approvals.allows_anyone(record.hash()))),
            changed: names(&|record| approvals.is_some_and(|approvals| approvals.has_changed(record.name()))),
        }
    });
    Status {
        version: mcp_desc_core::VERSION.to_owned(),
        digest: state.catalog.digest().to_owned(),
        servers: servers.collect(),
        connections: activity.connections,
        confirmers: activity.confirmers,
        confirming: activity.confirming,
        running: activity.running,
        damaged: gate.registry.damaged(),
    }
}
