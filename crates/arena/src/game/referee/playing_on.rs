//! Getting a move from a player who would resign, so that the game is decided on the board.
//!
//! The moves must be its own. Another player in its place wins back far fewer of its lost games.

use oteai_core::{Color, Game, Komi};
use oteai_mcts::{Action, Decision, Request};

use super::seat::Seat;
use super::stopwatch::Stopwatch;
use crate::game::Fault;
use crate::game::positions::toward;

/// The points that a player is told it has in hand at each asking, as shares of the board. Many resign only after
/// several bad searches in a row, and so give a move when they are just asked again.
const GIFTS: [f32; 7] = [0.0, 0.0, 0.025, 0.05, 0.1, 0.2, 0.4];

pub(super) struct PlayingOn {
    pub(super) color: Color,
    /// The place in `GIFTS` at which it last gave a move.
    gift: usize,
    /// The number of the move at which it first resigned.
    resigned_at: Option<usize>,
}

impl PlayingOn {
    pub(super) fn new(color: Color) -> PlayingOn {
        PlayingOn { color, gift: 0, resigned_at: None }
    }

    /// Asks with ever kinder komis until the player moves. Each turn begins with a smaller gift than
    /// the last, or a player who has caught up would play as if it were ahead.
    pub(super) async fn choose(
        &mut self,
        seat: &mut Seat<'_>,
        game: &Game,
        request: &Request,
        stopwatch: &mut Stopwatch,
    ) -> Result<Decision, Fault> {
        let mut request = request.clone();
        request.plays_on = true;
        for (gift, share) in GIFTS.into_iter().enumerate().skip(self.gift.saturating_sub(1)) {
            let points = (toward(self.color) * share * game.size().points() as f32).round() as i32;
            let kinder = (points != 0).then(|| {
                let mut kinder = game.clone();
                kinder.set_komi(Komi::from_half_points(game.komi().half_points() - 2 * points));
                kinder
            });
            match seat.choose(kinder.as_ref().unwrap_or(game), &mut request, stopwatch).await {
                Ok(Decision { action: Action::Resign, .. }) => {
                    self.resigned_at.get_or_insert(game.moves().len() + 1);
                }
                Ok(mut decision) => {
                    if kinder.is_some() {
                        (decision.win_rate, decision.score) = (None, None);
                    }
                    self.gift = gift;
                    return Ok(decision);
                }
                // It could not know that it would be asked again, or with what komi.
                Err(_) if self.resigned_at.is_some() => break,
                Err(fault) => return Err(fault),
            }
        }
        Ok(Action::Resign.into())
    }

    /// What a game's record says of it, if the player resigned.
    pub(super) fn note(&self, player: &str) -> Option<String> {
        self.resigned_at
            .map(|at| format!("{player} resigned at move {at} and was asked to play on"))
    }
}
