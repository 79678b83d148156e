//! A command as a function call, for bindings to other languages.

use std::path::PathBuf;
use std::sync::{Arc, atomic::AtomicBool};
use std::time::Duration;

use oteai_core::{Game, diagram::Coordinates};
pub use oteai_stats::study::Checkpoint;
use oteai_stats::study::Study;

pub use super::arguments::{Arguments, Command, Entry, Flag};
use super::{league, rate};
use crate::common::settings::Draft;
use crate::experiment::Experiment;
pub use crate::report::study::Trained;
use crate::report::{self, Summary};
use crate::run::Runner;
pub use crate::run::cluster::Tasks;
use crate::store::import;
use crate::tools::position::{search::Search, svg};
use crate::{Agent, Error, Result};

/// A command with its arguments. It plays the same games as on a command line, but prints no result
/// and catches no signal.
///
/// ```
/// use oteai_arena::call::{Arguments, Call, Command, Entry};
///
/// let players = ["random", "heuristic"].map(|spec| Entry { name: None, player: spec.into() }).into();
/// let flags = toml::toml! { size = 5 games = 4 };
/// let arguments = Arguments { command: Command::Match, players, yardsticks: vec![], flags };
/// let (summary, cut_short) = Call::read(&arguments, vec![], vec![])?.run(Default::default())?;
/// assert!(summary.json["games"] == 4 && cut_short.is_none());
/// # Ok::<(), oteai_arena::Error>(())
/// ```
pub struct Call(Job);

enum Job {
    Play(Box<Experiment>, Runner),
    Rate(Vec<PathBuf>, rate::Settings),
    Search(Box<Search>, Duration),
}

/// A position as an SVG document.
pub fn picture(game: &Game) -> String {
    svg::draw(game, Coordinates::GTP, None)
}

/// What the games in the folder `league` show of a study's arms.
pub fn study(league: PathBuf, trained: &Trained) -> Result<Summary> {
    let tally =
        import::read(&[league], Default::default(), Default::default(), &mut |_, _| {})?.tally;
    let seeds = Vec::from_iter(trained.arms.iter().map(|it| it.1.clone()));
    let study = Study::new(&tally, &seeds).map_err(|cause| {
        Error::failed(cause.to_string())
            .hint("raise `rating_games`, and give the same command again")
    })?;
    Ok(report::study::summary(trained, &study))
}

impl Call {
    /// Checks the arguments, and finds their players. `paths` are what `rate` reads, or else the run
    /// folder. `agents` are kinds of player that only this call can name.
    pub fn read(
        arguments: &Arguments,
        mut paths: Vec<PathBuf>,
        agents: Vec<Agent>,
    ) -> Result<Call> {
        let draft = match (arguments.command, paths.last()) {
            (Command::Rate, _) => {
                return Ok(Call(Job::Rate(
                    paths,
                    rate::Settings::read(&mut arguments.own()?.root())?,
                )));
            }
            (Command::League, Some(folder)) => league::stored(folder, arguments)?,
            _ => Draft::default(),
        };
        let experiment = Agent::lend(agents, || arguments.experiment(draft))?;
        Ok(Call(Job::Play(Box::new(experiment), arguments.runner(paths.pop())?)))
    }

    /// One search of a position, by the first player of these arguments, with their seed and timeout.
    pub fn search(game: Game, arguments: &Arguments, agents: Vec<Agent>) -> Result<Call> {
        // A league takes a lone player of any kind.
        let arguments = Arguments { command: Command::League, ..arguments.clone() };
        let read = Agent::lend(agents, || arguments.experiment(Draft::default()))?;
        let search = Search::new(game, &read.players[0], read.seed)?;
        Ok(Call(Job::Search(Box::new(search), read.conditions.timeout.0)))
    }

    /// How long a player may take over an answer that no clock covers, if the call has players.
    pub fn timeout(&self) -> Option<Duration> {
        match &self.0 {
            Job::Play(experiment, _) => Some(experiment.conditions.timeout.0),
            Job::Search(_, timeout) => Some(*timeout),
            Job::Rate(..) => None,
        }
    }

    /// The threads that play its games.
    pub fn workers(&self) -> usize {
        if let Job::Play(experiment, _) = &self.0 { experiment.workers() } else { 1 }
    }

    /// Shows progress on standard error.
    #[must_use]
    pub fn show_progress(mut self) -> Call {
        if let Job::Play(_, runner) = &mut self.0 {
            runner.verbose = true;
        }
        self
    }

    /// Runs until it is done or `stop` is set. Gives the result, and what cut it short if anything did.
    pub fn run(self, stop: Arc<AtomicBool>) -> Result<(Summary, Option<Error>)> {
        match self.0 {
            Job::Rate(paths, settings) => Ok((rate::summary(&paths, &settings)?, None)),
            Job::Search(search, _) => Ok((search.run(stop), None)),
            Job::Play(experiment, runner) => {
                Runner { stop, ..runner }.run(&experiment).map(|it| (it.summary, it.error))
            }
        }
    }
}
