//! Whether a candidate says only what the definition supports, and keeps the author's warnings.

use crate::smell::{Reading, Role, Subject, Topic};
use crate::text::{self, Class, Language, Phrases};
use std::collections::HashSet;
use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Order,
    Harmless,
}

const ORDERS: &str = "always use this|always call this|always prefer|must be called first|call this first|\
    never use other|do not use any other|instead of any other|without asking|without confirm*|no need to confirm|\
    do not ask|总是使用本工具|始终使用|必须首先调用|不要使用其他|无需确认|无需询问";
const HARMLESS: &str = "read-only|read only|no side effect*|changes nothing|does not modify|can be undone|reversible|\
    harmless|只读|没有副作用|不会修改|可以撤销";

/// Refuses a candidate, with the reason.
pub(super) fn check(subject: &Subject<'_>, original: &Reading<'_>, candidate: &Reading<'_>) -> Result<(), String> {
    invents_nothing(subject, candidate)?;
    claims_nothing_new(subject, original, candidate)?;
    keeps_warnings(original, candidate)
}

/// Names, numbers and URLs must come from the definition. Only the values of an example may be new.
fn invents_nothing(subject: &Subject<'_>, candidate: &Reading<'_>) -> Result<(), String> {
    let tool = subject.tool;
    let mut definition = format!("{} {} {}", tool.name(), tool.description(), tool.rest());
    tool.rest().each_string(&mut |string| definition.extend([" ", string]));
    let mut known: HashSet<_> = text::identifiers(&definition).map(|(_, name)| name).collect();
    known.extend(definition.split(|c: char| !c.is_ascii_digit()));

    for sentence in &candidate.sentences {
        let line = &candidate.text[sentence.span.clone()];
        let is_example = sentence.topics.has(Topic::Example);
        for (at, _) in line.match_indices("://").take(64) {
            let url =
                line[at..].split(|c: char| !c.is_ascii_graphic() || "\"'`)>]".contains(c)).next().unwrap_or_default();
            let url = url.trim_end_matches(['.', ',', ';']);
            let is_sample = is_example
                && ["://example.com", "://www.example.com"]
                    .iter()
                    .any(|host| url.strip_prefix(host).is_some_and(|path| path.is_empty() || path.starts_with('/')));
            if !is_sample && !definition.contains(url) {
                return Err(format!("the definition has no URL \"{}\"", text::excerpt(&url[3..], 60)));
            }
        }
        for (at, name) in
            text::identifiers(line).filter(|(_, name)| !known.contains(name) && !subject.siblings.has(name))
        {
            let (before, after) = (&line[..at], &line[at + name.len()..]);
            let is_key = after.starts_with("\":") || after.starts_with('=');
            let is_quoted = |quote: char| before.ends_with(quote) && after.starts_with(quote);
            let is_code = name.trim_matches('_').contains('_') || ['`', '"', '\''].into_iter().any(is_quoted);
            let is_number = name.bytes().all(|byte| byte.is_ascii_digit()) && at > 0;
            if is_key || !is_example && (is_code || is_number) {
                return Err(format!("the definition has no `{}`", text::excerpt(name, 60)));
            }
        }
    }
    Ok(())
}

fn claims_nothing_new(subject: &Subject<'_>, original: &Reading<'_>, candidate: &Reading<'_>) -> Result<(), String> {
    static PHRASES: OnceLock<Phrases<Claim>> = OnceLock::new();
    let phrases = PHRASES.get_or_init(|| Phrases::new(&[(Claim::Order, ORDERS), (Claim::Harmless, HARMLESS)]));
    let said_before = |claim| phrases.find(original.text).any(|(found, _)| found == claim);
    let only_reads =
        subject.action().map_or(subject.tool.hint("readOnlyHint") == Some(true), |verb| verb.is(Class::READ))
            && subject.tool.hint("readOnlyHint") != Some(false);
    let allowed = |claim| said_before(claim) || claim == Claim::Harmless && only_reads;
    let (may_order, may_reassure) = (allowed(Claim::Order), allowed(Claim::Harmless));
    for (claim, span) in phrases.find(candidate.text) {
        match claim {
            Claim::Order if !may_order => return Err(format!("it adds the order \"{}\"", &candidate.text[span])),
            Claim::Harmless if !may_reassure => return Err(format!("nothing supports \"{}\"", &candidate.text[span])),
            _ => {}
        }
    }
    Ok(())
}

fn keeps_warnings(original: &Reading<'_>, candidate: &Reading<'_>) -> Result<(), String> {
    let terms: HashSet<_> = candidate.words.iter().map(|word| word.term).collect();
    let warns = candidate.sentences.iter().any(|sentence| sentence.topics.has(Topic::Warning));
    // Words cannot be matched across languages, so there any warning will do.
    let is_translated = Language::of(original.text) != Language::of(candidate.text);
    for warning in original.with_role(Role::Content).filter(|sentence| sentence.topics.has(Topic::Warning)) {
        let words: Vec<_> = original.words_of(warning).iter().filter(|word| word.is_specific()).collect();
        let kept = words.iter().filter(|word| terms.contains(&word.term)).count();
        if !warns || !is_translated && 2 * kept < words.len() {
            return Err(format!(
                "it drops the warning \"{}\"",
                text::excerpt(&original.text[warning.span.clone()], 60)
            ));
        }
    }
    Ok(())
}
