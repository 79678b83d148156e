//! `oteai learn`

use std::path::{Path, PathBuf};

use oteai_core::{Encoding, Game};
use oteai_mcts::Weights;
use oteai_mcts::learn::{self, Options};
use oteai_stats::Mean;
use serde_json::json;

use super::output::{print, print_json};
use crate::common::corpus::{Corpus, EncodingFlag};
use crate::common::terminal::{progress_bar, warn};
use crate::common::{files::folder_of, writing};
use crate::{Error, Result};

/// Fit move weights to games, for `weights=FILE`
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  oteai learn games/ runs/ladder --out my.weights
  oteai match heuristic:weights=my.weights heuristic")]
pub(super) struct Args {
    /// SGF files, archives or folders of them, or run folders
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Passes over the games
    #[arg(long, default_value_t = Options::default().epochs, value_parser = clap::value_parser!(u32).range(1..=1000))]
    epochs: u32,
    /// The times that a shape larger than 3x3 must be played to get a weight
    #[arg(long, default_value_t = Options::default().min_count, value_parser = clap::value_parser!(u32).range(1..))]
    min_count: u32,
    /// Chooses the held-out games
    #[arg(long, default_value_t = Options::default().seed)]
    seed: u64,
    #[command(flatten)]
    encoding: EncodingFlag,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    check_out(&args.out)?;
    let mut corpus = args.encoding.corpus();
    let games = games(&mut corpus, &args.paths)?;
    corpus.warnings().iter().for_each(warn);
    let skipped = corpus.skipped();
    let mut options = Options::default();
    (options.epochs, options.min_count, options.seed) = (args.epochs, args.min_count, args.seed);
    let bar = progress_bar("learning {wide_bar} {percent}%, {eta} left");
    bar.set_length(1000);
    let fit = learn::fit(&games, &options, &mut |share| bar.set_position((share * 1000.0) as u64));
    bar.finish_and_clear();
    let fit = fit.ok_or_else(|| {
        Error::input(format!(
            "found {} with moves, too few to learn from",
            if games.is_empty() { "no game" } else { "at most one different game" }
        ))
        .hint("give two or more: a tenth of them is kept back to test the weights")
    })?;

    let text = fit.weights.to_string();
    text.parse::<Weights>().map_err(|cause| {
        Error::failed(format!("the fit went astray, so nothing was written: {cause}"))
    })?;
    check_out(&args.out)?;
    writing::replace(&args.out, text)?;

    let guesses = fit.held_out.iter().map(|&(right, moves)| (moves as usize, right.into()));
    let Mean { value, margin, .. } = Mean::of(&Vec::from_iter(guesses));
    let (accuracy, margin) = (value.unwrap_or(0.0), margin.filter(|_| fit.held_out.len() > 2));
    let interval =
        margin.map(|margin| ((accuracy - margin).max(0.0), (accuracy + margin).min(1.0)));
    if args.json {
        return print_json(&json!({
            "games": games.len(), "moves": fit.moves, "accuracy": accuracy,
            "accuracy_low": interval.map(|ends| ends.0), "accuracy_high": interval.map(|ends| ends.1),
            "held_out_games": fit.held_out.len(), "skipped_games": skipped, "shapes": fit.shapes,
        }));
    }
    let interval = interval.map_or(String::new(), |(low, high)| {
        format!("95%: {:.1} to {:.1}; ", 100.0 * low, 100.0 * high)
    });
    print(format_args!(
        "The weights guess {:.1}% of the moves in held-out games ({interval}{} of {} games).\n\
         Learned {} shapes from {} moves, skipped {skipped} games, and wrote {}.",
        100.0 * accuracy,
        fit.held_out.len(),
        games.len(),
        fit.shapes,
        fit.moves,
        args.out.display()
    ))
}

/// The games that replay, each once.
fn games(corpus: &mut Corpus, paths: &[PathBuf]) -> Result<Vec<Game>> {
    let mut games = Vec::new();
    corpus.all_games(paths, |corpus, found| {
        match found.record.as_ref().map(|record| (record, record.replay())) {
            Ok((record, Ok(game))) => games.extend((!corpus.is_copy(record)).then_some(game)),
            Ok((_, Err(cause))) => corpus.skip(&found.place(), cause),
            Err(cause) => corpus.skip(&found.place(), cause),
        }
        Ok(())
    })?;
    Ok(games)
}

/// Refuses a place that cannot be written before the work is done, and a file that holds anything else.
fn check_out(out: &Path) -> Result<()> {
    if out.is_dir() || !folder_of(out).is_dir() {
        return Err(
            Error::input("--out must name a file in a folder that exists").at(out.display())
        );
    }
    writing::check_file(out, "a weights file", |head| {
        let text = Encoding::text(head);
        let mut lines =
            text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
        lines.next().is_some_and(|line| line.starts_with("oteai-weights "))
    })
}
