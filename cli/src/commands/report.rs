use super::Gate;
use crate::output::{count, say, Output, Style};
use crate::source::Source;
use anyhow::Result;
use mcp_desc_core::discover::{Mode, View};
use mcp_desc_core::guard::{Effect, Policy};
use mcp_desc_core::improve::{Selection, Source as Author};
use mcp_desc_core::smell::{self, Scores, Smell};
use mcp_desc_core::tool::{self, Dimensions, Tool};
use mcp_desc_service::protocol::{Request, Size};
use mcp_desc_service::Client;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    style: Style,
    /// How many tools the top-k payload holds
    #[arg(short, value_name = "N", default_value_t = View::DEFAULT_K)]
    k: usize,
}

#[derive(Serialize)]
struct Report {
    tools: usize,
    servers: usize,
    /// How many tools have each smell.
    smells: BTreeMap<String, usize>,
    tools_with_a_smell: usize,
    rewritten: usize,
    /// Candidates that lost to the original.
    rejected: usize,
    before: Side,
    after: Side,
    payload_bytes: BTreeMap<&'static str, u64>,
    k: usize,
    effects: BTreeMap<&'static str, usize>,
    sensitive: usize,
    requires_user_confirmation: usize,
    poisoned: usize,
}

#[derive(Serialize)]
struct Side {
    scores: Scores,
    risk_proxy: f64,
    description_bytes: usize,
}

pub fn run(args: Args, out: &mut Output) -> Result<Gate> {
    let tools = args.source.load()?.tools;
    let report = Report::of(&tools, &args.source.client_for(tools.clone())?, args.k)?;
    if args.style.is_jsonl() {
        out.object(&report)?;
    } else {
        report.print(out)?;
    }
    Ok(Gate::Passed)
}

impl Side {
    fn of(selections: &[Selection], part: fn(&Selection) -> (&Scores, &String)) -> Self {
        let scores = Scores::mean(selections.iter().map(|selection| part(selection).0));
        let risk_proxy = if selections.is_empty() { 0.0 } else { scores.risk_proxy() };
        Self { scores, risk_proxy, description_bytes: selections.iter().map(|selection| part(selection).1.len()).sum() }
    }
}

fn tally<T>(items: &[T], test: impl Fn(&T) -> bool) -> usize {
    items.iter().filter(|item| test(item)).count()
}

impl Report {
    fn of(tools: &[Tool], client: &Client, k: usize) -> Result<Self> {
        let assessments = smell::lint(tools);
        let selections: Vec<Selection> =
            tools.iter().map(|tool| client.request(&Request::Select { tool: tool.id() })).collect::<Result<_, _>>()?;
        let policies: Vec<Policy> =
            tools.iter().map(|tool| client.request(&Request::Policy { tool: tool.id() })).collect::<Result<_, _>>()?;
        let mut view = View::default();
        view.k = Some(k);
        let size =
            |(name, mode)| Ok((name, client.request::<Size>(&Request::Estimate { mode, view: view.clone() })?.bytes));
        Ok(Self {
            tools: tools.len(),
            servers: tool::group(tools).len(),
            smells: Smell::ALL
                .iter()
                .map(|smell| (format!("{smell:?}"), tally(&assessments, |a| a.smells.contains(smell))))
                .collect(),
            tools_with_a_smell: tally(&assessments, |assessment| !assessment.smells.is_empty()),
            rewritten: tally(&selections, |selection| selection.source != Author::Original),
            rejected: tally(&selections, |selection| selection.rejected.is_some()),
            before: Side::of(&selections, |selection| (&selection.original_scores, &selection.original)),
            after: Side::of(&selections, |selection| (&selection.scores, &selection.description)),
            payload_bytes: Mode::ALL.into_iter().map(size).collect::<Result<_>>()?,
            k,
            effects: Effect::ALL
                .iter()
                .map(|&(name, effect)| (name, tally(&policies, |policy| policy.effect == effect)))
                .collect(),
            sensitive: tally(&policies, |policy| policy.sensitive),
            requires_user_confirmation: tally(&policies, |policy| policy.requires_user_confirmation),
            poisoned: tally(&policies, |policy| policy.poisoned),
        })
    }

    fn print(&self, out: &mut Output) -> Result<()> {
        say!(out, "{} on {}", count(self.tools, "tool"), count(self.servers, "server"));
        if self.tools == 0 {
            return Ok(());
        }
        let share = |out: &mut Output, label: &str, number: usize| {
            out.line(format_args!("  {label:<26}{number:>9} {:>7.1}%", 100.0 * number as f64 / self.tools as f64))
        };
        say!(out);
        say!(out, "Smells");
        for smell in Smell::ALL {
            share(out, &format!("{smell:?} {}", smell.label()), self.smells[&format!("{smell:?}")])?;
        }
        share(out, "any", self.tools_with_a_smell)?;
        self.print_scores(out)?;
        say!(out);
        say!(out, "{:<28}{:>9} {:>8}", "Payloads", "bytes", "of raw");
        for (name, mode) in Mode::ALL {
            let (bytes, label) = (
                self.payload_bytes[name],
                if mode == Mode::TopK { format!("top-k (k = {})", self.k) } else { name.to_owned() },
            );
            say!(out, "  {label:<26}{bytes:>9} {:>7.1}%", 100.0 * bytes as f64 / self.payload_bytes["raw"] as f64);
        }
        say!(out);
        say!(out, "Policies");
        Effect::ALL.iter().try_for_each(|(name, _)| share(out, name, self.effects[name]))?;
        share(out, "sensitive", self.sensitive)?;
        share(out, "need confirmation", self.requires_user_confirmation)?;
        share(out, "poisoned", self.poisoned)
    }

    fn print_scores(&self, out: &mut Output) -> Result<()> {
        let (before, after) = (&self.before, &self.after);
        say!(out);
        say!(out, "{:<28}{:>9} {:>8} {:>8}", "Scores, by this linter", "before", "after", "change");
        let five = Dimensions::NAMES
            .into_iter()
            .zip(before.scores.dimensions().values().into_iter().zip(after.scores.dimensions().values()));
        let more = [
            ("overall", (before.scores.overall, after.scores.overall)),
            ("invalid-call risk proxy", (before.risk_proxy, after.risk_proxy)),
        ];
        let change = |from: f64, to: f64| {
            if from > 0.0 {
                format!("{:+.1}%", 100.0 * (to / from - 1.0))
            } else {
                "-".to_owned()
            }
        };
        for (name, (from, to)) in five.chain(more) {
            say!(out, "  {name:<26}{from:>9.3} {to:>8.3} {:>8}", change(from, to));
        }
        let (from, to) = (before.description_bytes, after.description_bytes);
        say!(out, "  {:<26}{from:>9} {to:>8} {:>8}", "description bytes", change(from as f64, to as f64));
        say!(
            out,
            "  {} replaced; {} lost to the original",
            count(self.rewritten, "description"),
            count(self.rejected, "candidate")
        );
        Ok(())
    }
}
