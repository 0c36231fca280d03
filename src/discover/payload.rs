//! The five payloads. One routine writes each, into a string or into a counter, so an estimate cannot be wrong.

use super::{Catalog, Hit};
use crate::registry::Record;
use crate::tool::SERVER_KEY;
use crate::{json, Error, Result};
use serde::{Deserialize, Serialize};

const OPEN: &str = "{\"tools\":[";
const CLOSE: &str = "]}";
/// A page stops growing at this size, whatever count was asked for.
const PAGE_BYTES: usize = 4 << 20;

/// What a payload holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Mode {
    /// A `tools/list` result, as registered.
    Raw,
    /// The same with every candidate description, selected or not.
    Optimized,
    /// The same with the descriptions that selection chose.
    #[default]
    Selected,
    /// The digest, and each tool's name and short hash.
    Digest,
    /// `Selected` for the best k tools, without the `$defs` that nothing refers to.
    TopK,
}

impl Mode {
    /// Every mode with its name, in the order of the C ABI's numbers.
    pub const ALL: [(&'static str, Self); 5] = [
        ("raw", Self::Raw),
        ("optimized", Self::Optimized),
        ("selected", Self::Selected),
        ("digest", Self::Digest),
        ("top-k", Self::TopK),
    ];
}

/// Which tools a payload or a search covers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct View {
    /// Only this server's tools.
    pub server: Option<String>,
    /// For top-k: the task to rank by.
    pub query: Option<String>,
    /// For top-k: how many tools. [`View::DEFAULT_K`] if unset.
    pub k: Option<usize>,
    /// The most bytes that the payload may have. Top-k drops tools to fit; any other mode fails.
    pub max_bytes: Option<usize>,
    /// For a digest: the last one that the caller saw.
    pub since: Option<String>,
}

impl View {
    /// The `k` of a view that sets none.
    pub const DEFAULT_K: usize = 10;
}

pub(super) trait Sink {
    fn put(&mut self, text: &str);

    fn put_all(&mut self, texts: &[&str]) {
        texts.iter().for_each(|text| self.put(text));
    }
}

impl Sink for String {
    fn put(&mut self, text: &str) {
        self.push_str(text);
    }
}

impl Sink for usize {
    fn put(&mut self, text: &str) {
        *self += text.len();
    }
}

impl Catalog {
    /// The payload, as compact JSON.
    pub fn payload(&self, mode: Mode, view: &View) -> Result<String> {
        let mut out = String::new();
        self.write(mode, view, &mut out)?;
        check_budget(out.len(), view).map(|_| out)
    }

    /// The exact size of [`payload`](Self::payload) in bytes, without building it.
    pub fn estimate(&self, mode: Mode, view: &View) -> Result<usize> {
        let mut size = 0;
        self.write(mode, view, &mut size)?;
        check_budget(size, view)
    }

    /// One page of the `selected` payload, in order of server and name, and the cursor of the next if one follows.
    ///
    /// A cursor is the id of the last tool seen, so a change between pages neither repeats nor skips the others.
    pub fn page(&self, cursor: Option<&str>, most: usize) -> Result<(String, Option<&str>)> {
        let after = cursor
            .map(|id| id.split_once('/').ok_or_else(|| Error::invalid("the cursor is not one that a page gave")))
            .transpose()?;
        let servers = self.snapshot.servers().filter(|server| after.map_or(true, |(name, _)| server.name() >= name));
        let mut records = servers.flat_map(|server| {
            let seen = server.listing().partition_point(|(name, _)| Some((server.name(), &**name)) <= after);
            server.listing()[seen..].iter().filter_map(|(name, _)| server.get(name))
        });
        let (mut out, mut last) = (OPEN.to_owned(), None);
        for record in records.by_ref().take(most.max(1)) {
            out.put(if last.replace(record).is_some() { "," } else { "" });
            write_tool(record, Mode::Selected, true, &mut out);
            if out.len() > PAGE_BYTES {
                break;
            }
        }
        let next = last.filter(|_| records.next().is_some()).map(Record::id);
        match next {
            Some(cursor) => out.put_all(&["],\"nextCursor\":", &json::quote(cursor), "}"]),
            None => out.put(CLOSE),
        }
        Ok((out, next))
    }

