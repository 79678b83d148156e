//! Hosting any GTP program.
//!
//! From the outside in:
//!
//! - This file: the [`Host`], which starts an engine when one is needed, and ends one that fails.
//! - `genmove`, `analysis`: asking for a move, and for an opinion of a position.
//! - `console`: the [`Console`], for commands that a file gives.
//! - `board`: keeping the engine's board in step with the game.
//! - `session`, with `dialect`: one running engine, and the commands that it understands.
//! - `known`, `caveats`: the ways of particular engines, and what an engine cannot be told.
//! - `connection`, with `log` and `failure`: one command and its answer, within a deadline.

mod analysis;
mod board;
mod caveats;
mod connection;
mod console;
mod dialect;
mod failure;
mod genmove;
mod known;
mod log;
mod session;

use std::path::Path;
use std::sync::{Arc, atomic::AtomicBool};
use std::time::{Duration, Instant};

use oteai_core::time::TimeControl;
use oteai_core::{Bitset, Game, Point};
use oteai_system::Process;

use crate::Program;
use crate::wire::{Response, parse_vertices};
pub use analysis::{Analyser, Appraisal, Opinion};
use board::EngineBoard;
pub use caveats::{Introduction, Odds};
pub use console::Console;
use failure::Result;
pub use failure::{Cause, Failure};
pub use genmove::Choice;
use log::Logs;
use session::Session;

/// Names a file of the engine's that is no longer what it was.
pub type FileCheck = Arc<dyn Fn() -> Option<String> + Send + Sync>;

/// What an engine is told before a game, beside the board, the rules and the komi.
#[derive(Clone, Debug)]
pub struct Terms {
    /// The seed of its random choices, if it takes one.
    pub seed: u64,
    /// The handicap stones that Black is about to get.
    pub handicap: u32,
    /// The time control, if there is one.
    pub time: Option<TimeControl>,
    /// How long it may take over an answer that no clock covers. By default, an hour.
    pub timeout: Duration,
    /// Once this is true, no answer is waited for.
    pub stop: Arc<AtomicBool>,
}

impl Default for Terms {
    fn default() -> Terms {
        let timeout = Duration::from_secs(3600);
        Terms { seed: 0, handicap: 0, time: None, timeout, stop: Arc::default() }
    }
}

/// A GTP engine in a process of its own.
///
/// [`start`](Self::start) begins a game. Each other call takes that game as it now stands, and tells
/// the engine the moves that it has not heard. A failure ends the process, and the next call starts
/// another. Dropping the host ends it too, with all that it has started.
pub struct Host {
    /// It is asked before each process is started, as that would read the new file.
    pub file_check: Option<FileCheck>,
    program: Program,
    logs: Arc<Logs>,
    terms: Terms,
    /// The engine, from its first use until it fails.
    engine: Option<EngineBoard>,
    /// CPU seconds of the engines that came before this one.
    earlier_cpu: Result<f64>,
    /// Time spent waiting, which stands in where the system reports no CPU time.
    waited: Duration,
}

impl Host {
    /// Starts nothing yet.
    pub fn new(program: Program) -> Self {
        let (file_check, logs, terms, engine, waited) = Default::default();
        Self { file_check, program, logs, terms, engine, earlier_cpu: Ok(0.0), waited }
    }

    /// Adds all that is said to `STEM.gtp.log`, and the engine's standard error to
    /// `STEM.stderr.log`, unless the program's [`log`](Program::log) is off.
    pub fn logging_to(mut self, stem: &Path) -> Self {
        if self.program.log {
            self.logs = Arc::new(Logs::open(stem));
        }
        self
    }

    /// Writes a remark into both logs.
    pub fn remark(&self, text: &str) {
        self.logs.traffic.lines("#", text);
        self.logs.stderr.lines("#", text);
    }

    /// Begins a game with the size, rules and komi of this one.
    pub fn start(&mut self, game: &Game, terms: Terms) -> Result<()> {
        self.terms = terms.clone();
        if self.engine.as_ref().is_some_and(|engine| engine.session.rules == game.rules()) {
            let reused = self.with_engine(game, |engine| {
                engine.session.terms = terms;
                engine.new_game(game)
            });
            // An engine that died between two games has lost neither: a new one is started.
            if reused.is_ok() {
                return reused;
            }
        }
        self.dismiss();
        self.with_engine(game, |_| Ok(()))
    }

    /// Where it puts Black's free handicap stones, if it has that command. It may place fewer.
    pub fn place_handicap(&mut self, game: &Game, stones: u32) -> Result<Option<Vec<Point>>> {
        self.with_engine(game, |engine| engine.place_handicap(game, stones))
    }

    /// The stones that it takes to be dead, if it has an opinion.
    pub fn dead_stones(&mut self, game: &Game) -> Result<Option<Bitset>> {
        self.with_engine(game, |engine| {
            if !engine.session.known.judges_the_end || !engine.session.knows("final_status_list") {
                return Ok(None);
            }
            engine.catch_up(game)?;
            let answer = engine.session.ask("final_status_list dead")?.ok();
            Ok(answer.as_deref().and_then(parse_vertices).map(Bitset::from_iter))
        })
    }

    /// Sends any other command, which must leave the board as it is. A refusal is no failure.
    pub fn ask(&mut self, game: &Game, line: &str) -> Result<Response> {
        self.with_engine(game, |engine| {
            engine.catch_up(game).and_then(|()| engine.session.ask(line))
        })
    }

    /// Ends a game. An engine that ponders stops at any command; left alone, it would slow the next.
    pub fn finish(&mut self) {
        if self.engine.as_mut().is_some_and(|engine| engine.session.ask("name").is_err()) {
            self.dismiss();
        }
    }

    /// The CPU time of all its processes so far, or the time waited where the system reports none.
    pub fn cpu_seconds(&mut self) -> Result<f64> {
        if !Process::is_timed() {
            return Ok(self.waited.as_secs_f64());
        }
        let running =
            self.engine.as_mut().map_or(Ok(0.0), |engine| engine.session.connection.cpu_seconds());
        Ok(self.earlier_cpu.clone()? + running?)
    }

    /// Does `work` with the engine, starting one if there is none. Any failure ends the engine.
    fn with_engine<T>(
        &mut self,
        game: &Game,
        work: impl FnOnce(&mut EngineBoard) -> Result<T>,
    ) -> Result<T> {
        let began = Instant::now();
        let result = self.running(game).and_then(work);
        self.waited += began.elapsed();
        if let Err(failure) = &result {
            self.logs.traffic.lines("#", &failure.to_string());
            self.dismiss();
        }
        result
    }

    fn running(&mut self, game: &Game) -> Result<&mut EngineBoard> {
        if let Some(engine) = self.engine.take() {
            return Ok(self.engine.insert(engine));
        }
        if let Some(file) = self.file_check.as_ref().and_then(|check| check()) {
            return Err(Cause::Host.of(format!("is not started again, as `{file}` has changed")));
        }
        let session = Session::open(&self.program, &self.logs, game.rules(), &self.terms)?;
        let engine = self.engine.insert(EngineBoard::new(session));
        engine.new_game(game).map(|()| engine)
    }

    fn dismiss(&mut self) {
        self.earlier_cpu = self.cpu_seconds();
        self.engine = None;
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        if let Some(engine) = self.engine.take() {
            engine.session.quit();
        }
    }
}
