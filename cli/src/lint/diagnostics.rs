//! Findings for people: grouped by rule, worst first, with a few cases of each shown in full.

use crate::output::{count, say, Output};
use crate::source::Place;
use anyhow::Result;
use mcp_desc_core::json::escape_line;
use mcp_desc_core::smell::{Assessment, Finding, Language, Rule, Scores, Severity};
use mcp_desc_core::tool::Tool;
use unicode_width::UnicodeWidthStr;

const CASES: usize = 3;
const WORST: usize = 10;

pub struct Diagnostics<'a> {
    pub tools: &'a [Tool],
    pub assessments: &'a [Assessment],
    pub places: &'a [Option<Place<'a>>],
    pub language: Language,
    /// Show every case, and every tool's scores.
    pub all: bool,
    /// How many findings the config and the baseline took away.
    pub hidden: usize,
}

pub fn severity_name(severity: Severity, language: Language) -> &'static str {
    language.pick(match severity {
        Severity::Error => ["error", "错误"],
        Severity::Warning => ["warning", "警告"],
        _ => ["note", "提示"],
    })
}

/// The line of `text` that a span starts on, cut to fit a terminal, and carets under the span.
fn snippet(text: &str, [start, end]: [usize; 2]) -> [String; 2] {
    let before = text[..start].rsplit('\n').next().unwrap_or_default().trim_start();
    let before =
        before.char_indices().rev().nth(30).map_or_else(|| before.to_owned(), |(at, _)| format!("…{}", &before[at..]));
    let clip = |text: &str, most: usize| {
        let line = text.lines().next().unwrap_or_default();
        line.char_indices().nth(most).map_or_else(|| line.to_owned(), |(at, _)| format!("{}…", &line[..at]))
    };
    let marked = clip(&text[start..end], 70);
    let after = if marked == text[start..end] { clip(&text[end..], 20) } else { String::new() };
    let [before, marked] = [before, marked].map(|part| escape_line(&part).into_owned());
    [format!("{before}{marked}{after}"), " ".repeat(before.width()) + &"^".repeat(marked.width().max(1))]
}

impl Diagnostics<'_> {
    pub fn print(&self, out: &mut Output) -> Result<()> {
        let mut rules: Vec<_> = super::all_rules().collect();
        rules.sort_by_key(|rule| std::cmp::Reverse(rule.severity));
        rules.into_iter().try_for_each(|rule| self.print_rule(rule, out))?;
        if !self.tools.is_empty() {
            self.print_scores(out)?;
        }
        self.print_totals(out)
    }

    fn cases<'s>(&'s self, is_wanted: impl Fn(&Finding) -> bool + 's) -> impl Iterator<Item = (usize, &'s Finding)> {
        let all = self
            .assessments
            .iter()
            .enumerate()
            .flat_map(|(at, assessment)| assessment.findings.iter().map(move |finding| (at, finding)));
        all.filter(move |(_, finding)| is_wanted(finding))
    }

    fn print_rule(&self, rule: &Rule, out: &mut Output) -> Result<()> {
        let cases: Vec<_> = self.cases(|finding| finding.code == rule.code).collect();
        if cases.is_empty() {
            return Ok(());
        }
        let language = self.language;
        say!(
            out,
            "{}[{}] {}: {}",
            severity_name(rule.severity, language),
            rule.code,
            rule.name,
            language.pick(rule.summary)
        );
        let shown = if self.all || cases.len() == CASES + 1 { cases.len() } else { CASES.min(cases.len()) };
        for &(at, finding) in &cases[..shown] {
            let place = self.places[at].as_ref().map(|place| format!("{place} ")).unwrap_or_default();
            say!(out, "  --> {place}{}: {}", self.tools[at].id(), finding.message);
            for line in finding.span.iter().flat_map(|&span| snippet(self.tools[at].description(), span)) {
                say!(out, "   | {line}");
            }
        }
        if shown < cases.len() {
            let more = cases.len() - shown;
            say!(
                out,
                "  {}",
                language.pick([
                    format!("... and {more} more; --all shows them"),
                    format!("……另有 {more} 处；用 --all 查看")
                ])
            );
        }
        say!(out, "   = {}: {}", language.pick(["help", "建议"]), language.pick(rule.fix));
        say!(out);
        Ok(())
    }

    fn print_scores(&self, out: &mut Output) -> Result<()> {
        let mut order: Vec<_> = (0..self.tools.len()).collect();
        order.sort_by(|&a, &b| self.assessments[a].scores.overall.total_cmp(&self.assessments[b].scores.overall));
        say!(
            out,
            "{}",
            self.language.pick([
                "overall  accur.  funct.  compl.  concis. clarity  lowest first",
                "   总分  准确性  功能性  完整性  简洁性  清晰度   从低到高"
            ])
        );
        for at in order.into_iter().take(if self.all { usize::MAX } else { WORST }) {
            let scores = self.assessments[at].scores;
            let five: String = scores.dimensions().values().iter().map(|value| format!("{value:>8.2}")).collect();
            say!(out, "{:>7.2}{five}   {}", scores.overall, self.tools[at].id());
        }
        say!(out);
        Ok(())
    }

    fn print_totals(&self, out: &mut Output) -> Result<()> {
        let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note]
            .map(|level| self.cases(move |f| f.severity == level).count());
        let (tools, hidden) = (self.tools.len(), self.hidden);
        let mean = Scores::mean(self.assessments.iter().map(|assessment| &assessment.scores)).overall;
        let counts = [count(errors, "error"), count(warnings, "warning"), count(notes, "note")].join(", ");
        let english = format!("{}, mean overall {mean:.2} of 3: {counts}", count(tools, "tool"));
        let chinese =
            format!("{tools} 个工具，平均总分 {mean:.2}（满分 3）：{errors} 个错误，{warnings} 个警告，{notes} 个提示");
        let hidden = if hidden == 0 {
            String::new()
        } else {
            self.language
                .pick([format!("; {hidden} ignored or in the baseline"), format!("；另有 {hidden} 个已忽略或在基线中")])
        };
        say!(
            out,
            "{}{hidden}",
            if tools == 0 {
                self.language.pick(["0 tools", "0 个工具"]).to_owned()
            } else {
                self.language.pick([english, chinese])
            }
        );
        Ok(())
    }
}
