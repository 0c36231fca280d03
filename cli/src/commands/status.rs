use super::Gate;
use crate::output::{say, Output, Style};
use crate::source::Address;
use anyhow::Result;
use mcp_desc_service::protocol::{Request, Status};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    address: Address,
    #[command(flatten)]
    style: Style,
}

pub fn run(args: Args, out: &mut Output) -> Result<Gate> {
    let status: Status = args.address.connect()?.request(&Request::Status {})?;
    if args.style.is_jsonl() {
        out.object(&status)?;
    } else {
        for line in status.lines() {
            say!(out, "{line}");
        }
    }
    Ok(Gate::Passed)
}
