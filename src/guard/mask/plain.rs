//! Text that is not JSON. A cheap filter on three bytes finds the few places where a finder need look.

use super::{add, assignments, contacts, mark_length, numbers, run_length, structured, tokens};
use super::{Edit, Job, Kind, Scope, State};
use std::ops::Range;

/// Triples that wake a finder, as three sets of bytes; an empty set holds every byte. At most eight.
const WAKERS: [[&[u8]; 3]; 8] = [
    [b"0123456789@=:_{[", b"", b""],
    [b"-", b"", b""],
    [b" ", b"iw", b"sa"],
    [b"re", b"er", b"r "],
    [b"AL", b"KSIT", b"IAz"],
    [b"e", b"y", b"J"],
    // Full-width digits and signs; then the last characters of 密码, 口令, 密钥 and 令牌.
    [b"\xEF", b"\xBC", b"\x90\x91\x92\x93\x94\x95\x96\x97\x98\x99\x9A\x9D\xA0"],
    [b"\xE7\xE4\xE9", b"\xA0\xBB\x92\x89", b"\x81\xA4\xA5\x8C"],
];

/// For each of the three positions and each byte, the triples that allow it.
static FILTER: [[u8; 256]; 3] = {
    let mut filter = [[0; 256]; 3];
    let mut i = 0;
    while i < 3 * WAKERS.len() {
        let (waker, position) = (i / 3, i % 3);
        let set = WAKERS[waker][position];
        let mut j = 0;
        while j < if set.is_empty() { 256 } else { set.len() } {
            filter[position][if set.is_empty() { j } else { set[j] as usize }] |= 1 << waker;
            j += 1;
        }
        i += 1;
    }
    filter
};

fn next_waker(line: &[u8], from: usize) -> Option<usize> {
    let wakes = |a: u8, b: u8, c: u8| FILTER[0][a as usize] & FILTER[1][b as usize] & FILTER[2][c as usize] != 0;
    let found = line.get(from..)?.windows(3).position(|triple| wakes(triple[0], triple[1], triple[2]));
    let in_tail = || (from.max(line.len().saturating_sub(2))..line.len()).find(|&at| wakes(line[at], 0, 0));
    found.map(|offset| from + offset).or_else(in_tail)
}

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
    while let Some(at) = next_waker(line, next) {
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
        match found.map(|span| (span, Kind::Secret)).or_else(|| find_at(job, line, at)) {
            Some((span, kind)) => {
                next = next.max(span.end);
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
    let mut all: Vec<_> = edits.drain(first_edit..).map(|edit| (edit.span, edit.kind)).collect();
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
    all.sort_by_key(|(span, _)| span.start);
    all.into_iter().for_each(|(span, kind)| add(edits, span, kind));
}
