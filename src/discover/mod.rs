//! Finding tools, and laying them out for an agent inside a budget.

mod digest;
mod index;
mod payload;

pub use payload::{Mode, View};

use crate::registry::{Record, Server, Snapshot};
use crate::{limits, Result};
use digest::History;
use index::Index;
use std::sync::{Arc, OnceLock};

/// A snapshot as agents see it: searchable, with a digest and the changes that led to it.
#[derive(Debug)]
pub struct Catalog {
    snapshot: Snapshot,
    history: History,
    /// Built by the first search, so that a run of registrations pays for one index and not one each.
    index: OnceLock<Index>,
}

/// A tool that a search found.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit<'a> {
    /// The tool.
    pub record: &'a Record,
    /// How well it fits the query; 0 if it shares no word with it, or there was none.
    pub relevance: f32,
}

impl Default for Catalog {
    fn default() -> Self {
        Self { snapshot: Snapshot::default(), history: History::new(), index: OnceLock::new() }
    }
}

impl Catalog {
    /// The next catalog, with `added` in place of any servers of the same names, and without `removed`.
    pub fn with(&self, added: Vec<Arc<Server>>, removed: &[&str]) -> Result<Self> {
        let touched: Vec<_> = added.iter().map(|server| server.name()).chain(removed.iter().copied()).collect();
        let snapshot = self.snapshot.with(added.iter().cloned(), removed)?;
        let history = self.history.after(&self.snapshot, &snapshot, &touched);
        Ok(Self { snapshot, history, index: OnceLock::new() })
    }

    /// The servers and their records.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// A short hash of all that is served. It depends on neither the order of registration nor that of keys.
    pub fn digest(&self) -> &str {
        self.history.current()
    }

    /// The best `view.k` tools that fit `view.max_bytes`: by relevance and quality given a query, else by quality.
    ///
    /// Tools that share no word with the query come last, by quality, so a `k` above the count gives them all.
    pub fn top_k(&self, view: &View) -> Result<Vec<Hit<'_>>> {
        let query = view.query.as_deref().unwrap_or_default();
        limits::check("the query", query.len(), limits::QUERY_BYTES)?;
        let only = view.server.as_deref().map(|name| self.snapshot.server(name)).transpose()?;
        let index = self.index.get_or_init(|| Index::new(&self.snapshot));
        let hits = index.search(query, view.k.unwrap_or(View::DEFAULT_K), only.map(|server| server.name()));
        self.within_budget(hits, view)
    }
}
