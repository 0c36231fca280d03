//! Sentences that share no word with the name, the schema or the rest of the description.

use super::{Fault, Rule, Severity};
use crate::smell::Role;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D013",
    name: "unrelated-text",
    severity: Severity::Note,
    smell: Smell::S4,
    summary: ["A sentence has nothing to do with the tool.", "有句子与本工具无关。"],
    fix: ["Tie it to the tool's parameters or result, or delete it.", "把它与参数或返回值联系起来，或删除。"],
    bad: r#"{"name": "get_time", "description": "Gets the time. Our team loves coffee and hiking."}"#,
    good: r#"{"name": "get_time", "description": "Gets the time."}"#,
    costs: [0.0, 0.0, 0.0, 1.2, 0.3],
    component_cost: 1.5,
    check,
};

fn check(_: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let (share, first) = reading.share(Role::Stray)?;
    Some(Fault::new(0.15 + share, ["nothing ties this sentence to the tool", "这句话与本工具没有联系"]).at(&first.span))
}
