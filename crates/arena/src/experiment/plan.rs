//! What a kind of run must supply: a table of settings, a schedule and a summary.

use std::fmt::{self, Debug};
use std::sync::Arc;

use super::Experiment;
use crate::error::{Error, Result};
use crate::player::Odds;
use crate::record::GameRecord;
use crate::settings::{Section, Table};
use crate::setup::GameSetup;
use crate::summary::Summary;
use crate::terminal::counted;

/// A kind of run.
#[derive(Debug)]
pub(crate) struct RunKind {
    /// The name of its table in an experiment file.
    pub(crate) table: &'static str,
    pub(crate) default_games: u64,
    /// Keys of its table that may change when a run is resumed, because they only say when to
    /// stop or how to show the result.
    pub(crate) may_change: &'static [&'static str],
    /// Reads its table, and refuses what does not fit the rest of the experiment.
    /// The caller refuses keys left unread.
    pub(crate) read: fn(&mut Section, &Experiment) -> Result<Arc<dyn Plan>>,
}

/// The checked settings of a kind of run.
pub(crate) trait Plan: Debug + Send + Sync {
    /// The table, with every default filled in.
    fn to_table(&self) -> Table;

    /// The columns that it adds to games.csv. `GameSetup::extra` holds their cells.
    fn columns(&self) -> Vec<String> {
        Vec::new()
    }

    /// The plan that continues a `stored` table, if a default has changed since that was written.
    fn inherit(&self, _stored: &Table) -> Option<Arc<dyn Plan>> {
        None
    }

    /// What it changes from game to game, to even them out.
    fn odds(&self) -> Odds {
        Odds::Fixed
    }

    /// A schedule that has seen no game yet.
    fn schedule(&self, experiment: &Experiment) -> Result<Box<dyn Schedule>>;
}

/// How many games a run plays in all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    Exactly(u64),
    AtMost(u64),
}

impl Length {
    pub(crate) fn games(self) -> u64 {
        let (Self::Exactly(games) | Self::AtMost(games)) = self;
        games
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = if matches!(self, Self::AtMost(_)) { "at most " } else { "" };
        write!(f, "{bound}{}", counted(self.games(), "game"))
    }
}

/// Says what to play next, and takes in results. It starts no thread and touches no file.
///
/// An adaptive schedule sees the same calls in the same order, however many workers there are and
/// however often the run is interrupted:
///
/// 1. `next_round`, until `rounds_ahead` rounds are out or it gives an empty one;
/// 2. `record` for each game of the oldest round, in the order that the round listed them;
/// 3. back to 1. The run is over when a round is empty and none is out.
///
/// So an empty round means "wait for what is out", and resuming is a replay of the stored results.
pub(crate) trait Schedule: Send {
    /// The next games. A fixed schedule should keep rounds small: each is held in memory.
    fn next_round(&mut self) -> Vec<GameSetup>;

    fn record(&mut self, record: &GameRecord);

    /// Whether the games are the same whatever the results. A fixed schedule can be sharded, and
    /// gets its records in any order, stored ones even before their rounds are asked for.
    fn is_fixed(&self) -> bool {
        false
    }

    /// How many rounds may be out at once. With two or more, no core idles while a round's last
    /// game ends; the price is that each round is chosen without the results of those still out.
    fn rounds_ahead(&self) -> usize {
        2
    }

    fn length(&self) -> Length;

    /// A few lines of live standings, shown under the progress bar about once a second.
    fn status(&self) -> String;

    /// What the games so far show. It may be asked for at any time, even before the first game.
    fn summary(&self) -> Summary;
}

/// Stands in for an experiment's plan while the plan itself is being read.
#[derive(Debug)]
pub(crate) struct Unread;

impl Plan for Unread {
    fn to_table(&self) -> Table {
        Table::new()
    }

    fn schedule(&self, _: &Experiment) -> Result<Box<dyn Schedule>> {
        Err(Error::failed("the experiment is not fully read"))
    }
}
