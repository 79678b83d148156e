//! `oteai report`

use std::path::PathBuf;

use super::output;
use crate::Result;
use crate::run;
use crate::store::Folder;

/// Write a run's report.html again, also while the run goes on
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  oteai report runs/quickstart
  oteai report runs/quickstart --svg figures")]
pub(super) struct Args {
    /// The run folder
    dir: PathBuf,
    /// Also write each chart to this folder, as an SVG file
    #[arg(long, value_name = "DIR")]
    svg: Option<PathBuf>,
    /// Print the files written as one JSON document
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let folder = Folder::open(&args.dir)?;
    let written = run::report(&folder, args.svg.as_deref())?;
    let paths: Vec<_> = written.iter().map(|path| path.to_string_lossy()).collect();
    if args.json {
        output::print_json(&serde_json::json!({ "report": paths[0], "charts": paths[1..] }))
    } else {
        output::print(paths.join("\n"))
    }
}
