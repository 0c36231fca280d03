//! The report as one page. It has no script and loads nothing, and its policy forbids both.

use super::{Report, Table};
use mcp_desc_core::json::escape_hidden;
use mcp_desc_core::tool::Tool;

const HEAD: &str = r#"<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>MCP tool descriptions</title>
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(28rem, 100%), 1fr)); gap: 0 3rem; align-items: start; }
table { border-collapse: collapse; width: 100%; margin: 1rem 0; }
th, td { padding: .2rem .5rem; text-align: right; border-bottom: 1px solid #8883; font-variant-numeric: tabular-nums; }
th:first-child, td:first-child { text-align: left; overflow-wrap: anywhere; }
.bar { width: 30%; } .bar div { height: .8rem; background: #3b7dd8; }
h3 { font: 600 14px ui-monospace, monospace; margin: 1.5rem 0 .3rem; overflow-wrap: anywhere; }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; }
.pair p { white-space: pre-wrap; overflow-wrap: anywhere; margin: 0; padding: .5rem .7rem; background: #8881; }
.pair p + p { background: #3b7dd822; } .pair b { display: block; font-size: 12px; }
</style>
"#;

fn text(plain: &str) -> String {
    escape_hidden(plain).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn table(table: &Table) -> String {
    let has_bars = table.rows.iter().any(|row| row.bar.is_some());
    let columns: String = table.columns.iter().map(|column| format!("<th>{column}")).collect();
    let mut html = format!("<table><tr><th>{}{columns}{}\n", text(&table.title), if has_bars { "<th>" } else { "" });
    for row in &table.rows {
        let cells: String =
            [&row.label].into_iter().chain(&row.cells).map(|cell| format!("<td>{}", text(cell))).collect();
        let bar = row.bar.map(|share| format!("<td class=\"bar\"><div style=\"width:{:.1}%\"></div>", 100.0 * share));
        html += &format!("<tr>{cells}{}\n", bar.unwrap_or_default());
    }
    html + "</table>\n"
}

pub fn page(report: &Report, tools: &[Tool]) -> String {
    let tables: String = report.tables().iter().map(table).collect();
    let mut rewrites: Vec<_> =
        tools.iter().zip(&report.selections).filter(|(_, chosen)| chosen.description != chosen.original).collect();
    let gain = |at: &(_, &mcp_desc_core::improve::Selection)| at.1.scores.overall - at.1.original_scores.overall;
    rewrites.sort_by(|a, b| gain(b).total_cmp(&gain(a)));
    let mut html = format!(
        "{HEAD}<h1>{}</h1>\n<main>{tables}</main>\n<h2>Rewritten descriptions: {}</h2>\n",
        report.headline(),
        rewrites.len()
    );
    for (tool, chosen) in rewrites {
        let sides =
            [("before", chosen.original_scores, &chosen.original), ("after", chosen.scores, &chosen.description)];
        let sides = sides.map(|(side, scores, description)| {
            format!("<p><b>{side}, {:.2}</b>{}</p>", scores.overall, text(description.trim()))
        });
        html += &format!("<h3>{}</h3><div class=\"pair\">{}</div>\n", text(&tool.id()), sides.concat());
    }
    html
}
