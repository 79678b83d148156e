//! A built-in search as it plays itself: it explores, and writes its searches down.

use std::sync::{Arc, Mutex, PoisonError};

use oteai_core::{Bitset, Game, Move, Point};
use oteai_mcts::{Action, Analysis, Bot, Config, Decision, Inputs, Queue, Request};

use super::PlayerSpec;
use crate::common::seeds::share_of;
use crate::game::notebook::Notebook;
use crate::game::positions::{End, Turn};
use crate::game::{Choosing, Fault, Player, Start};

/// How a self-play game's searches are mixed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mix {
    /// The share of the moves that get the whole budget, and become training data.
    pub(crate) full_share: f64,
    /// The share of the budget that the others get.
    pub(crate) quick_budget: f64,
}

pub(crate) struct Lessons {
    pub(super) player: PlayerSpec,
    pub(super) config: Config,
    pub(super) mix: Mix,
}

impl Lessons {
    pub(super) fn build(&self) -> Box<dyn Player> {
        let bot = Bot::new(self.config.clone(), 0);
        Box::new(Student { bot, mix: self.mix, seed: 0, notebook: Arc::default() })
    }
}

struct Student {
    bot: Bot,
    mix: Mix,
    seed: u64,
    notebook: Arc<Mutex<Notebook>>,
}

impl Student {
    /// The referee's request, for a full search or a quick one.
    fn request(&self, game: &Game, request: &Request) -> Request {
        let is_full = share_of(self.seed, game.moves().len() as u64) < self.mix.full_share;
        let mut request = request.clone();
        request.share_of_budget = (!is_full).then_some(self.mix.quick_budget);
        request
    }

    fn write_down(&self, game: &Game, request: &Request, analysis: &Analysis) -> Decision {
        let mut notebook = self.notebook.lock().unwrap_or_else(PoisonError::into_inner);
        notebook.turns.extend(request.share_of_budget.is_none().then(|| searched(game, analysis)));
        let mut decision = analysis.decision;
        if decision.action == Action::Resign {
            notebook.gave_up.get_or_insert(game.to_play());
            notebook.expected = Some(End::expected(game, analysis));
            if !notebook.may_resign {
                decision.action = Action::Move(analysis.move_if_playing_on);
            }
        }
        decision
    }
}

impl Player for Student {
    fn start(&mut self, game: &Game, start: &Start) -> Result<(), Fault> {
        (self.seed, self.notebook) = (start.seed, start.notebook.clone().unwrap_or_default());
        self.bot.start(game, start)
    }

    fn place_handicap(&mut self, game: &Game, stones: u32) -> Result<Option<Vec<Point>>, Fault> {
        Player::place_handicap(&mut self.bot, game, stones)
    }

    fn choose(&mut self, game: &Game, request: &Request) -> Result<Decision, Fault> {
        let request = self.request(game, request);
        let analysis = self.bot.search(game, &request);
        Ok(self.write_down(game, &request, &analysis))
    }

    fn config(&self) -> Option<&Config> {
        Some(self.bot.config())
    }

    fn choose_in<'a>(
        &'a mut self,
        queue: &'a Queue,
        game: &'a Game,
        request: &'a Request,
    ) -> Choosing<'a> {
        Box::pin(async {
            let request = self.request(game, request);
            let analysis = self.bot.search_in(queue, game, &request).await;
            Ok(self.write_down(game, &request, &analysis))
        })
    }

    fn dead_stones(&mut self, game: &Game) -> Result<Option<Bitset>, Fault> {
        Ok(self.bot.dead_stones(game))
    }

    fn cpu_seconds(&mut self) -> Option<f64> {
        self.bot.cpu_seconds()
    }
}

/// A position, with what a search found in it.
pub(crate) fn searched(game: &Game, analysis: &Analysis) -> Turn {
    let mut turn = Turn { value: 2.0 * analysis.win_rate as f32 - 1.0, ..Turn::of(game) };
    for candidate in &analysis.moves {
        turn.policy[Inputs::index(game.size(), candidate.mv)] = candidate.policy as f32;
    }
    let played = analysis.move_if_playing_on;
    if played != Move::Pass && analysis.moves.first().is_some_and(|it| it.mv == Move::Pass) {
        // The pass was overruled, so no result will speak against it. Taught to a young network, it
        // would gain visits from its prior and prior from its visits, until one side did nothing else.
        let pass = std::mem::take(&mut turn.policy[Inputs::index(game.size(), Move::Pass)]);
        turn.policy[Inputs::index(game.size(), played)] += pass;
    }
    turn
}

#[cfg(test)]
mod tests {
    use oteai_core::{Komi, Rules, Size};
    use oteai_mcts::Kind;

    use super::*;

    #[test]
    fn a_pass_is_taught_only_if_it_is_played() {
        let game = Game::new(Size::new(5).unwrap(), Rules::Chinese, Komi::ZERO);
        let mut analysis = Bot::new(Config::new(Kind::Mcts), 1).search(&game, &Request::default());
        analysis.moves.truncate(2);
        let other = analysis.moves[1].mv;
        (analysis.moves[0].mv, analysis.moves[0].policy) = (Move::Pass, 0.75);
        analysis.moves[1].policy = 0.25;
        for (played, shares) in [(Move::Pass, [0.75, 0.25]), (other, [0.0, 1.0])] {
            analysis.move_if_playing_on = played;
            let policy = searched(&game, &analysis).policy;
            assert_eq!(
                [Move::Pass, other].map(|it| policy[Inputs::index(game.size(), it)]),
                shares
            );
        }
    }
}
