//! No word on what comes back. An output schema is half an answer, since many clients do not show it to the model.

use super::{Fault, Rule, Severity};
use crate::smell::Topic;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D007",
    name: "no-result",
    severity: Severity::Warning,
    smell: Smell::S2,
    summary: ["It does not say what comes back.", "没有说明返回什么。"],
    fix: ["Say what comes back: its form and its main fields.", "说明返回值的形式和主要字段。"],
    bad: r#"{"name": "get_time", "description": "Gets the time. Returns the result."}"#,
    good: r#"{"name": "get_time", "description": "Gets the time. Returns an ISO 8601 string with the UTC offset."}"#,
    costs: [0.0, 0.3, 1.2, 0.0, 0.0],
    component_cost: 1.9,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let declared = if subject.tool.output().root().is_some() { 0.5 } else { 0.0 };
    let covered = reading.covers(Topic::Result, 4.0);
    let message = if covered > 0.0 {
        ["it barely says what comes back", "返回值说得太少"]
    } else {
        ["it does not say what comes back", "没有说明返回什么"]
    };
    // Without parameters, the result is most of what there is to know.
    let weight = if subject.params.is_empty() { 1.0 } else { 0.67 };
    Some(Fault::new(weight * (1.0 - declared) * (1.0 - covered), message))
}
