//! No word on errors, preconditions or limits, so the agent learns them by failing.

use super::{Fault, Rule, Severity};
use crate::smell::Topic;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D008",
    name: "no-constraints",
    severity: Severity::Note,
    smell: Smell::S2,
    summary: ["It says nothing of errors, preconditions or limits.", "没有说明错误、前提或限制。"],
    fix: [
        "Say what must hold before a call, what the limits are, or how it fails.",
        "说明调用前提、限制或失败时的表现。",
    ],
    bad: r#"{"name": "get_time", "description": "Gets the time."}"#,
    good: r#"{"name": "get_time", "description": "Gets the time. Fails if the clock has not synced since boot."}"#,
    costs: [0.0, 0.0, 0.5, 0.0, 0.0],
    component_cost: 1.3,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let covered = reading.covers(Topic::Constraint, 3.0);
    let message = if covered > 0.0 {
        ["it says little of errors, preconditions or limits", "错误、前提或限制说得太少"]
    } else {
        ["it says nothing of errors, preconditions or limits", "没有说明错误、前提或限制"]
    };
    Some(Fault::new(1.0 - covered, message))
}
