//! Following a script. An engine that knows its commands is sent them as they are. For any other
//! player, the position is kept here, and the player is asked only for moves and counts.

use std::path::{Path, PathBuf, absolute};

use oteai_core::{Action, Bitset, Game, Move, Point, sgf::Record};
use oteai_gtp::wire::{Command, Response};
use oteai_gtp::{Console, Engine, Request, Server};
use tempfile::TempPath;

use super::script::{Expected, Script, Step};
use super::sitter::{Answer, Sitter};
use crate::common::corpus::Corpus;
use crate::common::files::folder_of;
use crate::game::suite::{Attempt, Scene};
use crate::{Error, Result};

/// After each of these, the position owes nothing to what came before.
const FRESH: [&str; 3] = ["loadsgf", "clear_board", "boardsize"];
/// The other commands that change it, by the names that [`Keeper::hear`] gives them.
const CHANGES: [&str; 6] =
    ["play", "undo", "komi", "fixed_handicap", "set_free_handicap", "kgs-rules"];
const MOVES: [&str; 4] = ["reg_genmove", "genmove", "gg_genmove", "restricted_genmove"];
/// An engine that fails this many times in a row is not started again for this script.
const MOST_CRASHES: usize = 5;

/// Each test's attempt, unless it could not be put to the player.
#[derive(Default)]
pub(super) struct Followed {
    pub(super) attempts: Vec<Option<Attempt>>,
    /// The commands that the player has no way to take.
    pub(super) unknown: Vec<String>,
    pub(super) warnings: Vec<String>,
}

/// The position that the script has reached.
struct Keeper {
    server: Server,
    /// Why that is not known.
    lost: Option<String>,
}

/// What a [`Keeper`]'s server needs of an engine: the folder of the records.
struct Records(PathBuf);

impl Engine for Records {
    fn choose(&mut self, _: &Game, _: Request) -> Result<Action, String> {
        unreachable!("it is sent only positions")
    }

    fn read_record(&self, path: &Path) -> Result<Record, String> {
        Corpus::for_play().first(&self.0.join(path)).map_err(|why| why.to_string())
    }
}

impl Keeper {
    /// Says whether the command is one that sets a position up.
    fn hear(&mut self, Command { name, args, .. }: &Command) -> bool {
        let (name, args) = match &**name {
            "black" | "white" => ("play", [std::slice::from_ref(name), args].concat()),
            "trymove" | "tryko" => ("play", args.clone()),
            "popgo" => ("undo", Vec::new()),
            other => (other, args.clone()),
        };
        if !FRESH.contains(&name) && !CHANGES.contains(&name) {
            return false;
        }
        let command = Command { id: None, name: name.to_owned(), args };
        match self.server.answer(&command) {
            Err(why) => {
                self.lost = Some(format!("`{name} {}` failed: {why}", command.args.join(" ")))
            }
            // The board that is cleared may be one that could not be made.
            Ok(_) if name == "clear_board" => {
                _ = self.lost.take_if(|it| !it.starts_with("`boardsize"))
            }
            Ok(_) if FRESH.contains(&name) => self.lost = None,
            Ok(_) => {}
        }
        true
    }

    /// The position, with the turn of any side that the command names.
    fn game(&self, command: &Command) -> Option<Game> {
        let mut game = self.lost.is_none().then(|| self.server.game().clone())?;
        command.args.first().and_then(|it| it.parse().ok()).inspect(|&it| game.set_to_play(it));
        Some(game)
    }

    fn scene(&self, command: &Command, expected: &Expected, got: &str) -> Option<Box<Scene>> {
        let game = self.game(command)?;
        let is_there = |mv: &Move| mv.point().is_none_or(|it| game.size().contains(it));
        let vertex = |word: &str| word.parse().ok().filter(is_there);
        let (played, marked) = match MOVES.contains(&&*command.name) {
            true => {
                let points = game.board().empty().iter().map(Move::Play);
                let right = points.filter(|it| expected.accepts(&it.to_string()));
                (
                    Vec::from_iter(vertex(got)),
                    right.filter(|_| !expected.text.starts_with('!')).collect(),
                )
            }
            false => (Vec::new(), command.args.iter().filter_map(|it| vertex(it)).collect()),
        };
        Some(Box::new(Scene { game, played, marked }))
    }
}

/// An engine that is sent a script's commands.
struct Relay<'a> {
    script: &'a Script,
    /// None after a crash.
    console: Option<Console>,
    /// What a new process must be told: the settings, and the way to the position.
    history: Vec<String>,
    crashes: usize,
    /// Why the engine is not at the position that was meant.
    lost: Option<String>,
    /// The last record whose path GTP cannot spell.
    copy: Option<TempPath>,
}

