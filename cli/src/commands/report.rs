use super::Gate;
use crate::output::{replace_file, Output, Style};
use crate::report::{self, Comparison, Labels, Report};
use crate::source::{self, Source};
use anyhow::Result;
use mcp_desc_core::discover::View;
use mcp_desc_service::files;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    style: Style,
    /// How many tools the top-k payload holds
    #[arg(short, value_name = "N", default_value_t = View::DEFAULT_K)]
    k: usize,
    /// Compare with the tools of this earlier file
    #[arg(long, value_name = "OLD")]
    compare: Option<PathBuf>,
    /// Summarise the `smells_expected` labels that the tools carry
    #[arg(long)]
    labels: bool,
    /// Also write a self-contained page, with each rewrite before and after
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(args: Args, out: &mut Output) -> Result<Gate> {
    let tools = args.source.load()?.tools;
    let mut report = Report::of(&tools, &args.source.client_for(tools.clone())?, args.k)?;
    if let Some(path) = &args.compare {
        let (text, name) = source::read(path)?;
        report.comparison = Some(Comparison::of(files::parse_tools(&text, name)?.tools(), &tools, &report.assessments));
    }
    report.labels = args.labels.then(|| Labels::of(&tools, &report.assessments)).transpose()?;
    if let Some(path) = &args.html {
        replace_file(path, &report::html::page(&report, &tools))?;
    }
    if args.style.is_jsonl() {
        out.object(&report)?;
    } else {
        report::text::print(&report, out)?;
    }
    Ok(Gate::Passed)
}
