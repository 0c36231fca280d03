//! Passwords known by their place: behind a one-letter flag of certain programs, or after the user in a call.

use super::values::{self, bare_length, ends_with, is_random, is_stand_in, quoted_length};
use super::{run_length, run_start};
use std::ops::Range;

/// A flag, and the programs that take a password with it. `-u` takes `user:password`.
const FLAGS: [(u8, &[&str]); 5] = [
    (b'p', &["mysql", "mariadb", "mongo", "sshpass", " login", "7z", "az "]),
    (b'P', &["sqlcmd", "ipmitool", "zip ", "mosquitto"]),
    (b'a', &["redis-cli", "valkey-cli"]),
    (b'w', &["ldap"]),
    (b'u', &["curl"]),
];

/// The password after the flag whose dash is at `at`.
pub(super) fn find(line: &[u8], at: usize) -> Option<Range<usize>> {
    let (flag, end) = match line[at..] {
        [b'-', b'-', b'u', b's', b'e', b'r', b' ', ..] => (b'u', at + 6),
        [b'-', b'S', ..] => return piped(line, at),
        [b'-', flag, _, ..] => (flag, at + 2),
        _ => return None,
    };
    let (_, programs) = FLAGS.iter().find(|(known, _)| *known == flag && at > 0 && line[at - 1] == b' ')?;
    let command = &line[run_start(line, at, 160, |byte| !matches!(byte, b'|' | b';'))..at];
    programs.iter().find(|program| command.windows(program.len()).any(|word| word == program.as_bytes()))?;

    let mut start = end + usize::from(line[end] == b' ');
    let quote = values::quote(&line[start..]);
    start += quote.map_or(0, |(open, _)| open.len());
    if flag == b'u' && !is_stand_in(&line[start..]) {
        start += run_length(&line[start..line.len().min(start + 128)], |byte| byte.is_ascii_graphic() && byte != b':');
        start += usize::from(*line.get(start).filter(|&&byte| byte == b':')? == b':');
    }
    let rest = &line[start..];
    let sample = &rest[..bare_length(&rest[..rest.len().min(64)])];
    // `mysql -p shop` asks for the password, and opens the database `shop`.
    let is_sure = quote.is_some() || start == end || flag != b'p' || is_random(sample);
    if sample.is_empty() || sample[0] == b'-' || !is_sure || is_stand_in(rest) {
        return None;
    }
    Some(start..start + quote.map_or_else(|| bare_length(rest), |(_, close)| quoted_length(rest, close.as_bytes())))
}

/// The password of `echo x | sudo -S`, whose last dash is at `at`.
fn piped(line: &[u8], at: usize) -> Option<Range<usize>> {
    let end = [" | sudo ", "|sudo "].iter().find_map(|pipe| line[..at].strip_suffix(pipe.as_bytes()))?.len();
    let word = run_start(line, end, 64, |byte| byte.is_ascii_graphic());
    let quoted = usize::from(matches!(line[word..end], [open @ (b'"' | b'\''), _, .., close] if open == close));
    let span = word + quoted..end - quoted;
    (line[..word].ends_with(b"echo ") && !span.is_empty() && !is_stand_in(&line[span.start..])).then_some(span)
}

/// The password of `login(user, "x")`, `getConnection(url, user, "x")` or `auth=(user, "x")`, whose bracket is at `at`.
pub(super) fn login(line: &[u8], at: usize) -> Option<Range<usize>> {
    ["login", "auth", "auth=", "getconnection"]
        .iter()
        .find(|name| ends_with(&line[..at], name) && line.get(at) == Some(&b'('))?;
    let near = &line[..line.len().min(at + 160)];
    let next_comma = |from: usize| from + run_length(&near[from..], |byte| byte != b',' && byte != b')');
    let mut comma = next_comma(at);
    if ends_with(&line[..at], "getconnection") && near.get(comma) == Some(&b',') {
        comma = next_comma(comma + 1);
    }
    let open = comma + near[comma..].strip_prefix(b",").map(|rest| 1 + usize::from(rest.starts_with(b" ")))?;
    let (opening, closing) = values::quote(&near[open..])?;
    let start = open + opening.len();
    let end = start + quoted_length(&near[start..], closing.as_bytes());
    let is_last = near.get(end + closing.len()) == Some(&b')');
    let value = near.get(start..end).filter(|_| is_last && !is_stand_in(&near[start..]))?;
    (is_random(value) || value.len() >= 8 && values::has_odd_capitals(value)).then_some(start..end)
}
