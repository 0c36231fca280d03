//! No word on what comes back. An output schema is half an answer, since many clients do not show it to the model.

use super::{Fault, Rule, Severity};
use crate::smell::Topic;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D007",
    name: "no-result",
    severity: Severity::Warning,
    smell: Smell::S2,
    fix: "Say what comes back: its form and its main fields.",
    costs: [0.0, 0.2, 0.8, 0.0, 0.0],
    component_cost: 1.3,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let declared = if subject.tool.output().root().is_some() { 0.5 } else { 0.0 };
    let covered = reading.covers(Topic::Result, 4.0);
    let message = if covered > 0.0 { "it barely says what comes back" } else { "it does not say what comes back" };
    Some(Fault::new((1.0 - declared) * (1.0 - covered), message))
}
