//! A baseline: the findings and scores that a team has accepted, so that only new ones fail.

use anyhow::{ensure, Context, Result};
use mcp_desc_core::smell::{Assessment, Finding};
use mcp_desc_core::tool::Tool;
use mcp_desc_service::files;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    #[serde(default)]
    tools: BTreeMap<String, Accepted>,
}

/// Findings are known by their code alone, so rewording a description does not make them new.
#[derive(Serialize, Deserialize)]
struct Accepted {
    overall: f64,
    findings: Vec<String>,
}

impl Baseline {
    pub fn of(tools: &[Tool], assessments: &[Assessment]) -> Self {
        let accepted = |found: &Assessment| Accepted {
            overall: found.scores.overall,
            findings: found.findings.iter().map(|f| f.code.to_owned()).collect(),
        };
        Self { version: VERSION, tools: tools.iter().map(Tool::id).zip(assessments.iter().map(accepted)).collect() }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let baseline: Self = serde_json::from_str(&files::read_text(path)?)
            .with_context(|| format!("{} is no baseline", path.display()))?;
        ensure!(
            (1..=VERSION).contains(&baseline.version),
            "{}: format version {} is unknown",
            path.display(),
            baseline.version
        );
        Ok(baseline)
    }

    fn get(&self, tool: &Tool) -> Option<&Accepted> {
        (!self.tools.is_empty()).then(|| self.tools.get(&tool.id()))?
    }

    pub fn accepts(&self, tool: &Tool, finding: &Finding) -> bool {
        self.get(tool).is_some_and(|accepted| accepted.findings.iter().any(|code| code == finding.code))
    }

    pub fn accepts_score(&self, tool: &Tool, overall: f64) -> bool {
        self.get(tool).is_some_and(|accepted| overall >= accepted.overall)
    }
}
