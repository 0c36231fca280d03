//! Credentials known by their own shape: vendors' keys, JWTs and private keys.

use super::{add, mark_length, run_length, run_start, Edit, Kind, State};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
enum Body {
    /// Capitals and digits.
    Upper,
    /// Anything that a token may hold, as long as it does not read as words.
    Random,
    /// The same, in parts joined by dots.
    Dotted,
}

use Body::*;

/// A prefix, the least length of the whole token, and what follows the prefix.
const VENDORS: [(&str, usize, Body); 45] = [
    // AWS, Alibaba Cloud, Tencent Cloud, Volcengine, Baidu, JD Cloud, Google
    ("AKIA", 20, Upper),
    ("ASIA", 20, Upper),
    ("LTAI", 16, Random),
    ("AKID", 20, Random),
    ("AKLT", 24, Random),
    ("ALTAK", 20, Random),
    ("JDC_", 28, Upper),
    ("AIza", 39, Random),
    ("GOCSPX-", 28, Random),
    ("ya29.", 30, Dotted),
    // GitHub, GitLab, package registries
    ("ghp_", 24, Random),
    ("gho_", 24, Random),
    ("ghu_", 24, Random),
    ("ghs_", 24, Random),
    ("ghr_", 24, Random),
    ("github_pat_", 40, Random),
    ("glpat-", 24, Random),
    ("npm_", 36, Random),
    ("pypi-", 40, Random),
    ("dckr_pat_", 30, Random),
    // Model providers
    ("sk-", 23, Random),
    ("hf_", 30, Random),
    ("gsk_", 30, Random),
    ("xai-", 40, Random),
    ("r8_", 36, Random),
    ("pplx-", 40, Random),
    // Payments, chat and the rest
    ("sk_live_", 24, Random),
    ("sk_test_", 24, Random),
    ("rk_live_", 24, Random),
    ("whsec_", 26, Random),
    ("xoxb-", 24, Random),
    ("xoxp-", 24, Random),
    ("xoxa-", 24, Random),
    ("xoxr-", 24, Random),
    ("xapp-", 24, Random),
    ("SG.", 50, Dotted),
    ("shpat_", 36, Random),
    ("dop_v1_", 50, Random),
    ("ntn_", 40, Random),
    ("lin_api_", 40, Random),
    ("tvly-", 30, Random),
    ("sbp_", 40, Random),
    ("hvs.", 28, Dotted),
    ("AGE-SECRET-KEY-", 60, Random),
    // A JWT: `{"` in Base64
    ("eyJ", 30, Dotted),
];

pub(super) fn is_token_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// A piece of each prefix that starts with three bytes which are rare in prose: up to its first sign, if it has one.
pub(super) fn traces() -> impl Iterator<Item = &'static str> {
    VENDORS.iter().map(|(prefix, ..)| &prefix[prefix.find(['_', '-', '.']).map_or(0, |sign| sign.saturating_sub(2))..])
}

/// Looks at the word around `at`. Returns the credential that it holds, if any, and where the word ends.
pub(super) fn vendor_token(line: &[u8], at: usize, floor: usize) -> (Option<Range<usize>>, usize) {
    let start = run_start(line, at, at - floor, is_token_byte);
    let end = at + run_length(&line[at..], is_token_byte);
    // The first part of a dotted token may be short, and hold nothing that wakes a finder.
    let dotted = start
        .checked_sub(1)
        .filter(|&dot| dot >= floor && line[dot] == b'.')
        .map(|dot| run_start(line, dot, 4.min(dot - floor), is_token_byte));
    if end - start < 16 && !matches!(line[end..], [b'.', next, ..] if is_token_byte(next)) {
        return (None, end);
    }
    let inner = (start + 1..end.min(start + 64)).filter(|&i| b"_-".contains(&line[i - 1]) || &line[start..i] == b"key");
    (dotted.into_iter().chain([start]).chain(inner).find_map(|from| known_token(line, from, end)), end)
}

fn known_token(line: &[u8], start: usize, word_end: usize) -> Option<Range<usize>> {
    let text = &line[start..];
    // Every prefix has a capital, a digit or a sign, or ends in one, so plain words need no look-up.
    text.iter().take(7).find(|byte| !byte.is_ascii_lowercase())?;
    let &(prefix, least, body) =
        VENDORS.iter().find(|v| v.0.as_bytes().first() == text.first() && text.starts_with(v.0.as_bytes()))?;
    if body != Dotted && text[..5.min(word_end - start)].contains(&b'.') {
        return None;
    }
    let (mut end, mut parts) = (word_end, 1);
    while body == Dotted
        && parts < 5
        && line.get(end) == Some(&b'.')
        && line.get(end + 1).is_some_and(|&b| is_token_byte(b))
    {
        end += 1 + run_length(&line[end + 1..], is_token_byte);
        parts += 1;
    }
    if body == Upper {
        end = start + prefix.len() + run_length(&text[prefix.len()..], |byte| byte.is_ascii_alphanumeric());
    }
    let rest = line.get(start + prefix.len()..end.min(start + 128))?;
    let has = |test: fn(&u8) -> bool| rest.iter().any(test);
    let longest_part = rest.split(|byte| b"_-.".contains(byte)).map(<[u8]>::len).max().unwrap_or(0);
    let fits = match body {
        Upper => !has(u8::is_ascii_lowercase) && (prefix.ends_with('_') || end - start == least),
        Dotted if prefix == "eyJ" => parts > 1,
        _ => {
            has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase) || has(u8::is_ascii_digit) && longest_part >= 12
        }
    };
    (fits && end - start >= least).then_some(start..end)
}

/// The length of the header of a private key in PEM form, if `text` starts with one.
pub(super) fn private_key_header(text: &[u8]) -> Option<usize> {
    let label = text.strip_prefix(b"-----BEGIN ")?;
    let length = run_length(&label[..label.len().min(48)], |byte| byte != b'-');
    let is_private = label[..length].windows(11).any(|words| words == b"PRIVATE KEY");
    (is_private && label[length..].starts_with(b"-----")).then_some(11 + length + 5)
}

/// Masks the part of a private key that this line holds from `from` on. Returns where the key's text stops.
pub(super) fn private_key_body(line: &[u8], from: usize, state: &mut State, edits: &mut Vec<Edit>) -> usize {
    let start = from + run_length(&line[from..], |byte| byte.is_ascii_whitespace());
    let rest = &line[start..];
    let is_field =
        from == 0 && [&b"Proc-Type:"[..], b"DEK-Info:", b"Version:", b"Comment:"].iter().any(|f| rest.starts_with(f));
    let is_body =
        |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte) || from > 0 && b"\\ ".contains(&byte);
    let marked = mark_length(rest);
    let mut length = marked.unwrap_or_else(|| if is_field { rest.len() } else { run_length(rest, is_body) });
    let after = &rest[length..];
    state.in_private_key = after.iter().all(u8::is_ascii_whitespace);
    // A later line is the key's only if it holds nothing else, but for the footer or a closing quote.
    if from == 0 && !state.in_private_key && !after.starts_with(b"-----") && length < 40 {
        return from;
    }
    length -= rest[..length].iter().rev().take_while(|byte| b"\\ ".contains(byte)).count();
    let is_prose = from > 0 && rest[..length].split(|&byte| byte == b' ').all(|word| word.len() < 20);
    if marked.is_some() || is_field || length == 0 {
        return start + length;
    } else if is_prose {
        return from;
    }
    add(edits, start..start + length, Kind::Secret);
    start + length
}
