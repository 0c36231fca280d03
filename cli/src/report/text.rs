//! The report in a terminal.

use super::{Report, Table};
use crate::output::{say, Output};
use anyhow::Result;

const BAR: f64 = 30.0;

pub fn print(report: &Report, out: &mut Output) -> Result<()> {
    say!(out, "{}", report.headline());
    report.tables().iter().try_for_each(|table| print_table(table, out))
}

pub fn print_table(table: &Table, out: &mut Output) -> Result<()> {
    let width = table.rows.iter().map(|row| row.label.chars().count()).max().unwrap_or(0).clamp(26, 60);
    say!(out);
    say!(
        out,
        "{:<width$}  {}",
        table.title,
        table.columns.iter().map(|column| format!("{column:>10}")).collect::<String>()
    );
    for row in &table.rows {
        let bar = "█".repeat((row.bar.unwrap_or(0.0) * BAR).round() as usize);
        let line = format!(
            "  {:<width$}{}  {bar}",
            row.label,
            row.cells.iter().map(|cell| format!("{cell:>10}")).collect::<String>()
        );
        say!(out, "{}", line.trim_end());
    }
    Ok(())
}
