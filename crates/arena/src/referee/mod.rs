//! Plays one game between two players.

use std::sync::{Arc, atomic::AtomicBool};

use crate::error::{Error, Result};
use crate::player::Player;
use crate::record::GameRecord;
use crate::settings::{Draft, Section, Table};
use crate::setup::GameSetup;

/// The referee's top-level keys of an experiment.
#[derive(Debug, Clone, Default)]
pub(crate) struct Conditions {}

impl Conditions {
    pub(crate) fn read(_top: &mut Section) -> Result<Self> {
        Ok(Self {})
    }

    /// The keys that `read` reads, with every default filled in.
    pub(crate) fn to_table(&self) -> Table {
        Table::new()
    }
}

/// The flags that set the conditions.
#[derive(Debug, clap::Args)]
pub(crate) struct ConditionFlags {}

impl ConditionFlags {
    pub(crate) fn apply(&self, _draft: &mut Draft) {}
}

/// A finished game.
pub(crate) struct Played {
    pub(crate) record: GameRecord,
    pub(crate) sgf: String,
}

/// One for a run, shared by its workers.
pub(crate) struct Referee {}

impl Referee {
    pub(crate) fn new(
        _conditions: &Conditions,
        _size: oteai_core::Size,
        _seed: u64,
    ) -> Result<Self> {
        Ok(Self {})
    }

    /// Plays the game. An error ends the run, and nothing is stored: `Error::interrupted` on `stop`.
    pub(crate) fn play(
        &self,
        _setup: &GameSetup,
        _black: &mut dyn Player,
        _white: &mut dyn Player,
        _stop: &Arc<AtomicBool>,
    ) -> Result<Played> {
        Err(Error::failed("the referee is not written yet"))
    }
}

/// Sees each game as it ends.
#[derive(Default)]
pub(crate) struct Watch {}

impl Watch {
    /// Gives a warning to print, or an error that ends the run.
    pub(crate) fn observe(&mut self, _record: &GameRecord) -> Result<Option<String>> {
        Ok(None)
    }
}
