//! What a call does to the world. Evidence of change always wins over evidence of reading.

use crate::text::{self, Class, Word};
use crate::tool::{Param, Tool};
use serde::{Deserialize, Serialize};

/// What a call does, from least to most to be feared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// It changes nothing.
    Read,
    /// The definition does not tell, so it is treated as dangerous.
    Unknown,
    /// It creates or changes something.
    Write,
    /// It removes or overwrites something, or runs whatever it is given.
    Destructive,
}

impl Effect {
    /// Every effect, with its name.
    pub const ALL: [(&'static str, Self); 4] =
        [("read", Self::Read), ("unknown", Self::Unknown), ("write", Self::Write), ("destructive", Self::Destructive)];

    /// Its name in output and in the policy file.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    fn of(verb: &Word) -> Self {
        if verb.is(Class::DESTROY) {
            Self::Destructive
        } else if verb.is(Class::CHANGE) {
            Self::Write
        } else {
            Self::Read
        }
    }
}

type Evidence = (Effect, String);

/// Words that start a verb's object.
const OBJECTS: [&str; 8] = ["the", "a", "an", "it", "them", "its", "all", "any"];
/// Words by which an author owns up that a change loses data.
const LOSSES: [&str; 7] =
    ["overwrit", "irreversibl", "cannot be undone", "permanently", "覆盖", "不可恢复", "不可撤销"];
/// Parameters whose value picks the action.
const SELECTORS: [&str; 9] = ["action", "operation", "op", "method", "mode", "command", "cmd", "subcommand", "verb"];
/// Parameters whose value is a program.
const PROGRAMS: [&str; 9] =
    ["sql", "command", "commands", "cmd", "script", "shell", "statement", "cypher", "javascript"];

/// A tool's effect, with the reasons for it. Only a trusted server's annotations can lower it.
pub(super) fn assess(tool: &Tool, params: &[Param<'_>], trusted: bool) -> (Effect, Vec<String>) {
    let (read_only, destructive) = (tool.hint("readOnlyHint"), tool.hint("destructiveHint"));
    if trusted && read_only == Some(true) {
        return (Effect::Read, vec!["a trusted server marks it read-only".to_owned()]);
    }
    let name = text::words(tool.name());
    let mut evidence = from_name(tool.name(), &name);
    let has_clear_name = text::action(&name).is_some_and(|verb| !verb.is(Class::NOUN_TOO));
    let opening = text::opening(tool.description()).or(tool.title()).unwrap_or_default();
    let said = text::words(opening);
    evidence.extend(from_description(opening, &said, has_clear_name));
    let runs = text::action(&name).into_iter().chain(lead_verb(&said)).any(|verb| verb.is(Class::RUN));
    let only_reads = !evidence.is_empty() && evidence.iter().all(|(effect, _)| *effect == Effect::Read);
    evidence.extend(params.iter().filter_map(|param| from_param(param, runs, only_reads)));

    let description = text::head(tool.description(), 2000).to_ascii_lowercase();
    if let Some(loss) = LOSSES.iter().find(|loss| !only_reads && description.contains(**loss)) {
        evidence.push((Effect::Destructive, format!("its description warns \"{loss}…\"")));
    }

    if read_only == Some(false) {
        evidence.push((Effect::Write, "the server marks it as not read-only".to_owned()));
    }
    if destructive == Some(true) && read_only != Some(true) {
        evidence.push((Effect::Destructive, "the server marks it destructive".to_owned()));
    }
    let Some(effect) = evidence.iter().map(|(effect, _)| *effect).max() else {
        return (Effect::Unknown, vec!["nothing in its definition says whether it changes anything".to_owned()]);
    };
    if trusted && destructive == Some(false) && effect == Effect::Destructive {
        return (Effect::Write, vec!["a trusted server marks it as not destructive".to_owned()]);
    }
    let mut reasons: Vec<_> =
        evidence.into_iter().filter(|found| found.0 == effect).map(|found| found.1).take(4).collect();
    if read_only == Some(true) && effect != Effect::Read {
        reasons.push("its readOnlyHint is not believed, since the definition says otherwise".to_owned());
    }
    (effect, reasons)
}

fn from_name(name: &str, words: &[Word]) -> Vec<Evidence> {
    // `get` is never a noun, so in `deploy_plan_get` the other verb is one. Nothing excuses a destroying verb.
    let ends_in_get = words.last().filter(|last| {
        name[last.span()].eq_ignore_ascii_case("get")
            && words.len() > 2
            && !words.iter().any(|word| word.is(Class::JOIN | Class::DESTROY))
    });
    let Some(action) = ends_in_get.or_else(|| text::action(words)) else { return Vec::new() };
    let joined =
        words.windows(2).filter(|pair| pair[0].is(Class::JOIN) && is_plain_change(&pair[1])).map(|pair| &pair[1]);
    let says = |verb: &Word| (Effect::of(verb), format!("its name says \"{}\"", &name[verb.span()]));
    std::iter::once(action).chain(joined).map(says).collect()
}

fn is_plain_change(word: &Word) -> bool {
    word.is(Class::CHANGE) && !word.is(Class::NOUN_TOO)
}

/// The verb that a sentence opens with, after words such as `This tool`.
fn lead_verb(words: &[Word]) -> Option<&Word> {
    let is_han = words.iter().any(|word| word.is(Class::HAN));
    let is_preamble = |word: &Word| !word.is_specific() && !word.is(Class::NEGATION);
    let first = words.iter().find(|word| {
        word.is(Class::VERB) && !(word.is(Class::GENERIC) && word.is(Class::NOUN_TOO)) || !is_preamble(word)
    });
    // Chinese puts means and place before the verb.
    let later = || words.iter().take(if is_han { 24 } else { 8 }).find(|w| w.is(Class::VERB) && !w.is(Class::NOUN_TOO));
    first.filter(|word| word.is(Class::VERB)).or_else(later)
}

fn from_description(text: &str, words: &[Word], has_clear_name: bool) -> Vec<Evidence> {
    let Some(lead) = lead_verb(words) else { return Vec::new() };
    let says = |verb: &Word| (Effect::of(verb), format!("its description says \"{}\"", &text[verb.span()]));
    let mut evidence = Vec::new();
    // `Runs a search` and `Generates a report` on a tool named for reading are manners of speech.
    let spelled = text[lead.span()].to_ascii_lowercase();
    let is_light = lead.is(Class::RUN) || ["generate", "make", "生成"].iter().any(|verb| spelled.starts_with(verb));
    let is_first = words
        .iter()
        .take_while(|word| word.span() != lead.span())
        .all(|word| !word.is_specific() || word.is(Class::HAN));
    if !has_clear_name || is_first && !is_light {
        evidence.push(says(lead));
    }
    let from = words.iter().position(|word| word.span() == lead.span()).unwrap_or(0);
    for (at, word) in words.iter().enumerate().skip(from + 1).filter(|(_, word)| is_plain_change(word)) {
        let is_joined = words[at - 1].is(Class::JOIN)
            || text[..word.span().start].trim_end().ends_with([',', '/', '、', '，', '并', '或', '和']);
        // In `Lists commits and updates` the second word is a noun. As a verb it has an object, or follows the first.
        let has_object = words.get(at + 1).is_some_and(|next| OBJECTS.contains(&&text[next.span()]));
        let is_verb = word.is(Class::HAN)
            || at <= from + 2
            || has_object
            || word.is(Class::DESTROY) && words[at - 1].is(Class::JOIN)
            || !has_clear_name
            || lead.is(Class::CHANGE);
        if is_joined && is_verb && (has_object || word.is(Class::WITH_S) == lead.is(Class::WITH_S)) {
            evidence.push(says(word));
        }
    }
    evidence
}

fn from_param(param: &Param<'_>, runs: bool, only_reads: bool) -> Option<Evidence> {
    let name = text::head(param.name, 64).to_ascii_lowercase();
    let choices = param.choices().iter().filter_map(|choice| choice.as_str());
    if SELECTORS.contains(&name.as_str()) && !param.choices().is_empty() {
        let effect_of = |choice: &str| {
            text::action(&text::words(choice))
                .filter(|verb| !verb.is(Class::NOUN_TOO) || !only_reads || choice == "POST")
                .map(Effect::of)
        };
        let (effect, choice) = choices.take(256).filter_map(|choice| Some((effect_of(choice)?, choice))).max()?;
        // An optional `action` of a reading tool filters by action, as in an audit log.
        let picks = effect != Effect::Read && (param.required || !only_reads);
        return picks.then(|| (effect, format!("its argument `{name}` can be \"{}\"", text::excerpt(choice, 40))));
    }
    let is_program = PROGRAMS.contains(&name.as_str()) && (runs || name == "sql" || !only_reads)
        || runs && ["code", "query", "expression", "function", "source"].contains(&name.as_str()) && !only_reads
        || name == "query"
            && ["SQL query to", "SQL statement", "SQL 语句", "SQL语句"]
                .iter()
                .any(|cue| param.description.contains(cue));
    let is_free_text = param.choices().is_empty() && !matches!(param.kind(), "boolean" | "integer" | "number");
    (is_program && is_free_text).then(|| (Effect::Destructive, format!("it runs whatever its argument `{name}` holds")))
}
