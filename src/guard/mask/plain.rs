//! Text that is not JSON: at each place that wakes a finder, which finder that is.

use super::wakers::Wakers;
use super::{
    add, assignments, commands, contacts, mark_length, merge, nearby, numbers, run_length, structured, tokens,
};
use super::{Edit, Job, Kind, Scope, State};
use std::ops::Range;

/// Finds edits from `start` to the end of the line, or to the first place from `json_from` on where JSON starts.
/// Returns where it stopped.
pub(super) fn scan(
    job: Job<'_>,
    line: &[u8],
    start: usize,
    json_from: usize,
    state: &mut State,
    edits: &mut Vec<Edit>,
) -> usize {
    let first_edit = edits.len();
    let (mut next, mut token_end, mut stop) = (start, start, line.len());
    let (mut wakers, mut name_end, mut cookies_end) = (Wakers::new(line), start, 0);
    while let Some(at) = wakers.next(next) {
        next = at + 1;
        if matches!(line[at], b'{' | b'[') {
            if let Some(length) = mark_length(&line[at..]) {
                next = at + length;
            } else if at >= json_from && structured::opens(job, &line[at..]) {
                stop = at;
                next = state.json.open(assignments::key_before(job, line, at), at);
                break;
            }
            continue;
        }
        if line[at] == b'-' {
            if let Some(body) = tokens::private_key_header(&line[at..]) {
                next = tokens::private_key_body(line, at + body, state, edits);
                continue;
            }
        }
        let mut found = None;
        if at >= token_end && tokens::is_token_byte(line[at]) {
            (found, token_end) = tokens::vendor_token(line, at, start);
        }
        match line[at] {
            _ if found.is_some() => {}
            b'=' if at < cookies_end => found = assignments::cookie(line, at),
            b':' | b'=' if at >= cookies_end => {
                cookies_end = assignments::cookies_end(line, at).unwrap_or(0);
                if cookies_end > 0 {
                    continue;
                }
            }
            b'-' => found = commands::find(line, at),
            b'(' => found = commands::login(line, at),
            byte @ (b'p' | b'P' | b'e' | b'E' | b'o' | b'O' | b'k' | b'K' | b'b' | b'B' | b'u' | 0xE4..=0xE9)
                if at >= name_end =>
            {
                (found, name_end) = nearby::find(line, at, state);
                // A key with a sign is left to the finder of assignments, and what that passes over is looked at here.
                found = found.filter(|span| !(byte.is_ascii() && is_assigned(job, line, name_end, span)));
            }
            _ => {}
        }
        match found.map(|span| (span, Kind::Secret)).or_else(|| find_at(job, line, at)) {
            Some((span, kind)) => {
                // What follows a password in a URL is its host, and no mailbox.
                next = next.max(span.end + usize::from(line.get(span.end) == Some(&b'@')));
                token_end = next;
                add(edits, span.start.max(start)..span.end, kind);
            }
            None if line[at].is_ascii_digit() => next = at + run_length(&line[at..], |byte| byte.is_ascii_digit()),
            None => {}
        }
    }
    add_operators(job, line, start..stop, first_edit, edits);
    if stop < line.len() {
        next
    } else {
        stop
    }
}

/// Whether an assignment between a name and a value takes that value, with its quotes in mind.
fn is_assigned(job: Job<'_>, line: &[u8], name_end: usize, value: &Range<usize>) -> bool {
    let mut signs = (name_end..value.start).filter(|&at| matches!(line[at], b':' | b'='));
    signs.any(|at| assignments::find(job, line, at).is_some())
}

fn find_at(job: Job<'_>, line: &[u8], at: usize) -> Option<(Range<usize>, Kind)> {
    let personal = job.scope == Scope::All;
    match line[at..] {
        [b'0'..=b'9', ..] | [0xEF, 0xBC, 0x90..=0x99, ..] => personal.then(|| numbers::find(line, at))?,
        [b'@', ..] | [0xEF, 0xBC, 0xA0, ..] => personal.then(|| Some((contacts::email(line, at)?, Kind::Email)))?,
        [b':', b'/', b'/', ..] => Some((contacts::url_password(line, at + 3)?, Kind::Secret)),
        _ => assignments::find(job, line, at),
    }
}

/// Merges the operator's words and prefixed tokens within `range` into the edits from `first_edit` on.
fn add_operators(job: Job<'_>, line: &[u8], range: Range<usize>, first_edit: usize, edits: &mut Vec<Edit>) {
    let Some(finder) = &job.masker.finder else { return };
    let mut all = Vec::new();
    let mut at = range.start;
    while let Some(found) = finder.find(aho_corasick::Input::new(line).range(at..range.end)) {
        at = found.end();
        let nearby = found.start().saturating_sub(16)..=found.start();
        if nearby.into_iter().any(|mark| mark_length(&line[mark..]).is_some_and(|length| mark + length > found.start()))
        {
            continue;
        }
        if found.pattern().as_usize() >= job.masker.prefixes.len() {
            all.extend((job.scope == Scope::All).then(|| (found.range(), Kind::Private)));
        } else {
            at += run_length(&line[at..range.end], tokens::is_token_byte);
            all.extend((at > found.end()).then(|| (found.start()..at, Kind::Secret)));
        }
    }
    merge(edits, first_edit, all);
}
