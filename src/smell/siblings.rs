//! What a tool's server holds besides the tool. Everything is found by hash, so a large server costs no more per tool.

use super::conventions::Survey;
use crate::text::{self, Term};
use crate::tool::Tool;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

pub(crate) struct Siblings<'a> {
    tools: Vec<&'a Tool>,
    names: HashSet<&'a str>,
    /// Names spelled backwards and sorted, so that a name stands beside those that end in it.
    by_ending: OnceCell<Vec<(String, &'a str)>>,
    survey: OnceCell<Survey<'a>>,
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
        let names = tools.iter().map(|tool| tool.name()).collect();
        Self { tools: tools.to_vec(), names, openings, by_ending: OnceCell::new(), survey: OnceCell::new() }
    }

    pub(super) fn survey(&self) -> &Survey<'a> {
        self.survey.get_or_init(|| Survey::new(&self.tools))
    }

    /// The sorted names, and where `name` would stand among them.
    fn around(&self, name: &str) -> (&[(String, &'a str)], usize) {
        let sorted = self.by_ending.get_or_init(|| {
            let mut sorted: Vec<_> = self.tools.iter().map(|tool| (backwards(tool.name()), tool.name())).collect();
            sorted.sort_unstable();
            sorted
        });
        let key = backwards(name);
        (sorted, sorted.partition_point(|(other, _)| *other < key))
    }

    /// Whether a tool has this name, but for case, separators, or a prefix that a gateway has added.
    pub fn has_like(&self, name: &str) -> bool {
        let (sorted, at) = self.around(name);
        sorted.get(at).is_some_and(|(other, _)| other.starts_with(&backwards(name)))
    }

    /// The most similar name but `own`. In a server of over 128 tools, only those that end most alike are compared.
    pub fn nearest(&self, name: &str, own: &str) -> Option<&'a str> {
        let (sorted, at) = self.around(name);
        let window = sorted.iter().skip(at.saturating_sub(64).min(sorted.len().saturating_sub(128))).take(128);
        let key = backwards(name);
        let scored = window
            .filter(|(_, spelled)| *spelled != own)
            .map(|(other, spelled)| (strsim::normalized_levenshtein(&key, text::head(other, 64)), *spelled));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(likeness, _)| *likeness >= 0.3).map(|(_, spelled)| spelled)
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

fn backwards(name: &str) -> String {
    name.chars().rev().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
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
