//! JSON, followed token by token. At the first thing that is not JSON, the text is plain again.

use super::values::{ends_with, is_any, is_whole_stand_in};
use super::{lines, mark_length, numbers, run_length, run_start, Edit, Job, Kind, Scope, State};
use std::ops::Range;

/// Strings inside strings double their backslashes, so real text never nests deeper.
const MOST_ENCLOSING_STRINGS: u8 = 6;

const WORDS: [&[u8]; 3] = [b"true", b"false", b"null"];

/// Where the reader stands in a JSON value.
#[derive(Clone, Debug, Default)]
pub(super) struct Nesting {
    depth: usize,
    /// The depth at which a secret key's array or object was opened.
    hidden_from: Option<(usize, Kind)>,
    /// Set between a secret key and its value.
    pending: Option<Kind>,
    /// The last key, as far as telling a schema needs it.
    last_key: Key,
    /// One bit for each depth: whether that object is the value of `properties`.
    properties: u64,
    /// Set until the first key of a secret key's object, which may only be its schema.
    may_be_schema: bool,
    /// Set in an object whose `value` is secret, as in `{"name": "DB_PASSWORD", "value": "x"}`.
    named: Option<Kind>,
    /// The depth of the object that set `named`, whose other names do not unset it.
    named_at: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Key {
    Properties,
    SchemaKeyword,
    Name,
    Value,
    #[default]
    Other,
}

impl Key {
    fn of(key: &[u8]) -> Self {
        match key {
            b"properties" => Self::Properties,
            b"type" | b"anyOf" | b"oneOf" | b"title" | b"description" | b"default" | b"$ref" => Self::SchemaKeyword,
            _ if ["name", "key", "名称", "项"].iter().any(|ending| ends_with(key, ending)) => Self::Name,
            _ if is_any(key, &["selector", "field", "label", "element", "target", "字段", "参数"]) => Self::Name,
            _ if ends_with(key, "value") || is_any(key, &["text", "值"]) => Self::Value,
            _ => Self::Other,
        }
    }
}

impl Nesting {
    pub fn is_open(&self) -> bool {
        self.depth > 0
    }

    /// Enters the array or object at `at`, and returns the position after its bracket.
    pub fn open(&mut self, hidden: Option<Kind>, at: usize) -> usize {
        self.may_be_schema = hidden.is_some() && self.hidden_from.is_none();
        self.properties = self.properties << 1 | u64::from(std::mem::take(&mut self.last_key) == Key::Properties);
        self.depth += 1;
        self.hidden_from = self.hidden_from.or(hidden.map(|kind| (self.depth, kind)));
        at + 1
    }

    fn close(&mut self) {
        self.hidden_from = self.hidden_from.filter(|(depth, _)| *depth < self.depth);
        self.depth -= 1;
        self.properties >>= 1;
        (self.may_be_schema, self.named) = (false, None);
    }

    /// `after` is the rest of the line.
    fn read_key(&mut self, key: Key, hides: Option<Kind>, after: &[u8]) {
        let is_typed = || after.iter().take(16).filter(|byte| **byte != b' ').take(9).eq(b":\"string\"");
        if std::mem::take(&mut self.may_be_schema)
            && key == Key::SchemaKeyword
            && (self.properties & 2 != 0 || is_typed())
        {
            self.named = self.hidden_from.take().map(|(_, kind)| kind);
        }
        (self.last_key, self.pending) = (key, hides.or(self.named.filter(|_| key == Key::Value)));
    }

    /// A setting's name, or a form field's as an agent calls it: `密码框`, `Password textbox`.
    fn read_name(&mut self, job: Job<'_>, name: &[u8]) {
        let control = ["输入框", "框", " field", " input", " textbox"].into_iter().find(|word| ends_with(name, word));
        let hides = job.hides(&name[..name.len() - control.map_or(0, str::len)]);
        self.named = hides.or(self.named.filter(|_| self.named_at == self.depth));
        self.named_at = self.depth;
    }

