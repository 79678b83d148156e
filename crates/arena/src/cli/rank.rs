//! `oteai rank`

use super::flags::{PlayFlags, draft_of};
use crate::Result;
use crate::common::settings::{Draft, Table};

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
    /// Stop when the 95% interval reaches this far each way [default: 1]
    #[arg(long, value_name = "RANKS")]
    precision: Option<String>,
    /// Give the fair game against these ranks, as in 3k or 12k,1d
    #[arg(long, value_name = "RANK")]
    against: Vec<String>,
    /// The fewest games to start together; raise it to fill many cores [default: 8]
    #[arg(long, value_name = "N")]
    round: Option<String>,
    #[command(flatten)]
    pub(super) flags: PlayFlags,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.flags.run(draft(&args)?)
}

pub(super) fn draft(args: &Args) -> Result<Draft> {
    let (mut draft, _) = draft_of(std::slice::from_ref(&args.player))?;
    draft.set(&["rank"], Table::new(), "oteai rank");
    draft.flag(&["rank", "precision"], &args.precision);
    draft.flag(&["rank", "against"], &Some(args.against.join(",")).filter(|it| !it.is_empty()));
    draft.flag(&["rank", "round"], &args.round);
    Ok(draft)
}
