//! What a tool's server holds besides the tool. Everything is found by hash, so a large server costs no more per tool.

use crate::text::{self, Term};
use crate::tool::Tool;
use std::collections::{HashMap, HashSet};

pub(crate) struct Siblings<'a> {
    names: HashSet<&'a str>,
    /// For each opening sentence, the first two tools that have it.
    openings: HashMap<Term, (&'a str, Option<&'a str>)>,
}

impl<'a> Siblings<'a> {
    pub fn new(tools: &[&'a Tool]) -> Self {
        let mut openings = HashMap::with_capacity(tools.len());
        for tool in tools {
            if let Some(key) = opening(tool.description()) {
                let holders: &mut (_, Option<_>) = openings.entry(key).or_insert((tool.name(), None));
                if holders.0 != tool.name() {
                    holders.1.get_or_insert(tool.name());
                }
            }
        }
        Self { names: tools.iter().map(|tool| tool.name()).collect(), openings }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Another tool whose description opens with the same words as `description`.
    pub fn twin(&self, name: &str, description: &str) -> Option<&'a str> {
        let &(first, second) = self.openings.get(&opening(description)?)?;
        if first == name {
            second
        } else {
            Some(first)
        }
    }
}

/// A hash of the words of the first sentence, which is often all that an agent is shown.
fn opening(description: &str) -> Option<Term> {
    let first = text::sentences(description).find(|span| super::cues::heading(&description[span.clone()]).is_none())?;
    let mut key: Term = 0;
    text::each_word(&description[first], |word| {
        key = (key.rotate_left(7) ^ word.term).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    });
    Some(key)
}
