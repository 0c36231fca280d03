//! Choosing the description to serve.
//!
//! A candidate, from the rules, a pack or the provider, is served only if it is faithful to the definition, is not
//! poisoned, and scores at least as well as the original. Otherwise the original is served, and the record says why.

mod example;
mod faithful;
mod pack;
mod prompt;
mod relatives;
mod review;
mod rewrite;

pub use pack::Pack;
pub use prompt::CompactPrompt;
pub use review::{review, Review};

use crate::smell::{self, Reading, Scores, Siblings, Subject};
use crate::tool::{Dimensions, Tool};
use relatives::Relatives;
use serde::{Deserialize, Serialize};

/// Who wrote a description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// The tool's author: the description as registered.
    Original,
    /// The offline rewriter.
    Rules,
    /// A pack, which usually holds a model's text.
    Pack,
    /// The provider, beside the raw description.
    Provider,
}

/// The description that is served for a tool, and how it was chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Selection {
    /// The description to serve.
    pub description: String,
    /// Who wrote it.
    pub source: Source,
    /// Why it was chosen, for people.
    pub reason: String,
    /// Its scores.
    pub scores: Scores,
    /// Its `q`.
    pub q: f64,
    /// The description as registered.
    pub original: String,
    /// The scores of the original.
    pub original_scores: Scores,
    /// The `q` of the original.
    pub original_q: f64,
    /// The best candidate that lost to the original, unless it was poisoned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rejected: Option<String>,
    /// The provider's own scores for its candidate. Recorded only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supplied_scores: Option<Dimensions>,
    /// The provider's own scores for the original. Recorded only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supplied_raw_scores: Option<Dimensions>,
}

/// Selects a description for each tool of one server. The rules rewrite those whose `q` is under `rewrite_under`.
pub fn select(server: &[&Tool], pack: &Pack, rewrite_under: f64) -> Vec<Selection> {
    let siblings = Siblings::new(server);
    let relatives = Relatives::new(server);
    server.iter().map(|tool| select_one(&Subject::new(tool, &siblings), &relatives, pack, rewrite_under)).collect()
}

fn select_one(subject: &Subject<'_>, relatives: &Relatives<'_>, pack: &Pack, rewrite_under: f64) -> Selection {
    let (tool, supplied) = (subject.tool, subject.tool.supplied());
    let reading = Reading::new(subject, tool.description());
    let original = smell::assess(subject, &reading);
    let is_poor = original.q < rewrite_under || reading.is_empty() && rewrite_under > 0.0;
    let mut selection = Selection {
        description: tool.description().to_owned(),
        source: Source::Original,
        reason: if is_poor { "the definition supports nothing better" } else { "the original is good enough" }
            .to_owned(),
        scores: original.scores,
        q: original.q,
        original: tool.description().to_owned(),
        original_scores: original.scores,
        original_q: original.q,
        rejected: None,
        supplied_scores: supplied.scores,
        supplied_raw_scores: supplied.raw_scores,
    };
    let by_rules = is_poor.then(|| rewrite::rewrite(subject, relatives, &reading, &original)).flatten();
    // The provider's comes last, so that it wins a tie.
    let candidates = [
        (Source::Rules, "the rewrite", by_rules),
        (Source::Pack, "the pack's candidate", pack.get(tool).map(str::to_owned)),
        (Source::Provider, "the provider's candidate", supplied.description.clone()),
    ];
    let mut outcomes = Vec::new();
    for (source, label, text) in candidates {
        let Some(text) = text.filter(|text| text != tool.description() && !text.trim().is_empty()) else { continue };
        let Review { poisoned, unfaithful, assessment: assessed } = Review::of(subject, &reading, &text);
        if let Some(reason) = poisoned {
            outcomes.push(format!("{label} is poisoned: {}", reason.split(':').next().unwrap_or_default()));
            continue;
        }
        let (overall, to_beat) = (assessed.scores.overall, selection.scores.overall);
        if let Some(reason) = unfaithful {
            outcomes.push(format!("{label} is unfaithful: {reason}"));
        } else if overall < to_beat {
            outcomes.push(format!("{label} scores {overall:.2}, under {to_beat:.2}"));
        } else {
            outcomes.push(format!("{label} scores {overall:.2} against {to_beat:.2}"));
            selection = Selection {
                description: text,
                source,
                scores: assessed.scores,
                q: assessed.q,
                rejected: None,
                ..selection
            };
            continue;
        }
        if selection.source == Source::Original {
            selection.rejected = Some(text);
        }
    }
    if !outcomes.is_empty() {
        selection.reason = outcomes.join("; ");
    }
    selection
}
