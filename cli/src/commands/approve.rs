use super::Gate;
use crate::output::{say, Output};
use crate::source::Address;
use anyhow::Result;
use mcp_desc_service::protocol::{Approval, Approved, Request};

#[derive(clap::Args)]
pub struct Args {
    /// A tool's id, or a server's name for all its tools. The approval ends when a definition changes
    target: String,
    /// Only calls by this identity, such as uid:1001
    #[arg(long, value_name = "IDENTITY", conflicts_with_all = ["release", "revoke"])]
    caller: Option<String>,
    /// Show a withheld tool to agents. Its calls are still confirmed
    #[arg(long, conflicts_with = "revoke")]
    release: bool,
    /// Take back approvals and releases
    #[arg(long)]
    revoke: bool,
    #[command(flatten)]
    address: Address,
}

pub fn run(Args { target, caller, release, revoke, address }: Args, out: &mut Output) -> Result<Gate> {
    let approved: Approved =
        address.connect()?.request(&Request::Approve(Approval { target, caller, release, revoke }))?;
    let done = if revoke {
        "revoked"
    } else if release {
        "released"
    } else {
        "approved"
    };
    for id in approved.tools {
        say!(out, "{done} {id}");
    }
    Ok(Gate::Passed)
}
