//! A user's own Rust agent.

use std::fmt;

use super::contract::Player;
use super::recipe::{Launch, Recipe};
use crate::settings::Table;

/// The `kind` that experiment.toml gives such a player.
pub(super) const KIND: &str = "rust";

pub(super) struct Custom(pub(super) Box<dyn Fn() -> Box<dyn Player> + Send + Sync>);

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(KIND)
    }
}

impl Recipe for Custom {
    fn build(&self, _: &Launch) -> Box<dyn Player> {
        self.0()
    }

    fn spec(&self) -> String {
        KIND.to_owned()
    }

    fn to_table(&self) -> Table {
        Table::from_iter([("kind".to_owned(), KIND.into())])
    }
}
