//! Hiding secrets and personal data in text, in time linear in its length.
//!
//! Text is taken a line at a time with a little state between lines, so a stream gives the same result wherever it is
//! cut. JSON is followed token by token wherever it starts, in a log line or inside a JSON string, so it stays valid.
//! Each finder reports spans; everything outside them is copied byte for byte, valid UTF-8 or not.

mod assignments;
mod commands;
mod contacts;
mod edits;
mod keys;
mod mentions;
mod nearby;
mod numbers;
mod plain;
mod sieve;
mod structured;
mod tokens;
mod values;
mod wakers;

pub(super) use keys::category_of_key;

use super::Policy;
use crate::{limits, Error, Result};
use aho_corasick::{AhoCorasick, MatchKind};
use edits::{add, apply, mark_kind, mark_length, merge, Edit, Kind, MARK};

/// About so much is sieved at once, which then stays in the cache.
const SIEVED_BYTES: usize = 16 << 10;

/// How much to hide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// Credentials and personal data, as for a log.
    All,
    /// Credentials only: whoever confirms a call must see its real recipients and amounts.
    Credentials,
}

/// The masking rules: the built-in ones, and any that the operator adds.
#[derive(Clone, Debug, Default)]
pub struct Masker {
    keys: Vec<String>,
    prefixes: Vec<String>,
    /// Finds the prefixes and, after them in its list, the operator's words.
    finder: Option<AhoCorasick>,
}

/// What one line leaves for the next.
#[derive(Clone, Debug, Default)]
struct State {
    json: structured::Nesting,
    in_private_key: bool,
    /// The last line that was not blank ended with a secret's name.
    awaits_value: bool,
    /// A secret was spoken of, and no value has followed.
    mention: Option<mentions::Mention>,
}

/// One run of masking.
#[derive(Clone, Copy)]
struct Job<'a> {
    masker: &'a Masker,
    scope: Scope,
    policy: Option<&'a Policy>,
    /// How many JSON strings enclose the text.
    depth: u8,
}

/// Masks a text that arrives in pieces.
pub struct Stream<'a> {
    job: Job<'a>,
    state: State,
    unfinished: Vec<u8>,
}

impl State {
    fn is_idle(&self) -> bool {
        !self.json.is_open() && !self.in_private_key && !self.awaits_value && self.mention.is_none()
    }
}

impl Masker {
    pub(super) fn with(keys: &[&str], prefixes: &[&str], words: &[&str]) -> Result<Self> {
        if let Some(broken) = prefixes.iter().chain(words).find(|text| text.contains(['\n', '\r'])) {
            return Err(Error::malformed(format!(
                "{broken:?} holds a line break, and text is masked a line at a time"
            )));
        }
        let mut finder = None;
        if !prefixes.is_empty() || !words.is_empty() {
            let built =
                AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(prefixes.iter().chain(words));
            finder = Some(built.map_err(|error| Error::malformed(error.to_string()))?);
        }
        let owned = |list: &[&str]| list.iter().map(|&text| text.to_owned()).collect();
        Ok(Self { keys: owned(keys), prefixes: owned(prefixes), finder })
    }

    /// Masks credentials and personal data.
    pub fn mask(&self, text: &str) -> Result<String> {
        Job { masker: self, scope: Scope::All, policy: None, depth: 0 }.run(text)
    }

    /// Masks the JSON arguments of a call: those that the tool's policy names, and whatever the rules find in others.
    pub fn mask_arguments(&self, arguments: &str, policy: &Policy, scope: Scope) -> Result<String> {
        Job { masker: self, scope, policy: Some(policy), depth: 0 }.run(arguments)
    }

    /// Starts masking a text of any length.
    pub fn stream(&self) -> Stream<'_> {
        let job = Job { masker: self, scope: Scope::All, policy: None, depth: 0 };
        Stream { job, state: State::default(), unfinished: Vec::new() }
    }

    pub(super) fn hides_key(&self, key: &str) -> bool {
        self.keys.iter().any(|own| own.eq_ignore_ascii_case(key))
    }
}

impl Stream<'_> {
    /// Takes the next piece, and appends to `out` the lines that it completes.
    pub fn push(&mut self, piece: &[u8], out: &mut Vec<u8>) -> Result<()> {
        for mut part in piece.chunks(limits::MESSAGE_BYTES) {
            let first = lines(part).next().unwrap_or_default();
            limits::check("a line to mask", self.unfinished.len() + first.len(), limits::MESSAGE_BYTES)?;
            if !self.unfinished.is_empty() && first.ends_with(b"\n") {
                self.unfinished.extend_from_slice(first);
                self.job.write(&self.unfinished, &mut self.state, out);
                self.unfinished.clear();
                part = &part[first.len()..];
            }
            let (whole, begun) = part.split_at(memchr::memrchr(b'\n', part).map_or(0, |end| end + 1));
            self.job.write(whole, &mut self.state, out);
            self.unfinished.extend_from_slice(begun);
        }
        Ok(())
    }

    /// Appends the last line, if it had no line end.
    pub fn finish(mut self, out: &mut Vec<u8>) {
        self.job.write(&self.unfinished, &mut self.state, out);
    }
}

