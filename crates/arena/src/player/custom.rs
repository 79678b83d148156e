//! A user's own Rust agent.

use std::fmt;

use super::recipe::{Launch, Recipe};
use crate::common::settings::Table;
use crate::game::Player;

/// The `kind` that experiment.toml gives such a player.
pub(super) const KIND: &str = "rust";

type Make = Box<dyn Fn() -> Box<dyn Player> + Send + Sync>;

/// Read back from a run folder, it has no code: it can be rated and reported on, but cannot play.
pub(super) struct Custom(pub(super) Option<Make>);

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(KIND)
    }
}

impl Recipe for Custom {
    fn build(&self, _: &Launch) -> Box<dyn Player> {
        self.0.as_ref().expect("an archived experiment is never played")()
    }

    fn spec(&self) -> String {
        KIND.to_owned()
    }

    fn to_table(&self) -> Table {
        Table::from_iter([("kind".to_owned(), KIND.into())])
    }
}
