//! Any GTP program as a player.
//!
//! From the outside in:
//!
//! - `spec`, with `placeholder`: what the user wrote.
//! - `host`: the [`Player`], which keeps an engine's board in step with the referee's.
//! - `session`, with `dialect`: one running engine, and the commands that it understands.
//! - `known`, `caveats`: the ways of particular engines, and what an engine cannot be told.
//! - `connection`, with `log`: one command and its answer, within a deadline.
//! - `process`: the engine's processes, their CPU time, and their end.

mod caveats;
mod connection;
mod dialect;
mod host;
mod known;
mod log;
mod placeholder;
mod process;
mod session;
mod spec;

use std::path::PathBuf;
use std::sync::Arc;

use oteai_core::Game;

use super::contract::{Fault, Player, Start};
use super::recipe::{Introduction, Launch, Odds, PlayerKind, Recipe};
use crate::error::{Error, Result};
use crate::settings::Table;
use spec::GtpSpec;

pub(super) const KIND: PlayerKind = PlayerKind {
    name: "gtp",
    from_text: |line, base| Ok(Arc::new(GtpSpec::from_text(line, base)?)),
    from_table: |table| Ok(Arc::new(GtpSpec::from_table(table)?)),
};

fn host(spec: &GtpSpec, launch: &Launch) -> host::Host {
    let logs = launch.log.as_deref().filter(|_| spec.logs()).map(log::Logs::open);
    host::Host::new(spec.clone(), logs.unwrap_or_default())
}

impl Recipe for GtpSpec {
    fn build(&self, launch: &Launch) -> Box<dyn Player> {
        Box::new(host(self, launch))
    }

    fn try_out(
        &self,
        launch: &Launch,
        game: &Game,
        start: &Start,
        odds: Odds,
    ) -> Result<Introduction, Fault> {
        let mut host = host(self, launch);
        host.start(game, start).map(|()| host.introduction(game, odds))
    }

    fn files(&self) -> Vec<(String, PathBuf)> {
        GtpSpec::files(self)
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
