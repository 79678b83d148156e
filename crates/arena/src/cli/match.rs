//! `oteai match`

use super::flags::{PlayFlags, draft_of};
use crate::common::settings::Draft;
use crate::{Error, Result};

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
    pub(super) flags: PlayFlags,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.flags.run(draft(&args)?)
}

pub(super) fn draft(args: &Args) -> Result<Draft> {
    let (mut draft, names) = draft_of(&args.players)?;
    if args.gauntlet {
        draft.set(&["tournament", "gauntlet"], names[0].as_str(), "--gauntlet");
    }
    args.sprt.apply(&mut draft)?;
    Ok(draft)
}

/// The flags that turn `match` into a sequential test.
#[derive(Debug, clap::Args)]
struct SprtFlags {
    /// Stop as soon as it is known which of two leads in Elo the first player has, as in 0,20
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// The chance of accepting ELO1 when ELO0 is true [default: 0.05]
    #[arg(long, requires = "sprt")]
    alpha: Option<String>,
    /// The chance of accepting ELO0 when ELO1 is true [default: 0.05]
    #[arg(long, requires = "sprt")]
    beta: Option<String>,
    /// The fewest games of the test to start together; raise it to fill many cores [default: 4]
    #[arg(long, value_name = "N", requires = "sprt")]
    round: Option<String>,
}

impl SprtFlags {
    fn apply(&self, draft: &mut Draft) -> Result<()> {
        let Some(text) = &self.sprt else { return Ok(()) };
        let (elo0, elo1) = text.split_once(',').or(text.split_once("..")).ok_or_else(|| {
            Error::input(format!("`{text}` is not two leads in Elo"))
                .at("--sprt")
                .hint("write it as in 0,20")
        })?;
        draft.set(&["sprt", "elo0"], elo0, "--sprt");
        draft.set(&["sprt", "elo1"], elo1, "--sprt");
        draft.flag(&["sprt", "alpha"], &self.alpha);
        draft.flag(&["sprt", "beta"], &self.beta);
        draft.flag(&["sprt", "round"], &self.round);
        Ok(())
    }
}
