use super::Gate;
use crate::output::{say, Output};
use crate::source::Address;
use anyhow::{ensure, Result};
use mcp_desc_core::json::Json;
use mcp_desc_service::protocol::{Confirmation, Done, Event, Request, Verdict};
use mcp_desc_service::socket::Socket;
use mcp_desc_service::{sys, Client, Role};
use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver};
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

pub fn run(args: Args, out: &mut Output) -> Result<Gate> {
    ensure!(
        args.from_stdin || io::stdin().is_terminal(),
        "confirm takes its answers from a terminal; pass --from-stdin to script them"
    );
    let (events, inbox) = mpsc::channel();
    let transport = Arc::new(Socket(args.address.socket));
    let client = Client::with_events(transport, [Role::Confirmer].into_iter().collect(), move |_, event| {
        drop(events.send(event))
    })?;
    client.request::<Done>(&Request::Attend {})?;
    say!(out, "Waiting for calls to confirm. Ctrl-C leaves.");
    out.flush()?;
    let mut waiting = VecDeque::new();
    for _ in 0..args.count.unwrap_or(usize::MAX) {
        let asked = next(&inbox, &mut waiting)?;
        show(&asked, out)?;
        let Some(verdict) = ask(out)? else { break };
        match client.request::<Done>(&Request::Answer {
            confirmation: asked.confirmation,
            binding: asked.binding,
            verdict,
        }) {
            Ok(_) => say!(out, "{}", if verdict == Verdict::Deny { "Declined." } else { "Allowed." }),
            Err(error) => say!(out, "Not sent: {error}"),
        }
        out.flush()?;
    }
    Ok(Gate::Passed)
}

/// The oldest confirmation that still waits.
fn next(inbox: &Receiver<Event>, waiting: &mut VecDeque<Confirmation>) -> Result<Confirmation> {
    loop {
        let event = match inbox.try_recv() {
            Ok(event) => event,
            Err(_) => match waiting.pop_front() {
                Some(asked) => return Ok(asked),
                None => inbox.recv()?,
            },
        };
        match event {
            Event::Confirm(asked) => waiting.push_back(asked),
            Event::Settled { confirmation } => waiting.retain(|asked| asked.confirmation != confirmation),
            _ => {}
        }
    }
}

/// Arguments are shown whole, since the part left out could be the one that matters, and the tool is named after them.
fn show(asked: &Confirmation, out: &mut Output) -> Result<()> {
    say!(out);
    say!(out, "{} wants to call {} with:", asked.caller, asked.tool);
    match Json::parse(&asked.arguments) {
        Ok(arguments) if !arguments.members().is_empty() => {
            for (name, value) in arguments.members() {
                say!(out, "  {}: {value}", Json::from(name.as_str()));
            }
        }
        _ => say!(out, "  {}", asked.arguments),
    }
    say!(out, "{} is {}: {}", asked.tool, asked.effect.name(), asked.reasons.join("; "));
    Ok(())
}

/// None at the end of the input.
fn ask(out: &mut Output) -> Result<Option<Verdict>> {
    sys::discard_typed_input();
    loop {
        out.raw(b"Allow? [y] once, [t] this tool from now on, [s] this server for this session, [N] no: ")?;
        out.flush()?;
        let mut line = String::new();
        if io::stdin().read_line(&mut line)? == 0 {
            return Ok(None);
        }
        return Ok(Some(match line.trim().to_lowercase().as_str() {
            "y" | "yes" | "是" => Verdict::Once,
            "t" | "tool" => Verdict::Tool,
            "s" | "session" => Verdict::Session,
            "" | "n" | "no" | "否" => Verdict::Deny,
            _ => continue,
        }));
    }
}
