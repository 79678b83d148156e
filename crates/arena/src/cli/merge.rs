//! `oteai merge`

use std::path::PathBuf;

use super::output;
use crate::run::cluster;
use crate::store::Changes;
use crate::{Error, Result};

/// Join the shards of a run, and list the games that are missing
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  oteai run experiments/quickstart.toml --shard 1/2 --out parts/1
  oteai run experiments/quickstart.toml --shard 2/2 --out parts/2
  oteai merge parts/1 parts/2 --out runs/whole")]
pub(super) struct Args {
    /// Run folders of one experiment; they are left as they are
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The folder to add their games to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Exit with status 1 if the merged run is not finished
    #[arg(long)]
    require_all: bool,
    /// Merge even if the engines, their files or the opening book differ between the folders
    #[arg(long)]
    allow_changes: bool,
    /// Print one JSON document and nothing else
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let (summary, finished) =
        cluster::merge(&args.folders, &args.out, Changes::allowed_if(args.allow_changes))?;
    output::print_summary(&summary, args.json)?;
    if args.require_all && !finished {
        return Err(Error::failed("the run is not finished").at(args.out.display()));
    }
    Ok(())
}