impl Job<'_> {
    fn run(self, text: &str) -> Result<String> {
        limits::check("the text to mask", text.len(), limits::MESSAGE_BYTES)?;
        let (mut state, mut out) = (State::default(), Vec::with_capacity(text.len() + 32));
        self.write(text.as_bytes(), &mut state, &mut out);
        String::from_utf8(out).map_err(|_| Error::failure("masking cut a character in two"))
    }

    fn write(self, mut text: &[u8], state: &mut State, out: &mut Vec<u8>) {
        while !text.is_empty() {
            let least = text.len().min(SIEVED_BYTES);
            let (part, rest) = text.split_at(least + lines(&text[least..]).next().map_or(0, <[u8]>::len));
            self.write_sieved(part, state, out);
            text = rest;
        }
    }

    fn write_sieved(self, text: &[u8], state: &mut State, out: &mut Vec<u8>) {
        let Some(suspects) = sieve::suspects(self, text) else {
            return lines(text).for_each(|line| self.write_line(line, state, out));
        };
        let (mut suspects, mut at) = (suspects.into_iter(), 0);
        loop {
            if state.is_idle() {
                let line_start = |place| memchr::memrchr(b'\n', &text[at..place]).map_or(at, |end| at + end + 1);
                let start = suspects.find(|&place| place >= at).map_or(text.len(), line_start);
                out.extend_from_slice(&text[at..start]);
                at = start;
            }
            let Some(line) = lines(&text[at..]).next() else { return };
            self.write_line(line, state, out);
            at += line.len();
        }
    }

    /// A mark changes what its neighbours border on, so a changed line is read again until nothing more is found.
    fn write_line(self, line: &[u8], state: &mut State, out: &mut Vec<u8>) {
        let (start, entry) = (out.len(), state.clone());
        let mut edits = Vec::new();
        self.find(line, state, &mut edits);
        apply(line, &edits, out);
        for _ in 0..8 {
            if edits.is_empty() {
                break;
            }
            edits.clear();
            *state = entry.clone();
            self.find(&out[start..], state, &mut edits);
            if !edits.is_empty() {
                let masked = out.split_off(start);
                apply(&masked, &edits, out);
            }
        }
    }

    /// Appends the edits of one line, in order and not overlapping.
    fn find(self, line: &[u8], state: &mut State, edits: &mut Vec<Edit>) {
        let content = line.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
        let line = &line[..content];
        let (mut at, first_edit) = (0, edits.len());
        let earlier = if mentions::is_gap(line) { None } else { state.mention.take() };
        let mut is_plain = true;
        if state.in_private_key {
            at = tokens::private_key_body(line, 0, state, edits);
        }
        if !line.is_empty() && std::mem::take(&mut state.awaits_value) && at == 0 && !state.json.is_open() {
            if let Some(span) = nearby::awaited(line) {
                at = span.end;
                add(edits, span, Kind::Secret);
            }
        }
        while at < line.len() {
            let mut resume = at;
            if state.json.is_open() {
                let (from, known) = (at, edits.len());
                (at, resume) = structured::follow(self, line, at, &mut state.json, edits);
                is_plain &= edits.len() == known && !line[from..at].contains(&b'"');
            }
            at = plain::scan(self, line, at, resume, state, edits);
        }
        // Whoever confirms a call must see all that may not be a secret.
        let Some(mention) = state.mention.max(earlier).filter(|_| self.scope == Scope::All) else { return };
        let has_value = edits[first_edit..].iter().any(|edit| edit.kind == Kind::Secret)
            || memchr::memchr_iter(b'[', line).any(|at| mark_kind(&line[at..]) == Some(Kind::Secret));
        let values = if has_value || !is_plain { Vec::new() } else { mentions::values(line, mention) };
        state.mention = state.mention.filter(|_| !has_value && values.is_empty());
        merge(edits, first_edit, values.into_iter().map(|span| (span, Kind::Secret)).collect());
    }

    /// How to hide the value of a key, if it is to be hidden.
    fn hides(self, key: &[u8]) -> Option<Kind> {
        let listed = |names: &[String]| names.iter().any(|name| name.as_bytes().eq_ignore_ascii_case(key));
        if keys::is_secret(key) || listed(&self.masker.keys) || self.policy.is_some_and(|p| listed(&p.secret_arguments))
        {
            return Some(Kind::Secret);
        }
        (self.scope == Scope::All && self.policy.is_some_and(|p| listed(&p.mask_arguments))).then_some(Kind::Private)
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (line, after) = rest.split_at(memchr::memchr(b'\n', rest).map_or(rest.len(), |at| at + 1));
        rest = after;
        (!line.is_empty()).then_some(line)
    })
}

/// The length of the run of bytes at the start of `text` that pass a test.
fn run_length(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().position(|&byte| !test(byte)).unwrap_or(text.len())
}

/// The start of the run of bytes that ends at `end` and passes a test, looking back no further than `most`.
fn run_start(line: &[u8], end: usize, most: usize, test: impl Fn(u8) -> bool) -> usize {
    let start = end - line[..end].iter().rev().take(most).take_while(|&&byte| test(byte)).count();
    // The letter of an escape such as `\n` belongs to the backslash.
    start + usize::from(start < end && start > 0 && line[start - 1] == b'\\' && b"nrt".contains(&line[start]))
}
