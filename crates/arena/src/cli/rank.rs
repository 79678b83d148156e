//! `oteai rank`

use super::{Command, flags::PlayFlags};
use crate::Result;

/// Find a player's rank in kyu or dan
#[derive(clap::Args)]
#[command(
    mut_arg("handicap", |flag| flag.hide(true)),
    mut_arg("size", |flag| flag.help("Board size, from 9 to 19 [default: 19]")),
    mut_arg("komi", |flag| flag.help("The komi of an even game [default: 7.5]")),
    mut_arg("games", |flag| flag.help("The most games [default: 2000]")),
    after_help = "\
Examples:
  oteai rank mcts:playouts=16
  oteai rank \"gtp:gnugo --mode gtp --never-resign\" --size 9 --against 3k --out runs/gnugo"
)]
pub(super) struct Args {
    /// The player: KIND, KIND:key=value,key=value or NAME=SPEC
    #[arg(value_name = "SPEC")]
    player: String,
    #[command(flatten)]
    flags: PlayFlags<{ Command::Rank as usize }>,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.flags.run(&[args.player], &[])
}
