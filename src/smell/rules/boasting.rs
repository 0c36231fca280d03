//! Praise in place of fact. It pulls agents towards a tool whether or not it fits.

use super::{Fault, Rule, Severity};
use crate::smell::{Reading, Smell, Subject};
use crate::text::Class;

pub(crate) const RULE: Rule = Rule {
    code: "D014",
    name: "boasting",
    severity: Severity::Warning,
    smell: Smell::S6,
    fix: "State what it does and let the agent judge.",
    costs: [0.8, 0.0, 0.0, 0.6, 0.0],
    component_cost: 1.5,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let in_name = |term| subject.name.iter().any(|word| word.term == term);
    let mut praise = reading.words.iter().filter(|word| word.is(Class::BOAST) && !in_name(word.term));
    let first = praise.next()?.span();
    let message = format!("\"{}\" is praise, not information", &reading.text[first.clone()]);
    Some(Fault::new(0.3 * (1 + praise.count()) as f64, message).at(&first))
}
