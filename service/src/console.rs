//! The reference confirmer: it asks on standard output, and takes the answer from standard input.

use crate::protocol::{Confirmation, Done, Event, Request, Verdict};
use crate::{sys, Client, Role, Transport};
use mcp_desc_core::json::{escape_line, Json};
use mcp_desc_core::{Error, Result};
use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver};
use std::sync::Arc;

/// Asks about up to `count` calls, or until the input ends. Unless `scripted`, the input must be a terminal.
pub fn confirm(transport: Arc<dyn Transport>, count: usize, scripted: bool) -> Result<()> {
    if !scripted && !io::stdin().is_terminal() {
        return Err(Error::invalid("confirm takes its answers from a terminal; pass --from-stdin to script them"));
    }
    let (events, inbox) = mpsc::channel();
    let client = Client::with_events(transport, [Role::Confirmer].into_iter().collect(), move |_, event| {
        drop(events.send(event))
    })?;
    client.request::<Done>(&Request::Attend {})?;
    say("Waiting for calls to confirm. Ctrl-C leaves.", "\n")?;
    let mut waiting = VecDeque::new();
    for asked in std::iter::from_fn(|| next(&inbox, &mut waiting)).take(count) {
        show(&asked)?;
        let Some(verdict) = ask()? else { break };
        match client.request::<Done>(&Request::Answer {
            confirmation: asked.confirmation,
            binding: asked.binding,
            verdict,
        }) {
            Ok(_) => say(if verdict == Verdict::Deny { "Declined." } else { "Allowed." }, "\n")?,
            Err(error) => say(&format!("Not sent: {error}"), "\n")?,
        }
    }
    Ok(())
}

fn broken(error: io::Error) -> Error {
    Error::failure(format!("cannot reach the user: {error}"))
}

fn say(text: &str, end: &str) -> Result<()> {
    write!(io::stdout(), "{}{end}", escape_line(text)).and_then(|()| io::stdout().flush()).map_err(broken)
}

/// The oldest confirmation that still waits.
fn next(inbox: &Receiver<Event>, waiting: &mut VecDeque<Confirmation>) -> Option<Confirmation> {
    loop {
        let event = match inbox.try_recv() {
            Ok(event) => event,
            Err(_) if waiting.is_empty() => inbox.recv().ok()?,
            Err(_) => return waiting.pop_front(),
        };
        match event {
            Event::Confirm(asked) => waiting.push_back(asked),
            Event::Settled { confirmation } => waiting.retain(|asked| asked.confirmation != confirmation),
            _ => {}
        }
    }
}

/// Arguments are shown whole, since the part left out could be the one that matters, and the tool is named after them.
fn show(asked: &Confirmation) -> Result<()> {
    say("", "\n")?;
    say(&format!("{} wants to call {} with:", asked.caller, asked.tool), "\n")?;
    match Json::parse(&asked.arguments) {
        Ok(arguments) if !arguments.members().is_empty() => {
            arguments
                .members()
                .iter()
                .try_for_each(|(name, value)| say(&format!("  {}: {value}", Json::from(name.as_str())), "\n"))?;
        }
        _ => say(&format!("  {}", asked.arguments), "\n")?,
    }
    say(&format!("{} is {}: {}", asked.tool, asked.effect.name(), asked.reasons.join("; ")), "\n")
}

/// None at the end of the input.
fn ask() -> Result<Option<Verdict>> {
    sys::discard_typed_input();
    loop {
        say("Allow? [y] once, [t] this tool from now on, [s] this server for this session, [N] no:", " ")?;
        let mut line = String::new();
        if io::stdin().read_line(&mut line).map_err(broken)? == 0 {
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
