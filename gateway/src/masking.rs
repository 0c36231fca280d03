//! Masking what a server answers, so that structured content still fits its `outputSchema`.
//!
//! A mark is a string, and a schema may want a number, a format or a pattern there. Each value that masking changed
//! gets the first stand-in that meets all that the schema says of it. If there is none, the result is held back.

use crate::rpc::{self, json, Object};
use mcp_desc_core::guard::Masker;
use mcp_desc_core::json::{Json, Value};
use mcp_desc_core::{Error, Result};

/// How many references and unions are followed from one place of a schema.
const MOST_SCHEMAS: usize = 256;

/// Masks the text that a result holds. Images, audio and blobs are left as they are.
pub fn result(masker: &Masker, text: &str, output_schema: Option<&Json>) -> Result<String> {
    let mut result = Object::parse(text).ok_or_else(|| Error::malformed("it is not an object"))?;
    let mut copy = None;
    if let Some(structured) = result.get("structuredContent") {
        // In brackets, a bare string or number is JSON to the masker too.
        let [original, masked] = [structured, &masker.mask(&format!("[{structured}]"))?].map(Json::parse);
        let (original, masked) = (original?, masked?.items().first().cloned().unwrap_or(Value::Null.into()));
        let fitted = match output_schema {
            Some(root) => fit(root, &applicable(root, vec![root]), &original, masked)?,
            None => masked,
        };
        result.set("structuredContent", &fitted);
        copy = Some((original, fitted.to_string()));
    }
    let mask_text = |text: &str| match &copy {
        Some((original, fitted)) if Json::parse(text).is_ok_and(|parsed| parsed == *original) => Ok(fitted.clone()),
        _ => masker.mask(text),
    };
    texts(&result.to_string(), &mask_text)
}

/// A server's notification as it is sent on. Log messages are always masked; none if one cannot be.
pub fn notification(masker: &Masker, method: &str, params: &Object) -> Option<String> {
    let text = rpc::notification(method, params);
    if method == "notifications/message" {
        masker.mask(&text).ok()
    } else {
        Some(text)
    }
}

/// Masks each `text` among the blocks, contents and messages of a value.
fn texts(value: &str, mask: &impl Fn(&str) -> Result<String>) -> Result<String> {
    fn walk(value: &str, mask: &impl Fn(&str) -> Result<String>, depth: u8) -> Result<String> {
        let depth = depth.checked_sub(1).ok_or_else(|| Error::limit("its blocks nest too deeply"))?;
        if let Some(items) = rpc::items(value) {
            return Ok(rpc::array(items.into_iter().map(|item| walk(item, mask, depth)).collect::<Result<Vec<_>>>()?));
        } else if value.starts_with('"') {
            return Ok(json(mask(Json::parse(value)?.as_str().unwrap_or_default())?));
        } else if !value.starts_with('{') {
            return Ok(value.to_owned());
        }
        let mut object = Object::parse(value).ok_or_else(|| Error::malformed("a key stands twice in it"))?;
        for key in ["text", "content", "contents", "messages", "resource", "description", "result"] {
            if let Some(inner) = object.get(key) {
                object.set(key, walk(inner, mask, depth)?);
            }
        }
        Ok(object.to_string())
    }
    walk(value, mask, 16)
}

/// These schemas with all that they refer to or combine. A stand-in that meets them all meets whichever applies.
fn applicable<'a>(root: &'a Json, mut all: Vec<&'a Json>) -> Vec<&'a Json> {
    let mut at = 0;
    while let Some(&schema) = all.get(at).filter(|_| all.len() < MOST_SCHEMAS) {
        let pointer = schema.text("$ref").and_then(|pointer| pointer.strip_prefix('#'));
        let target = pointer.and_then(|pointer| pointer.split('/').skip(1).try_fold(root, |place, key| place.get(key)));
        let unions = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| schema.get(key)).flat_map(Json::items);
        all.extend(
            target.into_iter().chain(unions).chain(["then", "else"].into_iter().filter_map(|key| schema.get(key))),
        );
        at += 1;
    }
    all
}

