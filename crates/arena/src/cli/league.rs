//! `oteai league`

use std::path::PathBuf;
use std::sync::Arc;

use super::flags::{PlayFlags, stop_on_signals};
use super::output;
use crate::common::settings::{Draft, Value};
use crate::common::terminal::{note, warn};
use crate::player::PlayerSpec;
use crate::run::Ending;
use crate::store::{EXPERIMENT, Folder};
use crate::tools::arrivals::Arrivals;
use crate::{Error, Result};

/// Keep a growing pool of players: place each new version, and flag regressions
#[derive(clap::Args)]
#[command(mut_arg("out", |it| it.hide(true)), after_help = "\
The league remembers its players and settings, so name only what is new.

Examples:
  oteai league runs/mine v1=mcts:playouts=50 --reference heuristic --precision 100
  oteai league runs/mine v2=mcts:playouts=100
  oteai league runs/nets --watch 'models/*.safetensors' --as 'net:model={},visits=50'")]
pub(super) struct Args {
    /// The league's folder
    pub(super) dir: PathBuf,
    /// New versions, oldest first: KIND, KIND:key=value,key=value or NAME=SPEC
    #[arg(value_name = "SPEC")]
    players: Vec<String>,
    /// A player to measure by, which is not a version; repeat it for several
    #[arg(long, value_name = "SPEC")]
    reference: Vec<String>,
    /// Stop once a newcomer is placed to within this many Elo, at 95% [default: 30]
    #[arg(long, value_name = "ELO")]
    precision: Option<String>,
    /// The fewest games to start together; raise it to fill many cores [default: 8]
    #[arg(long, value_name = "N")]
    round: Option<String>,
    /// Enter each file that matches, and each new one as it appears, until Ctrl-C
    #[arg(long, value_name = "GLOB", conflicts_with_all = ["dry_run", "shard"])]
    pub(super) watch: Option<String>,
    /// The player that such a file is, with {} for its path
    #[arg(long = "as", value_name = "SPEC", default_value = "net:model={}", requires = "watch")]
    template: String,
    #[command(flatten)]
    pub(super) flags: PlayFlags,
}

pub(super) fn run(mut args: Args) -> Result<()> {
    args.flags.out.get_or_insert(args.dir.clone());
    match &args.watch {
        Some(pattern) => watch(&args, Arrivals::new(pattern, &args.template)?),
        None => args.flags.run(draft(&args)?),
    }
}

/// The stored league, if there is one, with what the command line adds.
pub(super) fn draft(args: &Args) -> Result<Draft> {
    if args.flags.out.as_ref().is_some_and(|out| *out != args.dir) {
        return Err(Error::input("a league's folder is its first argument").at("--out"));
    }
    let mut draft = Draft::default();
    if Folder::is_one(&args.dir) {
        draft = Draft::open(&args.dir.join(EXPERIMENT))?;
        if !draft.table().contains_key("league") {
            return Err(
                Error::input("this folder holds another kind of run").at(args.dir.display())
            );
        }
    } else if args.players.is_empty() && args.reference.is_empty() && args.watch.is_none() {
        return Err(Error::input("there is no league here yet")
            .at(args.dir.display())
            .hint("name its first players after the folder"));
    }
    let stored = draft.table().get("league").and_then(|league| league.get("references"));
    let mut references = stored.and_then(Value::as_array).cloned().unwrap_or_default();
    let mut given = Vec::new();
    for (place, text) in args.reference.iter().chain(&args.players).enumerate() {
        let (name, spec) = PlayerSpec::split_name(text);
        let name = name.unwrap_or(spec);
        if given.contains(&name) {
            return Err(Error::input(format!("two players are named `{name}`")));
        }
        given.push(name);
        draft.set(&["players", name], spec, &format!("player `{text}`"));
        if place < args.reference.len() && !references.contains(&name.into()) {
            references.push(name.into());
        }
    }
    draft.set(&["league", "references"], references, "--reference");
    draft.flag(&["league", "precision"], &args.precision);
    draft.flag(&["league", "round"], &args.round);
    Ok(draft)
}

fn watch(args: &Args, mut arrivals: Arrivals) -> Result<()> {
    let stop = Arc::default();
    stop_on_signals(&stop)?;
    let play = |draft: Draft| {
        let experiment = args.flags.experiment(draft)?;
        let mut runner = args.flags.runner(&experiment)?;
        runner.stop = Arc::clone(&stop);
        runner.run(&experiment)
    };
    let show = |ending: Ending| {
        output::print_summary(&ending.summary, args.flags.json)?;
        ending.error.map_or(Ok(()), Err)
    };
    let mut base = draft(args)?;
    if base.table().contains_key("players") {
        show(play(base)?)?;
        base = draft(args)?;
    } else {
        // A bad flag should not wait for the first file.
        let mut trial = base.clone();
        trial.set(&["players", "random"], "random", "--watch");
        args.flags.experiment(trial)?;
    }
    loop {
        let is_entered =
            |name: &str| base.table().get("players").is_some_and(|all| all.get(name).is_some());
        let (name, spec) = arrivals.next(is_entered, &stop)?;
        note(format_args!("Entering {name}."));
        let mut with_it = base.clone();
        with_it.set(&["players", &name], spec, &format!("player `{name}`"));
        match play(with_it) {
            Ok(ending) => show(ending)?,
            Err(error) if error.exit_status() == 2 => {
                warn(format_args!("{error}\n  {name} is left out until its file changes"))
            }
            Err(error) => return Err(error),
        }
        base = draft(args)?;
    }
}
