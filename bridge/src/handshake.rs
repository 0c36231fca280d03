//! Finding out which era of MCP a server speaks: `server/discover` first, then `initialize`.

use crate::rpc::{Fault, Outcome, Rpc};
use serde_json::Value;
use std::sync::mpsc;
use std::time::{Duration, Instant};

const MODERN: &str = "2026-07-28";
const LEGACY: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const UNSUPPORTED_VERSION: i64 = -32022;
/// Some legacy servers ignore the probe, and cannot be told from a modern one that is slow to start. After this long
/// `initialize` is sent as well, and the answers decide.
const PROBE_PATIENCE: Duration = Duration::from_secs(2);
pub(crate) const SILENT: &str = "the server did not answer in time";

/// What was agreed.
#[derive(Default)]
pub(crate) struct Terms {
    pub is_modern: bool,
    pub name: Option<String>,
    pub has_tools: bool,
    pub announces_changes: bool,
}

fn client_info() -> String {
    format!(r#"{{"name":"mcp-desc","version":"{}"}}"#, mcp_desc_core::VERSION)
}

/// The `_meta` member that every modern request carries.
pub(crate) fn modern_meta() -> String {
    let (key, info) = ("io.modelcontextprotocol", client_info());
    format!(
        r#""_meta":{{"{key}/protocolVersion":"{MODERN}","{key}/clientCapabilities":{{}},"{key}/clientInfo":{info}}}"#
    )
}

fn terms(result: &Value, is_modern: bool) -> Terms {
    let info = if is_modern { &result["_meta"]["io.modelcontextprotocol/serverInfo"] } else { &result["serverInfo"] };
    let tools = &result["capabilities"]["tools"];
    Terms {
        is_modern,
        name: info["name"].as_str().map(str::to_owned),
        has_tools: !tools.is_null(),
        announces_changes: tools["listChanged"] == true,
    }
}

/// The terms if the probe shows a modern server, none if a legacy one.
fn read_probe(outcome: Outcome) -> Result<Option<Terms>, String> {
    let (result, versions) = match outcome {
        Ok(text) => {
            let result: Value = serde_json::from_str(&text).unwrap_or_default();
            let versions = result["supportedVersions"].clone();
            (result, versions)
        }
        Err(Fault::Error(error)) if error.code == UNSUPPORTED_VERSION => (Value::Null, error.data["supported"].clone()),
        Err(Fault::Error(_)) => return Ok(None),
        Err(broken) => return Err(broken.to_string()),
    };
    match versions.as_array() {
        Some(all) if !result.is_null() && all.iter().any(|version| version == MODERN) => Ok(Some(terms(&result, true))),
        Some(all) if !all.iter().any(|version| LEGACY.iter().any(|known| version == known)) => {
            Err(format!("the server speaks only the protocol versions {versions}"))
        }
        _ => Ok(None),
    }
}

pub(crate) fn shake_hands(rpc: &Rpc, probes: bool, deadline: Instant) -> Result<Terms, String> {
    let left = || deadline.saturating_duration_since(Instant::now());
    let (probed, probe) = mpsc::channel();
    if probes {
        rpc.request("server/discover", &modern_meta(), move |outcome| drop(probed.send(outcome)));
        if let Ok(outcome) = probe.recv_timeout(PROBE_PATIENCE.min(left() / 2)) {
            if let Some(terms) = read_probe(outcome)? {
                return Ok(terms);
            }
        }
    }
    let (initialized, answer) = mpsc::channel();
    let params = format!(r#""protocolVersion":"{}","capabilities":{{}},"clientInfo":{}"#, LEGACY[0], client_info());
    rpc.request("initialize", &params, move |outcome| drop(initialized.send(outcome)));
    match answer.recv_timeout(left()).unwrap_or(Err(Fault::Broken(SILENT))) {
        Ok(text) => {
            let result: Value = serde_json::from_str(&text).unwrap_or_default();
            if !result["protocolVersion"].is_string() {
                return Err("its answer to initialize names no protocol version; is it an MCP server?".to_owned());
            }
            rpc.notify("notifications/initialized");
            Ok(terms(&result, false))
        }
        Err(fault) => {
            let late =
                probe.recv_timeout(PROBE_PATIENCE.min(left())).ok().and_then(|outcome| read_probe(outcome).ok()?);
            late.ok_or_else(|| fault.to_string())
        }
    }
}
