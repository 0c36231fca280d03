//! A default, a limit or a choice that the text states and the schema contradicts. Only what is stated of one
//! parameter, in so many words, is compared.

use crate::smell::claims;
use crate::smell::rules::{Fault, Rule, Severity};
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D019",
    name: "conflicts-with-schema",
    severity: Severity::Error,
    smell: Smell::S3,
    summary: ["A default, limit or choice differs from the schema's.", "默认值、上限或可选值与 schema 不一致。"],
    fix: ["Correct whichever is wrong, or state it only in the schema.", "改正错的一方，或只在 schema 中说明。"],
    bad: r#"{"name": "list_notes", "description": "Lists notes. `limit` defaults to 10.", "inputSchema": {"properties": {"limit": {"type": "integer", "default": 20, "maximum": 100}}}}"#,
    good: r#"{"name": "list_notes", "description": "Lists notes. `limit` defaults to 20.", "inputSchema": {"properties": {"limit": {"type": "integer", "default": 20, "maximum": 100}}}}"#,
    costs: [1.0, 0.0, 0.2, 0.0, 0.3],
    component_cost: 1.2,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let in_description = reading.sentences.iter().find_map(|sentence| {
        let text = &reading.text[sentence.span.clone()];
        claims::may_state(text)
            .then(|| Some(conflict(claims::sole_parameter(&subject.params, text)?, text)?.at(&sentence.span)))?
    });
    in_description.or_else(|| subject.params.iter().find_map(|param| conflict(param, param.description)))
}

fn conflict(param: &crate::tool::Param<'_>, text: &str) -> Option<Fault> {
    let (stated, keyword, actual) = claims::conflict(param, text)?;
    let message = ["it gives {} for {}, but the schema's {} is {}", "文字给出的值是 {}，但 {} 在 schema 中的 {} 是 {}"];
    Some(Fault::new(1.0, message).with(stated).listing(&[param.name]).with(keyword).with(actual))
}
