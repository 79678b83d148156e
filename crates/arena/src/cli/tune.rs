//! `oteai tune`

use super::flags::{PlayFlags, draft_of};
use crate::common::settings::Draft;
use crate::{Error, Result};

/// Find the parameter values that win most, or that give a wanted strength
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  oteai tune mcts:playouts=200 --param exploration=0..1 --games 2000
  oteai tune mcts --param playouts=10..2k:log --opponent mcts:playouts=500 --target -200elo
  oteai tune 'gtp:gnugo --mode gtp --level {level}' --param level=0..10 --opponent mcts:playouts=1k")]
pub(super) struct Args {
    /// The player to tune; in a GTP program's command line, {NAME} marks where a value goes
    #[arg(value_name = "SPEC")]
    player: String,
    /// A range, such as 0.1..2, 1..8:int or 10..10k:log, or a choice, such as light,pattern
    #[arg(long = "param", value_name = "NAME=LOW..HIGH", required = true, num_args = 1..)]
    params: Vec<String>,
    /// A player to tune against; repeat it for several
    #[arg(long = "opponent", value_name = "SPEC")]
    opponents: Vec<String>,
    /// Candidates play each other [default without an opponent, a target or a sweep]
    #[arg(long)]
    duel: bool,
    /// Candidates play the untuned player, which takes far more games than duels
    #[arg(long, conflicts_with = "duel")]
    no_duel: bool,
    /// model, spsa or sweep [default: model for up to 8 parameters, else spsa]
    #[arg(long)]
    method: Option<String>,
    /// Values along each range in a sweep [default: 5]
    #[arg(long, value_name = "N")]
    steps: Option<String>,
    /// Find the value that gives this lead over the opponent, such as -200elo or 2stones
    #[arg(long, value_name = "LEAD", allow_hyphen_values = true)]
    target: Option<String>,
    /// A placeholder's value in the untuned player [default: the middle of its range]
    #[arg(long, value_name = "NAME=VALUE")]
    start: Vec<String>,
    /// How many of the games go to the fresh match that checks the result [default: a fifth]
    #[arg(long, value_name = "N")]
    confirm: Option<String>,
    /// Games chosen at a time; make it at least twice the number of cores [default: 32]
    #[arg(long, value_name = "N")]
    round: Option<String>,
    #[command(flatten)]
    pub(super) flags: PlayFlags,
}

/// Puts each `NAME=VALUE` of a flag into a table under `[tune]`.
fn set_each(draft: &mut Draft, table: &str, flag: &str, items: &[String]) -> Result<()> {
    let mut names = Vec::new();
    for item in items {
        let (name, value) = item.split_once('=').unwrap_or((item, ""));
        let place = format!("{flag} {item}");
        if names.contains(&name.trim()) {
            return Err(Error::input(format!("`{name}` is given twice")).at(place));
        }
        names.push(name.trim());
        draft.set(&["tune", table, name.trim()], value, &place);
    }
    Ok(())
}

pub(super) fn run(args: Args) -> Result<()> {
    args.flags.run(draft(&args)?)
}

pub(super) fn draft(args: &Args) -> Result<Draft> {
    let (mut draft, _) = draft_of(&[std::slice::from_ref(&args.player), &args.opponents].concat())?;
    set_each(&mut draft, "params", "--param", &args.params)?;
    set_each(&mut draft, "start", "--start", &args.start)?;
    draft.flag(&["tune", "duel"], &(args.duel || args.no_duel).then_some(args.duel));
    draft.flag(&["tune", "method"], &args.method);
    draft.flag(&["tune", "steps"], &args.steps);
    draft.flag(&["tune", "target"], &args.target);
    draft.flag(&["tune", "confirm"], &args.confirm);
    draft.flag(&["tune", "round"], &args.round);
    Ok(draft)
}
