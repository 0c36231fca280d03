//! A description too thin to tell this tool from others that might do the job.

use super::{Fault, Rule, Severity};
use crate::smell::{Reading, Smell, Subject};

/// New words after which more no longer make the intent clearer.
const ENOUGH: f64 = 16.0;

pub(crate) const RULE: Rule = Rule {
    code: "D003",
    name: "vague-intent",
    severity: Severity::Warning,
    smell: Smell::S1,
    fix: "Name the action, the thing acted on, and the system that it belongs to.",
    costs: [0.0, 1.3, 0.4, 0.0, 1.3],
    component_cost: 1.8,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let substance = reading.substance();
    let opening = reading.opening().filter(|_| !reading.is_empty())?;
    let message = match substance.round() as usize {
        0 => "it does not say what sets this tool apart".to_owned(),
        1 => "it adds 1 word to the name and the schema".to_owned(),
        words => format!("it adds only {words} words to the name and the schema"),
    };
    Some(Fault::new(1.0 - (substance / ENOUGH).sqrt(), message).at(&opening.span))
}
