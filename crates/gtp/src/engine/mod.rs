//! Being a GTP engine.
//!
//! - `contract`: the [`Engine`] trait, which is all that the server sees of a player.
//! - This file: the [`Server`]'s state, the table of its commands, and the loop that answers them.
//! - `board`, `rules`, `thinking`, `timing`: the commands. A new one is a function and a line in the table.
//! - `analysis`: the commands that report while they think.
//! - `inbox`: input, read ahead so that a new line can end an analysis.

mod analysis;
mod board;
mod contract;
mod inbox;
mod rules;
#[cfg(test)]
mod tests;
mod thinking;
mod timing;

use std::io::{self, BufRead, Write};

use oteai_core::time::Clock;
use oteai_core::{Game, Komi, Rules, Size};

use crate::bonus::Bonus;
use crate::wire::{self, Command, Response, arg, syntax_error};
pub use contract::{Candidate, Engine, Report, Request};
use inbox::Inbox;

/// Speaks GTP for an [`Engine`], with the extensions of KGS, Leela Zero and KataGo.
pub struct Server {
    name: String,
    version: String,
    engine: Box<dyn Engine>,
    game: Game,
    /// The rules that the user or the controller asked for. Without them, a loaded file decides.
    chosen_rules: Option<Rules>,
    /// White's points for handicap stones, if the controller has named them apart from the rules.
    bonus: Option<Bonus>,
    /// Black's clock, then White's.
    clocks: [Option<Clock>; 2],
    /// The game's length just after the engine's last move.
    awaited: Option<usize>,
}

type Handler = fn(&mut Server, &[String]) -> Response;

const COMMANDS: &[(&str, Handler)] = &[
    ("protocol_version", |_, _| Ok("2".into())),
    ("name", |server, _| Ok(server.name.clone())),
    ("version", |server, _| Ok(server.version.clone())),
    ("known_command", |server, args| Ok(server.names().any(|name| args == [name]).to_string())),
    ("list_commands", |server, _| Ok(server.names().collect::<Vec<_>>().join("\n"))),
    ("quit", |_, _| done()),
    ("boardsize", board::boardsize),
    ("rectangular_boardsize", board::boardsize),
    ("clear_board", board::clear_board),
    ("komi", board::komi),
    ("get_komi", |server, _| Ok(server.game.komi().to_string())),
    ("fixed_handicap", board::fixed_handicap),
    ("place_free_handicap", board::place_free_handicap),
    ("set_free_handicap", board::set_free_handicap),
    ("play", board::play),
    ("undo", board::undo),
    ("loadsgf", board::loadsgf),
    ("printsgf", board::printsgf),
    ("showboard", board::showboard),
    ("kgs-rules", rules::set),
    ("kata-set-rules", rules::set),
    ("oteai-rules", rules::set),
    ("kata-set-rule", rules::set_one),
    ("kata-get-rules", rules::get),
    ("genmove", thinking::genmove),
    ("reg_genmove", thinking::reg_genmove),
    ("kgs-genmove_cleanup", thinking::genmove_cleanup),
    ("final_score", thinking::final_score),
    ("final_status_list", thinking::final_status_list),
    ("stop", thinking::stop),
    ("time_settings", timing::time_settings),
    ("kgs-time_settings", timing::named_time_settings),
    ("kata-time_settings", timing::named_time_settings),
    ("kata-list_time_settings", |_, _| Ok(timing::KINDS.into())),
    ("time_left", timing::time_left),
];

fn done() -> Response {
    Ok(String::new())
}

impl Server {
    /// A server with these answers to `name` and `version`, at an empty 19x19 board.
    pub fn new(name: &str, version: &str, engine: impl Engine + 'static) -> Self {
        let game = Game::new(Size::MAX, Rules::Chinese, Komi::from_half_points(15));
        let (name, version, engine) = (name.into(), version.into(), Box::new(engine));
        let (chosen_rules, bonus, clocks, awaited) = Default::default();
        Self { name, version, engine, game, chosen_rules, bonus, clocks, awaited }
    }

    /// Plays by these rules, whatever a loaded file says, until the controller names others.
    pub fn set_rules(&mut self, rules: Rules) {
        (self.chosen_rules, self.bonus) = (Some(rules), None);
        self.game.set_rules(rules);
    }

    /// The game as the controller has given it.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Answers commands until `quit` or the end of the input.
    pub fn serve(
        &mut self,
        input: impl BufRead + Send + 'static,
        output: &mut impl Write,
    ) -> io::Result<()> {
        let mut inbox = Inbox::open(input);
        while let Some(line) = inbox.next() {
            match line {
                Ok(Command { id: None, name, .. }) if name.is_empty() => {}
                Ok(command) if analysis::COMMANDS.contains(&command.name.as_str()) => {
                    analysis::answer(self, &command, &mut inbox, output)?;
                }
                Ok(command) => {
                    wire::write_response(output, command.id, &self.answer(&command))?;
                    if command.name == "quit" {
                        break;
                    }
                }
                Err(why) => wire::write_response(output, None, &Err(why))?,
            }
            self.ponder(&inbox);
        }
        Ok(())
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let common = COMMANDS.iter().map(|&(name, _)| name).chain(analysis::COMMANDS);
        common.chain(self.engine.commands().iter().copied())
    }

    /// Answers one command, other than those that report while they think.
    pub fn answer(&mut self, Command { name, args, .. }: &Command) -> Response {
        match COMMANDS.iter().find(|(known, _)| known == name) {
            Some((_, handler)) => handler(self, args),
            None if self.engine.commands().contains(&&**name) => self.engine.answer(name, args),
            None => Err("unknown command".into()),
        }
    }
}
