//! What a kind of player must supply.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oteai_mcts::Config;

use super::contract::Player;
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

/// A player's checked settings, shared by all workers.
pub(crate) trait Recipe: Debug + Send + Sync {
    /// Makes a player. A worker keeps it from game to game, and drops it at the end of the run.
    fn build(&self, launch: &Launch) -> Box<dyn Player>;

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
