//! A description too thin to tell this tool from others that might do the job.

use super::{Fault, Rule, Severity};
use crate::smell::{Reading, Smell, Subject};

/// New words after which more no longer make the intent clearer.
const ENOUGH: f64 = 24.0;

pub(crate) const RULE: Rule = Rule {
    code: "D003",
    name: "vague-intent",
    severity: Severity::Warning,
    smell: Smell::S1,
    summary: ["The description is too thin to choose the tool by.", "描述过于单薄，无法据此选择工具。"],
    fix: ["Name the action, the thing acted on, and the system that it belongs to.", "写明动作、对象以及所属的系统。"],
    bad: r#"{"name": "search", "description": "Searches the available data."}"#,
    good: r#"{"name": "search", "description": "Searches titles and bodies of the team wiki's published pages by keyword, newest first, skipping drafts, comments, attachments and archived spaces of former projects. Pages match on stemmed words, quoted phrases, labels, authors, owners and revision dates."}"#,
    costs: [0.0, 1.5, 0.8, 0.0, 1.7],
    component_cost: 2.0,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let substance = reading.substance();
    let opening = reading.opening().filter(|_| !reading.is_empty())?;
    let message = ["words that it adds to the name and the schema: {}", "名称和 schema 之外只有 {} 个有信息的词"];
    Some(Fault::new(1.0 - (substance / ENOUGH).sqrt(), message).with(substance.round() as usize).at(&opening.span))
}
