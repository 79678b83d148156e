//! `oteai run`

use std::path::{Path, PathBuf};

use super::{Command, flags::PlayFlags, output};
use crate::common::files::folder_of;
use crate::run::cluster::{self, Dispatch, Options};
use crate::run::{MAX_SHARDS, Shard};
use crate::store::{EXPERIMENT, GAMES};
use crate::{Result, upgrade};

/// Play an experiment file: a tournament, an SPRT, a league, a handicap search or a tuning run
#[derive(clap::Args)]
#[command(after_help = "\
The games go to runs/NAME, after the file, unless --out says otherwise. Flags override the file.

Examples:
  oteai run experiments/quickstart.toml
  oteai run experiments/quickstart.toml --games 100    # extends that run
  oteai run experiments/quickstart.toml --slurm 8 --dry-run -- --time=2:00:00")]
pub(super) struct Args {
    /// An experiment file, or a run folder to continue
    file: PathBuf,
    #[command(flatten)]
    flags: PlayFlags<{ Command::Run as usize }>,
    /// Submit the missing games to Slurm as an array of N tasks, and a job that merges them
    #[arg(long, value_name = "N", conflicts_with_all = ["shard", "check"], value_parser = clap::value_parser!(u64).range(1..=MAX_SHARDS))]
    slurm: Option<u64>,
    /// Be the merge job of --slurm
    #[arg(long, hide = true, requires = "slurm")]
    after_round: bool,
    /// Options for sbatch
    #[arg(last = true, value_name = "SBATCH_OPTION", requires = "slurm")]
    options: Vec<String>,
}

pub(super) fn run(args: Args) -> Result<()> {
    let file = if args.file.is_dir() { args.file.join(EXPERIMENT) } else { args.file.clone() };
    let arguments = args.flags.settings.arguments(&[], &[]);
    let experiment = arguments.experiment(upgrade::open_experiment(&file)?)?;
    let mut runner = args.flags.runner(&arguments)?;
    let usual =
        || experiment.local.out.clone().unwrap_or_else(|| default_folder(&file, runner.shard));
    let out = &runner.out.get_or_insert_with(usual).clone();
    let Some(shards) = args.slurm else {
        if !args.flags.dry_run {
            cluster::gather(out, runner.changes)?;
        }
        return args.flags.play(&experiment, &runner);
    };
    let dispatch =
        Dispatch { out, shards, options: &Options::read(&args.options)?, changes: runner.changes };
    let summary = if args.flags.dry_run {
        dispatch.preview(&experiment)
    } else if args.after_round {
        dispatch.after_round(&experiment)
    } else {
        dispatch.submit(&experiment)
    };
    output::print_summary(&summary?, args.flags.json)
}

fn default_folder(file: &Path, shard: Option<Shard>) -> PathBuf {
    let mut name = file.file_stem().unwrap_or_default().to_owned();
    if file.ends_with(EXPERIMENT) {
        let folder = folder_of(file);
        if folder.join(GAMES).exists() && shard.is_none() {
            return folder.to_owned();
        }
        name = folder.file_name().map_or(name, ToOwned::to_owned);
    }
    if let Some(shard) = shard {
        name.push(format!("-{}-of-{}", shard.number, shard.count));
    }
    Path::new("runs").join(name)
}
