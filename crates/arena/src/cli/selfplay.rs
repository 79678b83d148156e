//! `oteai selfplay`

use super::{Command, flags::PlayFlags};
use crate::Result;

/// Let a search play itself, and keep its positions as training data
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  oteai selfplay mcts:playouts=200 --games 100 --out runs/lessons
  oteai selfplay net:model=my.safetensors,visits=32,select=gumbel --komi-spread 2 --out runs/more")]
pub(super) struct Args {
    /// The player: `mcts` or `net`
    #[arg(value_name = "SPEC")]
    player: String,
    #[command(flatten)]
    flags: PlayFlags<{ Command::Selfplay as usize }>,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.flags.run(&[args.player], &[])
}
