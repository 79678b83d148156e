//! `oteai match`

use super::flags::{PlayFlags, draft_of};
use crate::error::Result;
use crate::schedule::sprt::SprtFlags;

/// Play a match or a round robin, and rate the players
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  oteai match heuristic mcts:playouts=300 --games 40
  oteai match new=mcts:playouts=200 random heuristic --gauntlet --out runs/new")]
pub(super) struct Args {
    /// Two or more players: KIND, KIND:key=value,key=value or NAME=SPEC
    #[arg(value_name = "SPEC", required = true, num_args = 1..)]
    players: Vec<String>,
    /// The first player meets each of the others, who do not meet each other
    #[arg(long)]
    gauntlet: bool,
    #[command(flatten)]
    sprt: SprtFlags,
    #[command(flatten)]
    flags: PlayFlags,
}

pub(super) fn run(args: Args) -> Result<()> {
    let (mut draft, names) = draft_of(&args.players)?;
    if args.gauntlet {
        draft.set(&["tournament", "gauntlet"], names[0].as_str(), "--gauntlet");
    }
    args.sprt.apply(&mut draft)?;
    args.flags.run(draft)
}
