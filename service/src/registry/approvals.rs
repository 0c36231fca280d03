//! What users have agreed to for one server. Each entry is pinned to a definition's hash, and goes when that does.

use mcp_desc_core::registry::{Hash, Server};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashSet};

const EVERYONE: &str = "*";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Approvals {
    /// For each definition, the identities whose calls need no confirmation.
    calls: BTreeMap<String, BTreeSet<String>>,
    /// Poisoned definitions that agents may see.
    released: BTreeSet<String>,
}

impl Approvals {
    pub fn allows(&self, definition: &Hash, caller: &str) -> bool {
        self.calls
            .get(&definition.to_string())
            .is_some_and(|callers| callers.contains(caller) || callers.contains(EVERYONE))
    }

    pub fn allows_anyone(&self, definition: &Hash) -> bool {
        !self.calls.is_empty() && self.calls.contains_key(&definition.to_string())
    }

    pub fn is_released(&self, definition: &Hash) -> bool {
        self.released.contains(&definition.to_string())
    }

    pub fn allow(&mut self, definition: &Hash, caller: Option<&str>) {
        self.calls.entry(definition.to_string()).or_default().insert(caller.unwrap_or(EVERYONE).to_owned());
    }

    pub fn release(&mut self, definition: &Hash) {
        self.released.insert(definition.to_string());
    }

    pub fn revoke(&mut self, definition: &Hash) {
        self.calls.remove(&definition.to_string());
        self.released.remove(&definition.to_string());
    }

    pub fn releases_same_as(&self, other: &Self) -> bool {
        self.released == other.released
    }

    /// Drops the entries of definitions that `server` no longer has, so that changing a tool back revives nothing.
    pub fn pruned(mut self, server: &Server) -> Self {
        if self != Self::default() {
            let present: HashSet<_> = server.records().iter().map(|record| record.hash().to_string()).collect();
            self.calls.retain(|definition, _| present.contains(definition));
            self.released.retain(|definition| present.contains(definition));
        }
        self
    }
}
