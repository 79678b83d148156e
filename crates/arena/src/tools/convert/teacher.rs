//! Where a recorded position's targets come from.

use std::sync::{Arc, atomic::AtomicBool};
use std::time::Duration;

use oteai_core::{Color, Game, Move};
use oteai_mcts::{Bot, Inputs, Kind, Request};

use crate::game::positions::{End, Turn};
use crate::game::{Fault, Player, Start};
use crate::gtp::host::{Analyser, Host};
use crate::player::student::searched;
use crate::player::{Launch, PlayerSpec};
use crate::{Error, Result};

/// Who is asked, and how.
#[derive(Clone, Debug)]
pub(crate) struct Tuition {
    pub(crate) player: PlayerSpec,
    pub(crate) analyser: Option<Analyser>,
    pub(crate) time: Duration,
}

pub(super) enum Teacher {
    /// The move that was played.
    Record,
    Search(Box<Bot>),
    Engine {
        host: Box<Host>,
        tuition: Tuition,
        analyser: Option<Analyser>,
    },
}

fn failed(fault: Fault) -> Error {
    Error::failed(format!("the teacher {}", fault.detail))
}

impl Teacher {
    pub(super) fn new(tuition: Option<&Tuition>) -> Result<Teacher> {
        let Some(tuition @ Tuition { player, .. }) = tuition else { return Ok(Teacher::Record) };
        player.refuse_placeholders()?;
        if let Some(host) = player.recipe().host(&Launch { log: None }) {
            return Ok(Teacher::Engine {
                host: Box::new(host),
                tuition: tuition.clone(),
                analyser: None,
            });
        }
        let config =
            player.recipe().config().filter(|it| matches!(it.kind(), Kind::Mcts | Kind::Net));
        let mut config = config.cloned().ok_or_else(|| {
            Error::input(format!("`{}` has no opinion to learn from", player.name()))
                .at("--teacher")
                .hint("use `mcts`, `net` or a GTP engine that analyses")
        })?;
        config.set("stop_early", "false").expect("every search has it");
        Ok(Teacher::Search(Box::new(Bot::new(config, 0))))
    }

    pub(super) fn begin(&mut self, game: &Game, seed: u64, stop: &Arc<AtomicBool>) -> Result<()> {
        match self {
            Teacher::Record => {}
            Teacher::Search(bot) => bot.reset(seed),
            Teacher::Engine { host, tuition, analyser } => {
                let start = Start {
                    stop: stop.clone(),
                    ..Start::casual(Color::Black, seed, game.handicap())
                };
                if analyser.is_none() {
                    *analyser = Some(
                        host.analyser(game.size(), tuition.analyser, tuition.time, &start)
                            .map_err(failed)?,
                    );
                }
                host.start(game, &start).map_err(failed)?;
            }
        }
        Ok(())
    }

    pub(super) fn turn(
        &mut self,
        game: &Game,
        played: Move,
        stop: &Arc<AtomicBool>,
    ) -> Result<Turn> {
        match self {
            Teacher::Record => {
                let mut turn = Turn::of(game);
                turn.policy[Inputs::index(game.size(), played)] = 1.0;
                Ok(turn)
            }
            Teacher::Search(bot) => {
                let mut request = Request::default();
                request.stop = Some(stop.clone());
                let analysis = bot.search(game, &request);
                Ok(Turn { end: Some(End::expected(game, &analysis)), ..searched(game, &analysis) })
            }
            Teacher::Engine { host, tuition, analyser } => host
                .opinion(game, analyser.expect("a game has begun"), tuition.time)
                .map_err(failed),
        }
    }
}
