//! A description, read once for all rules: what each sentence is about, and how much it adds.

use super::cues::{self, Heading, Topic, Topics};
use super::Subject;
use crate::text::{self, Class, Term, Word};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// What a sentence does for the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It says something about this tool.
    Content,
    /// A heading, a brace, a rule of dashes.
    Layout,
    /// It would be as true of any other tool.
    Filler,
    /// It says again what an earlier sentence said.
    Repeat,
    /// It has content, but nothing ties it to this tool.
    Stray,
}

pub(crate) struct Sentence {
    pub span: Range<usize>,
    words: Range<usize>,
    pub topics: Topics,
    pub role: Role,
    /// Whether it stands under a heading.
    pub listed: bool,
    /// Whether it opens with a cue, as in `Returns ...` or `Use it when ...`.
    leads: bool,
    /// Its words that the name, the schema and earlier sentences lack.
    pub news: f64,
}

pub(crate) struct Reading<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
    pub sentences: Vec<Sentence>,
    /// Where the first cue of each topic stands.
    first_cues: Vec<(Topic, Range<usize>)>,
}

/// What has been said so far.
#[derive(Default)]
struct Said {
    /// By any sentence.
    terms: FxHashSet<Term>,
    /// By the sentences that are about the tool.
    on_topic: FxHashSet<Term>,
    topics: Topics,
    opened: bool,
}

impl<'a> Reading<'a> {
    pub fn new(subject: &Subject<'_>, text: &'a str) -> Self {
        let mut words = text::words(text);
        let is_named =
            |word: &&mut Word| word.is(Class::THING) && subject.name.iter().any(|named| named.term == word.term);
        words.iter_mut().filter(is_named).for_each(Word::take_literally);
        let mut cues = cues::phrases().find(text).peekable();
        let mut sentences: Vec<Sentence> = Vec::new();
        let (mut said, mut first_cues) = (Said::default(), Vec::new());
        said.terms.reserve(words.len() / 2);
        said.on_topic.reserve(words.len() / 2);
        let mut section: Option<Heading> = None;
        for span in text::sentences(text) {
            let last = sentences.last();
            let first = last.map_or(0, |last| last.words.end);
            let count = words[first..].iter().take_while(|word| word.span().start < span.end).count();
            let breaks = text[last.map_or(0, |last| last.span.end)..span.start].matches('\n').count();
            if breaks > 1 && last.is_some_and(|last| last.role != Role::Layout) {
                section = None;
            }
            let (mut topics, mut leads) = (Topics::default(), false);
            while let Some((topic, found)) = cues.next_if(|(_, found)| found.end <= span.end) {
                leads |= found.start < span.start + 12;
                if first_cues.iter().all(|(known, _)| *known != topic) {
                    first_cues.push((topic, found));
                }
                topics.add(topic);
            }
            let heading = cues::heading(&text[span.clone()]);
            let line = &text[span.clone()];
            let is_item = last.is_some_and(|last| last.role == Role::Layout)
                || !line.starts_with(char::is_uppercase)
                || line.contains([':', '：']);
            let listed = section.is_some() && breaks > 0 && is_item;
            let mut sentence =
                Sentence { span, words: first..first + count, topics, role: Role::Layout, listed, leads, news: 0.0 };
            if heading.is_some() {
                section = heading;
            } else if count > 0 {
                if let Some(Heading(Some(topic))) = section.as_ref().filter(|_| listed) {
                    sentence.topics.add(*topic);
                }
                sentence.weigh(subject, text, &words[first..first + count], &mut said);
            }
            sentences.push(sentence);
        }
        Self { text, words, sentences, first_cues }
    }

    pub fn first_cue(&self, topic: Topic) -> Option<&Range<usize>> {
        self.first_cues.iter().find(|(known, _)| *known == topic).map(|(_, span)| span)
    }

