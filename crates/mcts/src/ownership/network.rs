//! Ownership as a network sees it.

use oteai_core::{Color, Game, Komi, Rules};

use super::shares::Shares;
use super::{Ownership, verdict};
use crate::eval::{Evaluator, look};

const SYMMETRIES: u64 = 8;

/// The mean of the network's views of the stones, with either side to move.
pub(crate) fn judge(game: &Game, network: &mut dyn Evaluator) -> Ownership {
    let board = game.board();
    let outcomes = Color::BOTH.map(|first| {
        let mut game = Game::from_position(*board, first, Rules::Chinese, Komi::ZERO);
        // A side that is far ahead gives up stones that it could save, so make the game close.
        for _ in 0..2 {
            let lead = 2.0 * look(network, &game, 0).score;
            let limit = 2 * board.size().points() as i32;
            game.set_komi(Komi::from_half_points(
                (game.komi().half_points() + lead as i32).clamp(-limit, limit),
            ));
        }
        let mut mean = vec![0.0; board.size().points()];
        for way in 0..SYMMETRIES {
            let shares = look(network, &game, way << 32).ownership;
            mean.iter_mut()
                .zip(shares)
                .for_each(|(mean, share)| *mean += share / SYMMETRIES as f32);
        }
        Shares::listed(board.size(), &mean)
    });
    let shares = outcomes[game.to_play().index()].clone();
    let mut ownership = Ownership { dead: shares.lost_stones(board, board.occupied()), shares };
    if !ownership.spare_if_unfinished(board) {
        let doubtful = outcomes[0].doubtful_stones(board)
            | outcomes[1].doubtful_stones(board)
            | (outcomes[0].lost_stones(board, board.occupied())
                ^ outcomes[1].lost_stones(board, board.occupied()));
        ownership.dead = verdict::decide(board, ownership.dead, &[(doubtful, outcomes)]);
    }
    ownership
}
