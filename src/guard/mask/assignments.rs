//! Values that the word before them gives away: `password=x`, `--token x`, `Bearer x`, `the secret is x`, `密码是x`.

use super::{mark_length, run_length, run_start, tokens, Job, Kind};
use std::ops::Range;

/// How sure the syntax makes it that a value follows, and not prose about one.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// `key=value`
    Equals,
    /// `key: value`, or `key: The key to use`
    Colon,
    /// `key is value`, or `key is required`
    Prose,
}

const SCHEMES: [&[u8]; 5] = [b"bearer ", b"basic ", b"token ", b"digest ", b"bot "];
const NOT_VALUES: [&str; 18] = [
    "none",
    "null",
    "nil",
    "true",
    "false",
    "undefined",
    "str",
    "string",
    "int",
    "bool",
    "boolean",
    "required",
    "optional",
    "password",
    "token",
    "secret",
    "redacted",
    "any",
];

pub(super) fn find(job: Job<'_>, line: &[u8], at: usize) -> Option<(Range<usize>, Kind)> {
    let (key, value_start, link) = match line[at..] {
        [b'=', b'=', ..] | [b':', b':', ..] => return None,
        [b'=', b'>', ..] | [b':', b'=', ..] => (key_ending(line, at), at + 2, Link::Equals),
        [b'=', ..] => (key_ending(line, at), at + 1, Link::Equals),
        [b':', ..] => (key_ending(line, at), at + 1, Link::Colon),
        [0xEF, 0xBC, 0x9A | 0x9D, ..] => (key_ending(line, at), at + 3, Link::Colon),
        [b' ', b'i', b's', b' ' | b':', ..] => (phrase_ending(line, at), at + 4, Link::Prose),
        [b' ', b'w', b'a', b's', b' ', ..] => (phrase_ending(line, at), at + 5, Link::Prose),
        [b'-', b'-', b'a'..=b'z', ..] => {
            let end = at + run_length(&line[at..line.len().min(at + 64)], tokens::is_token_byte);
            let is_flag = line.get(end) == Some(&b' ') && line.get(end + 1) != Some(&b'-');
            (is_flag.then(|| &line[at..end])?, end, Link::Colon)
        }
        [b'r', b'e', b'r', b' ', ..] if line[at.saturating_sub(3)..at].eq_ignore_ascii_case(b"bea") => {
            return value(line, at + 4, Link::Prose, b"")
                .filter(|span| span.len() >= 12)
                .map(|span| (span, Kind::Secret));
        }
        [0xE4..=0xE9, _, _, ..] => {
            let links = ["是", "为", "设置为", "改为", "改成", "修改为", "重置为", ""];
            let link = links.iter().find(|link| line[at + 3..].starts_with(link.as_bytes()))?;
            (&line[at.saturating_sub(3)..at + 3], at + 3 + link.len(), Link::Prose)
        }
        _ => return None,
    };
    let kind = job.hides(key)?;
    Some((value(line, value_start, link, key)?, kind))
}

/// How to hide the array or object at `at`, if a secret key is assigned it.
pub(super) fn key_before(job: Job<'_>, line: &[u8], at: usize) -> Option<Kind> {
    let sign = run_start(line, at, 4, |byte| byte == b' ').checked_sub(1)?;
    b"=:".contains(&line[sign]).then(|| job.hides(key_ending(line, sign)))?
}

/// The key that ends before `at`, past any space and closing quote.
fn key_ending(line: &[u8], at: usize) -> &[u8] {
    let end = run_start(line, at, 8, |byte| b" \t\"'\\`*".contains(&byte));
    let start = run_start(line, end, 64, |byte| tokens::is_token_byte(byte) || byte >= 0x80);
    let key = &line[start..end];
    // `API key: x`
    if key.eq_ignore_ascii_case(b"key") {
        return phrase_ending(line, end);
    }
    key
}

/// The last words before `at`.
fn phrase_ending(line: &[u8], at: usize) -> &[u8] {
    &line[run_start(line, at, 24, |byte| tokens::is_token_byte(byte) || byte == b' ')..at]
}

