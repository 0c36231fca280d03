//! A tool with no description. An agent has only the name to go by.

use super::{Fault, Rule, Severity};
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D001",
    name: "empty",
    severity: Severity::Error,
    smell: Smell::S1,
    fix: "Say what the tool does, on what, and when to use it.",
    costs: [2.0, 3.0, 0.5, 2.0, 2.5],
    component_cost: 3.0,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    reading.is_empty().then(|| Fault::new(1.0, "there is no description"))
}
