//! A promise that no tool can keep. An agent that believes it skips its own checks.

use crate::smell::rules::{Fault, Rule, Severity};
use crate::smell::Topic;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D020",
    name: "over-promising",
    severity: Severity::Warning,
    smell: Smell::S6,
    summary: ["It promises more than any tool can do.", "承诺了任何工具都做不到的事。"],
    fix: ["State the real scope, and what it does not cover.", "写明真实的范围，以及不支持什么。"],
    bad: r#"{"name": "convert", "description": "Converts any file and never fails."}"#,
    good: r#"{"name": "convert", "description": "Converts DOCX and ODT files to PDF."}"#,
    costs: [1.0, 0.0, 0.0, 0.2, 0.2],
    component_cost: 2.0,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let is_denied = |start: usize| {
        reading.words.iter().any(|word| {
            word.is(crate::text::Class::NEGATION) && (start.saturating_sub(24)..start).contains(&word.span().start)
        })
    };
    let promise = reading.first_cue(Topic::Promise).filter(|promise| !is_denied(promise.start))?;
    Some(
        Fault::new(1.0, ["no tool can promise \"{}\"", "没有工具能保证“{}”"])
            .with(&reading.text[promise.clone()])
            .at(promise),
    )
}
