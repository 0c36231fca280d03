//! Two tools of a server whose descriptions open with the same sentence.

use super::{Fault, Rule, Severity};
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D018",
    name: "indistinct-siblings",
    severity: Severity::Warning,
    smell: Smell::S6,
    fix: "Open with what sets this tool apart from the other.",
    costs: [0.0, 0.2, 0.0, 0.0, 0.9],
    component_cost: 1.2,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let twin = subject.siblings.twin(subject.tool.name(), reading.text).filter(|_| !reading.is_empty())?;
    Some(Fault::new(1.0, format!("`{twin}` opens with the same sentence")).at(&reading.opening()?.span))
}
