//! `oteai handicap`

use super::{Command, flags::PlayFlags};
use crate::Result;

/// Find how many stones lie between players, or the fair komi of one
#[derive(clap::Args)]
#[command(
    mut_arg("handicap", |flag| flag.hide(true)),
    mut_arg("grid", |flag| flag.allow_hyphen_values(true)),
    mut_arg("komi", |flag| flag.help("The komi of an even game; a stone is worth twice as much [default: 7.5, or the fair one up to 5x5]")),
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
    #[command(flatten)]
    flags: PlayFlags<{ Command::Handicap as usize }>,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.flags.run(&args.players, &[])
}
