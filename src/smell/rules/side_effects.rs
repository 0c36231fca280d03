//! A destructive tool whose description gives no warning.

use super::{Fault, Rule, Severity};
use crate::smell::Topic;
use crate::smell::{Reading, Smell, Subject};

pub(crate) const RULE: Rule = Rule {
    code: "D009",
    name: "unstated-side-effects",
    severity: Severity::Warning,
    smell: Smell::S2,
    summary: ["A destructive tool gives no warning.", "破坏性工具没有给出警告。"],
    fix: ["Say what is lost or overwritten, and whether that can be undone.", "说明会丢失或覆盖什么，以及能否撤销。"],
    bad: r#"{"name": "delete_note", "description": "Deletes a note."}"#,
    good: r#"{"name": "delete_note", "description": "Deletes a note and its attachments. This cannot be undone."}"#,
    costs: [0.4, 0.0, 0.4, 0.0, 0.0],
    component_cost: 1.0,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let is_silent = subject.destroys() && !reading.mentions(Topic::Effect) && !reading.mentions(Topic::Warning);
    is_silent
        .then(|| Fault::new(1.0, ["it is destructive and does not say what is at stake", "具有破坏性，却没有说明后果"]))
}
