//! A destructive tool whose description gives no warning.

use super::{Fault, Rule, Severity};
use crate::smell::Topic;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D009",
    name: "unstated-side-effects",
    severity: Severity::Warning,
    smell: Smell::S2,
    fix: "Say what is lost or overwritten, and whether that can be undone.",
    costs: [0.4, 0.0, 0.4, 0.0, 0.0],
    component_cost: 1.0,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let is_silent = subject.destroys() && !reading.mentions(Topic::Effect) && !reading.mentions(Topic::Warning);
    is_silent.then(|| Fault::new(1.0, "it is destructive and does not say what is at stake"))
}
