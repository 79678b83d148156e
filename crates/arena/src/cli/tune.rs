//! `oteai tune`

use super::{Command, flags::PlayFlags};
use crate::Result;

/// Find the parameter values that win most, or that give a wanted strength
#[derive(clap::Args)]
#[command(
    mut_arg("param", |flag| flag.required(true).num_args(1..)),
    mut_arg("target", |flag| flag.allow_hyphen_values(true)),
    after_help = "\
Examples:
  oteai tune mcts:playouts=200 --param exploration=0..1 --games 2000
  oteai tune mcts --param playouts=10..2k:log --opponent mcts:playouts=500 --target -200elo
  oteai tune 'gtp:gnugo --mode gtp --level {level}' --param level=0..10 --opponent mcts:playouts=1k"
)]
pub(super) struct Args {
    /// The player to tune; in a GTP program's command line, {NAME} marks where a value goes
    #[arg(value_name = "SPEC")]
    player: String,
    /// A player to tune against; repeat it for several
    #[arg(long = "opponent", value_name = "SPEC")]
    opponents: Vec<String>,
    #[command(flatten)]
    flags: PlayFlags<{ Command::Tune as usize }>,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.flags.run(&[args.player], &args.opponents)
}
