//! The rules, one to a file. A code never changes its meaning.

pub(crate) mod boasting;
pub(crate) mod contradiction;
pub(crate) mod empty;
pub(crate) mod filler;
pub(crate) mod indistinct;
pub(crate) mod no_constraints;
pub(crate) mod no_example;
pub(crate) mod no_result;
pub(crate) mod no_trigger;
pub(crate) mod off_topic;
pub(crate) mod repeats_name;
pub(crate) mod repetition;
pub(crate) mod side_effects;
pub(crate) mod stray;
pub(crate) mod too_long;
pub(crate) mod unexplained_params;
pub(crate) mod unknown_param;
pub(crate) mod vague_intent;

use super::{Reading, Smell, Subject};
use serde::Serialize;
use std::ops::Range;

/// Every rule, in the order of its code.
pub const RULES: &[Rule] = &[
    empty::RULE,
    repeats_name::RULE,
    vague_intent::RULE,
    no_trigger::RULE,
    unexplained_params::RULE,
    unknown_param::RULE,
    no_result::RULE,
    no_constraints::RULE,
    side_effects::RULE,
    no_example::RULE,
    filler::RULE,
    repetition::RULE,
    stray::RULE,
    boasting::RULE,
    too_long::RULE,
    off_topic::RULE,
    contradiction::RULE,
    indistinct::RULE,
];

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The description could say more.
    Note,
    /// The agent will have to guess, or read text that does not help.
    Warning,
    /// The description is missing or says something false.
    Error,
}

/// One check of a description.
pub struct Rule {
    /// Its stable code, such as `D003`.
    pub code: &'static str,
    /// Its name, such as `vague-intent`.
    pub name: &'static str,
    /// How much its findings matter.
    pub severity: Severity,
    /// The smell that its findings count towards.
    pub smell: Smell,
    /// How to mend what it finds.
    pub fix: &'static str,
    /// The most that it takes from accuracy, functionality, completeness, conciseness and clarity.
    pub(super) costs: [f64; 5],
    /// The most that it takes from its smell's component.
    pub(super) component_cost: f64,
    pub(super) check: fn(&Subject<'_>, &Reading<'_>) -> Option<Fault>,
}

/// What a rule found.
pub(super) struct Fault {
    /// The share of the rule's costs that is due. At 0 or under there is no finding.
    pub degree: f64,
    pub message: String,
    pub span: Option<Range<usize>>,
}

impl Fault {
    fn new(degree: f64, message: impl Into<String>) -> Self {
        Self { degree, message: message.into(), span: None }
    }

    fn at(self, span: &Range<usize>) -> Self {
        Self { span: Some(span.clone()), ..self }
    }
}

/// The first few names, for a message.
fn list(names: &[&str]) -> String {
    let shown: Vec<_> = names.iter().take(4).map(|name| crate::text::head(name, 64)).collect();
    format!("`{}`{}", shown.join("`, `"), if names.len() > shown.len() { " and more" } else { "" })
}
