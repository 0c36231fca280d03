//! How good a description is, and why.
//!
//! Every tool starts at 3 in each dimension and loses points only through findings, so each lost point has a message
//! that says how to win it back. Credit goes to information that the agent did not have: a word counts once, and only
//! if it is not in the tool's name or schema and its sentence is about the tool. Padding therefore earns nothing.

pub(crate) mod claims;
mod conventions;
mod cues;
mod reading;
mod rules;
mod scores;
mod siblings;
mod subject;

pub use crate::text::Language;
pub use conventions::CONVENTIONS;
pub(crate) use cues::Topic;
pub(crate) use reading::{Reading, Role};
pub use rules::{Rule, Severity, RULES};
pub use scores::{Scores, Smell};
pub(crate) use siblings::Siblings;
pub(crate) use subject::Subject;

use crate::tool::{self, Tool};
use serde::Serialize;

/// One fault of a description.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's stable code, such as `D003`.
    pub code: &'static str,
    /// The rule's name, such as `vague-intent`.
    pub rule: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// The smell that it counts towards.
    pub smell: Smell,
    /// What is wrong.
    pub message: std::borrow::Cow<'static, str>,
    /// How to mend it.
    pub fix: &'static str,
    /// The bytes of the description at fault, as start and end. None if the fault is that something is missing.
    pub span: Option<[usize; 2]>,
}

/// The verdict on one description.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Assessment {
    /// The five dimensions and their mean.
    pub scores: Scores,
    /// C1 to C6, each from 0 to 3, in the order of [`Smell::ALL`].
    pub components: [f64; 6],
    /// The weighted mean of the components, from 0 to 1.
    pub q: f64,
    /// The smells whose component is under 2.
    pub smells: Vec<Smell>,
    /// What cost it points.
    pub findings: Vec<Finding>,
}

impl Assessment {
    pub(crate) fn has(&self, rule: &Rule) -> bool {
        self.findings.iter().any(|finding| finding.code == rule.code)
    }
}

pub(crate) mod rule {
    //! The rules by name, for the rewriter.
    pub(crate) use super::rules::{
        indistinct, no_constraints, no_example, no_result, no_trigger, off_topic, side_effects,
    };
}

/// How to lint.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The language of messages.
    pub language: Language,
    /// Whether to check the [`CONVENTIONS`] too.
    pub conventions: bool,
}

/// Assesses each tool among the others of its server. The answers are in the order of `tools`.
pub fn lint(tools: &[Tool], options: Options) -> Vec<Assessment> {
    tool::by_server(tools, |server| {
        let siblings = Siblings::new(server);
        let each = server.iter().map(|tool| {
            let subject = Subject { language: options.language, ..Subject::new(tool, &siblings) };
            let conventions = if options.conventions { CONVENTIONS } else { &[] };
            assess_by(RULES.iter().chain(conventions), &subject, &Reading::new(&subject, tool.description()))
        });
        let mut assessments: Vec<_> = each.collect();
        keep_first(&mut assessments, &rules::injected::RULE, options.language);
        assessments
    })
}

/// Leaves a server one finding of a rule, with a count of the others.
fn keep_first(assessments: &mut [Assessment], rule: &Rule, language: Language) {
    let mut holders = assessments.iter_mut().filter(|assessment| assessment.has(rule));
    let Some(first) =
        holders.next().and_then(|holder| holder.findings.iter_mut().find(|found| found.code == rule.code))
    else {
        return;
    };
    let mut others = 0;
    for holder in holders {
        holder.findings.retain(|finding| finding.code != rule.code);
        others += 1;
    }
    if others > 0 {
        first.message.to_mut().push_str(&language.pick([
            format!("; so in {others} more of this server's tools"),
            format!("；本服务器另有 {others} 个工具如此"),
        ]));
    }
}

pub(crate) fn assess(subject: &Subject<'_>, reading: &Reading<'_>) -> Assessment {
    assess_by(RULES.iter(), subject, reading)
}

fn assess_by<'r>(rules: impl Iterator<Item = &'r Rule>, subject: &Subject<'_>, reading: &Reading<'_>) -> Assessment {
    let mut tally = scores::Tally::default();
    let mut findings = Vec::with_capacity(6);
    for rule in rules {
        let Some(fault) = (rule.check)(subject, reading).filter(|fault| fault.degree > 0.0) else { continue };
        tally.charge(rule, fault.degree.min(1.0));
        findings.push(Finding {
            code: rule.code,
            rule: rule.name,
            severity: rule.severity,
            smell: rule.smell,
            message: fault.message(subject.language),
            fix: subject.language.pick(rule.fix),
            span: fault.span.map(|span| [span.start, span.end]),
        });
    }
    tally.finish(findings)
}
