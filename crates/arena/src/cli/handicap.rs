//! `oteai handicap`

use super::flags::{PlayFlags, draft_of};
use crate::common::settings::{Draft, Table};
use crate::{Error, Result};

/// Find how many stones lie between players, or the fair komi of one
#[derive(clap::Args)]
#[command(
    mut_arg("handicap", |flag| flag.hide(true)),
    mut_arg("komi", |flag| flag.help("The komi of an even game; a stone is worth twice as much [default: 7.5]")),
    mut_arg("games", |flag| flag.help("The most games a pair; with --grid, the games a pair [default: 2000]")),
    after_help = "\
Examples:
  oteai handicap heuristic mcts:playouts=300
  oteai handicap random heuristic bot=mcts:playouts=100 --anchor bot=12k
  oteai handicap heuristic mcts:playouts=300 --grid 0..5 --games 120
  oteai handicap mcts:playouts=300 --fair-komi"
)]
pub(super) struct Args {
    /// The players, in any order: KIND, KIND:key=value,key=value or NAME=SPEC
    #[arg(value_name = "SPEC", required = true)]
    players: Vec<String>,
    /// Stop when the 95% interval reaches this far each way [default: 0.25 stones, or 1 point of komi]
    #[arg(long, value_name = "STONES")]
    precision: Option<String>,
    /// Play these handicaps instead of searching, as in 0,2,4 or 0..5; name the weaker player first
    #[arg(long, value_name = "STONES", allow_hyphen_values = true, conflicts_with = "precision")]
    grid: Option<String>,
    /// Find the fair komi of each player against itself [default with one player]
    #[arg(long)]
    fair_komi: bool,
    /// A player of known rank, as in gnugo=8k, which turns stones into ranks
    #[arg(long, value_name = "NAME=RANK")]
    anchor: Option<String>,
    /// The ranks that a stone is worth [default: as measured, 5.7 on 9x9 and 2.2 on 13x13]
    #[arg(long, value_name = "RANKS", requires = "anchor")]
    ranks_per_stone: Option<String>,
    /// Play only neighbours, without checking that stones add up
    #[arg(long)]
    no_check: bool,
    /// The fewest games a pair to start together; raise it to fill many cores [default: 4]
    #[arg(long, value_name = "N")]
    round: Option<String>,
    #[command(flatten)]
    pub(super) flags: PlayFlags,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.flags.run(draft(&args)?)
}

pub(super) fn draft(args: &Args) -> Result<Draft> {
    if let Some(stones) = &args.flags.handicap {
        return Err(Error::input("this command chooses each game's stones itself")
            .at("--handicap")
            .hint(format!("to play fixed handicaps, use --grid {stones}")));
    }
    let (mut draft, _) = draft_of(&args.players)?;
    draft.set(&["handicap"], Table::new(), "oteai handicap");
    draft.flag(&["handicap", "precision"], &args.precision);
    draft.flag(&["handicap", "grid"], &args.grid);
    draft.flag(&["handicap", "fair_komi"], &args.fair_komi.then_some(true));
    draft.flag(&["handicap", "anchor"], &args.anchor);
    draft.flag(&["handicap", "ranks_per_stone"], &args.ranks_per_stone);
    draft.flag(&["handicap", "check"], &args.no_check.then_some(false));
    draft.flag(&["handicap", "round"], &args.round);
    Ok(draft)
}
