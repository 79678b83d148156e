//! `oteai league`

use std::path::{Path, PathBuf};

use super::flags::{PlayFlags, stop_on_signals};
use super::{Arguments, Command, Entry, output};
use crate::common::settings::Draft;
use crate::common::terminal::{note, warn};
use crate::run::{Ending, Runner};
use crate::store::{Claim, EXPERIMENT, Folder};
use crate::tools::arrivals::{Arrival, Arrivals};
use crate::{Error, Result, upgrade};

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
    dir: PathBuf,
    /// New versions, oldest first: KIND, KIND:key=value,key=value or NAME=SPEC
    #[arg(value_name = "SPEC")]
    players: Vec<String>,
    /// A player to measure by, which is not a version; repeat it for several
    #[arg(long, value_name = "SPEC")]
    reference: Vec<String>,
    /// Enter each file that matches, and each new one as it appears, until Ctrl-C
    #[arg(long, value_name = "GLOB", conflicts_with_all = ["dry_run", "shard", "check"])]
    watch: Option<String>,
    /// The player that such a file is, with {} for its path
    #[arg(long = "as", value_name = "SPEC", default_value = "net:model={}", requires = "watch")]
    template: String,
    #[command(flatten)]
    flags: PlayFlags<{ Command::League as usize }>,
}

pub(super) fn run(mut args: Args) -> Result<()> {
    if *args.flags.out.get_or_insert(args.dir.clone()) != args.dir {
        return Err(Error::input("a league's folder is its first argument").at("--out"));
    }
    let arguments = args.flags.settings.arguments(&args.players, &args.reference);
    let runner = args.flags.runner(&arguments)?;
    if args.flags.dry_run || runner.shard.is_some() {
        return args.flags.play(&arguments.experiment(stored(&args.dir, &arguments)?)?, &runner);
    }
    stop_on_signals(&runner.stop)?;
    match &args.watch {
        Some(pattern) => {
            watch(Arrivals::new(pattern, &args.template, &args.dir)?, &args, arguments, &runner)
        }
        None => show(play(&args, &arguments, &runner)?, &args),
    }
}

/// The league in a folder, or an empty one that these arguments begin.
pub(super) fn stored(folder: &Path, arguments: &Arguments) -> Result<Draft> {
    if Folder::is_one(folder) {
        let draft = upgrade::open_experiment(&folder.join(EXPERIMENT))?;
        let other = || Error::input("this folder holds another kind of run").at(folder.display());
        return draft.table().contains_key("league").then_some(draft).ok_or_else(other);
    }
    if arguments.players.is_empty() && arguments.yardsticks.is_empty() {
        return Err(Error::input("there is no league here yet")
            .at(folder.display())
            .hint("name its first players after the folder"));
    }
    Ok(Draft::default())
}

/// Commands on one league take turns, and each reads it only once its turn has come.
fn play(args: &Args, arguments: &Arguments, runner: &Runner) -> Result<Ending> {
    let read = || arguments.experiment(stored(&args.dir, arguments)?);
    if !Folder::is_one(&args.dir) {
        // Bad input should leave no folder behind.
        read()?.referee()?;
    }
    let claim = Claim::in_turn(&args.dir, &runner.stop)?;
    runner.run_in(Some(claim), &read()?)
}

fn show(ending: Ending, args: &Args) -> Result<()> {
    output::print_summary(&ending.summary, args.flags.json)?;
    args.flags.status(ending)
}

fn watch(mut arrivals: Arrivals, args: &Args, first: Arguments, runner: &Runner) -> Result<()> {
    // The league will have the first players, and may yet have to do without them.
    let with = |name, spec: &str| {
        let players = vec![Entry { name, player: spec.into() }];
        Arguments { players, yardsticks: Vec::new(), ..first.clone() }
    };
    if Folder::is_one(&args.dir) || !(args.players.is_empty() && args.reference.is_empty()) {
        go_on_after(play(args, &first, runner)?, args)?;
    } else {
        // A bad flag or folder should not wait for the first file.
        with(None, "random").experiment(Draft::default())?;
        Folder::played(&args.dir)?;
    }
    loop {
        let Arrival { name, spec } = arrivals.next(&runner.stop)?;
        note(format_args!("Entering {name}."));
        match play(args, &with(Some(name.clone()), &spec), runner) {
            Ok(ending) => go_on_after(ending, args)?,
            Err(error) if error.exit_status() == 2 => {
                warn(format_args!("{error}\n  {name} is left out until its file changes"))
            }
            Err(error) => return Err(error),
        }
    }
}

/// A player that cannot play ends a command, but not the watch.
fn go_on_after(mut ending: Ending, args: &Args) -> Result<()> {
    ending.error.take_if(|_| ending.only_a_player_failed).iter().for_each(warn);
    show(ending, args)
}
