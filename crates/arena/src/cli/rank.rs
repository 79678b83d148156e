//! `oteai rank`

use std::fmt::Display;
use std::num::NonZero;
use std::path::PathBuf;
use std::str::FromStr;

use super::flags::{PlayFlags, threads_or_cores};
use super::{Command, output};
use crate::common::corpus::{EncodingFlag, RecordFlags};
use crate::common::settings::{Table, text_of};
use crate::common::terminal::{progress_bar, warn};
use crate::report::ranking;
use crate::tools::ranking::Ranking;
use crate::{Error, Result};

/// More games than this hardly narrow an interval.
const MOST_RECORDS: usize = 100;

/// Find a player's rank in kyu or dan, by playing it or from the moves of its games
#[derive(clap::Args)]
#[command(
    mut_arg("handicap", |flag| flag.hide(true)),
    mut_arg("size", |flag| flag.help("Board size, from 9 to 19 [default: 19]; with --records, only the games on it")),
    mut_arg("komi", |flag| flag.help("The komi of an even game [default: 7.5]")),
    mut_arg("games", |flag| flag.help("The most games [default: 2000; with --records, 100 of each player]")),
    mut_arg("encoding", |flag| flag.conflicts_with("spec")),
    after_help = "\
Examples:
  oteai rank mcts:playouts=16
  oteai rank \"gtp:gnugo --mode gtp\" --size 9 --against 3k --out runs/gnugo
  oteai rank --records my-games.zip --player me"
)]
pub(super) struct Args {
    /// The player: KIND, KIND:key=value,key=value or NAME=SPEC
    #[arg(required_unless_present = "records")]
    spec: Option<String>,
    /// Play nothing, and rank the players of these SGF files, archives, folders or runs by their moves
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["spec", "out", "dry_run", "check"])]
    records: Vec<PathBuf>,
    /// With --records: only this player
    #[arg(long, value_name = "NAME", conflicts_with = "spec")]
    player: Option<String>,
    /// With --records: the players are programs, whose moves tell less than people's
    #[arg(long, conflicts_with = "spec")]
    programs: bool,
    #[command(flatten)]
    encoding: EncodingFlag,
    #[command(flatten)]
    flags: PlayFlags<{ Command::Rank as usize }>,
}

fn take<T: FromStr<Err: Display>>(flags: &mut Table, name: &str) -> Result<Option<T>> {
    let value = flags.remove(name).map(|it| text_of(&it).parse());
    value.transpose().map_err(|cause| Error::input(cause).at(format_args!("--{name}")))
}

pub(super) fn run(args: Args) -> Result<()> {
    if let Some(spec) = args.spec {
        return args.flags.run(&[spec], &[]);
    }
    let flags = &mut args.flags.settings.arguments(&[], &[]).flags;
    let (rules, komi) = (take(flags, "rules")?, take(flags, "komi")?);
    let ranking = Ranking {
        paths: args.records,
        player: args.player,
        size: take(flags, "size")?,
        most: take(flags, "games")?.map_or(MOST_RECORDS, NonZero::get),
        are_programs: args.programs,
        terms: RecordFlags { rules, komi, encoding: args.encoding },
        threads: threads_or_cores(take(flags, "threads")?.map(NonZero::get)),
    };
    if let Some((key, _)) = flags.iter().find(|(_, value)| value.as_bool() != Some(false)) {
        let error = Error::input("this is for playing games, and --records plays none");
        return Err(error.at(format_args!("--{}", key.replace('_', "-"))));
    }
    let progress = progress_bar("{human_pos} of {human_len} games, {eta} to go");
    let found = ranking.run(&progress);
    progress.finish_and_clear();
    let found = found?;
    found.warnings.iter().for_each(warn);
    output::print_summary(&ranking::summary(&found), args.flags.json)
}
