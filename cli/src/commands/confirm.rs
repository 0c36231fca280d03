use super::Gate;
use crate::source::Services;
use anyhow::Result;
use mcp_desc_service::socket::Socket;
use mcp_desc_service::{console, Transport};
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    services: Services,
    /// Leave after this many confirmations
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// Take answers from standard input even if it is no terminal
    #[arg(long)]
    from_stdin: bool,
}

pub fn run(args: Args) -> Result<Gate> {
    let count = args.count.unwrap_or(usize::MAX);
    if let Some(socket) = args.services.socket {
        console::confirm(Arc::new(Socket(socket)), count, args.from_stdin)?;
        return Ok(Gate::Passed);
    }
    let gateways = || {
        let named =
            |path: std::path::PathBuf| (path.display().to_string(), Arc::new(Socket(path)) as Arc<dyn Transport>);
        Ok(mcp_desc_gateway::running()?.into_iter().map(named).collect())
    };
    console::confirm_many(gateways, count, args.from_stdin)?;
    Ok(Gate::Passed)
}