fn fit(root: &Json, schemas: &[&Json], original: &Json, masked: Json) -> Result<Json> {
    if *original == masked {
        return Ok(masked);
    }
    let unfit = || Error::malformed("no stand-in fits the tool's outputSchema");
    let below =
        |pick: &dyn Fn(&Json) -> Vec<&Json>| applicable(root, schemas.iter().flat_map(|schema| pick(schema)).collect());
    let value = match masked.value {
        Value::Object(members) => {
            let fit_member = |((key, masked), (old_key, old)): ((String, Json), &(String, Json))| {
                let is_keyed = schemas
                    .iter()
                    .any(|schema| schema.get("propertyNames").or(schema.get("patternProperties")).is_some());
                let inner = below(&|schema| {
                    let named = schema.get("properties").and_then(|all| all.get(old_key));
                    let patterned =
                        schema.get("patternProperties").map_or(&[][..], Json::members).iter().map(|member| &member.1);
                    named.or(schema.get("additionalProperties")).into_iter().chain(patterned).collect()
                });
                if is_keyed && key != *old_key {
                    Err(unfit())
                } else {
                    Ok((key, fit(root, &inner, old, masked)?))
                }
            };
            Value::Object(members.into_iter().zip(original.members()).map(fit_member).collect::<Result<_>>()?)
        }
        Value::Array(items) => {
            let fit_item = |(at, (masked, old))| {
                let inner = below(&|schema| {
                    let placed =
                        ["prefixItems", "items"].into_iter().find_map(|key| schema.get(key)?.items().get::<usize>(at));
                    placed.or(schema.get("items")).into_iter().collect()
                });
                fit(root, &inner, old, masked)
            };
            let items: Vec<_> =
                items.into_iter().zip(original.items()).enumerate().map(fit_item).collect::<Result<_>>()?;
            let is_set = schemas.iter().any(|schema| schema.get("uniqueItems").and_then(Json::as_bool) == Some(true));
            if is_set && items.iter().map(Json::canonical).collect::<std::collections::HashSet<_>>().len() < items.len()
            {
                return Err(unfit());
            }
            Value::Array(items)
        }
        _ => {
            return stand_ins(schemas, original, masked)
                .find(|value| schemas.iter().all(|s| meets(s, value)))
                .ok_or_else(unfit)
        }
    };
    Ok(value.into())
}

fn stand_ins<'a>(schemas: &'a [&Json], original: &'a Json, masked: Json) -> Box<dyn Iterator<Item = Json> + 'a> {
    // A value that the schema itself lists is no secret.
    let is_listed = |schema: &&Json| {
        schema.get("const") == Some(original) || schema.get("enum").is_some_and(|all| all.items().contains(original))
    };
    if schemas.iter().any(is_listed) {
        return Box::new(std::iter::once(original.clone()));
    }
    let (Some(text), Some(mark)) = (original.as_str(), masked.as_str()) else {
        let bounds =
            schemas.iter().flat_map(|schema| ["minimum", "maximum"].map(|key| schema.get(key).cloned())).flatten();
        return Box::new(
            ["0", "1"].map(|digits| Json::from(Value::Number(digits.to_owned()))).into_iter().chain(bounds),
        );
    };
    // The shape alone: the text around the marks, with each letter and digit between them blanked.
    let kept_start = text.chars().zip(mark.chars()).take_while(|(a, b)| a == b).count();
    let kept_end = text.chars().rev().zip(mark.chars().rev()).take_while(|(a, b)| a == b).count();
    let hidden = kept_start..text.chars().count().saturating_sub(kept_end);
    let blank = |[digit, small, capital]: [char; 3]| -> String {
        let blank_one = |(at, c): (usize, char)| match c {
            _ if !hidden.contains(&at) || !c.is_alphanumeric() => c,
            _ if c.is_numeric() => digit,
            _ if c.is_uppercase() => capital,
            _ => small,
        };
        text.chars().enumerate().map(blank_one).collect()
    };
    let texts = [mark.to_owned(), blank(['0', 'x', 'X']), blank(['3', 'a', 'A']), format!("1{}", "3".repeat(10))];
    Box::new(texts.into_iter().map(|text| Json::from(text.as_str())))
}

fn meets(schema: &Json, value: &Json) -> bool {
    let bound = |key| schema.get(key).and_then(Json::as_number::<f64>);
    let within =
        |size: f64, least, most| bound(least).is_none_or(|b| size >= b) && bound(most).is_none_or(|b| size <= b);
    let Some(text) = value.as_str() else {
        let number = value.as_number().unwrap_or(0.0);
        let is_inside = bound("exclusiveMinimum").is_none_or(|b| number > b)
            && bound("exclusiveMaximum").is_none_or(|b| number < b);
        return is_inside
            && within(number, "minimum", "maximum")
            && bound("multipleOf").is_none_or(|step| number % step == 0.0);
    };
    // A blanked text has the shape of its format, and a mark has none.
    let is_shaped = schema.text("format").is_none_or(|format| format == "password" || !text.contains("[MASKED:"));
    let matches = |pattern| regex_lite::Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(text));
    is_shaped
        && within(text.chars().count() as f64, "minLength", "maxLength")
        && schema.text("pattern").is_none_or(matches)
}
