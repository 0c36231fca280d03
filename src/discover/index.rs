//! BM25F over the fields of each tool, with quality as a small factor that decides between equals.

use super::Hit;
use crate::improve::Source;
use crate::registry::{Field, Record, Server, Snapshot, FIELDS};
use crate::text::{self, Class, Term};
use std::sync::Arc;

const K1: f32 = 1.6;
/// Each field's weight, and how far its length discounts a match.
const WEIGHTS: [(Field, f32, f32); FIELDS] =
    [(Field::Name, 2.0, 0.5), (Field::Server, 0.7, 0.3), (Field::Description, 1.0, 0.6), (Field::Parameters, 0.4, 0.6)];
/// The share of its relevance that a tool with the worst description loses.
const QUALITY_SHARE: f32 = 0.05;

#[derive(Debug)]
pub(super) struct Index {
    servers: Vec<Arc<Server>>,
    /// Server and record of each tool, best quality first and then by id. A lower position wins a tie.
    tools: Vec<(u32, u32)>,
    /// Sorted. The postings of `terms[i]` are `postings[starts[i]..starts[i + 1]]`.
    terms: Vec<Term>,
    starts: Vec<u32>,
    /// A tool's position, and what the term adds to its score.
    postings: Vec<(u32, f32)>,
}

impl Index {
    pub fn new(snapshot: &Snapshot) -> Self {
        let servers: Vec<_> = snapshot.servers().cloned().collect();
        let mut tools: Vec<(&Record, (u32, u32))> = Vec::new();
        for (s, server) in (0..).zip(&servers) {
            tools.extend(
                (0..)
                    .zip(server.records())
                    .filter(|(_, record)| !record.is_withheld())
                    .map(|(r, record)| (record, (s, r))),
            );
        }
        let quality = |record: &Record| record.selection().scores.overall;
        tools.sort_unstable_by(|a, b| quality(b.0).total_cmp(&quality(a.0)).then_with(|| a.0.id().cmp(b.0.id())));

        let lengths: Vec<_> = tools.iter().map(|(record, _)| field_lengths(record)).collect();
        let mean = |field: usize| {
            (lengths.iter().map(|all| f64::from(all[field])).sum::<f64>() / tools.len().max(1) as f64).max(1.0) as f32
        };
        let means: [f32; FIELDS] = std::array::from_fn(mean);
        let mut all: Vec<(Term, u32, f32)> =
            Vec::with_capacity(tools.iter().map(|(record, _)| record.terms.len()).sum());
        for (position, ((record, _), lengths)) in (0..).zip(tools.iter().zip(&lengths)) {
            let worth = WEIGHTS
                .map(|(field, weight, b)| weight / (1.0 - b + b * lengths[field as usize] / means[field as usize]));
            // The rewriter's stock phrases help an agent call a tool, but make it no better a match.
            let chosen = record.selection();
            let earned = if chosen.source == Source::Rules { chosen.original_scores } else { chosen.scores };
            let factor = 1.0 - QUALITY_SHARE * (1.0 - earned.overall as f32 / 3.0);
            all.extend(record.terms.iter().map(|(term, counts)| {
                let frequency: f32 = counts.iter().zip(worth).map(|(&count, worth)| f32::from(count) * worth).sum();
                (*term, position, factor * frequency * (K1 + 1.0) / (frequency + K1))
            }));
        }
        all.sort_unstable_by_key(|&(term, position, _)| (term, position));

        let (mut terms, mut starts, mut postings) = (Vec::new(), vec![0], Vec::with_capacity(all.len()));
        let mut rest = all.as_slice();
        while let Some(&(term, ..)) = rest.first() {
            let (group, after) = rest.split_at(rest.iter().take_while(|posting| posting.0 == term).count());
            let rarity = (1.0 + (tools.len() as f32 - group.len() as f32 + 0.5) / (group.len() as f32 + 0.5)).ln();
            postings.extend(group.iter().map(|&(_, position, score)| (position, score * rarity)));
            terms.push(term);
            starts.push(postings.len() as u32);
            rest = after;
        }
        let tools = tools.into_iter().map(|(_, place)| place).collect();
        Self { servers, tools, terms, starts, postings }
    }

    pub fn search(&self, query: &str, k: usize, only: Option<&str>) -> Vec<Hit<'_>> {
        let mut asked = Vec::new();
        text::each_word(query, |word| asked.extend((!word.is(Class::STOP)).then_some(word.term)));
        asked.sort_unstable();
        asked.dedup();
        let mut scores = vec![0.0_f32; self.tools.len()];
        for at in asked.iter().filter_map(|term| self.terms.binary_search(term).ok()) {
            for &(position, score) in &self.postings[self.starts[at] as usize..self.starts[at + 1] as usize] {
                scores[position as usize] += score;
            }
        }
        let is_wanted =
            |position: usize| only.map_or(true, |name| self.servers[self.tools[position].0 as usize].name() == name);
        let hit = |(position, relevance): (usize, f32)| {
            let (server, record) = self.tools[position];
            Hit { record: &self.servers[server as usize].records()[record as usize], relevance }
        };
        best(&scores, k.min(scores.len()), is_wanted).into_iter().map(hit).collect()
    }
}

fn field_lengths(record: &Record) -> [f32; FIELDS] {
    std::array::from_fn(|field| record.terms.iter().map(|(_, counts)| f32::from(counts[field])).sum())
}

/// The `k` highest scores with their positions, best first.
fn best(scores: &[f32], k: usize, is_wanted: impl Fn(usize) -> bool) -> Vec<(usize, f32)> {
    let order = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    let (mut kept, mut floor) = (Vec::with_capacity(2 * k), if k == 0 { f32::MAX } else { f32::MIN });
    for (position, &score) in scores.iter().enumerate() {
        if score > floor && is_wanted(position) {
            kept.push((position, score));
            if kept.len() == 2 * k {
                floor = kept.select_nth_unstable_by(k - 1, order).1 .1;
                kept.truncate(k);
            }
        }
    }
    kept.sort_unstable_by(order);
    kept.truncate(k);
    kept
}
