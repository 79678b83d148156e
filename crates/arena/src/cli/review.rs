//! `oteai review`

use std::path::{PathBuf, absolute};

use super::flags::{stop_on_signals, threads_or_cores};
use super::output;
use crate::common::kinds::REVIEW_SGF;
use crate::common::packing::ends_in;
use crate::common::terminal::{counted, progress_bar, warn};
use crate::common::writing::{check_new, create};
use crate::report::{page, review};
use crate::tools::review::folder::{Destination, PAGE};
use crate::tools::review::{Reviewing, export};
use crate::{Error, Result};

/// Find the mistakes that lost a game, or the kinds of mistake that cost a bot most
#[derive(clap::Args)]
#[command(after_help = "\
It writes review.html, and review.sgf with the better moves as branches.

Examples:
  oteai review game.sgf
  oteai review runs/mine --player v2 --suite blunders.sgf
  oteai review runs/league --compare v1 v2
  oteai review game.sgf --with 'gtp:katago gtp -config gtp.cfg -model b10.bin.gz' --time 2s")]
pub(super) struct Args {
    #[command(flatten)]
    reviewing: Reviewing,
    /// Write the positions before those mistakes to this new file, as an opening book
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Write them to this new file as problems for `oteai suite`: as GTP commands if it ends in .tst, and else as SGF
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// A new folder for the page and the SGF file, or that of an earlier review of these games [default: reviews/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Games reviewed at once [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Print one JSON document and nothing else
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let exports = Vec::from_iter(args.openings.iter().chain(&args.suite));
    exports.iter().try_for_each(|path| check_new(path))?;
    let reviewing = args.reviewing;
    let games = reviewing.choose(threads_or_cores(args.threads))?;
    let destination = Destination {
        out: args.out.as_deref(),
        input: &reviewing.path,
        subject: games.subject.clone(),
    };
    let out = destination.choose(true)?;
    let mut taken = Vec::from([PAGE, REVIEW_SGF].map(|name| absolute(out.join(name)).ok()));
    for path in exports {
        if taken.contains(&absolute(path).ok()) {
            let error =
                Error::input("another of the review's files is written there").at(path.display());
            return Err(error.hint("give another name"));
        }
        taken.push(absolute(path).ok());
    }
    stop_on_signals(&reviewing.stop)?;
    let progress = progress_bar("{human_pos} of {human_len} moves, {eta} to go");
    let reviewed = reviewing.run(games, &progress);
    progress.finish_and_clear();
    let (found, cut_short) = reviewed?;

    // The folder may have changed meanwhile. The answer is printed even if it cannot be written to.
    let is_finished = found.games.len() == found.chosen;
    let out = destination.choose(is_finished);
    let [page, sgf] = [PAGE, REVIEW_SGF].map(|name| out.as_ref().ok().map(|out| out.join(name)));
    let accounts = found.accounts();
    let mistakes = found.mistakes(&accounts);
    let suite = args.suite.clone().filter(|_| !mistakes.is_empty());
    let files = review::Files { page, sgf, openings: args.openings.clone(), suite };
    let summary = review::summary(&found, &accounts, &files);
    review::assumptions(&found).iter().for_each(warn);
    output::print_summary(&summary, args.json)?;
    let out = out?;
    destination.write(
        &out,
        &page::of_review(&found, &accounts, &summary),
        &review::records(&found),
        is_finished,
    )?;
    let (page_path, sgf_path) = (out.join(PAGE), out.join(REVIEW_SGF));
    output::note(format_args!("Wrote {} and {}.", page_path.display(), sgf_path.display()));
    if let Some(path) = &args.openings {
        let (text, count) = export::book(&mistakes);
        create(path, &text)?;
        output::note(format_args!("{} has {}.", path.display(), counted(count as u64, "opening")));
    }
    if let Some(path) = &files.suite {
        create(
            path,
            if ends_in(path, &["tst"]) {
                export::script(&mistakes)
            } else {
                export::suite(&mistakes)
            },
        )?;
        output::note(format_args!(
            "{} has {}.",
            path.display(),
            counted(mistakes.len() as u64, "problem")
        ));
    } else if args.suite.is_some() {
        warn("there is no mistake to make a problem of, so no suite is written");
    }
    cut_short.map_or(Ok(()), Err)
}
