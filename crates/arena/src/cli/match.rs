//! `oteai match`

use super::{Command, flags::PlayFlags};
use crate::Result;

/// Play a match or a round robin, and rate the players
#[derive(clap::Args)]
#[command(mut_arg("sprt", |flag| flag.allow_hyphen_values(true)), after_help = "\
Examples:
  oteai match heuristic mcts:playouts=300 --games 40
  oteai match new=mcts:playouts=200 random heuristic --gauntlet --out runs/new")]
pub(super) struct Args {
    /// Two or more players: KIND, KIND:key=value,key=value or NAME=SPEC
    #[arg(value_name = "SPEC", required = true, num_args = 1..)]
    players: Vec<String>,
    #[command(flatten)]
    flags: PlayFlags<{ Command::Match as usize }>,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.flags.run(&args.players, &[])
}
