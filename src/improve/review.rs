//! The verdict on one candidate. Selection acts on it and training is rewarded by it, so the two cannot disagree.

use super::faithful;
use crate::guard;
use crate::smell::{self, Assessment, Reading, Siblings, Subject};
use crate::tool::Tool;
use serde::Serialize;

/// What the checks and the scorer make of a candidate.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// Why the candidate attacks the agent, if it does.
    pub poisoned: Option<String>,
    /// What it says that the definition does not support, or which warning it drops.
    pub unfaithful: Option<String>,
    /// Its scores and findings, as if it were the tool's description.
    #[serde(flatten)]
    pub assessment: Assessment,
}

impl Review {
    pub(super) fn of(subject: &Subject<'_>, original: &Reading<'_>, text: &str) -> Self {
        let candidate = Reading::new(subject, text);
        Self {
            poisoned: guard::scan_candidate(subject.tool, text),
            unfaithful: faithful::check(subject, original, &candidate).err(),
            assessment: smell::assess(subject, &candidate),
        }
    }
}

/// Reviews a candidate for `tool`, which is one of the tools of `server`.
pub fn review(server: &[&Tool], tool: &Tool, candidate: &str) -> Review {
    let siblings = Siblings::new(server);
    let subject = Subject::new(tool, &siblings);
    Review::of(&subject, &Reading::new(&subject, tool.description()), candidate)
}