    fn write(&self, mode: Mode, view: &View, out: &mut impl Sink) -> Result<()> {
        let only = view.server.as_deref().map(|name| self.snapshot.server(name)).transpose()?;
        let tagged = self.spans_servers(view);
        match (mode, only) {
            (Mode::Digest, _) => self.history.write(&self.snapshot, view.since.as_deref(), view.server.as_deref(), out),
            (Mode::TopK, _) => write_list(self.top_k(view)?.iter().map(|hit| hit.record), mode, tagged, out),
            (_, Some(server)) => write_list(server.visible(), mode, tagged, out),
            (_, None) => write_list(self.snapshot.servers().flat_map(|server| server.visible()), mode, tagged, out),
        }
        Ok(())
    }

    fn spans_servers(&self, view: &View) -> bool {
        view.server.is_none() && self.snapshot.servers().nth(1).is_some()
    }

    /// The hits that fit the budget, in order. One that is too large makes way for smaller ones after it.
    pub(super) fn within_budget<'a>(&self, mut hits: Vec<Hit<'a>>, view: &View) -> Result<Vec<Hit<'a>>> {
        let Some(budget) = view.max_bytes else { return Ok(hits) };
        let tagged = self.spans_servers(view);
        let empty = OPEN.len() + CLOSE.len();
        let (mut used, mut smallest) = (empty, None::<usize>);
        hits.retain(|hit| {
            let mut size = 0;
            write_tool(hit.record, Mode::TopK, tagged, &mut size);
            smallest = Some(smallest.map_or(size, |least| least.min(size)));
            let after = used + size + usize::from(used > empty);
            used = if after <= budget { after } else { used };
            after <= budget
        });
        check_budget(empty + smallest.unwrap_or(0), view).map(|_| hits)
    }
}

impl Record {
    /// The tool as a `selected` payload that spans servers has it.
    pub fn served(&self) -> String {
        let mut out = String::new();
        write_tool(self, Mode::Selected, true, &mut out);
        out
    }
}

fn check_budget(needed: usize, view: &View) -> Result<usize> {
    match view.max_bytes.filter(|&budget| budget < needed) {
        Some(budget) => {
            Err(Error::limit(format!("a budget of {budget} bytes is too small; the smallest that works is {needed}")))
        }
        None => Ok(needed),
    }
}

fn write_list<'a>(records: impl Iterator<Item = &'a Record>, mode: Mode, tagged: bool, out: &mut impl Sink) {
    out.put(OPEN);
    for (i, record) in records.enumerate() {
        out.put(if i > 0 { "," } else { "" });
        write_tool(record, mode, tagged, out);
    }
    out.put(CLOSE);
}

fn write_tool(record: &Record, mode: Mode, tagged: bool, out: &mut impl Sink) {
    let form = &record.form;
    let description = match mode {
        Mode::Raw => record.raw_member(),
        Mode::Optimized => record.optimized_member(),
        _ => record.selected_member(),
    };
    let rest = form.lean_rest.as_deref().filter(|_| mode == Mode::TopK).unwrap_or(&form.rest);
    out.put_all(&[&form.head, description, rest]);
    if tagged {
        let comma = if form.meta.is_empty() { "" } else { "," };
        out.put_all(&[",\"_meta\":{", &form.meta, comma, "\"", SERVER_KEY, "\":", &json::quote(record.server()), "}"]);
    } else if !form.meta.is_empty() {
        out.put_all(&[",\"_meta\":{", &form.meta, "}"]);
    }
    out.put("}");
}
