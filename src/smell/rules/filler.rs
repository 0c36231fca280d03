//! Sentences that would be as true of any other tool. They cost context on every turn.

use super::{Fault, Rule, Severity};
use crate::smell::Role;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D011",
    name: "filler",
    severity: Severity::Warning,
    smell: Smell::S4,
    fix: "Delete it, or replace it with a fact about this tool.",
    costs: [0.0, 0.0, 0.0, 2.5, 0.5],
    component_cost: 3.0,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let (share, first) = reading.share(Role::Filler)?;
    Some(Fault::new(0.15 + share, "this sentence would be as true of any tool").at(&first.span))
}
