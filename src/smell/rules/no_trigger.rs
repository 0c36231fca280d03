//! No word on when to pick this tool. "Use this tool when needed" does not count.

use super::{Fault, Rule, Severity};
use crate::smell::Topic;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D004",
    name: "no-trigger",
    severity: Severity::Note,
    smell: Smell::S1,
    summary: ["It does not say when to use the tool.", "没有说明何时使用该工具。"],
    fix: [
        "Add a sentence such as \"Use it when ...\", or name the tool to use otherwise.",
        "加一句“当……时使用”，或指出其他情况应使用的工具。",
    ],
    bad: r#"{"name": "get_time", "description": "Gets the time. Use this tool when needed."}"#,
    good: r#"{"name": "get_time", "description": "Gets the time. Use it when a deadline is relative, like tomorrow or next week."}"#,
    costs: [0.0, 0.8, 0.0, 0.0, 0.3],
    component_cost: 0.9,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let covered = reading.covers(Topic::Trigger, 3.0);
    let message = if covered > 0.0 {
        ["it barely says when to use it", "何时使用说得太少"]
    } else {
        ["it does not say when to use it", "没有说明何时使用"]
    };
    Some(Fault::new(1.0 - covered, message))
}
