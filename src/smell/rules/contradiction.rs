//! A description that opens with a change, on a tool that is marked or named as only reading; or the reverse.

use super::{Fault, Rule, Severity};
use crate::smell::{Reading, Smell, Subject};
use crate::text::Class;

pub(crate) const RULE: Rule = Rule {
    code: "D017",
    name: "contradicts-definition",
    severity: Severity::Error,
    smell: Smell::S6,
    fix: "Make the name, the annotations and the description agree on whether it changes anything.",
    costs: [1.5, 0.0, 0.0, 0.0, 0.5],
    component_cost: 2.0,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let verb = reading
        .words_of(reading.opening()?)
        .first()
        .filter(|word| word.is(Class::VERB) && !word.is(Class::NOUN_TOO))?;
    let action = subject.action().filter(|word| !word.is(Class::NOUN_TOO));
    let said = &reading.text[verb.span()];
    let message = if verb.is(Class::DESTROY) && subject.tool.hint("readOnlyHint") == Some(true) {
        format!("it says \"{said}\" but is annotated as read-only")
    } else if verb.is(Class::DESTROY) && subject.name.iter().all(|word| !word.is(Class::CHANGE)) && action.is_some() {
        format!("it says \"{said}\" but is named as if it only reads")
    } else if verb.is(Class::READ)
        && action.is_some_and(|word| word.is(Class::DESTROY))
        && reading.words.iter().all(|word| !word.is(Class::CHANGE))
    {
        format!("it says \"{said}\" but is named as if it destroys")
    } else {
        return None;
    };
    Some(Fault::new(1.0, message).at(&verb.span()))
}
