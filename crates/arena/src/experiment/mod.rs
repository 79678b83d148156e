//! What to play: the board, the players and the kind of run.
//!
//! - This file: [`Experiment`], and how a run folder stores it. `crate::load` reads it.
//! - `plan`: what a kind of run must supply.
//! - `extend`: what may change when a run is continued.

mod extend;
mod plan;

use std::{path::PathBuf, sync::Arc};

use oteai_core::{Komi, Rules, Size};
pub(crate) use plan::{Length, Plan, RunKind, Schedule, Unread};

use crate::error::{Error, Result};
use crate::player::PlayerSpec;
use crate::referee::{Conditions, Referee};
use crate::seeds::derive_seed;
use crate::settings::{Table, Value, count_value};
use crate::setup::GameSetup;

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The version of the run folder's format that this release writes.
pub(crate) const FORMAT: u64 = 2;
/// The most that `games` may be. A tournament's ids depend on it, so it must never change.
pub(crate) const MAX_GAMES: u64 = 10_000_000;

/// A checked experiment, with every default filled in.
#[derive(Debug, Clone)]
pub(crate) struct Experiment {
    pub(crate) size: Size,
    pub(crate) komi: Komi,
    pub(crate) handicap: u32,
    pub(crate) rules: Rules,
    /// Games a pair in a tournament; the budget of an adaptive run.
    pub(crate) games: u64,
    pub(crate) seed: u64,
    pub(crate) conditions: Conditions,
    pub(crate) players: Vec<PlayerSpec>,
    pub(crate) kind: &'static RunKind,
    pub(crate) plan: Arc<dyn Plan>,
    /// What the run was before each time that it was extended, oldest first. A schedule whose
    /// choices depend on the budget or the players plays these stages in turn, then the present one.
    pub(crate) earlier: Vec<Stage>,
    /// The release that played it, or that is about to.
    pub(crate) version: String,
    /// Games to play at once. Like `out`, this changes no game, and is not stored.
    pub(crate) threads: Option<usize>,
    pub(crate) out: Option<PathBuf>,
}

/// The extent of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stage {
    pub(crate) games: u64,
    /// The stage had this many of the first players: added ones always come last.
    pub(crate) players: usize,
}

impl Experiment {
    /// The experiment as a run folder stores it.
    pub(crate) fn to_table(&self) -> Table {
        let mut table = Table::new();
        let mut put = |key: &str, value: Value| table.insert(key.to_owned(), value);
        put("format", count_value(FORMAT));
        put("version", VERSION.into());
        put("size", count_value(self.size.get() as u64));
        put("komi", self.komi.points().into());
        put("handicap", self.handicap.into());
        put("rules", self.rules.to_string().into());
        put("games", count_value(self.games));
        put("seed", count_value(self.seed));
        if !self.earlier.is_empty() {
            let pair =
                |stage: &Stage| vec![count_value(stage.games), count_value(stage.players as u64)];
            put("earlier", self.earlier.iter().map(pair).collect::<Vec<_>>().into());
        }
        table.extend(self.conditions.to_table());
        // A [handicap] table takes the place of the key: a search chooses its own stones.
        table.insert(self.kind.table.to_owned(), self.plan.to_table().into());
        let entry = |spec: &PlayerSpec| (spec.name().to_owned(), spec.recipe().to_table().into());
        table
            .insert("players".to_owned(), self.players.iter().map(entry).collect::<Table>().into());
        table
    }

    pub(crate) fn to_text(&self) -> String {
        format!(
            "# Written by oteai, with every default filled in. Running it repeats the run.\n{}",
            self.to_table()
        )
    }

    /// How many games to play at once: by default, as many as keep each search thread on a core.
    pub(crate) fn workers(&self) -> usize {
        let threads = |spec: &PlayerSpec| spec.recipe().config()?.get("threads")?.parse().ok();
        let widest: usize = self.players.iter().filter_map(threads).fold(1, usize::max);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.unwrap_or((cores / widest).max(1))
    }

    /// Every game of a fixed schedule, in order.
    pub(crate) fn fixed_games(&self) -> Result<impl Iterator<Item = GameSetup> + use<>> {
        let mut schedule = self.schedule()?;
        Ok(std::iter::repeat_with(move || schedule.next_round())
            .take_while(|round| !round.is_empty())
            .flatten())
    }

    /// A game on the experiment's board. Games `2n` and `2n + 1` share an opening.
    pub(crate) fn game(&self, id: u64, black: &PlayerSpec, white: &PlayerSpec) -> GameSetup {
        GameSetup {
            id,
            black: black.clone(),
            white: white.clone(),
            size: self.size,
            komi: self.komi,
            handicap: self.handicap,
            rules: self.rules,
            seed: derive_seed(self.seed, id),
            opening: id / 2,
            extra: Vec::new(),
        }
    }

    /// The player of this name.
    pub(crate) fn player(&self, name: &str) -> Result<&PlayerSpec> {
        self.players.iter().find(|spec| spec.name() == name).ok_or_else(|| {
            let names: Vec<&str> = self.players.iter().map(PlayerSpec::name).collect();
            Error::input(format!("no player is named `{name}`")).suggest(name, &names)
        })
    }

    pub(crate) fn referee(&self) -> Result<Referee> {
        Referee::new(&self.conditions, self.size, self.rules, self.seed)
    }

    pub(crate) fn schedule(&self) -> Result<Box<dyn Schedule>> {
        self.plan.schedule(self)
    }
}
