//! A free-form parameter with no sample value anywhere, so the agent must guess its form.

use super::{Fault, Rule, Severity};
use crate::smell::{Reading, Smell, Subject};
use crate::smell::{Role, Topic};

pub(crate) const RULE: Rule = Rule {
    code: "D010",
    name: "no-example",
    severity: Severity::Note,
    smell: Smell::S5,
    summary: ["A free-form parameter has no sample value.", "自由格式的参数没有示例值。"],
    fix: [
        "Show a valid value or a whole call, in the schema or the description.",
        "在 schema 或描述中给出一个有效的值或完整调用。",
    ],
    bad: r#"{"name": "get_time", "description": "Gets the time.", "inputSchema": {"properties": {"tz": {"type": "string", "description": "The zone"}}, "required": ["tz"]}}"#,
    good: r#"{"name": "get_time", "description": "Gets the time.", "inputSchema": {"properties": {"tz": {"type": "string", "description": "The zone, e.g. Asia/Shanghai"}}, "required": ["tz"]}}"#,
    costs: [0.0, 0.0, 0.3, 0.0, 0.2],
    component_cost: 3.0,
    check,
};

fn check(subject: &Subject<'_>, reading: &Reading<'_>) -> Option<Fault> {
    let shows =
        |text: &str| text.contains(['`', '"', '\'', '=', '{', '“', '/']) || text.contains(|c: char| c.is_ascii_digit());
    let mut left = 1.0_f64;
    for example in reading.with_role(Role::Content).filter(|sentence| sentence.topics.has(Topic::Example)) {
        let text = &reading.text[example.span.clone()];
        if text.contains("\"<") {
            // A call with stand-ins for values shows where they go, but not their form.
            left = 0.5;
        } else if example.news >= 2.0 || shows(text) {
            return None;
        }
    }
    let blind = |required: bool| {
        let params = subject.params.iter().filter(move |param| param.required == required && !param.is_group);
        params.filter(|param| !Subject::shows_value(param)).take(9).map(|param| param.name).collect::<Vec<_>>()
    };
    let (degree, names) = match blind(true) {
        required if required.is_empty() => (0.5, blind(false)),
        required => (1.0, required),
    };
    (!names.is_empty()).then(|| {
        Fault::new(degree * left, ["no sample value shows the form of {}", "没有示例值说明 {} 的格式"]).listing(&names)
    })
}
