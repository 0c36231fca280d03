//! The linter's config file.

use anyhow::Result;
use mcp_desc_core::guard::glob;
use mcp_desc_core::json::{Json, Settings};
use mcp_desc_core::smell::Finding;
use mcp_desc_core::tool::Tool;
use mcp_desc_service::files;
use std::path::Path;

const VERSION: u32 = 1;
const DEFAULT_PATH: &str = "mcp-desc-lint.json";

#[derive(Default)]
pub struct Config {
    pub conventions: bool,
    pub fail_under: Option<f64>,
    /// A rule's code, or none for every rule; and a pattern of tools.
    ignored: Vec<(Option<&'static str>, String)>,
}

impl Config {
    /// Reads `path`, or else the default file if the working directory has one.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.or(Some(Path::new(DEFAULT_PATH)).filter(|path| path.exists())) else {
            return Ok(Self::default());
        };
        Ok(Self::parse(&files::read_text(path)?).map_err(|error| error.within(path.display()))?)
    }

    fn parse(text: &str) -> mcp_desc_core::Result<Self> {
        let json = Json::parse(text)?;
        let file = Settings::open(text, &json, VERSION, &["conventions", "fail_under", "ignore"])?;
        let ignored = file.list("ignore", |entry| {
            let entry = entry.only(&["rule", "tool", "reason"])?;
            let code = |name: Settings<'_>| {
                super::rule(name.string()?).map(|rule| rule.code).ok_or_else(|| name.fault("there is no such rule"))
            };
            let code = entry.get("rule").map(code).transpose()?;
            let tool =
                if code.is_some() && entry.get("tool").is_none() { "*" } else { entry.require("tool")?.string()? };
            Ok((code, tool.to_owned()))
        })?;
        let score = |value: Settings<'_>| {
            value.number().and_then(|score| {
                (0.0..=3.0).contains(&score).then_some(score).ok_or_else(|| value.fault("a score is from 0 to 3"))
            })
        };
        let conventions = file.get("conventions").map_or(Ok(false), |value| value.flag())?;
        Ok(Self { conventions, fail_under: file.get("fail_under").map(score).transpose()?, ignored })
    }

    /// Whether a finding is suppressed; without one, whether the whole tool is.
    pub fn ignores(&self, tool: &Tool, finding: Option<&Finding>) -> bool {
        let is_rule = |code: &Option<&str>| code.is_none() || *code == finding.map(|finding| finding.code);
        self.ignored
            .iter()
            .any(|(code, pattern)| is_rule(code) && (glob(pattern, tool.name()) || glob(pattern, &tool.id())))
    }
}
