//! `mcp-desc`: a thin command line over the core and the service.
#![forbid(unsafe_code)]

mod commands;
mod output;
mod source;

use clap::{Parser, Subcommand};
use commands::*;
use mcp_desc_core::json;
use std::io::{self, Write};
use std::process::ExitCode;

/// Scores, improves, ranks, gates and masks MCP tool descriptions.
///
/// Exit status: 0 on success, 1 for a failed gate, 2 for an error.
#[derive(Parser)]
#[command(name = "mcp-desc", version = mcp_desc_core::VERSION)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Score each description and list its faults
    Lint(lint::Args),
    /// Summarise quality before and after, payload sizes and policies
    Report(report::Args),
    /// Write the tools back with the selected descriptions
    Improve(improve::Args),
    /// Show how each tool may be called, and why
    Policy(policy::Args),
    /// Find the best tools for a task
    Search(search::Args),
    /// Print what an agent would be sent, or only its size
    Payload(payload::Args),
    /// Hide secrets and personal data in a text
    Mask(mask::Args),
    /// Run the service on a Unix socket
    Daemon(daemon::Args),
    /// Register a file's tools with the service
    Register(register::Args),
    /// Remove a server from the service
    Remove(remove::Args),
    /// Call a tool through the gate
    Call(call::Args),
    /// Answer confirmations as they come
    Confirm(confirm::Args),
    /// Allow a tool or a server ahead of time, or release a withheld tool
    Approve(approve::Args),
    /// Show the service's state
    Status(status::Args),
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let is_daemon = matches!(command, Command::Daemon(_));
    mcp_desc_service::logging::to_stderr(
        "mcp-desc",
        if is_daemon { log::LevelFilter::Info } else { log::LevelFilter::Warn },
    );
    let mut out = output::Output::stdout();
    let outcome = match command {
        Command::Lint(args) => lint::run(args, &mut out),
        Command::Report(args) => report::run(args, &mut out),
        Command::Improve(args) => improve::run(args, &mut out),
        Command::Policy(args) => policy::run(args, &mut out),
        Command::Search(args) => search::run(args, &mut out),
        Command::Payload(args) => payload::run(args, &mut out),
        Command::Mask(args) => mask::run(args, &mut out),
        Command::Daemon(args) => daemon::run(args),
        Command::Register(args) => register::run(args, &mut out),
        Command::Remove(args) => remove::run(args, &mut out),
        Command::Call(args) => call::run(args, &mut out),
        Command::Confirm(args) => confirm::run(args),
        Command::Approve(args) => approve::run(args, &mut out),
        Command::Status(args) => status::run(args, &mut out),
    };
    match outcome.and_then(|gate| out.flush().map(|()| gate)) {
        Ok(Gate::Passed) => ExitCode::SUCCESS,
        Ok(Gate::Failed) => ExitCode::from(1),
        Err(error) => {
            let _ = writeln!(io::stderr(), "mcp-desc: {}", json::escape_line(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}
