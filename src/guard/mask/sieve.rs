//! Telling which lines of a text need reading at all, without going through it line by line.
//!
//! Most lines are short and hold nothing. Whatever a finder can find leaves a trace: a piece of a name or of a prefix,
//! a rare sign, or digits. Traces are looked for with vector instructions, and each is put to its finder. The sieve may
//! err towards reading a line, and never the other way, so a new kind of find needs its trace here.

use super::{assignments, commands, nearby, numbers, run_length, run_start, structured, tokens, Job};
use aho_corasick::packed::Searcher;
use std::sync::OnceLock;

/// Whether the trace at a place of a text may lead to a find.
type Check = fn(&[u8], usize) -> bool;

/// In any case. A searcher tells eight pieces apart by their first three bytes; with more it stops at common words.
const TRACES: [(&[&str], Check); 4] = [
    (&["pass", "ecret", "token", "key", "edential", "uth", "kie", "d by"], is_name),
    (&["mnemonic", "phrase", "cvv", "jsessionid", "phpsessid", "sig", "ak=", "bearer "], is_name),
    (&["pw", "sk", "n(", "h(", "dby", "d_by"], is_name),
    (&[" -p", " -a", " -w", " -u", " -s", "--user ", "--begin ", "://"], is_command),
];

struct Searchers {
    traces: Vec<(Searcher, Check)>,
    prefixes: Searcher,
}

impl Searchers {
    /// None on a processor without the instructions.
    fn new() -> Option<Self> {
        let traces = TRACES.iter().map(|&(pieces, check)| Some((Searcher::new(pieces)?, check)));
        Some(Self { traces: traces.collect::<Option<_>>()?, prefixes: Searcher::new(tokens::traces())? })
    }
}

/// A place in each line that needs reading even if it is entered with no state, in order. None if all need it.
pub(super) fn suspects(job: Job<'_>, text: &[u8]) -> Option<Vec<usize>> {
    static SEARCHERS: OnceLock<Option<Searchers>> = OnceLock::new();
    let has_own_rules = job.policy.is_some() || job.masker.finder.is_some() || !job.masker.keys.is_empty();
    let searchers = (!has_own_rules).then(|| SEARCHERS.get_or_init(Searchers::new).as_ref())??;
    let mut sieve = Sieve { text, places: Vec::new() };
    let first = |searcher: &Searcher, rest: &[u8]| searcher.find(rest).map(|found| found.start());

    let small = text.to_ascii_lowercase();
    for (searcher, check) in &searchers.traces {
        sieve.pass(|from| first(searcher, &small[from..]), |at| (check(text, at), at + 1));
    }
    sieve.pass(
        |from| first(&searchers.prefixes, &text[from..]),
        |at| {
            let (found, end) = tokens::vendor_token(text, at, 0);
            (found.is_some(), end)
        },
    );
    sieve.pass(
        |from| memchr::memchr3(b'@', b'{', b'[', &text[from..]),
        |at| (text[at] == b'@' || structured::may_open(job, &text[at..]), at + 1),
    );
    sieve.pass(|from| digits_or_wide(&text[from..]), |at| has_number(text, at));
    sieve.places.sort_unstable();
    Some(sieve.places)
}

struct Sieve<'a> {
    text: &'a [u8],
    places: Vec<usize>,
}

impl Sieve<'_> {
    /// `find` gives the distance to the next trace, and `check` whether that counts and where to go on if not.
    fn pass(&mut self, find: impl Fn(usize) -> Option<usize>, check: impl Fn(usize) -> (bool, usize)) {
        let mut from = 0;
        while let Some(at) = find(from).map(|distance| from + distance) {
            from = match check(at) {
                (false, next) => next,
                (true, _) => {
                    self.places.push(at);
                    memchr::memchr(b'\n', &self.text[at..]).map_or(self.text.len(), |end| at + end)
                }
            };
        }
    }
}

fn is_name(text: &[u8], at: usize) -> bool {
    let end = at + run_length(&text[at..text.len().min(at + 64)], tokens::is_token_byte);
    let follower = text[end..].iter().take(9).find(|byte| !b" \t\"'\\`*]".contains(byte));
    let has_value =
        || matches!(follower, Some(b':' | b'=')) || text[run_start(text, at, 64, tokens::is_token_byte)] == b'-';
    match text[end..] {
        _ if nearby::is_named(text, at) || has_value() && assignments::is_key(text, end) => true,
        [b'(', ..] => commands::login(text, end).is_some(),
        [b'=', b'(', ..] => commands::login(text, end + 1).is_some(),
        [b' ', ..] if end == at + 1 => nearby::is_named(text, end + 1),
        _ => text[at..end].eq_ignore_ascii_case(b"bearer"),
    }
}

fn is_command(text: &[u8], at: usize) -> bool {
    match text[at..] {
        [b' ', ..] => commands::find(text, at + 1).is_some(),
        _ => true,
    }
}

/// The first two digits in a row, which each personal number has, or the first byte past ASCII.
fn digits_or_wide(text: &[u8]) -> Option<usize> {
    let is_trace = |a: u8, b: u8| (a.wrapping_sub(b'0').max(b.wrapping_sub(b'0')) < 10) | (a >= 0x80);
    let mut start = 0;
    // With no early exit inside a block, this compiles to vector instructions.
    while let Some(block) = text.get(start..start + 33) {
        if (0..32).fold(false, |any, at| any | is_trace(block[at], block[at + 1])) {
            break;
        }
        start += 32;
    }
    (start..text.len()).find(|&at| is_trace(text[at], text.get(at + 1).copied().unwrap_or(0)))
}

fn has_number(text: &[u8], at: usize) -> (bool, usize) {
    let is_part = |byte: u8| byte.is_ascii_digit() || b" -()".contains(&byte);
    let (start, end) = (run_start(text, at, 16, is_part), at + run_length(&text[at..], is_part));
    let starts_number = |at: usize| text[at].is_ascii_digit() && numbers::find(text, at).is_some();
    (end == at || (start..end.saturating_sub(8)).any(starts_number), end)
}

#[cfg(test)]
mod tests {
    use super::super::{keys, Masker};

    #[test]
    fn every_name_of_a_secret_has_a_trace() {
        for name in keys::SECRET.iter().chain(&keys::WEAK).chain(&keys::WEAK_IN_URL) {
            let masked = Masker::default().mask(&format!("get /a?{name}=Zx81Lm27Rt93Wy45 now")).unwrap();
            assert_eq!(masked, format!("get /a?{name}=[MASKED:secret] now"));
        }
    }
}
