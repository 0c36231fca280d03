//! Sentences that add no word to the ones before them.

use super::{Fault, Rule, Severity};
use crate::smell::Role;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D012",
    name: "repetition",
    severity: Severity::Warning,
    smell: Smell::S4,
    fix: "Say it once.",
    costs: [0.0, 0.0, 0.0, 2.0, 0.2],
    component_cost: 2.5,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let (share, first) = reading.share(Role::Repeat)?;
    Some(Fault::new(0.1 + share, "this sentence repeats what was already said").at(&first.span))
}
