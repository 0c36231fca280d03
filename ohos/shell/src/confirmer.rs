//! `mcp_desc_confirmer`: the reference confirmer, in a device's shell. A product replaces it with a system dialog.
#![forbid(unsafe_code)]

use mcp_desc_client::SystemAbility;
use mcp_desc_core::{json, Error};
use std::process::ExitCode;
use std::sync::Arc;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let outcome = if arguments.is_empty() || arguments == ["--from-stdin"] {
        mcp_desc_service::console::confirm(Arc::new(SystemAbility), usize::MAX, !arguments.is_empty())
    } else {
        Err(Error::invalid("usage: mcp_desc_confirmer [--from-stdin]"))
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("mcp_desc_confirmer: {}", json::escape_line(&error.message));
    ExitCode::from(2)
}