    /// The names that head the items of an `Args:` section, but not of the items under those.
    pub fn listed_parameters(&self) -> impl Iterator<Item = (Range<usize>, &'a str)> + '_ {
        let indent = |start: usize| self.text[..start].bytes().rev().take(64).take_while(|&byte| byte != b'\n').count();
        let mut depth = None;
        let items = self.sentences.iter().filter(|sentence| sentence.listed && sentence.topics.has(Topic::Parameters));
        items.filter(move |item| *depth.get_or_insert(indent(item.span.start)) == indent(item.span.start)).filter_map(
            |item| {
                let line = &self.text[item.span.clone()];
                let (at, name) = text::identifiers(line)
                    .next()
                    .filter(|(at, name)| *at <= 4 && name.starts_with(char::is_lowercase))?;
                let after = line[at + name.len()..].trim_start_matches(['`', '*']);
                let is_entry = after.starts_with([':', '：']) && !after.starts_with("://")
                    || after.starts_with(" (") && after.contains("):");
                is_entry.then_some((item.span.start + at..item.span.start + at + name.len(), name))
            },
        )
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn words_of(&self, sentence: &Sentence) -> &[Word] {
        &self.words[sentence.words.clone()]
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Sentence> {
        self.sentences.iter().filter(move |sentence| sentence.role == role)
    }

    /// The sentence that should say what the tool does.
    pub fn opening(&self) -> Option<&Sentence> {
        self.sentences.iter().find(|sentence| sentence.role != Role::Layout)
    }

    /// How many words the description adds to the name and the schema.
    pub fn substance(&self) -> f64 {
        self.with_role(Role::Content).map(|sentence| sentence.news).sum()
    }

    /// How well a topic is covered, from 0 to 1, where `enough` new words on it give 1.
    pub fn covers(&self, topic: Topic, enough: f64) -> f64 {
        let on_topic = self.with_role(Role::Content).filter(|sentence| sentence.topics.has(topic));
        (on_topic.map(|sentence| sentence.news).sum::<f64>() / enough).min(1.0)
    }

    pub fn mentions(&self, topic: Topic) -> bool {
        self.with_role(Role::Content).any(|sentence| sentence.topics.has(topic))
    }

    /// The share of the text that sentences of a role take up, and the first of them.
    pub fn share(&self, role: Role) -> Option<(f64, &Sentence)> {
        let bytes: usize = self.with_role(role).map(|sentence| sentence.span.len()).sum();
        Some((bytes as f64 / self.text.trim().len() as f64, self.with_role(role).next()?))
    }
}

impl Sentence {
    fn weigh(&mut self, subject: &Subject<'_>, text: &str, words: &[Word], said: &mut Said) {
        let text = &text[self.span.clone()];
        let (mut specific, mut fresh, mut tied) = (0, 0, false);
        for word in words.iter().filter(|word| word.is_specific()) {
            let in_definition = subject.terms.contains(&word.term);
            specific += 1;
            tied = tied || in_definition || said.on_topic.contains(&word.term);
            if said.terms.insert(word.term) {
                fresh += 1;
                // `Fetches` for a tool named `get_` is no news.
                self.news += if in_definition || word.is(Class::READ) { 0.0 } else { word.weight() };
            }
        }
        let names_code = || {
            let is_known =
                |name: &str| subject.siblings.has(name) || subject.params.iter().any(|param| param.name == name);
            let stands_out = |at: usize, name: &str| {
                at < 4 && text[at + name.len()..].starts_with([':', '：'])
                    || text[..at].ends_with(['`', '\'', '"'])
                    || name.contains('_')
            };
            text::identifiers(text).take(64).any(|(at, name)| stands_out(at, name) && is_known(name))
        };
        let has_literal =
            || words.iter().any(|word| word.is(Class::NUMBER)) || text.contains(['`', '"', '=', '{', '/']);
        let praises = 2 * words.iter().filter(|word| word.is(Class::BOAST)).count() >= specific.max(1);
        let qualifies = || words.iter().any(|word| word.is(Class::NEGATION)) || text.ends_with([':', '：']);
        let is_pointed = self.topics.has(Topic::Effect) || self.topics.has(Topic::Warning) && specific > 0;

        self.role = if !said.opened || is_pointed && self.topics.adds_to(said.topics) {
            Role::Content
        } else if (specific == 0 || praises && !tied) && !names_code() && !has_literal() {
            // Under a heading, `Result of the operation` is weak but is the section's whole content.
            if self.listed && !praises {
                Role::Layout
            } else {
                Role::Filler
            }
        } else if fresh == 0
            && !self.listed
            && !qualifies()
            && !self.topics.adds_to(said.topics)
            && !names_code()
            && !has_literal()
        {
            Role::Repeat
        } else if tied || self.listed && specific > 1 || self.leads && specific > 2 || has_literal() || names_code() {
            Role::Content
        } else if self.listed {
            Role::Layout
        } else {
            Role::Stray
        };
        if self.role == Role::Content {
            said.on_topic.extend(words.iter().filter(|word| word.is_specific()).map(|word| word.term));
            said.topics = said.topics.with(self.topics);
            said.opened = true;
        }
    }
}
