//! The player under test, with one seed.

use std::sync::{Arc, atomic::AtomicBool};
use std::time::Duration;

use oteai_core::{Action, Ban, Bitset, Color, Game, score};
use oteai_gtp::{Console, Failure, Terms};
use oteai_mcts::{Request, ownership};

use crate::game::{Fault, Player, Start};
use crate::player::PlayerSpec;
use crate::{Error, Result};

/// An answer, or else what the player did in its place, such as `exited with status 1`.
pub(super) type Answer<T> = Result<Result<T, String>>;

pub(super) struct Sitter {
    pub(super) spec: PlayerSpec,
    /// Without one, an engine that is sent a script keeps its own.
    pub(super) seed: Option<u64>,
    timeout: Duration,
    stop: Arc<AtomicBool>,
    player: Box<dyn Player>,
}

impl Sitter {
    pub(super) fn new(spec: &PlayerSpec, timeout: Duration, stop: &Arc<AtomicBool>) -> Sitter {
        Sitter { spec: spec.clone(), seed: None, timeout, stop: stop.clone(), player: spec.build() }
    }

    /// Each question is a new game to the player, so that no answer depends on those before it.
    fn ask<T>(
        &mut self,
        game: &Game,
        question: impl FnOnce(&mut dyn Player) -> Result<T, Fault>,
    ) -> Answer<T> {
        let start = Start::casual(game.to_play(), self.seed.unwrap_or(1), game.handicap());
        let start = Start { timeout: self.timeout, stop: self.stop.clone(), ..start };
        let started = self.player.start(&Game::new(game.size(), game.rules(), game.komi()), &start);
        let answer = started.and_then(|()| question(&mut *self.player));
        self.player.finish();
        Error::if_stopped(&self.stop)?;
        match start.trouble.get() {
            Some(trouble) => Err(Error::failed(format!("player `{}` {trouble}", self.spec.name()))),
            None => Ok(answer.map_err(|it| it.detail)),
        }
    }

    /// Whether it can be kept `within` some points.
    pub(super) fn heeds_bans(&self) -> bool {
        self.spec.recipe().config().is_some()
    }

    /// Its move. If `must_play`, it may not pass either.
    pub(super) fn choose(
        &mut self,
        game: &Game,
        within: Option<Bitset>,
        must_play: bool,
    ) -> Answer<Action> {
        let mut request = Request::default();
        request.stop = Some(self.stop.clone());
        if let Some(within) = within {
            let (points, depth) =
                (game.size().area() - within, if must_play { 1 } else { usize::MAX });
            request.bans =
                Color::BOTH.map(|color| Ban { color, points, pass: must_play, depth }).into();
        }
        self.ask(game, |player| Ok(player.choose(game, &request)?.action))
    }

    /// Its count of the game, as `final_score` gives it.
    pub(super) fn count(&mut self, game: &Game) -> Answer<String> {
        let count = |dead: Option<Bitset>| match dead.filter(|_| game.rules().removes_dead_stones())
        {
            Some(dead) => score::count(game, dead),
            None => ownership::count(game),
        };
        self.ask(game, |player| Ok(count(player.dead_stones(game)?).outcome().to_string()))
    }

    /// A new process of its engine, if it is one.
    pub(super) fn console(&self) -> Result<Option<Console>> {
        let Some(program) = self.spec.recipe().program() else { return Ok(None) };
        let terms = Terms { timeout: self.timeout, stop: self.stop.clone(), ..Terms::default() };
        let opened = Console::open(program, &terms).and_then(|mut console| {
            self.seed.map_or(Ok(()), |seed| console.seed(seed)).map(|()| console)
        });
        Error::if_stopped(&self.stop)?;
        let failed =
            |it: Failure| Error::input(format!("player `{}` {}", self.spec.name(), it.detail));
        opened.map(Some).map_err(failed)
    }

    /// What a console's engine said, unless the wait was interrupted.
    pub(super) fn heard<T>(&self, answer: Result<T, Failure>) -> Answer<T> {
        Error::if_stopped(&self.stop).map(|()| answer.map_err(|it| it.detail))
    }
}
