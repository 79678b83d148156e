//! `oteai selfplay`

use super::flags::{PlayFlags, draft_of};
use crate::Result;
use crate::common::settings::{Draft, Table};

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
    /// The root's noise: its share of the priors, or its weight with select=gumbel [default: 0.25, or 1]
    #[arg(long)]
    noise: Option<String>,
    /// 1 draws early moves in proportion to the search's policy, 0 plays the best [default: 1, or 0 with select=gumbel]
    #[arg(long)]
    temperature: Option<String>,
    /// The moves that the temperature lasts for [default: the size of the board]
    #[arg(long, value_name = "N")]
    temperature_moves: Option<String>,
    /// The share of moves that get a full search and become data; the rest get a quick one [default: 1]
    #[arg(long, value_name = "SHARE")]
    full_share: Option<String>,
    /// The share of the budget that a quick search gets [default: 0.2]
    #[arg(long, value_name = "SHARE")]
    quick_budget: Option<String>,
    /// The share of games in which nobody may resign, to count false resignations [default: 0.1]
    #[arg(long, value_name = "SHARE")]
    play_out: Option<String>,
    /// Each game's komi is drawn from this far either side of --komi [default: 0]
    #[arg(long, value_name = "POINTS")]
    komi_spread: Option<String>,
    /// The share of games with a random handicap [default: 0]
    #[arg(long, value_name = "SHARE")]
    handicap_share: Option<String>,
    /// The most stones in those games [default: half the size of the board]
    #[arg(long, value_name = "STONES")]
    max_handicap: Option<String>,
    #[command(flatten)]
    pub(super) flags: PlayFlags,
}

pub(super) fn draft(args: &Args) -> Result<Draft> {
    let (mut draft, _) = draft_of(std::slice::from_ref(&args.player))?;
    draft.set(&["selfplay"], Table::new(), "oteai selfplay");
    for (key, value) in [
        ("noise", &args.noise),
        ("temperature", &args.temperature),
        ("temperature_moves", &args.temperature_moves),
        ("full_share", &args.full_share),
        ("quick_budget", &args.quick_budget),
        ("play_out", &args.play_out),
        ("komi_spread", &args.komi_spread),
        ("handicap_share", &args.handicap_share),
        ("max_handicap", &args.max_handicap),
    ] {
        draft.flag(&["selfplay", key], value);
    }
    Ok(draft)
}

pub(super) fn run(args: Args) -> Result<()> {
    args.flags.run(draft(&args)?)
}
