//! Sentences that share no word with the name, the schema or the rest of the description.

use super::{Fault, Rule, Severity};
use crate::smell::Role;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D013",
    name: "unrelated-text",
    severity: Severity::Note,
    smell: Smell::S4,
    fix: "Tie it to the tool's parameters or result, or delete it.",
    costs: [0.0, 0.0, 0.0, 1.2, 0.3],
    component_cost: 1.5,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let (share, first) = reading.share(Role::Stray)?;
    Some(Fault::new(share, "nothing ties this sentence to the tool").at(&first.span))
}
