//! No word on errors, preconditions or limits, so the agent learns them by failing.

use super::{Fault, Rule, Severity};
use crate::smell::Topic;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D008",
    name: "no-constraints",
    severity: Severity::Note,
    smell: Smell::S2,
    fix: "Say what must hold before a call, what the limits are, or how it fails.",
    costs: [0.0, 0.0, 0.5, 0.0, 0.0],
    component_cost: 1.3,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let covered = reading.covers(Topic::Constraint, 3.0);
    let amount = if covered > 0.0 { "little" } else { "nothing" };
    Some(Fault::new(1.0 - covered, format!("it says {amount} of errors, preconditions or limits")))
}
