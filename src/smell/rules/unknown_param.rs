//! A parameter that the description lists and the schema lacks. An agent that sends it makes an invalid call.

use super::{Fault, Rule, Severity};
use crate::smell::Topic;
use crate::smell::{Reading, Smell, Subject};
use crate::text;

/// Arguments that a framework fills in, which docstrings list all the same.
const INJECTED: [&str; 4] = ["ctx", "context", "self", "kwargs"];

pub(crate) const RULE: Rule = Rule {
    code: "D006",
    name: "unknown-parameter",
    severity: Severity::Error,
    smell: Smell::S3,
    fix: "Remove it from the description, or add it to the schema.",
    costs: [0.8, 0.0, 0.0, 0.0, 0.3],
    component_cost: 1.2,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let schema = subject.tool.input().root().filter(|_| !subject.params.is_empty())?;
    let mut items = reading.sentences.iter().filter(|s| s.listed && s.topics.has(Topic::Parameters)).peekable();
    let indent = |start: usize| reading.text[..start].bytes().rev().take_while(|&byte| byte != b'\n').count();
    let depth = indent(items.peek()?.span.start);
    let mut in_schema = rustc_hash::FxHashSet::default();
    schema.each_string(&mut |string| {
        in_schema.insert(string);
    });
    items.filter(|item| indent(item.span.start) == depth).find_map(|item| {
        let line = &reading.text[item.span.clone()];
        let (at, name) = text::identifiers(line).next().filter(|(at, _)| *at <= 4)?;
        let after = line[at + name.len()..].trim_start_matches(['`', '*']);
        let is_entry = after.starts_with([':', '：']) || after.starts_with(" (") && after.contains("):");
        let is_unknown = name.starts_with(|c: char| c.is_ascii_lowercase())
            && !after.starts_with("://")
            && !in_schema.contains(name)
            && !INJECTED.contains(&name)
            && !subject.params.iter().any(|param| param.kind() == "object" && !param.is_group);
        let start = item.span.start + at;
        let fault =
            || Fault::new(1.0, format!("the schema has no parameter `{name}`")).at(&(start..start + name.len()));
        (is_entry && is_unknown).then(fault)
    })
}
