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
    summary: ["A parameter is explained nowhere.", "有参数没有任何说明。"],
    fix: [
        "Give each parameter a description in the schema: its meaning, form and unit.",
        "在 schema 中说明每个参数的含义、格式和单位。",
    ],
    bad: r#"{"name": "get_time", "description": "Gets the time.", "inputSchema": {"properties": {"tz": {"type": "string"}}}}"#,
    good: r#"{"name": "get_time", "description": "Gets the time.", "inputSchema": {"properties": {"tz": {"type": "string", "description": "An IANA zone name"}}}}"#,
    costs: [0.0, 0.0, 0.7, 0.0, 0.3],
    component_cost: 3.0,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let mut told = FxHashSet::default();
    if subject.explained.iter().any(|&explained| explained < 1.0) {
        let telling =
            reading.with_role(Role::Content).filter(|s| s.news > 0.0 || s.listed && s.topics.has(Topic::Parameters));
        for sentence in telling.filter(|sentence| !sentence.topics.has(Topic::Example) || sentence.news > 1.0) {
            // A bare list of names explains none of them.
            let names = text::identifiers(&reading.text[sentence.span.clone()]).map(|(_, name)| name).take(256);
            told.extend(
                names
                    .filter(|name| subject.params.iter().any(|param| param.name == *name))
                    .take(1 + sentence.news as usize / 2),
            );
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
    let message = ["nothing beyond the name explains {}", "除名称外没有对 {} 的说明"];
    (!names.is_empty()).then(|| Fault::new(missing / total, message).listing(&names))
}