fn value(line: &[u8], from: usize, link: Link, key: &[u8]) -> Option<Range<usize>> {
    let mut start = from + run_length(&line[from..line.len().min(from + 32)], |byte| byte == b' ' || byte == b'\t');
    let quotes = [("\\\"", "\\\""), ("\"", "\""), ("'", "'"), ("`", "`"), ("“", "”"), ("「", "」")];
    let quote = quotes.iter().find(|(open, _)| line[start..].starts_with(open.as_bytes()));
    start += quote.map_or(0, |(open, _)| open.len());
    let scheme =
        SCHEMES.iter().find(|word| line[start..].get(..word.len()).is_some_and(|w| w.eq_ignore_ascii_case(word)));
    let is_header = |name: &[u8]| key.len() >= name.len() && key[key.len() - name.len()..].eq_ignore_ascii_case(name);
    let scheme = scheme.filter(|_| is_header(b"authorization"));
    start += scheme.map_or(0, |word| word.len());

    let rest = &line[start..];
    if is_stand_in(rest) {
        return None;
    }
    let length = match quote {
        // After `"password: "` the quote closes a string, and opens none.
        Some(_) if rest.first().map_or(true, |byte| b",;)} ".contains(byte)) => return None,
        Some((_, close)) => quoted_length(rest, close.as_bytes()),
        None if is_header(b"cookie") && rest.iter().take(64).take_while(|&&b| b != b' ').any(|&b| b == b'=') => {
            run_length(rest, |byte| !b"\"'\\".contains(&byte))
        }
        None => {
            let sample = &rest[..bare_length(&rest[..rest.len().min(64)])];
            let is_last = rest[sample.len()..].iter().take(8).all(|byte| b" \t\"'".contains(byte));
            let is_word = sample.iter().skip(1).all(|byte| byte.is_ascii_lowercase() || *byte == b'-')
                && sample.first().is_some_and(u8::is_ascii_alphabetic)
                || sample.len() <= 12 && sample.iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'_');
            let is_code = rest.get(sample.len()).is_some_and(|byte| b"([".contains(byte))
                && sample.iter().all(|b| !b.is_ascii_digit());
            let convinces = match link {
                Link::Equals => true,
                Link::Colon => !is_word || is_last || scheme.is_some(),
                Link::Prose => !is_word && sample.len() >= 4 && !is_measure(sample, &rest[sample.len()..]),
            };
            if !convinces || is_code || sample.is_empty() {
                return None;
            }
            bare_length(rest)
        }
    };
    let found = &rest[..length];
    let says_nothing = NOT_VALUES.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(found))
        && (quote.is_none() && link != Link::Equals || found.len() <= 5);
    (length > 0 && !says_nothing).then_some(start..start + length)
}

/// `the token is 30-day`, `密码为6-20位`
fn is_measure(sample: &[u8], after: &[u8]) -> bool {
    let digits = run_length(sample, |byte| byte.is_ascii_digit());
    (1..=3).contains(&digits) && sample.get(digits).is_some_and(|byte| b"-~".contains(byte))
        || ["位", "个"].iter().any(|unit| after.starts_with(unit.as_bytes()))
}

/// A mark, or something that stands for a value: `$TOKEN`, `<key>`, `YOUR_KEY`, `****`.
fn is_stand_in(text: &[u8]) -> bool {
    let starts = |lead: &&str| text.get(..lead.len()).is_some_and(|start| start.eq_ignore_ascii_case(lead.as_bytes()));
    let is_variable = matches!(text, [b'$', b'A'..=b'Z', b'A'..=b'Z' | b'_', b'A'..=b'Z' | b'_', ..]);
    mark_length(text).is_some()
        || is_variable
        || ["${", "$(", "{{", "<", "%s", "***", "...", "xxx", "your_", "your-", "your "].iter().any(starts)
}

fn quoted_length(text: &[u8], close: &[u8]) -> usize {
    let mut at = 0;
    while at < text.len() && !text[at..].starts_with(close) {
        at += if text[at] == b'\\' && text.get(at + 1).is_some_and(u8::is_ascii) { 2 } else { 1 };
    }
    at
}

/// A value without quotes ends at space, at Chinese text, and at what ends a word for a shell or a URL.
fn bare_length(text: &[u8]) -> usize {
    let ends = |at: usize| match text[at] {
        b'\\' => text.get(at + 1).map_or(true, |next| b"nrt\"'".contains(next)),
        b'&' => {
            text.get(at + 1) == Some(&b'&')
                || text[at + 1..].iter().take(32).find(|b| !tokens::is_token_byte(**b)) == Some(&b'=')
        }
        b',' => text.get(at + 1).map_or(true, |next| !next.is_ascii_alphanumeric()),
        byte => !byte.is_ascii_graphic() || b"\"'`;|<>()[]{}".contains(&byte),
    };
    let length = (0..text.len()).find(|&at| ends(at)).unwrap_or(text.len());
    length - usize::from(text[..length].ends_with(b"."))
}
