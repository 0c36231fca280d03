//! No word on when to pick this tool. "Use this tool when needed" does not count.

use super::{Fault, Rule, Severity};
use crate::smell::Topic;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D004",
    name: "no-trigger",
    severity: Severity::Note,
    smell: Smell::S1,
    fix: "Add a sentence such as \"Use it when ...\", or name the tool to use otherwise.",
    costs: [0.0, 0.8, 0.0, 0.0, 0.3],
    component_cost: 0.9,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let covered = reading.covers(Topic::Trigger, 3.0);
    let message = if covered > 0.0 { "it barely says when to use it" } else { "it does not say when to use it" };
    Some(Fault::new(1.0 - covered, message))
}
