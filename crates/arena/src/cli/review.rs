//! `oteai review`

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use oteai_core::{Komi, Rules};

use super::flags::{stop_on_signals, threads_or_cores};
use super::output;
use crate::common::terminal::counted;
use crate::report::{page, review};
use crate::tools::review::{Reviewing, book};
use crate::tools::teacher::Tuition;
use crate::{Error, Result, Span};

/// Find the moves that lost a game, or where each player of a run loses its points
#[derive(clap::Args)]
#[command(after_help = "\
It writes review.html, and review.sgf with the better moves as branches.

Examples:
  oteai review game.sgf
  oteai review runs/mine --player v2 --openings blunders.sgf
  oteai review game.sgf --with 'gtp:katago gtp -config gtp.cfg -model b10.bin.gz' --time 2s")]
pub(super) struct Args {
    /// An SGF file, a folder of them, or a run folder
    path: PathBuf,
    /// The judge: `net`, `mcts` or a GTP engine that analyses
    #[arg(long = "with", value_name = "SPEC", default_value = "net:visits=40")]
    judge: String,
    /// How long an engine searches each position
    #[arg(long, value_name = "TIME", default_value = "0.5s")]
    time: Span,
    /// Only this game: its id in a run, or else its number from 1
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// The most games to review, drawn at random
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    games: u32,
    /// Only this player's games and moves
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The costliest moves to list, of a game or of each player
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=1000))]
    worst: u16,
    /// Write the positions before those moves to this new file, as an opening book
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The rules to judge by [default: as the file says, or chinese]
    #[arg(long)]
    rules: Option<Rules>,
    /// The komi to judge by [default: as the file says, or 0]
    #[arg(long, allow_negative_numbers = true)]
    komi: Option<Komi>,
    /// The folder for the page and the SGF file [default: reviews/NAME]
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
    let out = args.out.clone().unwrap_or_else(|| {
        Path::new("reviews").join(args.path.file_stem().unwrap_or("games".as_ref()))
    });
    let (page_path, sgf_path) = (out.join("review.html"), out.join("review.sgf"));
    if let Some(path) = args.openings.as_ref().filter(|path| path.exists()) {
        return Err(Error::input("it exists already")
            .at(path.display())
            .hint("give --openings a new name"));
    }
    if sgf_path
        .canonicalize()
        .is_ok_and(|it| args.path.canonicalize().is_ok_and(|given| given == it))
    {
        return Err(Error::input("the review would be written over this file")
            .at(args.path.display())
            .hint("give another --out"));
    }
    let player = args.judge.parse().map_err(|error: Error| error.at("--with"))?;
    let reviewing = Reviewing {
        path: args.path,
        judge: Tuition { player, analyser: None, time: args.time.0.max(Duration::from_millis(10)) },
        game: args.game,
        most_games: args.games as usize,
        player: args.player,
        listed: args.worst.into(),
        rules: args.rules,
        komi: args.komi,
        threads: threads_or_cores(args.threads),
        stop: Default::default(),
    };
    stop_on_signals(&reviewing.stop)?;
    let style = ProgressStyle::with_template("{human_pos} of {human_len} moves, {eta} to go")
        .expect("the template is valid");
    let progress = ProgressBar::no_length().with_style(style);
    let reviewed = reviewing.run(&progress);
    progress.finish_and_clear();
    let (found, cut_short) = reviewed?;

    // The answer comes first, so that a folder that cannot be written to does not lose it.
    let mut summary = review::summary(&found);
    for (key, path) in
        [("page", Some(&page_path)), ("sgf", Some(&sgf_path)), ("openings", args.openings.as_ref())]
    {
        summary.json[key] = path.map(|it| it.to_string_lossy()).into();
    }
    output::print_summary(&summary, args.json)?;
    write(&page_path, &page::of_review(&found, &summary))?;
    write(&sgf_path, &review::records(&found))?;
    output::note(format_args!("Wrote {} and {}.", page_path.display(), sgf_path.display()));
    if let Some(path) = &args.openings {
        let (text, count) = book(&found.mistakes());
        write(path, &text)?;
        output::note(format_args!("{} has {}.", path.display(), counted(count as u64, "opening")));
    }
    cut_short.map_or(Ok(()), Err)
}

fn write(path: &Path, text: &str) -> Result<()> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::write(path, text)).map_err(|cause| Error::writing(path, cause))
}
