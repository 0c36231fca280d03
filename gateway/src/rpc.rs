//! JSON-RPC messages, parsed no deeper than routing needs.

use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use std::fmt;

pub const PARSE_ERROR: i64 = -32700;
pub const INVALID_REQUEST: i64 = -32600;
pub const METHOD_NOT_FOUND: i64 = -32601;
pub const INVALID_PARAMS: i64 = -32602;
pub const INTERNAL_ERROR: i64 = -32603;
pub const RESOURCE_NOT_FOUND: i64 = -32002;
pub const HEADER_MISMATCH: i64 = -32020;
pub const MISSING_CAPABILITY: i64 = -32021;
pub const UNSUPPORTED_VERSION: i64 = -32022;

/// An object whose values are the JSON text that they came as. No key stands twice, so no reader can differ on one.
#[derive(Clone, Debug, Default)]
pub struct Object(Vec<(String, String)>);

/// A result as JSON text, or an error.
pub type Outcome = Result<String, Fault>;

/// A JSON-RPC error.
#[derive(Clone, Debug)]
pub struct Fault {
    pub error: Object,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// It is the protocol's answer, a peer's or the gateway's own.
    Answer,
    /// The server could not be reached, or went away.
    Lost,
    /// The same, before it can have begun the work.
    Unsent,
}

/// Ids are JSON text.
#[derive(Debug)]
pub enum Message {
    Request { id: String, method: String, params: Object },
    Notification { method: String, params: Object },
    Response { id: String, outcome: Outcome },
}

/// A value as JSON text.
pub fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("the gateway's own values have only string keys")
}

/// JSON texts as an array.
pub fn array<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut text = String::from("[");
    for item in items {
        text.extend([if text.len() > 1 { "," } else { "" }, item.as_ref()]);
    }
    text + "]"
}

/// The items of an array as JSON texts.
pub fn items(array: &str) -> Option<Vec<&str>> {
    Some(serde_json::from_str::<Vec<&RawValue>>(array).ok()?.into_iter().map(RawValue::get).collect())
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Members;

        impl<'de> Visitor<'de> for Members {
            type Value = Object;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object, A::Error> {
                let mut members = Vec::new();
                while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
                    // A line end in JSON is only space, and would end a message on stdio.
                    let is_broken = memchr::memchr2(b'\n', b'\r', value.get().as_bytes()).is_some();
                    members.push((
                        key,
                        if is_broken { value.get().replace(['\n', '\r'], " ") } else { value.get().into() },
                    ));
                }
                let mut keys: Vec<_> = members.iter().map(|member| &member.0).collect();
                keys.sort_unstable();
                if keys.windows(2).any(|pair| pair[0] == pair[1]) {
                    return Err(serde::de::Error::custom("a key stands twice"));
                }
                Ok(Object(members))
            }
        }

        deserializer.deserialize_map(Members)
    }
}

impl Object {
    pub fn parse(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    /// A member as JSON text. A `null` counts as absent.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|member| member.0 == key).map(|member| member.1.as_str()).filter(|value| *value != "null")
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn read<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.get(key)?).ok()
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.read(key)
    }

    pub fn is(&self, key: &str) -> bool {
        self.get(key) == Some("true")
    }

    /// A member that is an object; an empty one otherwise.
    pub fn object(&self, key: &str) -> Self {
        self.read(key).unwrap_or_default()
    }

    pub fn members(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// Sets a member to a JSON text.
    pub fn set(&mut self, key: &str, value: impl ToString) {
        match self.0.iter_mut().find(|member| member.0 == key) {
            Some(member) => member.1 = value.to_string(),
            None => self.0.push((key.to_owned(), value.to_string())),
        }
    }

    pub fn set_default(&mut self, key: &str, value: &str) {
        if !self.has(key) {
            self.set(key, value);
        }
    }

    #[must_use]
    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.set(key, value);
        self
    }

    pub fn take(&mut self, key: &str) -> Option<String> {
        Some(self.0.remove(self.0.iter().position(|member| member.0 == key)?).1)
    }

    /// Changes `_meta`, which is left out if it ends up empty.
    pub fn edit_meta<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> T {
        let mut meta = self.object("_meta");
        let outcome = edit(&mut meta);
        match meta.0.is_empty() {
            true => drop(self.take("_meta")),
            false => self.set("_meta", meta),
        }
        outcome
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("{")?;
        for (at, (key, value)) in self.0.iter().enumerate() {
            [if at > 0 { "," } else { "" }, &json(key), ":", value]
                .into_iter()
                .try_for_each(|part| f.write_str(part))?;
        }
        f.write_str("}")
    }
}