    fn take_hidden(&mut self) -> Option<Kind> {
        self.pending.take().or(self.hidden_from.map(|(_, kind)| kind))
    }
}

fn skip_space(line: &[u8], at: usize) -> usize {
    at + run_length(&line[at..], |byte| matches!(byte, b' ' | b'\t' | b'\r'))
}

/// Whether the bracket that `text` starts with looks like the start of JSON.
pub(super) fn opens(job: Job<'_>, text: &[u8]) -> bool {
    let fits = match text.get(skip_space(text, 1)) {
        None | Some(b'"') => true,
        Some(b'{' | b'[' | b'-' | b'0'..=b'9' | b't' | b'f' | b'n') => text[0] == b'[',
        Some(_) => false,
    };
    fits && job.depth <= MOST_ENCLOSING_STRINGS
}

/// The same in a text of many lines, unless the next line ends it at once, as in a TypeScript type.
pub(super) fn may_open(job: Job<'_>, text: &[u8]) -> bool {
    let at = skip_space(text, 1);
    if text.get(at) != Some(&b'\n') {
        return opens(job, text);
    }
    let next = &text[skip_space(text, at + 1)..];
    !next.first().is_some_and(u8::is_ascii_alphabetic) || WORDS.iter().any(|word| next.starts_with(word))
}

/// Follows JSON from `at`. Returns where plain text resumes, and where JSON may next start.
pub(super) fn follow(
    job: Job<'_>,
    line: &[u8],
    mut at: usize,
    json: &mut Nesting,
    edits: &mut Vec<Edit>,
) -> (usize, usize) {
    // A key stays unread until its value proves to be JSON, as in `{"password": 'x'}` it does not.
    let mut key_start = None;
    while json.is_open() {
        at = skip_space(line, at);
        let Some(&byte) = line.get(at) else { break };
        let end = match byte {
            b',' | b':' => {
                at += 1;
                continue;
            }
            b'{' | b'[' if mark_length(&line[at..]).is_none() => {
                let hidden = json.pending.take();
                Some(json.open(hidden, at))
            }
            b'}' | b']' => {
                json.close();
                Some(at + 1)
            }
            b'"' => string_end(line, at),
            b'-' | b'0'..=b'9' => Some(at + run_length(&line[at..], |b| b.is_ascii_digit() || b"+-.eE".contains(&b))),
            _ => WORDS.iter().find(|word| line[at..].starts_with(word)).map(|word| at + word.len()),
        };
        let is_scalar = !b"{[}]".contains(&byte);
        let follower = end.and_then(|end| line.get(skip_space(line, end)));
        let is_key = byte == b'"' && follower == Some(&b':');
        let Some(end) = end.filter(|_| !is_scalar || is_key || follower.map_or(true, |next| b",}]".contains(next)))
        else {
            *json = Nesting::default();
            let resume = key_start.unwrap_or(at);
            edits.truncate(edits.partition_point(|edit| edit.span.start < resume));
            return (resume, at + 1);
        };
        key_start = is_key.then_some(at);
        if is_key {
            let (key, hides) = string(job, line, at + 1..end - 1, edits, |key| (Key::of(key), job.hides(key)));
            json.read_key(key, hides, &line[end..]);
        } else if is_scalar {
            if json.last_key == Key::Name && byte == b'"' {
                let name_end = run_start(line, end - 1, end - at - 2, |byte| b"]'\"\\".contains(&byte));
                json.read_name(job, &line[at + 1..name_end]);
            }
            scalar(job, line, at..end, json.take_hidden(), edits);
        }
        at = end;
    }
    (at, at)
}

fn string_end(line: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', line.get(at..)?)?;
        if line[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

fn scalar(job: Job<'_>, line: &[u8], span: Range<usize>, hidden: Option<Kind>, edits: &mut Vec<Edit>) {
    match (line[span.start], hidden) {
        (b'"', Some(kind)) => {
            let inner = span.start + 1..span.end - 1;
            if !inner.is_empty() && !is_whole_stand_in(&line[inner.clone()]) {
                edits.push(Edit { span: inner, kind, quotes: 0 });
            }
        }
        (b'"', None) => string(job, line, span.start + 1..span.end - 1, edits, |_| ()),
        (b'-' | b'0'..=b'9', _) => {
            let personal = || numbers::find(&line[..span.end], span.start).filter(|_| job.scope == Scope::All);
            let kind = hidden.or_else(|| Some(personal()?.1));
            edits.extend(kind.map(|kind| Edit { span, kind, quotes: 1 }));
        }
        _ => {}
    }
}

/// Masks inside a string, as a text of its own, and hands its unescaped content to `also`.
fn string<T>(
    job: Job<'_>,
    line: &[u8],
    inner: Range<usize>,
    edits: &mut Vec<Edit>,
    also: impl FnOnce(&[u8]) -> T,
) -> T {
    let written = &line[inner.clone()];
    let unescaped = memchr::memchr(b'\\', written).map(|_| unescape(written));
    let content = unescaped.as_deref().unwrap_or(written);
    let (mut state, mut found, mut offset) = (State::default(), Vec::new(), 0);
    // How far the written and the unescaped text have been walked, to map offsets from one to the other.
    let (mut in_written, mut in_content) = (0, 0);
    let mut place = |target: usize| {
        while in_content < target {
            let (read, c) = escape(&written[in_written..]);
            in_written += read;
            in_content += c.map_or(1, char::len_utf8);
        }
        inner.start + in_written
    };
    for part in lines(content) {
        Job { depth: job.depth + 1, ..job }.find(part, &mut state, &mut found);
        // Text inside an argument may be a command, and what poses as a password there may be the part that runs.
        let is_inert = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=_-.@%:,".contains(byte);
        found.retain(|edit: &Edit| job.scope == Scope::All || part[edit.span.clone()].iter().all(is_inert));
        for Edit { span, kind, quotes } in found.drain(..) {
            let span = place(offset + span.start)..place(offset + span.end);
            edits.push(Edit { span, kind, quotes: quotes + u8::from(quotes > 0) });
        }
        offset += part.len();
    }
    also(content)
}

fn unescape(mut written: &[u8]) -> Vec<u8> {
    let mut content = Vec::with_capacity(written.len());
    while let Some(&byte) = written.first() {
        let (read, c) = escape(written);
        match c {
            Some(c) => content.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            None => content.push(byte),
        }
        written = &written[read..];
    }
    content
}

/// The length and meaning of the escape that `text` starts with; one byte and none if it starts with no escape.
fn escape(text: &[u8]) -> (usize, Option<char>) {
    match text {
        [b'\\', b'n', ..] => (2, Some('\n')),
        [b'\\', b'r', ..] => (2, Some('\r')),
        [b'\\', b't' | b'b' | b'f', ..] => (2, Some('\t')),
        [b'\\', byte @ (b'"' | b'\\' | b'/'), ..] => (2, Some(*byte as char)),
        [b'\\', b'u', rest @ ..] if rest.len() >= 4 => {
            let code = rest[..4].iter().try_fold(0, |sum, &digit| Some(sum << 4 | (digit as char).to_digit(16)?));
            code.map_or((1, None), |code| (6, Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))))
        }
        _ => (1, None),
    }
}
