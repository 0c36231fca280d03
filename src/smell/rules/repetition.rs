//! Sentences that add no word to the ones before them.

use super::{Fault, Rule, Severity};
use crate::smell::Role;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D012",
    name: "repetition",
    severity: Severity::Warning,
    smell: Smell::S4,
    summary: ["A sentence repeats an earlier one.", "有句子重复了前文。"],
    fix: ["Say it once.", "只说一次。"],
    bad: r#"{"name": "get_time", "description": "Gets the UTC time. This tool gets the time in UTC."}"#,
    good: r#"{"name": "get_time", "description": "Gets the UTC time."}"#,
    costs: [0.0, 0.0, 0.0, 2.0, 0.2],
    component_cost: 2.5,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let (share, first) = reading.share(Role::Repeat)?;
    Some(Fault::new(0.1 + share, ["this sentence repeats what was already said", "这句话重复了前文"]).at(&first.span))
}
