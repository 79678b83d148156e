//! What a kind of player must supply.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oteai_core::Game;
use oteai_mcts::Config;

use super::contract::{Fault, Player, Start};
use crate::error::{Error, Result};
use crate::settings::{Section, Table};

/// A kind of player, and its two spellings.
pub(crate) struct PlayerKind {
    pub(crate) name: &'static str,
    /// Reads what follows `KIND:` in a spec. Relative paths start from the folder given.
    pub(crate) from_text: fn(&str, &Path) -> Result<Arc<dyn Recipe>>,
    /// Reads the other keys of `{ kind = "KIND", ... }`. The caller refuses keys left unread.
    pub(crate) from_table: fn(&mut Section) -> Result<Arc<dyn Recipe>>,
}

/// What a player is told when it is made.
#[derive(Debug, Clone)]
pub(crate) struct Launch {
    /// The path, less an extension, of any log files: unique to this player and worker, and safe
    /// whatever the name. Its folder may not exist yet. `None` when the run has no folder.
    pub(crate) log: Option<PathBuf>,
}

/// What a run changes from game to game, to even them out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Odds {
    Fixed,
    Komi,
    /// Handicap stones, and komi with them.
    Stones,
}

/// What is learnt of a player by starting it.
#[derive(Debug, Default)]
pub(crate) struct Introduction {
    /// An engine's answers to `name` and `version`.
    pub(crate) name: Option<String>,
    pub(crate) version: Option<String>,
    /// The conditions that it cannot be told. Each goes on from the player's name.
    pub(crate) caveats: Vec<String>,
}

/// A player's checked settings, shared by all workers.
pub(crate) trait Recipe: Debug + Send + Sync {
    /// Makes a player. A worker keeps it from game to game, and drops it at the end of the run.
    fn build(&self, launch: &Launch) -> Box<dyn Player>;

    /// Makes a player and starts a game, before the run has played any.
    fn try_out(
        &self,
        launch: &Launch,
        game: &Game,
        start: &Start,
        _odds: Odds,
    ) -> Result<Introduction, Fault> {
        self.build(launch).start(game, start).map(|()| Introduction::default())
    }

    /// The files that make the player what it is, each by the user's words for it.
    fn files(&self) -> Vec<(String, PathBuf)> {
        Vec::new()
    }

    /// The shortest spec that gives this player, ready to paste.
    fn spec(&self) -> String;

    /// The player as experiment.toml stores it: `kind`, and every default filled in.
    /// A run is resumed only if this is unchanged.
    fn to_table(&self) -> Table;

    /// The same player with parameters set, or `{name}` placeholders filled.
    fn with_values(&self, _values: &[(String, String)]) -> Result<Arc<dyn Recipe>> {
        Err(Error::input(format!("`{}` has no parameters", self.spec())))
    }

    /// The `{name}` placeholders that are still to be filled.
    fn placeholders(&self) -> Vec<String> {
        Vec::new()
    }

    /// The parameters, if this is a built-in player.
    fn config(&self) -> Option<&Config> {
        None
    }
}
