use super::Gate;
use crate::output::{brief, say, Output, Style};
use crate::source::Source;
use crate::tasks;
use anyhow::Result;
use mcp_desc_core::discover::View;
use mcp_desc_service::protocol::{Ranking, Request};
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("task").required(true).args(["query", "queries"]))]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    style: Style,
    /// The task, in English or Chinese
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    query: Option<String>,
    /// JSON Lines with a `query` on each
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    /// How many tools to give for each query
    #[arg(short, value_name = "N", default_value_t = View::DEFAULT_K)]
    k: usize,
    /// Only this server's tools
    #[arg(long, value_name = "NAME")]
    server: Option<String>,
}

#[derive(Serialize)]
struct Answer<'a> {
    query: &'a str,
    tools: Vec<&'a str>,
    relevance: Vec<f32>,
}

pub fn run(args: Args, out: &mut Output) -> Result<Gate> {
    let queries: Vec<_> = match &args.queries {
        Some(path) => tasks::read(path)?.into_iter().map(|task| task.query).collect(),
        None => args.query.into_iter().collect(),
    };
    let client = args.source.client()?;
    for query in &queries {
        let mut view = View::default();
        (view.query, view.k, view.server) = (Some(query.clone()), Some(args.k), args.server.clone());
        let Ranking { tools, .. } = client.request(&Request::TopK(view))?;
        if args.style.is_jsonl() {
            let (ids, relevance) = tools.iter().map(|tool| (tool.id.as_str(), tool.relevance)).unzip();
            out.object(&Answer { query, tools: ids, relevance })?;
            continue;
        }
        if queries.len() > 1 {
            say!(out, "{}", brief(query, 100));
        }
        let found: Vec<_> = tools.iter().filter(|tool| tool.relevance > 0.0 || query.trim().is_empty()).collect();
        if found.is_empty() && args.k > 0 {
            say!(out, "no tool matches the query");
        }
        for (rank, tool) in (1..).zip(found) {
            say!(out, "{rank:>3}. {}  (relevance {:.1}, overall {:.2})", tool.id, tool.relevance, tool.overall);
            say!(out, "     {}", brief(&tool.description, 100));
        }
    }
    Ok(Gate::Passed)
}
