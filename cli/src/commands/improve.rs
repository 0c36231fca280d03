use super::Gate;
use crate::output::{count, replace_file, Output};
use crate::source::{Document, Loaded, Source};
use anyhow::{bail, Result};
use mcp_desc_core::improve::{Selection, Source as Author};
use mcp_desc_core::tool::Tool;
use mcp_desc_service::protocol::Request;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Write here and not to standard output; for several files, a folder
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, out: &mut Output) -> Result<Gate> {
    let Loaded { tools, documents } = args.source.load()?;
    let targets =
        args.output.filter(|path| path != Path::new("-")).map(|path| targets(path, &documents)).transpose()?;
    let ids: Vec<_> = tools.iter().map(Tool::id).collect();
    let client = args.source.client_for(tools)?;
    let selections: Vec<Selection> =
        ids.into_iter().map(|tool| client.request(&Request::Select { tool })).collect::<Result<_, _>>()?;
    let mut changes = selections
        .iter()
        .map(|selection| (selection.source != Author::Original).then_some(selection.description.as_str()));
    let changed = changes.clone().flatten().count();
    for (at, document) in documents.iter().enumerate() {
        let text = document.layout.with_descriptions(&document.text, changes.by_ref().take(document.count));
        match &targets {
            Some(targets) => replace_file(&targets[at], &text)?,
            None => out
                .raw(format!("{text}{}", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" }).as_bytes())?,
        }
    }
    if targets.is_some() {
        eprintln!("mcp-desc: replaced {changed} of {}", count(selections.len(), "description"));
    }
    Ok(Gate::Passed)
}

/// The file to write for each document.
fn targets(output: PathBuf, documents: &[Document]) -> Result<Vec<PathBuf>> {
    if !output.is_dir() {
        if documents.len() > 1 {
            bail!("{} is no folder, and each of the {} files is written on its own", output.display(), documents.len());
        }
        return Ok(vec![output]);
    }
    let name = |document: &Document| {
        output.join(document.path.as_deref().and_then(Path::file_name).unwrap_or("tools.json".as_ref()))
    };
    let targets: Vec<_> = documents.iter().map(name).collect();
    let mut seen = HashSet::new();
    if let Some(twice) = targets.iter().find(|target| !seen.insert(*target)) {
        bail!("two of the files would both be written to {}", twice.display());
    }
    Ok(targets)
}
