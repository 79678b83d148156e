//! An engine that is sent somebody else's commands, just as they are.

use std::sync::Arc;

use oteai_core::Rules;

use super::Terms;
use super::dialect::seed_command;
use super::failure::Result;
use super::session::Session;
use crate::Program;
use crate::wire::Response;

/// A running engine whose board is the caller's business. Unlike a [`Host`](super::Host), it tells
/// the engine no rules, komi or seed of its own accord. After a failure it is of no more use.
pub struct Console(Session);

impl Console {
    /// Starts the engine, and sends the program's start-up commands. Of the terms, the time-out and
    /// `stop` hold.
    pub fn open(program: &Program, terms: &Terms) -> Result<Console> {
        let mut session = Session::launch(program, &[], &Arc::default(), Rules::default(), terms)?;
        program.startup_lines().try_for_each(|line| session.require(&line).map(drop))?;
        Ok(Console(session))
    }

    /// Whether the engine lists this command, under any name.
    pub fn knows(&self, command: &str) -> bool {
        self.0.knows(command)
    }

    /// Gives the engine a seed, if it takes one.
    pub fn seed(&mut self, seed: u64) -> Result<()> {
        seed_command(&self.0.program, seed).map_or(Ok(()), |line| self.0.offer(line).map(drop))
    }

    /// Sends a command. A refusal is no failure.
    pub fn ask(&mut self, line: &str) -> Result<Response> {
        self.0.ask(line)
    }

    /// The start of an answer on one line, without any value of the program's `env`.
    pub fn quote(&self, answer: &str) -> String {
        self.0.quote(answer)
    }

    /// Asks the engine to leave. Dropping kills it.
    pub fn quit(self) {
        self.0.quit();
    }
}
