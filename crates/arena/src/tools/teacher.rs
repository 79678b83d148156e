//! Whoever gives an opinion of recorded positions.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, atomic::AtomicBool, atomic::Ordering::Relaxed};
use std::time::Duration;

use oteai_core::{Game, Move};
use oteai_gtp::{Analyser, Appraisal, Host, Opinion, Terms, wire::reading_order};
use oteai_mcts::{Analysis, Bot, Inputs, Kind, Request};

use crate::game::positions::{End, Turn};
use crate::player::student::searched;
use crate::player::{Launch, PlayerSpec};
use crate::{Error, Result, Span};

/// Who is asked, and how.
#[derive(Clone, Debug)]
pub(crate) struct Tuition {
    pub(crate) player: PlayerSpec,
    pub(crate) analyser: Option<Analyser>,
    pub(crate) time: Duration,
}

impl Tuition {
    /// `flag` is the one that gave the spec.
    pub(crate) fn new(
        spec: &str,
        flag: &str,
        analyser: Option<Analyser>,
        time: Span,
    ) -> Result<Tuition> {
        let player = spec.parse().map_err(|error: Error| error.at(flag))?;
        Ok(Tuition { player, analyser, time: time.0.max(Duration::from_millis(10)) })
    }
}

pub(super) enum Teacher {
    /// The move that was played.
    Record,
    Search(Box<Bot>),
    Engine {
        host: Box<Host>,
        time: Duration,
        /// The commands that would do; once a game has begun, only the one that it knows.
        commands: Vec<Analyser>,
    },
}

impl Teacher {
    /// For [`turn`](Self::turn).
    pub(super) fn for_data(tuition: Option<&Tuition>) -> Result<Teacher> {
        let Some(tuition) = tuition else { return Ok(Teacher::Record) };
        Teacher::new(tuition, &Analyser::ALL).map_err(|error| error.at("--teacher"))
    }

    /// For [`appraise`](Self::appraise).
    pub(super) fn for_review(tuition: &Tuition) -> Result<Teacher> {
        Teacher::new(tuition, &Analyser::SEARCHES).map_err(|error| error.at("--with"))
    }

    fn new(tuition: &Tuition, commands: &[Analyser]) -> Result<Teacher> {
        let player = &tuition.player;
        player.refuse_placeholders()?;
        if let Some(host) = player.recipe().host(&Launch::default()) {
            let commands = tuition.analyser.map_or(commands.to_vec(), |wanted| vec![wanted]);
            return Ok(Teacher::Engine { host: Box::new(host), time: tuition.time, commands });
        }
        let config =
            player.recipe().config().filter(|it| matches!(it.kind(), Kind::Mcts | Kind::Net));
        let mut config = config.cloned().ok_or_else(|| {
            Error::input(format!(
                "`{}` does not search, and so has no opinion of a position",
                player.name()
            ))
            .hint("use `mcts`, `net` or a GTP engine that analyses")
        })?;
        config.set("stop_early", "false").expect("every search has it");
        Ok(Teacher::Search(Box::new(Bot::new(config, 0))))
    }

    pub(super) fn begin(&mut self, game: &Game, seed: u64, stop: &Arc<AtomicBool>) -> Result<()> {
        match self {
            Teacher::Record => {}
            Teacher::Search(bot) => bot.reset(seed),
            Teacher::Engine { host, commands, .. } => {
                let terms = Terms {
                    seed,
                    handicap: game.handicap(),
                    stop: stop.clone(),
                    ..Terms::default()
                };
                host.start(game, terms).map_err(Error::failed)?;
                *commands = vec![host.analyser(game, commands).map_err(Error::failed)?];
            }
        }
        Ok(())
    }

    /// It spends this `share` of its budget, which is at most 1.
    pub(super) fn appraise(
        &mut self,
        game: &Game,
        share: f64,
        stop: &Arc<AtomicBool>,
    ) -> Result<Appraisal> {
        match self {
            Teacher::Record => unreachable!("a review has a judge"),
            Teacher::Search(bot) => Ok(appraisal(game, search(bot, game, share, stop))),
            Teacher::Engine { host, time, commands } => {
                host.appraise(game, commands[0], time.mul_f64(share)).map_err(Error::failed)
            }
        }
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
                let analysis = search(bot, game, 1.0, stop);
                Ok(Turn { end: Some(End::expected(game, &analysis)), ..searched(game, &analysis) })
            }
            Teacher::Engine { host, time, commands } => {
                let opinion = host.opinion(game, commands[0], *time);
                let Opinion { policy, value, score, ownership, .. } =
                    opinion.map_err(Error::failed)?;
                let end = |(score, ownership)| End { score, ownership, is_counted: false };
                Ok(Turn { policy, value, end: score.zip(ownership).map(end), ..Turn::of(game) })
            }
        }
    }
}

fn search(bot: &mut Bot, game: &Game, share: f64, stop: &Arc<AtomicBool>) -> Analysis {
    let mut request = Request::default();
    (request.stop, request.share_of_budget) = (Some(stop.clone()), Some(share));
    bot.search(game, &request)
}

fn appraisal(
    game: &Game,
    Analysis { moves, win_rate, score, ownership, .. }: Analysis,
) -> Appraisal {
    let of = |win_rate, score, line: &[Move]| Appraisal {
        win_rate,
        score,
        line: line.to_vec(),
        ownership: None,
        others: Vec::new(),
    };
    let others = moves[1..].iter().take(Appraisal::OTHERS).filter(|it| it.visits > 1);
    let points = reading_order(game.size()).filter_map(Move::point);
    Appraisal {
        ownership: Some(points.map(|it| ownership.share(game.to_play(), it)).collect()),
        others: others.map(|it| of(it.win_rate, it.score, &it.pv)).collect(),
        ..of(win_rate, Some(score), &moves[0].pv)
    }
}

/// Gives each teacher a thread, and shares out the jobs. The first failure stops the others, and is the one that is given.
pub(super) fn side_by_side<T: Send, J>(
    teachers: &mut [T],
    jobs: impl Iterator<Item = J> + Send,
    stop: &AtomicBool,
    work: impl Fn(&mut T, J) -> Result<()> + Sync,
) -> Result<()> {
    let (first, jobs) = (OnceLock::new(), Mutex::new(jobs));
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    std::thread::scope(|scope| {
        for teacher in teachers {
            scope.spawn(|| {
                if let Err(error) = std::iter::from_fn(next).try_for_each(|job| work(teacher, job))
                {
                    first.get_or_init(|| {
                        if stop.swap(true, Relaxed) { Error::interrupted() } else { error }
                    });
                }
            });
        }
    });
    first.into_inner().map_or(Ok(()), Err)
}
