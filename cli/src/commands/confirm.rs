use super::Gate;
use crate::source::Address;
use anyhow::Result;
use mcp_desc_service::console;
use mcp_desc_service::socket::Socket;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    address: Address,
    /// Leave after this many confirmations
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// Take answers from standard input even if it is no terminal
    #[arg(long)]
    from_stdin: bool,
}

pub fn run(args: Args) -> Result<Gate> {
    console::confirm(Arc::new(Socket(args.address.socket)), args.count.unwrap_or(usize::MAX), args.from_stdin)?;
    Ok(Gate::Passed)
}
