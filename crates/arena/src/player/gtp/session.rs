//! One running engine, and the commands that it understands.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Duration;

use oteai_core::Rules;

use super::connection::{Breakdown, Connection};
use super::dialect;
use super::log::Logs;
use super::spec::GtpSpec;
use crate::gtp::wire::{Response, excerpt};
use crate::player::contract::{Fault, Start};
use crate::record::Reason;
use crate::time::Span;

pub(super) struct Session {
    spec: GtpSpec,
    connection: Connection,
    /// What `list_commands` gave. Small engines have no such command, and then this is empty.
    listed: HashSet<String>,
    /// The terms of the game being played.
    pub(super) start: Start,
    pub(super) rules: Rules,
}

impl Session {
    /// Starts the engine, tells it the rules, and runs the user's start-up commands.
    pub(super) fn open(
        spec: &GtpSpec,
        logs: &Arc<Logs>,
        rules: Rules,
        start: &Start,
    ) -> Result<Self, Fault> {
        let mut command = spec.to_command(&dialect::rule_flags(spec, rules)).map_err(crash)?;
        let connection = Connection::open(&mut command, Arc::clone(logs)).map_err(|cause| {
            let program = command.get_program().display();
            crash(match cause.kind() {
                ErrorKind::NotFound => {
                    format!("cannot start: the program `{program}` was not found")
                }
                _ => format!("cannot start `{program}`: {cause}"),
            })
        })?;
        let listed = HashSet::new();
        let mut session =
            Self { spec: spec.clone(), connection, listed, start: start.clone(), rules };
        if let Ok(version @ "1") = session.ask("protocol_version")?.as_deref() {
            return Err(crash(format!("speaks GTP {version}, and GTP 2 is needed")));
        }
        let listed = session.ask("list_commands")?.unwrap_or_default();
        session.listed = listed.split_whitespace().map(str::to_owned).collect();
        // These two put the engine's version in the log. Some engines complain if never asked.
        let _ = (session.ask("name")?, session.ask("version")?);
        session.offer(dialect::rule_commands(rules))?;
        spec.startup().try_for_each(|line| session.require(&line).map(drop))?;
        Ok(session)
    }

    pub(super) fn spec(&self) -> &GtpSpec {
        &self.spec
    }

    /// Whether the engine has this command, under any name.
    pub(super) fn knows(&self, command: &str) -> bool {
        self.listed.contains(command) || self.spec.alias(command) != command
    }

    /// Sends a command that may be refused, and waits until the time-out.
    pub(super) fn ask(&mut self, line: &str) -> Result<Response, Fault> {
        self.ask_within(line, None)
    }

    /// Sends a command, and waits as long as the clock allows, if one is running.
    pub(super) fn ask_within(
        &mut self,
        line: &str,
        allowance: Option<Duration>,
    ) -> Result<Response, Fault> {
        let (name, args) = line.split_at(line.find(' ').unwrap_or(line.len()));
        // A line break in an alias would put the engine one answer ahead for good.
        let line = format!("{}{args}", self.spec.alias(name)).replace(char::is_control, " ");
        let patience = allowance.unwrap_or(self.start.timeout);
        self.connection.ask(&line, patience, &self.start.stop).map_err(|breakdown| {
            let line = excerpt(&line);
            match breakdown {
                Breakdown::Interrupted => crash("was interrupted"),
                Breakdown::Broken(what) => crash(format!("{what}, after `{line}`")),
                Breakdown::Silent if allowance.is_some() => {
                    Fault::new(Reason::Time, "ran out of time")
                }
                Breakdown::Silent => Fault::new(
                    Reason::Time,
                    format!("did not answer `{line}` within the timeout of {}", Span(patience)),
                ),
            }
        })
    }

    /// Sends a command that must succeed.
    pub(super) fn require(&mut self, line: &str) -> Result<String, Fault> {
        self.ask(line)?.map_err(|why| refusal(line, &why))
    }

    /// Sends each of these that the engine knows, up to the first that it accepts, and returns that.
    pub(super) fn offer(
        &mut self,
        lines: impl IntoIterator<Item = String>,
    ) -> Result<Option<String>, Fault> {
        for line in lines {
            if self.knows(line.split(' ').next().unwrap_or_default()) && self.ask(&line)?.is_ok() {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    pub(super) fn cpu_seconds(&self) -> Option<f64> {
        self.connection.cpu_seconds()
    }

    pub(super) fn quit(self) {
        self.connection.quit(self.spec.alias("quit"));
    }
}

pub(super) fn crash(detail: impl Into<String>) -> Fault {
    Fault::new(Reason::Crash, detail)
}

pub(super) fn refusal(line: &str, why: &str) -> Fault {
    crash(format!("refused `{}`, saying `{}`", excerpt(line), excerpt(why)))
}
