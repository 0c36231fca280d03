//! How good a description is, and why.
//!
//! Every tool starts at 3 in each dimension and loses points only through findings, so each lost point has a message
//! that says how to win it back. Credit goes to information that the agent did not have: a word counts once, and only
//! if it is not in the tool's name or schema and its sentence is about the tool. Padding therefore earns nothing.

mod cues;
mod reading;
mod rules;
mod scores;
mod siblings;
mod subject;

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
    pub message: String,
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
    pub(crate) use super::rules::{no_example, no_result, no_trigger, off_topic, side_effects};
}

/// Assesses each tool among the others of its server. The answers are in the order of `tools`.
pub fn lint(tools: &[Tool]) -> Vec<Assessment> {
    tool::by_server(tools, |server| {
        let siblings = Siblings::new(server);
        let each = server.iter().map(|tool| {
            let subject = Subject::new(tool, &siblings);
            assess(&subject, &Reading::new(&subject, tool.description()))
        });
        each.collect()
    })
}

pub(crate) fn assess(subject: &Subject<'_>, reading: &Reading<'_>) -> Assessment {
    let mut tally = scores::Tally::default();
    let mut findings = Vec::new();
    for rule in RULES {
        let Some(fault) = (rule.check)(subject, reading).filter(|fault| fault.degree > 0.0) else { continue };
        tally.charge(rule, fault.degree.min(1.0));
        findings.push(Finding {
            code: rule.code,
            rule: rule.name,
            severity: rule.severity,
            smell: rule.smell,
            message: fault.message,
            fix: rule.fix,
            span: fault.span.map(|span| [span.start, span.end]),
        });
    }
    tally.finish(findings)
}
