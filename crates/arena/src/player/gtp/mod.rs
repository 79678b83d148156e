//! Any GTP program as a player.
//!
//! From the outside in:
//!
//! - `spec`, with `placeholder`: what the user wrote.
//! - `host`: the [`Player`], which keeps an engine's board in step with the referee's.
//! - `session`, with `dialect`: one running engine, and the commands that it understands.
//! - `connection`, with `log`: one command and its answer, within a deadline.
//! - `process`: the engine's processes, their CPU time, and their end.

mod connection;
mod dialect;
mod host;
mod log;
mod placeholder;
mod process;
mod session;
mod spec;

use std::sync::Arc;

use super::contract::Player;
use super::recipe::{Launch, PlayerKind, Recipe};
use crate::error::{Error, Result};
use crate::settings::Table;
use spec::GtpSpec;

pub(super) const KIND: PlayerKind = PlayerKind {
    name: "gtp",
    from_text: |line, base| Ok(Arc::new(GtpSpec::from_text(line, base)?)),
    from_table: |table| Ok(Arc::new(GtpSpec::from_table(table)?)),
};

impl Recipe for GtpSpec {
    fn build(&self, launch: &Launch) -> Box<dyn Player> {
        let logs = launch.log.as_deref().filter(|_| self.logs()).map(log::Logs::open);
        Box::new(host::Host::new(self.clone(), logs.unwrap_or_default()))
    }

    fn spec(&self) -> String {
        format!("gtp:{self}")
    }

    fn to_table(&self) -> Table {
        GtpSpec::to_table(self)
    }

    fn with_values(&self, values: &[(String, String)]) -> Result<Arc<dyn Recipe>> {
        let known = GtpSpec::placeholders(self);
        if let Some((name, _)) = values.iter().find(|(name, _)| !known.contains(name)) {
            return Err(Error::input(format!("`gtp:{self}` has no placeholder `{{{name}}}`"))
                .hint("put one in its command line or its start-up commands")
                .suggest(name, &known));
        }
        Ok(Arc::new(self.fill(values)))
    }

    fn placeholders(&self) -> Vec<String> {
        GtpSpec::placeholders(self)
    }
}
