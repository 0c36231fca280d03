//! SARIF 2.1.0, which code hosts show as annotations.

use crate::source::Place;
use mcp_desc_core::smell::{Assessment, Language, Rule};
use mcp_desc_core::tool::Tool;
use serde_json::{json, Value};

pub fn log(tools: &[Tool], assessments: &[Assessment], places: &[Option<Place<'_>>], language: Language) -> Value {
    let describe = |rule: &Rule| {
        json!({"id": rule.code, "name": rule.name, "shortDescription": {"text": language.pick(rule.summary)},
            "help": {"text": language.pick(rule.fix)}, "defaultConfiguration": {"level": rule.severity}})
    };
    let mut results = Vec::new();
    for ((tool, assessment), place) in tools.iter().zip(assessments).zip(places) {
        let mut location =
            json!({"logicalLocations": [{"name": tool.name(), "fullyQualifiedName": tool.id(), "kind": "function"}]});
        if let Some(Place { path, line }) = place {
            location["physicalLocation"] =
                json!({"artifactLocation": {"uri": uri(&path.to_string_lossy())}, "region": {"startLine": line}});
        }
        results.extend(assessment.findings.iter().map(|finding| {
            // In a SARIF message, brackets make a link.
            let text = format!("{}: {}", tool.id(), finding.message).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
            json!({"ruleId": finding.code, "level": finding.severity, "message": {"text": text}, "locations": [location],
                "partialFingerprints": {"mcpDesc/v1": format!("{}:{}", tool.id(), finding.code)}})
        }));
    }
    let driver = json!({"name": "mcp-desc", "version": mcp_desc_core::VERSION, "rules": super::all_rules().map(describe).collect::<Value>()});
    json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results}]})
}

fn uri(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
    path.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
        .collect()
}
