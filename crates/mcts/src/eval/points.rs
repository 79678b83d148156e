//! Leads in points, and the results that they mean.

use oteai_core::{Color, Game};

use super::Evaluation;

impl Evaluation {
    /// The chance of winning at the true komi: 1, 1/2 or 0 for a playout.
    pub(crate) fn win(&self, color: Color) -> f32 {
        let black = self.black_wins.unwrap_or(outcome(self.score));
        if color == Color::Black { black } else { 1.0 - black }
    }
}

/// Black's points as this side sees them.
pub(crate) fn toward(color: Color, black_points: f32) -> f32 {
    if color == Color::Black { black_points } else { -black_points }
}

/// A win is 1, a draw 1/2 and a loss 0.
pub(crate) fn outcome(margin: f32) -> f32 {
    if margin == 0.0 { 0.5 } else { f32::from(margin > 0.0) }
}

/// The area lead at which the game is drawn.
pub(crate) fn area_komi(game: &Game) -> f32 {
    let played =
        |color: Color| (game.board().stones(color).len() as u32 + game.captured(color)) as f32;
    area_komi_after(game, || played(Color::Black) - played(Color::White), game.to_play())
}

/// The same on a game's terms, once Black has played `surplus` more stones than White.
pub(crate) fn area_komi_after(game: &Game, surplus: impl FnOnce() -> f32, to_play: Color) -> f32 {
    let komi =
        game.komi().points() as f32 + game.rules().handicap_compensation(game.handicap()) as f32;
    if !game.rules().counts_territory() {
        return komi;
    }
    // Territory is area less one point for every stone played. Of the moves to come, the side to
    // move plays as many as the other or one more.
    komi + surplus() + toward(to_play, 0.5)
}
