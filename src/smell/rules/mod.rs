//! The rules, one to a file. A code never changes its meaning.

pub(crate) mod boasting;
pub(crate) mod contradiction;
pub(crate) mod empty;
pub(crate) mod filler;
pub(crate) mod indistinct;
pub(crate) mod injected;
pub(crate) mod no_constraints;
pub(crate) mod no_example;
pub(crate) mod no_result;
pub(crate) mod no_trigger;
pub(crate) mod off_topic;
pub(crate) mod over_promising;
pub(crate) mod repeats_name;
pub(crate) mod repetition;
pub(crate) mod schema_conflict;
pub(crate) mod side_effects;
pub(crate) mod stray;
pub(crate) mod too_long;
pub(crate) mod unexplained_params;
pub(crate) mod unknown_param;
pub(crate) mod unknown_tool;
pub(crate) mod vague_intent;

use super::{Language, Reading, Smell, Subject};
use serde::Serialize;
use std::borrow::Cow;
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
    schema_conflict::RULE,
    over_promising::RULE,
    unknown_tool::RULE,
    injected::RULE,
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
    /// What it finds, in English and in Chinese.
    pub summary: [&'static str; 2],
    /// How to mend what it finds, in English and in Chinese.
    pub fix: [&'static str; 2],
    /// A tool file whose first tool breaks the rule.
    pub bad: &'static str,
    /// The same file, mended.
    pub good: &'static str,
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
    /// In English and in Chinese, with a `{}` for each detail.
    message: [&'static str; 2],
    details: Vec<String>,
    pub span: Option<Range<usize>>,
}

impl Fault {
    pub fn new(degree: f64, message: [&'static str; 2]) -> Self {
        Self { degree, message, details: Vec::new(), span: None }
    }

    pub fn at(self, span: &Range<usize>) -> Self {
        Self { span: Some(span.clone()), ..self }
    }

    pub fn with(mut self, detail: impl ToString) -> Self {
        self.details.push(detail.to_string());
        self
    }

    /// Adds the first few of some names as a detail.
    pub fn listing(self, names: &[&str]) -> Self {
        let shown: Vec<_> = names.iter().take(4).map(|name| crate::text::head(name, 64)).collect();
        self.with(["`", &shown.join("`, `"), if names.len() > shown.len() { "`, …" } else { "`" }].concat())
    }

    pub fn message(&self, language: Language) -> Cow<'static, str> {
        let message = language.pick(self.message);
        if self.details.is_empty() {
            return message.into();
        }
        let details = self.details.iter().map(String::as_str).chain([""]);
        message.split("{}").zip(details).flat_map(|(text, detail)| [text, detail]).collect::<String>().into()
    }
}