impl Fault {
    pub fn new(code: i64, message: impl AsRef<str>) -> Self {
        Self {
            error: Object::default().with("code", code).with("message", json(message.as_ref())),
            source: Source::Answer,
        }
    }

    pub fn invalid(message: impl AsRef<str>) -> Self {
        Self::new(INVALID_PARAMS, message)
    }

    pub fn lost(message: impl AsRef<str>) -> Self {
        Self { source: Source::Lost, ..Self::new(INTERNAL_ERROR, message) }
    }

    pub fn unsent(message: impl AsRef<str>) -> Self {
        Self { source: Source::Unsent, ..Self::new(INTERNAL_ERROR, message) }
    }

    pub fn no_method(method: &str) -> Self {
        Self::new(METHOD_NOT_FOUND, format!("Method not found: {method:.100}"))
    }

    #[must_use]
    pub fn with_data(mut self, data: impl Serialize) -> Self {
        self.error.set("data", json(data));
        self
    }

    pub fn code(&self) -> i64 {
        self.error.read("code").unwrap_or(INTERNAL_ERROR)
    }

    pub fn message(&self) -> String {
        self.error.text("message").unwrap_or_else(|| self.error.to_string())
    }
}

impl Message {
    /// On an error, also the id to answer it under.
    pub fn parse(text: &str) -> Result<Self, (String, Fault)> {
        let mut all: Object = serde_json::from_str(text).map_err(|error| {
            let code = if error.is_data() { INVALID_REQUEST } else { PARSE_ERROR };
            ("null".to_owned(), Fault::new(code, format!("this is no JSON-RPC message: {:.200}", error.to_string())))
        })?;
        let id = all.take("id");
        let is_id = |id: &String| id.starts_with(|c: char| c == '"' || c == '-' || c.is_ascii_digit());
        let refusal =
            |code, cause: &str| (id.clone().filter(is_id).unwrap_or_else(|| "null".into()), Fault::new(code, cause));
        let Some(method) = all.text("method") else {
            let outcome = match (all.read("error"), all.take("result")) {
                (Some(error), _) => Err(Fault { error, source: Source::Answer }),
                (None, Some(result)) => Ok(result),
                (None, None) => return Err(refusal(INVALID_REQUEST, "a message needs a method, a result or an error")),
            };
            return Ok(Self::Response { id: id.unwrap_or_else(|| "null".into()), outcome });
        };
        let params = all.get("params").map_or(Some(Object::default()), Object::parse);
        let params =
            params.ok_or_else(|| refusal(INVALID_PARAMS, "params must be an object in which no key stands twice"))?;
        match &id {
            None => Ok(Self::Notification { method, params }),
            Some(id) if is_id(id) => Ok(Self::Request { id: id.clone(), method, params }),
            Some(_) => Err(refusal(INVALID_REQUEST, "an id must be a string or a number")),
        }
    }
}

pub fn request(id: impl fmt::Display, method: &str, params: &Object) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{id},"method":{},"params":{params}}}"#, json(method))
}

pub fn notification(method: &str, params: &Object) -> String {
    format!(r#"{{"jsonrpc":"2.0","method":{},"params":{params}}}"#, json(method))
}

pub fn cancellation(id: impl fmt::Display) -> String {
    notification("notifications/cancelled", &Object::default().with("requestId", id))
}

pub fn response(id: &str, outcome: &Outcome) -> String {
    match outcome {
        Ok(result) => format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#),
        Err(fault) => format!(r#"{{"jsonrpc":"2.0","id":{id},"error":{}}}"#, fault.error),
    }
}

/// The result of a tool that is only a text.
pub fn tool_text(text: &str, is_error: bool) -> String {
    format!(r#"{{"content":[{{"type":"text","text":{}}}],"isError":{is_error}}}"#, json(text))
}
