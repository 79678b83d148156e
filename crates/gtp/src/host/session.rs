//! One running engine, and the commands that it understands.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use oteai_core::{Game, Komi, Rules};

use super::Terms;
use super::connection::Connection;
use super::dialect::{self, Counting, Shown};
use super::failure::{Cause, Failure, Result, refusal};
use super::known::Known;
use super::log::Logs;
use crate::Program;
use crate::bonus::Bonus;
use crate::wire::{Response, excerpt};

pub(super) struct Session {
    pub(super) program: Program,
    pub(super) connection: Connection,
    /// What `list_commands` gave. Small engines have no such command, and then this is empty.
    listed: HashSet<String>,
    /// The terms of the game being played.
    pub(super) terms: Terms,
    pub(super) rules: Rules,
    /// Its answers to `name` and `version`, which may be empty.
    pub(super) name: String,
    pub(super) version: String,
    pub(super) known: &'static Known,
    /// How it counts, if that is known.
    pub(super) counting: Option<Counting>,
}

impl Session {
    /// Starts the engine, tells it the rules, and runs the user's start-up commands.
    pub(super) fn open(
        program: &Program,
        logs: &Arc<Logs>,
        rules: Rules,
        terms: &Terms,
    ) -> Result<Self> {
        let launch = |flags: &[&str]| Self::launch(program, flags, logs, rules, terms);
        let mut session = launch(&[])?;
        if let Some(flags) =
            session.known.flags.map(|flags| flags(rules)).filter(|it| !it.is_empty())
        {
            session.quit();
            // A wrapper script may refuse flags that it does not know.
            session = launch(&flags).or_else(|_| launch(&[]))?;
        }
        session.tell_rules()?;
        Ok(session)
    }

    /// Starts the engine, and finds out what it is.
    pub(super) fn launch(
        program: &Program,
        flags: &[&str],
        logs: &Arc<Logs>,
        rules: Rules,
        terms: &Terms,
    ) -> Result<Self> {
        let mut session = Self {
            program: program.clone(),
            connection: Connection::open(program, flags, Arc::clone(logs))?,
            listed: HashSet::new(),
            terms: terms.clone(),
            rules,
            name: String::new(),
            version: String::new(),
            known: Known::find("", ""),
            counting: None,
        };
        let protocol = session.ask("protocol_version")?.unwrap_or_default();
        if protocol == "1" {
            return Err(Cause::Crash.of("speaks GTP 1, and GTP 2 is needed"));
        }
        let mut listed = session.ask("list_commands")?.unwrap_or_default();
        if listed == "2" && protocol != "2" {
            // Its greeting had the very form of a response, and left it one answer behind.
            listed = session.connection.listen("list_commands")?.unwrap_or_default();
        }
        session.listed = listed.split_whitespace().map(str::to_owned).collect();
        let name = session.ask("name")?.unwrap_or_default();
        let version = session.ask("version")?.unwrap_or_default();
        session.known = Known::find(&name, &version);
        (session.name, session.version) = (session.quote(&name), session.quote(&version));
        Ok(session)
    }

    fn tell_rules(&mut self) -> Result<()> {
        let (rules, known) = (self.rules, self.known);
        let mut counting = self.offer_first(dialect::rule_commands(rules))?;
        for line in (known.details)(rules) {
            self.offer(line)?;
        }
        if known.flags.is_some() {
            counting = Some(self.counting_by_record()?.unwrap_or(Counting::of(rules)));
        }
        for line in self.program.startup_lines().collect::<Vec<_>>() {
            self.require(&line)?;
        }
        counting = counting.or(known.only_rules.map(Counting::of));
        counting = counting.map(|counting| counting.paying((known.pays)(rules)));
        counting = self.program.rules.map(Counting::of).or(counting);
        if let (Some(line), Some(Counting::Area(_))) = (known.stop_paying, counting)
            && self.offer(line)?
        {
            counting = Some(Counting::Area(Bonus::Nothing));
        }
        self.counting = counting;
        Ok(())
    }

    /// How GNU Go counts, by the record that it prints: flags may never have reached it.
    fn counting_by_record(&mut self) -> Result<Option<Counting>> {
        let printed = if self.knows("printsgf") { self.ask("printsgf")?.ok() } else { None };
        let record = printed.and_then(|text| oteai_core::sgf::read(text.as_bytes()).ok());
        Ok(record.and_then(|record| record.rules).map(Counting::of))
    }

    /// The komi to send. An engine of unknown ways is taken to count by the game's rules.
    pub(super) fn komi(&self, game: &Game, stones: u32, shown: Shown) -> Komi {
        self.counting.unwrap_or(Counting::of(game.rules())).komi(game, stones, shown)
    }

    /// Whether the engine has this command, under any name.
    pub(super) fn knows(&self, command: &str) -> bool {
        self.listed.contains(command) || self.program.alias(command) != command
    }

    /// Sends a command that may be refused, and waits until the time-out.
    pub(super) fn ask(&mut self, line: &str) -> Result<Response> {
        self.ask_within(line, None)
    }

    /// Sends a command, and waits as long as the clock allows, if one is running.
    pub(super) fn ask_within(
        &mut self,
        line: &str,
        allowance: Option<Duration>,
    ) -> Result<Response> {
        let (name, args) = line.split_at(line.find(' ').unwrap_or(line.len()));
        // A line break in an alias would put the engine one answer ahead for good.
        let line = format!("{}{args}", self.program.alias(name)).replace(char::is_control, " ");
        self.connection.tell(&line, allowance, &self.terms)?;
        self.connection.listen(&line)
    }

    /// Sends a command that answers until the next one comes, and ends it after `time`.
    pub(super) fn listen_for(&mut self, line: &str, time: Duration) -> Result<String> {
        self.connection.tell(line, None, &self.terms)?;
        std::thread::sleep(time);
        self.connection.tell("name", None, &self.terms)?;
        let (answer, _name) = (self.connection.listen(line)?, self.connection.listen(line)?);
        answer.map_err(|why| refusal(line, &why))
    }

    /// The start of an answer, fit to be shown.
    pub(super) fn quote(&self, answer: &str) -> String {
        excerpt(&self.connection.secrets.hide(answer))
    }

    pub(super) fn nonsense(&self, line: &str, answer: &str) -> Failure {
        Cause::Crash.of(format!("answered `{line}` with `{}`", self.quote(answer)))
    }

    /// Sends a command that must succeed.
    pub(super) fn require(&mut self, line: &str) -> Result<String> {
        self.ask(line)?.map_err(|why| refusal(line, &why))
    }

    /// Sends a command if the engine knows it, and says whether it was accepted.
    pub(super) fn offer(&mut self, line: impl AsRef<str>) -> Result<bool> {
        let line = line.as_ref();
        Ok(self.knows(line.split(' ').next().unwrap_or_default()) && self.ask(line)?.is_ok())
    }

    /// Offers these commands up to the first that is accepted, and returns what goes with that one.
    pub(super) fn offer_first<T>(
        &mut self,
        lines: impl IntoIterator<Item = (String, T)>,
    ) -> Result<Option<T>> {
        for (line, meaning) in lines {
            if self.offer(line)? {
                return Ok(Some(meaning));
            }
        }
        Ok(None)
    }

    pub(super) fn quit(self) {
        self.connection.quit(self.program.alias("quit"));
    }
}
