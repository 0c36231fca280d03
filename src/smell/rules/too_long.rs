//! A description so long that it crowds out the task.

use super::{Fault, Rule, Severity};
use crate::smell::{Reading, Smell, Subject};

/// About 400 tokens of English, or 500 characters of Chinese.
const LONG: usize = 1600;

pub(crate) const RULE: Rule = Rule {
    code: "D015",
    name: "too-long",
    severity: Severity::Warning,
    smell: Smell::S4,
    fix: "Keep what guides a call, and move the rest into a resource or a prompt.",
    costs: [0.0, 0.0, 0.0, 1.5, 0.3],
    component_cost: 2.5,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let length: usize = reading.sentences.iter().map(|sentence| sentence.span.len() + 1).sum();
    let excess = length.checked_sub(LONG)?;
    Some(Fault::new(excess as f64 / (2 * LONG) as f64, format!("it is {length} bytes long; aim for under {LONG}")))
}
