//! A description that holds nothing but the words of the name and the schema.

use super::{Fault, Rule, Severity};
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D002",
    name: "repeats-name",
    severity: Severity::Warning,
    smell: Smell::S1,
    summary: ["The description only repeats the name and the schema.", "描述只是重复了名称和 schema。"],
    fix: [
        "Add what the name does not say: the source, the scope, or what comes back.",
        "补充名称没有说明的内容：来源、范围或返回值。",
    ],
    bad: r#"{"name": "get_time", "description": "Gets the time."}"#,
    good: r#"{"name": "get_time", "description": "Gets the wall-clock time in UTC."}"#,
    costs: [0.0, 0.3, 0.0, 0.5, 0.2],
    component_cost: 1.0,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let opening = reading.opening().filter(|_| !reading.is_empty() && reading.substance() == 0.0)?;
    Some(Fault::new(1.0, ["it only repeats the name and the schema", "只是重复了名称和 schema"]).at(&opening.span))
}
