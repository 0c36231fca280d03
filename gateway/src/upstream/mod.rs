//! The gateway as a client of one server, over either transport and in either era.

mod child;
mod handshake;
mod http;
mod link;
mod salvage;
mod stream;

pub use handshake::connect;
pub use link::{Event, Link, Listener, Owed};

use crate::era::Terms;
use crate::rpc::{self, json, Fault, Object};
use crate::Server;
use mcp_desc_core::limits;
use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;

const MOST_PAGES: usize = 10_000;

/// The items under `key` on every page of a list, as JSON texts. None if the server does not know the method.
pub async fn list(link: &Rc<Link>, method: &str, key: &str) -> Result<Vec<String>, String> {
    let (mut items, mut bytes, mut cursors, mut params) = (Vec::new(), 0, HashSet::new(), Object::default());
    let is_undeclared =
        |fault: &Fault| fault.source == rpc::Source::Answer && !link.has(method.split('/').next().unwrap_or_default());
    loop {
        let page = match link.ask(method, params.clone()).await {
            Err(fault) if items.is_empty() && (fault.code() == rpc::METHOD_NOT_FOUND || is_undeclared(&fault)) => {
                return Ok(items)
            }
            other => other.map_err(|fault: Fault| format!("{method} failed: {}", fault.message()))?,
        };
        bytes += page.len();
        limits::check("its list", bytes, limits::FILE_BYTES).map_err(|error| error.message)?;
        let page = Object::parse(&page).unwrap_or_default();
        // Go writes an empty list as `null`.
        let listed = page
            .members()
            .find(|(name, _)| *name == key)
            .and_then(|(_, list)| rpc::items(if list == "null" { "[]" } else { list }));
        let listed = listed.ok_or_else(|| format!("its answer to {method} has no {key:?}"))?;
        items.extend(listed.into_iter().map(str::to_owned));
        let Some(cursor) = page.text("nextCursor") else { return Ok(items) };
        params.set("cursor", json(&cursor));
        if !cursors.insert(cursor) || cursors.len() > MOST_PAGES {
            return Err(format!("the pages of {method} never end: a cursor came twice, or there are more than 10,000"));
        }
    }
}

/// Runs `work` for at most `timeout`.
pub async fn within<T>(
    timeout: Duration,
    work: impl std::future::Future<Output = Result<T, String>>,
) -> Result<T, String> {
    let late = |_| Err(format!("it did not answer within {} s", timeout.as_secs_f32()));
    tokio::time::timeout(timeout, work).await.unwrap_or_else(late)
}

/// Connects only to list the tools.
pub async fn list_once(server: Server, timeout: Duration) -> Result<String, String> {
    let link = connect(&server, &Terms::own(), Rc::new(|_, _| ()), timeout).await?;
    let tools = within(timeout, list(&link, "tools/list", "tools")).await;
    link.stop().await;
    Ok(format!("{{\"tools\":[\n{}\n]}}\n", tools?.join(",\n")))
}
