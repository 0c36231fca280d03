//! One file a command. Each has its `Args` and its `run`.

pub mod approve;
pub mod call;
pub mod confirm;
pub mod daemon;
pub mod eval;
pub mod explain;
pub mod improve;
pub mod judge;
pub mod lint;
pub mod mask;
pub mod payload;
pub mod policy;
pub mod register;
pub mod remove;
pub mod report;
pub mod search;
pub mod status;

use mcp_desc_core::tool::Tool;
use serde::Serialize;

/// How a command that ran to its end came out.
pub enum Gate {
    Passed,
    Failed,
}

/// One line of `--format jsonl`: a tool, and what the command says of it.
#[derive(Serialize)]
struct Row<'a, T> {
    server: &'a str,
    name: &'a str,
    #[serde(flatten)]
    about: T,
}

impl<'a, T> Row<'a, T> {
    fn new(tool: &'a Tool, about: T) -> Self {
        Self { server: tool.server(), name: tool.name(), about }
    }
}
