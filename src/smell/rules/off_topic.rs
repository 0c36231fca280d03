//! A description that does not mention what the name and the parameters are about. It may be another tool's.

use super::{Fault, Rule, Severity};
use crate::smell::Role;
use crate::smell::{Reading, Smell, Subject};
use crate::text::{Class, Language, Word};

pub(crate) const RULE: Rule = Rule {
    code: "D016",
    name: "off-topic",
    severity: Severity::Warning,
    smell: Smell::S6,
    summary: ["It seems to be about some other tool.", "描述似乎说的是另一个工具。"],
    fix: ["Describe this tool, in the terms of its name and parameters.", "用本工具名称和参数中的词来描述它。"],
    bad: r#"{"name": "get_invoice", "description": "Fetches tomorrow's weather."}"#,
    good: r#"{"name": "get_invoice", "description": "Fetches one invoice as a PDF."}"#,
    costs: [1.8, 0.4, 0.0, 0.0, 0.4],
    component_cost: 3.0,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let opening = reading.opening().filter(|_| !reading.is_empty())?;
    let said = || reading.with_role(Role::Content).flat_map(|sentence| reading.words_of(sentence));
    let spelled = |word: &Word| &subject.tool.name()[word.span()];
    // `repo` is said by `repository`, and `keyvault` by `key vault`.
    let akin = |a: &str, b: &str| {
        let shared = a.len().min(b.len());
        shared >= 3 && a.as_bytes()[..shared].eq_ignore_ascii_case(&b.as_bytes()[..shared])
    };
    let is_said = |named: &Word| {
        said().any(|word| {
            word.term == named.term || word.is_specific() && akin(spelled(named), &reading.text[word.span()])
        })
    };
    let action = subject.action().map(Word::span);
    let named: Vec<_> = subject.name.iter().filter(|w| w.is_specific() && Some(w.span()) != action).take(8).collect();
    if named.is_empty() || named.iter().any(|word| is_said(word)) {
        return None;
    }
    let shared = said().filter(|word| !word.is(Class::VERB) && subject.terms.contains(&word.term)).take(4).count();
    let shared = shared + 2 * usize::from(subject.action().is_some_and(is_said));
    // An English name says little about whether prose in another language fits it.
    let is_foreign = |word: &Word| !reading.text[word.span()].is_ascii() && !word.is(Class::HAN);
    if Language::of(reading.text) != Language::of(subject.tool.name())
        || reading.words_of(opening).iter().any(is_foreign)
    {
        return None;
    }
    let names: Vec<_> = named.into_iter().map(spelled).collect();
    let message = ["it never mentions {}, from the tool's name", "从未提到名称中的 {}"];
    Some(Fault::new(1.0 - 0.2 * shared as f64, message).listing(&names).at(&opening.span))
}