impl Relay<'_> {
    /// An engine must load positions and give moves in the script's own words.
    fn suits(script: &Script, console: &Console) -> bool {
        let needed = ["loadsgf", "reg_genmove", "gg_genmove", "black", "white"];
        let mut names = script.steps.iter().map(|it| &*it.command.name);
        !console.knows("name") && !console.knows("play")
            || names.all(|name| !needed.contains(&name) || console.knows(name))
    }

    /// The engine runs in its own folder, so a record gets its whole path.
    fn line(&mut self, step: &Step) -> String {
        let (name, number) = match &step.command.args[..] {
            _ if step.command.name != "loadsgf" => return step.text(),
            [name @ .., last] if !name.is_empty() && last.parse::<u32>().is_ok() => (name, &**last),
            name => (name, ""),
        };
        let path = folder_of(&self.script.path).join(name.join(" "));
        let mut path = absolute(&path).unwrap_or(path);
        if path.to_str().is_none_or(|it| it.contains(|c: char| c.is_whitespace() || c == '#'))
            && let Ok(copy) = tempfile::Builder::new().suffix(".sgf").tempfile()
            && std::fs::copy(&path, &copy).is_ok()
        {
            path = self.copy.insert(copy.into_temp_path()).to_path_buf();
        }
        format!("loadsgf {} {number}", path.display()).trim_end().to_owned()
    }

    fn ask(&mut self, sitter: &Sitter, step: &Step) -> Answer<Response> {
        if self.crashes >= MOST_CRASHES {
            return Ok(Err("was not asked, as it keeps failing".to_owned()));
        }
        let (line, name) = (self.line(step), &*step.command.name);
        if FRESH.contains(&name) {
            let is_stale = |it: &String| {
                ["loadsgf", "play", "black", "white", "undo"]
                    .iter()
                    .any(|name| it.split(' ').next() == Some(name))
            };
            self.history.retain(|it| !is_stale(it));
        }
        let (mut console, told) = match self.console.take() {
            Some(console) => (console, &[][..]),
            None => (sitter.console()?.expect("it is an engine"), &self.history[..]),
        };
        let caught_up = told.iter().try_for_each(|it| console.ask(it).map(drop));
        let answer = sitter.heard(caught_up.and_then(|()| console.ask(&line)))?;
        match &answer {
            Ok(Ok(mv)) if name == "genmove" => {
                self.history.push(format!("play {} {mv}", step.command.args.join(" ")))
            }
            Ok(Ok(_)) if step.expected.is_none() || FRESH.contains(&name) => {
                self.history.push(line)
            }
            _ => {}
        }
        if FRESH.contains(&name) {
            let is_loaded = matches!(answer, Ok(Ok(_))) || name != "loadsgf";
            self.lost = (!is_loaded).then(|| format!("the engine did not take `{}`", step.text()));
        }
        match (&answer, &step.expected) {
            (Err(_), _) => self.crashes += 1,
            (Ok(_), Some(_)) => self.crashes = 0,
            _ => {}
        }
        self.console = answer.is_ok().then_some(console);
        Ok(answer)
    }
}

/// What a player answers that is sent no commands, if it can be asked this.
fn interpret(
    sitter: &mut Sitter,
    command: &Command,
    game: &Game,
) -> Result<Option<Result<Response, String>>> {
    let name = &*command.name;
    let within = match name {
        "final_score" => return Ok(Some(sitter.count(game)?.map(Ok))),
        "restricted_genmove" if !sitter.heeds_bans() => return Ok(None),
        "restricted_genmove" => {
            Some(command.args.iter().filter_map(|it| it.parse::<Point>().ok()).collect::<Bitset>())
        }
        _ if MOVES.contains(&name) => None,
        _ => return Ok(None),
    };
    if command.args.first().is_none_or(|it| it.parse::<oteai_core::Color>().is_err()) {
        return Ok(Some(Ok(Err("invalid color".to_owned()))));
    }
    let spell = |action| {
        Ok(if let Action::Move(mv) = action { mv.to_string() } else { "resign".to_owned() })
    };
    Ok(Some(sitter.choose(game, within, within.is_some())?.map(spell)))
}

pub(super) fn follow(script: &Script, sitter: &mut Sitter, tick: impl Fn()) -> Result<Followed> {
    let server = Server::new("", "", Records(folder_of(&script.path).to_owned()));
    let (mut keeper, mut followed) = (Keeper { server, lost: None }, Followed::default());
    let mut relay = sitter.console()?.filter(|it| Relay::suits(script, it)).map(|console| Relay {
        script,
        console: Some(console),
        history: Vec::new(),
        crashes: 0,
        lost: None,
        copy: None,
    });
    for step @ Step { command, expected, .. } in &script.steps {
        let sets_up = keeper.hear(command);
        let answer = match &mut relay {
            Some(Relay { lost: Some(why), .. }) if expected.is_some() && !sets_up => {
                Some(Ok(Err(why.clone())))
            }
            Some(relay) => Some(relay.ask(sitter, step)?),
            None => match keeper.game(command) {
                Some(_) if sets_up => Some(Ok(Ok(String::new()))),
                Some(game) => interpret(sitter, command, &game)?,
                None if sets_up || MOVES.contains(&&*command.name) => {
                    keeper.lost.clone().map(|why| Ok(Err(why)))
                }
                None => None,
            },
        };
        let console = relay.as_ref().and_then(|it| it.console.as_ref());
        let got = match &answer {
            Some(Ok(Ok(text))) => console.map_or(text.clone(), |it| it.quote(text)),
            Some(Ok(Err(why)) | Err(why)) => format!("? {}", why.replace(char::is_control, " ")),
            None => String::new(),
        };
        if answer.is_none() {
            followed.unknown.push(command.name.clone());
        }
        let said = answer.as_ref().and_then(|it| it.as_ref().ok()?.as_ref().ok());
        if let Some(expected) = expected {
            let passed = said.is_some_and(|it| expected.accepts(it));
            followed.attempts.push(answer.as_ref().map(|answer| Attempt {
                passed,
                scene: if passed { None } else { keeper.scene(command, expected, &got) },
                has_crashed: answer.is_err(),
                wanted: expected.text.clone(),
                got,
                line: Vec::new(),
            }));
            tick();
        } else if answer.is_some() && said.is_none() {
            let error = Error::input(format!("`{}` got `{got}`", step.text()));
            followed.warnings.push(error.at_line(&script.path, step.line).to_string());
        }
        if let Some(mv) = said.filter(|_| command.name == "genmove") {
            let args = [&command.args[..], std::slice::from_ref(mv)].concat();
            keeper.hear(&Command { id: None, name: "play".into(), args });
        }
    }
    relay.and_then(|it| it.console).into_iter().for_each(Console::quit);
    Ok(followed)
}
