//! The two eras of MCP, and what must change in a message that goes from one to the other.
//!
//! A legacy connection starts with `initialize`, and its server sends requests of its own. A modern request carries its
//! version and capabilities in `_meta`, and a server that needs something answers `input_required`.

use crate::rpc::{self, json, Fault, Object, Outcome};

pub const MODERN: &str = "2026-07-28";
/// Newest first.
pub const LEGACY: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

pub const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
pub const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
pub const CLIENT_KEY: &str = "io.modelcontextprotocol/clientInfo";
pub const LOG_LEVEL_KEY: &str = "io.modelcontextprotocol/logLevel";
pub const SERVER_KEY: &str = "io.modelcontextprotocol/serverInfo";
pub const SUBSCRIPTION_KEY: &str = "io.modelcontextprotocol/subscriptionId";

pub const LEGACY_ONLY: [&str; 5] =
    ["initialize", "ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe"];
/// The requests that a modern server may answer with `input_required`.
pub const INTERACTIVE: [&str; 3] = ["tools/call", "prompts/get", "resources/read"];
const LOG_LEVELS: [&str; 8] = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

/// A client, as a server is told of it.
#[derive(Clone, Debug)]
pub struct Terms {
    pub version: String,
    pub capabilities: Object,
    pub info: String,
    /// The least level of log message that it wants.
    pub log_level: Option<String>,
}

pub fn own_info() -> String {
    format!(r#"{{"name":"mcp-desc","version":"{}"}}"#, mcp_desc_core::VERSION)
}

pub fn log_rank(level: &str) -> Option<usize> {
    LOG_LEVELS.iter().position(|known| *known == level)
}

impl Terms {
    /// The gateway as a client that can do nothing.
    pub fn own() -> Self {
        Self { version: MODERN.to_owned(), capabilities: Object::default(), info: own_info(), log_level: None }
    }

    pub fn of_initialize(params: &Object) -> Self {
        let version = params.text("protocolVersion").filter(|asked| LEGACY.contains(&asked.as_str()));
        Self {
            version: version.unwrap_or_else(|| LEGACY[0].to_owned()),
            capabilities: params.object("capabilities"),
            info: params.get("clientInfo").map_or_else(own_info, str::to_owned),
            log_level: None,
        }
    }

    pub fn of_meta(meta: &Object) -> Result<Self, Fault> {
        let missing = |key| Fault::invalid(format!("_meta lacks {key}; send that, or start with initialize"));
        let version = meta.text(VERSION_KEY).ok_or_else(|| missing(VERSION_KEY))?;
        let capabilities = meta.read(CAPABILITIES_KEY).ok_or_else(|| missing(CAPABILITIES_KEY))?;
        if version != MODERN {
            let data = serde_json::json!({"supported": supported(), "requested": version});
            return Err(Fault::new(rpc::UNSUPPORTED_VERSION, "Unsupported protocol version").with_data(data));
        }
        let info = meta.get(CLIENT_KEY).map_or_else(own_info, str::to_owned);
        Ok(Self { version, capabilities, info, log_level: meta.text(LOG_LEVEL_KEY) })
    }

    pub fn is_modern(&self) -> bool {
        self.version == MODERN
    }

    /// Whether it has declared that it can answer this request of a server's.
    pub fn can_answer(&self, method: &str, params: &Object) -> bool {
        match method.split('/').next().unwrap_or_default() {
            "elicitation" => self.capabilities.read::<Object>("elicitation").is_some_and(|modes| {
                let mode = params.text("mode").unwrap_or_else(|| "form".to_owned());
                modes.has(&mode) || mode == "form" && !modes.has("url")
            }),
            capability @ ("sampling" | "roots") => self.capabilities.has(capability),
            _ => !self.is_modern(),
        }
    }

    /// A legacy client gets every message until it sets a level, and a modern one none.
    pub fn wants_log(&self, level: &str) -> bool {
        self.log_level.as_ref().map_or(!self.is_modern(), |least| log_rank(level) >= log_rank(least))
    }

    /// Makes `_meta` that of this client's request to a server of the given era.
    pub fn introduce(&self, meta: &mut Object, to_modern: bool) {
        if !to_modern {
            return [VERSION_KEY, CAPABILITIES_KEY, CLIENT_KEY, LOG_LEVEL_KEY]
                .into_iter()
                .for_each(|key| drop(meta.take(key)));
        }
        meta.set(VERSION_KEY, json(MODERN));
        meta.set(CAPABILITIES_KEY, &self.capabilities);
        meta.set(CLIENT_KEY, &self.info);
        self.log_level.iter().for_each(|level| meta.set(LOG_LEVEL_KEY, json(level)));
    }
}

pub fn supported() -> Vec<&'static str> {
    std::iter::once(MODERN).chain(LEGACY).collect()
}

/// An outcome with what a modern client needs of it.
pub fn for_modern(method: &str, outcome: Outcome) -> Outcome {
    let text = outcome.map_err(|mut fault| {
        if fault.code() == rpc::RESOURCE_NOT_FOUND {
            fault.error.set("code", rpc::INVALID_PARAMS);
        }
        fault
    })?;
    let Some(mut result) = Object::parse(&text) else { return Ok(text) };
    result.set_default("resultType", "\"complete\"");
    let is_cacheable = method.ends_with("/list") || matches!(method, "resources/read" | "server/discover");
    if is_cacheable && result.get("resultType") == Some("\"complete\"") {
        result.set_default("ttlMs", "0");
        result.set_default("cacheScope", "\"private\"");
    }
    result.edit_meta(|meta| meta.set_default(SERVER_KEY, &own_info()));
    Ok(result.to_string())
}

/// In the legacy era both schemas are of objects, and clients refuse a whole list for one that is not.
pub fn tools_for_legacy(tools: &str) -> String {
    let fit = |mut tool: Object| {
        if tool.object("outputSchema").get("type") != Some("\"object\"") {
            tool.take("outputSchema");
        }
        tool.set("inputSchema", tool.object("inputSchema").with("type", "\"object\""));
        tool.to_string()
    };
    rpc::array(rpc::items(tools).unwrap_or_default().into_iter().filter_map(Object::parse).map(fit))
}

/// A modern server's result without what a legacy client does not know.
pub fn for_legacy(mut result: Object) -> String {
    ["resultType", "ttlMs", "cacheScope"].into_iter().for_each(|key| drop(result.take(key)));
    result.edit_meta(|meta| meta.take(SERVER_KEY));
    if let Some(value) = result.get("structuredContent").filter(|value| !value.starts_with('{')).map(json) {
        result.take("structuredContent");
        if result.get("content").and_then(rpc::items).is_none_or(|blocks| blocks.is_empty()) {
            result.set("content", format!(r#"[{{"type":"text","text":{value}}}]"#));
        }
    }
    result.to_string()
}
