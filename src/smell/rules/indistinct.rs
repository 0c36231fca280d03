//! Two tools of a server whose descriptions open with the same sentence.

use super::{Fault, Rule, Severity};
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D018",
    name: "indistinct-siblings",
    severity: Severity::Warning,
    smell: Smell::S6,
    summary: ["It opens with the same sentence as a sibling.", "开头一句与同服务器的另一个工具相同。"],
    fix: ["Open with what sets this tool apart from the other.", "开头先说它与另一个工具的区别。"],
    bad: r#"{"name": "list_users", "description": "Admin API for users."}
{"name": "ban_user", "description": "Admin API for users."}"#,
    good: r#"{"name": "list_users", "description": "Lists users."}
{"name": "ban_user", "description": "Bans a user."}"#,
    costs: [0.0, 0.2, 0.0, 0.0, 0.9],
    component_cost: 1.2,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let twin = subject.siblings.twin(subject.tool.name(), reading.text).filter(|_| !reading.is_empty())?;
    Some(
        Fault::new(1.0, ["{} opens with the same sentence", "{} 的开头一句与此相同"])
            .listing(&[twin])
            .at(&reading.opening()?.span),
    )
}
