//! What to play: the board, the players and the kind of run.
//!
//! - This file: [`Experiment`], and how a run folder stores it.
//! - `read`: checks the settings as written, and makes one.
//! - `extend`: what may change when a run is continued.

mod extend;
mod read;

use std::path::PathBuf;

use serde::{Serialize, Serializer};

use crate::Result;
use crate::common::settings::{Table, settings, table_of};
use crate::game::referee::{Conditions, Referee, Source};
use crate::player::PlayerSpec;
use crate::schedule::{Decisions, Event, GameSetup, Plan, Schedule};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The version of the run folder's format that this release writes.
pub(crate) const FORMAT: u32 = 3;

/// What to play, checked and with every default filled in. A file, a command's flags and Python's
/// keywords all make one, and a run folder stores it. With serde it has the keys of an experiment file.
///
/// ```
/// use oteai_arena::{Experiment, Run};
///
/// let given = serde_json::json!({ "size": 5, "games": 4, "players": { "a": "random", "b": "heuristic" } });
/// let experiment: Experiment = serde_json::from_value(given)?;
/// assert_eq!(serde_json::to_value(&experiment)?["komi"], 25.0);
/// assert_eq!(Run::from(experiment).play()?.json["games"], 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, serde::Deserialize)]
#[serde(try_from = "Table")]
pub struct Experiment {
    pub(crate) event: Event,
    pub(crate) conditions: Conditions,
    pub(crate) plan: Plan,
    /// The release that played it, or that is about to.
    pub(crate) version: String,
    pub(crate) local: Local,
}

settings! {
    /// What changes no game, and is not stored.
    pub(crate) struct Local(table) {
        /// Games played at once [default: one a core]
        pub(crate) threads: Option<usize> = None, in 1..=4096, .flag("--threads N");
        /// The run folder
        pub(crate) out: Option<PathBuf> = None;
    }
}

impl Serialize for Experiment {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut all = toml::toml! { format = FORMAT version = VERSION };
        // A [handicap] table takes the place of the key: a search chooses its own stones.
        all.extend(
            [table_of(&self.event), table_of(&self.conditions), table_of(&self.plan)]
                .into_iter()
                .flatten(),
        );
        let entry = |spec: &PlayerSpec| (spec.name().to_owned(), table_of(spec.recipe()).into());
        all.insert("players".to_owned(), self.players.iter().map(entry).collect::<Table>().into());
        all.serialize(to)
    }
}

impl std::ops::Deref for Experiment {
    type Target = Event;

    fn deref(&self) -> &Event {
        &self.event
    }
}

impl Experiment {
    /// The experiment as a run folder stores it.
    pub(crate) fn to_text(&self) -> String {
        format!(
            "# Written by oteai, with every default filled in. Running it repeats the run.\n{}",
            table_of(self)
        )
    }

    /// How many games to play at once: by default, as many as keep each search thread on a core.
    pub(crate) fn workers(&self) -> usize {
        // A search that goes by the clock would spend its time on other games' batches.
        let is_timed_model = |spec: &PlayerSpec| {
            let Some(config) = spec.recipe().parts().and(spec.recipe().config()) else {
                return false;
            };
            self.conditions.time_of(spec.name()).is_some() || config.goes_by_time()
        };
        if self.players.iter().any(is_timed_model) {
            return 1;
        }
        let threads = |spec: &PlayerSpec| Some(spec.recipe().config()?.threads());
        let widest: usize = self.players.iter().filter_map(threads).fold(1, usize::max);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.local.threads.unwrap_or((cores / widest).max(1))
    }

    /// Whether players who repeat themselves are given random openings.
    pub(crate) fn varies_openings(&self) -> bool {
        self.conditions.openings == Source::Auto && !self.plan.keeps_the_board_empty()
    }

    /// Every game of a fixed schedule, in order.
    pub(crate) fn fixed_games(&self) -> impl Iterator<Item = GameSetup> + use<> {
        let mut schedule = self.schedule();
        std::iter::repeat_with(move || schedule.next_round(&mut Decisions::default()))
            .take_while(|round| !round.is_empty())
            .flatten()
    }

    pub(crate) fn referee(&self) -> Result<Referee> {
        Referee::new(&self.conditions, self.size, self.rules, self.seed)
    }

    pub(crate) fn schedule(&self) -> Box<dyn Schedule> {
        self.plan.schedule(&self.event)
    }
}
