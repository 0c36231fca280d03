//! Parameters that neither the schema nor the description explains. Required ones count twice.

use super::{Fault, Rule, Severity};
use crate::smell::{Reading, Smell, Subject};
use crate::smell::{Role, Topic};
use crate::text;
use rustc_hash::FxHashSet;

pub(crate) const RULE: Rule = Rule {
    code: "D005",
    name: "unexplained-parameters",
    severity: Severity::Warning,
    smell: Smell::S3,
    fix: "Give each parameter a description in the schema: its meaning, form and unit.",
    costs: [0.0, 0.0, 1.0, 0.0, 0.6],
    component_cost: 3.0,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let mut told = FxHashSet::default();
    if subject.explained.iter().any(|&explained| explained < 1.0) {
        let telling = reading.with_role(Role::Content).filter(|s| s.news > 0.0 || s.topics.has(Topic::Parameters));
        for sentence in telling.filter(|sentence| !sentence.topics.has(Topic::Example) || sentence.news > 1.0) {
            told.extend(text::identifiers(&reading.text[sentence.span.clone()]).map(|(_, name)| name));
        }
    }
    let (mut missing, mut total) = (0.0, 0.0);
    let mut names = Vec::new();
    for (param, &explained) in subject.params.iter().zip(&subject.explained).filter(|(param, _)| !param.is_group) {
        let weight = if param.required { 2.0 } else { 1.0 };
        total += weight;
        if explained < 1.0 && !told.contains(param.name) {
            missing += weight * (1.0 - explained);
            names.push(param.name);
        }
    }
    let message = || format!("nothing beyond the name explains {}", super::list(&names));
    (!names.is_empty()).then(|| Fault::new(missing / total, message()))
}
