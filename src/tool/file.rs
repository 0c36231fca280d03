//! Tool files: a `tools/list` result, a JSON-RPC response, an array, one tool, or several of these in a row.

use super::{check_server_name, form, Layout, Tool};
use crate::json::{self, Json, Reader, Value};
use crate::{limits, Error, Result};
use std::collections::HashMap;

/// The tools of one text, and where each stood.
#[derive(Clone, Debug, Default)]
pub struct ToolFile {
    tools: Vec<Tool>,
    layout: Layout,
}

impl ToolFile {
    /// Reads a file, in which a tool may name its own server. Those that do not belong to `default_server`.
    pub fn parse(text: &str, default_server: &str) -> Result<Self> {
        Self::read(Reader::of_tools(text)?, text, default_server, true)
    }

    /// Reads the tools of one server, ignoring what they say of their server.
    pub fn parse_server(text: &str, server: &str) -> Result<Self> {
        check_server_name(server)?;
        Self::read(Reader::of_tools(text)?, text, server, false)
    }

    /// Reads lines of [`Tool::to_line`], whose escapes may have grown a tool past the limit that it once met.
    pub fn parse_own(text: &str) -> Result<Self> {
        Self::read(Reader::new(text)?, text, "default", true)
    }

    /// The tools, in the order of the text.
    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    /// The tools, in the order of the text.
    pub fn into_tools(self) -> Vec<Tool> {
        self.tools
    }

    /// The tools, and where each stood.
    pub fn into_parts(self) -> (Vec<Tool>, Layout) {
        (self.tools, self.layout)
    }

    fn read(mut reader: Reader<'_>, text: &str, server: &str, named_here: bool) -> Result<Self> {
        let mut file = Self::default();

        while let Some(value) = reader.next_value()? {
            let start = value.span().start;
            let listed_as =
                value.text("server").filter(|_| named_here && value.get("tools").is_some()).map(str::to_owned);
            for item in unpack(value).map_err(|error| json::locate(error, text, start))? {
                let start = item.span().start;
                if file.tools.len() == limits::TOOLS {
                    return Err(json::locate(limits::too_many_tools(), text, start));
                }
                let read = form::read(item, listed_as.as_deref().unwrap_or(server), named_here);
                let (tool, site) = read.map_err(|error| json::locate(error, text, start))?;
                file.tools.push(tool);
                file.layout.0.push((start, site));
            }
        }
        file.check_names(text).map(|()| file)
    }

    fn check_names(&self, text: &str) -> Result<()> {
        let mut seen = HashMap::with_capacity(self.tools.len());
        for (tool, &(start, _)) in self.tools.iter().zip(&self.layout.0) {
            if let Some(first) = seen.insert((tool.server(), tool.name()), start) {
                let (server, name, line) = (tool.server(), tool.name(), json::position(text, first).0);
                let cause = format!("server {server:?} already has a tool named {name:?}, on line {line}");
                return Err(json::locate(Error::malformed(cause), text, start));
            }
        }
        Ok(())
    }
}

/// The tools that one top-level value holds.
fn unpack(mut value: Json) -> Result<Vec<Json>> {
    if value.get("name").is_none() {
        if let Some(error) = value.get("error") {
            let cause = error.text("message").map_or_else(|| error.to_string(), str::to_owned);
            return Err(Error::malformed(format!("this is an error response, not a list of tools: {cause}")));
        }
        if value.get("mcpServers").is_some() {
            return Err(Error::malformed("this is a client's configuration, which lists servers and no tools"));
        }
        if value.get("result").is_some() {
            value = value.take("result").unwrap_or(value);
        }
    }
    let has_schema = ["inputSchema", "input_schema", "parameters"].iter().any(|key| value.get(key).is_some());
    if !has_schema && (value.get("name").is_none() || value.get("tools").is_some_and(Json::is_array)) {
        match value.take("tools") {
            Some(list) if list.is_array() => value = list,
            Some(other) => return Err(Error::malformed(format!("\"tools\" must be an array, not {}", other.kind()))),
            None => {}
        }
    }
    Ok(match value.value {
        Value::Array(items) => items,
        _ => vec![value],
    })
}
