//! `oteai suite`

use std::path::{Path, PathBuf};

use super::flags::{stop_on_signals, threads_or_cores};
use super::output;
use crate::common::terminal::{counted, progress_bar, warn};
use crate::common::writing;
use crate::game::suite::Graded;
use crate::report::{page, suite};
use crate::tools::suite::Testing;
use crate::{Error, Result};

const PAGE: &str = "suite.html";

/// Test a player on positions: .tst files, or SGF problems
#[derive(clap::Args)]
#[command(after_help = "\
It writes suite.html, which shows each failure on a board.

Examples:
  oteai suite mcts:playouts=2000 problems.sgf
  oteai suite 'gtp:./mybot --gtp' tests/ladders.tst --check
  oteai suite 'gtp:./mybot --visits {visits}' tests --budgets visits=10,100,1000 --seeds 5")]
pub(super) struct Args {
    #[command(flatten)]
    testing: Testing,
    /// Exit with status 3 if a problem fails that is not expected to
    #[arg(long)]
    check: bool,
    /// A new folder for the page, or that of an earlier one [default: suites/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Files or problems tried at once [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Print one JSON document and nothing else
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let name = args.testing.files[0].file_stem().unwrap_or("problems".as_ref());
    let out = args.out.unwrap_or_else(|| Path::new("suites").join(name));
    let path = out.join(PAGE);
    writing::check_folder(&out, |name| name == PAGE).map_err(|it| it.hint("give another --out"))?;
    writing::check_file(&path, "a page of Oteai's", page::is_our_page)?;
    stop_on_signals(&args.testing.stop)?;
    let progress = progress_bar("{human_pos} of {human_len} attempts, {eta} to go");
    let found = args.testing.run(threads_or_cores(args.threads), &progress);
    progress.finish_and_clear();
    let found = found?;

    found.warnings.iter().for_each(warn);
    let summary = suite::summary(&found, &path);
    output::print_summary(&summary, args.json)?;
    writing::replace(&path, page::of_suite(&found, &summary))?;
    output::note(format_args!("Wrote {}.", path.display()));
    match found.count(Graded::is_new_failure) as u64 {
        new @ 1.. if args.check => {
            Err(Error::bad_verdict(format!("the suite has {}", counted(new, "new failure"))))
        }
        _ => Ok(()),
    }
}
