//! A command's settings as flags, and the running of what they describe.

use std::path::PathBuf;
use std::sync::{Arc, atomic::AtomicBool};

use clap::{Arg, ArgAction, ArgMatches};

use super::arguments::{Arguments, Command, Entry, Flag};
use super::output;
use crate::common::settings::{Draft, Table, Value};
use crate::common::terminal::counted;
use crate::experiment::Experiment;
use crate::report::{Summary, json::objects};
use crate::run::{Ending, Forecast, Runner};
use crate::schedule::{Kind, Length};
use crate::{Error, Result};

/// The flags that were given to the [`Command`] with this number.
pub(super) struct Flags<const COMMAND: usize>(Table);

impl<const COMMAND: usize> Flags<COMMAND> {
    const COMMAND: Command = Command::from_repr(COMMAND).expect("it is a command's number");

    pub(super) fn arguments(&self, players: &[String], yardsticks: &[String]) -> Arguments {
        let [players, yardsticks] =
            [players, yardsticks].map(|it| it.iter().map(Entry::from).collect());
        Arguments { command: Self::COMMAND, players, yardsticks, flags: self.0.clone() }
    }
}

impl<const COMMAND: usize> clap::Args for Flags<COMMAND> {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(Self::COMMAND.flags().iter().map(|flag| {
            let arg = Arg::new(flag.long).long(flag.long).help(flag.help());
            let Some(value) = flag.value else { return arg.action(ArgAction::SetTrue) };
            let action = if flag.repeats() { ArgAction::Append } else { ArgAction::Set };
            arg.value_name(value).allow_negative_numbers(true).action(action)
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl<const COMMAND: usize> clap::FromArgMatches for Flags<COMMAND> {
    fn from_arg_matches(given: &ArgMatches) -> Result<Self, clap::Error> {
        let value = |flag: &Flag| match flag.value {
            None => Some(given.get_flag(flag.long).into()),
            Some(_) if flag.repeats() => {
                Some(Vec::<String>::from_iter(given.get_many(flag.long)?.cloned()).into())
            }
            Some(_) => given.get_one::<String>(flag.long).cloned().map(Value::from),
        };
        Ok(Flags(
            Self::COMMAND
                .flags()
                .iter()
                .filter_map(|it| Some((it.keyword(), value(it)?)))
                .collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, given: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(given).map(|new| *self = new)
    }
}

/// Those of a command that plays.
#[derive(clap::Args)]
pub(super) struct PlayFlags<const COMMAND: usize> {
    #[command(flatten)]
    pub(super) settings: Flags<COMMAND>,
    /// The run folder; if it holds this experiment already, the run continues
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Say how many games would be played, and play none
    #[arg(long)]
    pub(super) dry_run: bool,
    /// Exit with status 3 if an SPRT accepts H0, or a league's new version is a regression
    #[arg(long, conflicts_with = "shard", hide = !matches!(Flags::<COMMAND>::COMMAND, Command::Run | Command::Match | Command::League))]
    check: bool,
    /// Print one JSON document and nothing else
    #[arg(long)]
    pub(super) json: bool,
}

impl<const COMMAND: usize> PlayFlags<COMMAND> {
    /// Runs the experiment of these players and flags, and prints what it found.
    pub(super) fn run(&self, players: &[String], yardsticks: &[String]) -> Result<()> {
        let arguments = self.settings.arguments(players, yardsticks);
        let (experiment, runner) =
            (arguments.experiment(Draft::default())?, self.runner(&arguments)?);
        if runner.shard.is_some() && runner.out.is_none() && !self.dry_run {
            return Err(Error::input("a shard needs a folder to be merged from")
                .at("--shard")
                .hint("add --out DIR"));
        }
        self.play(&experiment, &runner)
    }

    pub(super) fn runner(&self, arguments: &Arguments) -> Result<Runner> {
        Ok(Runner { verbose: true, ..arguments.runner(self.out.clone())? })
    }

    pub(super) fn play(&self, experiment: &Experiment, runner: &Runner) -> Result<()> {
        if self.check && !matches!(experiment.plan.kind(), Kind::Sprt | Kind::League) {
            let error = Error::input("this run has no verdict to check").at("--check");
            return Err(error.hint("make it a sequential test, as with --sprt -10,0, or a league"));
        }
        if self.dry_run {
            return output::print_summary(&describe(&runner.forecast(experiment)?), self.json);
        }
        stop_on_signals(&runner.stop)?;
        let ending = runner.run(experiment)?;
        // A part played on top of a base knows too little of the run to sum it up.
        if runner.base.is_none() || self.json {
            output::print_summary(&ending.summary, self.json)?;
        }
        self.status(ending)
    }

    /// A run that was cut short fails for that reason, whatever its games say so far.
    pub(super) fn status(&self, ending: Ending) -> Result<()> {
        ending.error.or(ending.bad_verdict.filter(|_| self.check)).map_or(Ok(()), Err)
    }
}

pub(super) fn threads_or_cores(threads: Option<u16>) -> usize {
    threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

/// Makes Ctrl-C and SIGTERM set `stop`.
pub(super) fn stop_on_signals(stop: &Arc<AtomicBool>) -> Result<()> {
    oteai_system::stop_on_signals(stop)
        .map_err(|cause| Error::failed(format!("cannot catch signals: {cause}")))
}

objects! {
    DryRun(Forecast { experiment, played, left, .. }: &Forecast) {
        kind: String = experiment.plan.kind().to_string(),
        games: u64 = left.games(),
        at_most: bool = matches!(left, Length::AtMost(_)),
        played: u64 = *played,
    }
}

fn describe(forecast @ Forecast { experiment, played, left, .. }: &Forecast) -> Summary {
    let (size, players) = (experiment.size.get(), experiment.players.len() as u64);
    let mut answer = format!(
        "This run would play {left} on {size}x{size}, with {}.",
        counted(players, "player")
    );
    if *played > 0 {
        answer += &format!(" It has played {played} already.");
    }
    Summary::new(answer, String::new(), DryRun::of(forecast))
}
