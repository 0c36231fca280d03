use super::{Gate, Row};
use crate::output::{brief, count, say, Output, Style};
use crate::source::{Loaded, Source};
use anyhow::Result;
use mcp_desc_core::guard;
use mcp_desc_core::smell::{self, Assessment, Scores, Severity, RULES};
use serde::Serialize;
use std::mem::ManuallyDrop;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    style: Style,
    /// Also exit with 1 if a tool's overall score is under this (0 to 3); without it, only errors do
    #[arg(long, value_name = "SCORE", value_parser = score)]
    fail_under: Option<f64>,
}

#[derive(Serialize)]
struct About<'a> {
    #[serde(flatten)]
    assessment: &'a Assessment,
    sensitive: bool,
}

fn score(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|score| (0.0..=3.0).contains(score)).ok_or("a score is a number from 0 to 3")
}

pub fn run(args: Args, out: &mut Output) -> Result<Gate> {
    // Freeing these piece by piece would take a tenth of the run, just before the process ends anyway.
    let loaded = ManuallyDrop::new(args.source.load()?);
    let assessments = ManuallyDrop::new(smell::lint(&loaded.tools));
    if args.style.is_jsonl() {
        for (tool, assessment) in loaded.tools.iter().zip(assessments.iter()) {
            out.object(&Row::new(tool, About { assessment, sensitive: guard::is_sensitive(tool) }))?;
        }
    } else {
        list(&loaded, &assessments, out)?;
        summarise(&assessments, out)?;
    }
    let fails = |assessment: &Assessment| {
        args.fail_under.is_some_and(|least| assessment.scores.overall < least)
            || assessment.findings.iter().any(|finding| finding.severity == Severity::Error)
    };
    Ok(if assessments.iter().any(fails) { Gate::Failed } else { Gate::Passed })
}

fn list(loaded: &Loaded, assessments: &[Assessment], out: &mut Output) -> Result<()> {
    for ((tool, assessment), place) in loaded.tools.iter().zip(assessments).zip(loaded.places()) {
        let place = place.map(|place| format!("{place}: ")).unwrap_or_default();
        say!(out, "{place}{}  overall {:.2}, q {:.2}", tool.id(), assessment.scores.overall, assessment.q);
        let mut findings: Vec<_> = assessment.findings.iter().collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        for finding in findings {
            let quoted =
                finding.span.map(|[start, end]| format!(": \"{}\"", brief(&tool.description()[start..end], 50)));
            let severity = format!("{:?}", finding.severity).to_lowercase();
            say!(out, "  {severity:<7} {} {}{}", finding.code, finding.message, quoted.unwrap_or_default());
        }
        say!(out);
    }
    Ok(())
}

/// Each rule's fix is given once, with how often it is needed.
fn summarise(assessments: &[Assessment], out: &mut Output) -> Result<()> {
    let findings = || assessments.iter().flat_map(|assessment| &assessment.findings);
    for rule in RULES {
        let found = findings().filter(|finding| finding.code == rule.code).count();
        if found > 0 {
            say!(out, "{found:>6}  {} {:<23} {}", rule.code, rule.name, rule.fix);
        }
    }
    if assessments.is_empty() {
        say!(out, "0 tools");
        return Ok(());
    }
    let of = |severity, noun| count(findings().filter(|finding| finding.severity == severity).count(), noun);
    let (errors, warnings, notes) =
        (of(Severity::Error, "error"), of(Severity::Warning, "warning"), of(Severity::Note, "note"));
    let mean = Scores::mean(assessments.iter().map(|assessment| &assessment.scores)).overall;
    say!(out, "{}, mean overall {mean:.2} of 3: {errors}, {warnings}, {notes}", count(assessments.len(), "tool"));
    Ok(())
}
