//! Ownership as a network sees it.

use oteai_core::{Board, Color, Game, Komi, Rules};

use super::shares::Shares;
use super::{Ownership, verdict};
use crate::eval::{Evaluator, look, look_all_ways};

/// The mean of the network's views of the stones, with either side to move.
pub(crate) fn judge(game: &Game, network: &mut dyn Evaluator) -> Ownership {
    let board = game.board();
    let views = views(board, network);
    let shares = views[game.to_play().index()].clone();
    let mut ownership = Ownership { dead: shares.lost_stones(board, board.occupied()), shares };
    if !ownership.spare_if_unfinished(board) {
        let doubtful = views[0].doubtful_stones(board)
            | views[1].doubtful_stones(board)
            | (views[0].lost_stones(board, board.occupied())
                ^ views[1].lost_stones(board, board.occupied()));
        ownership.dead = verdict::decide(board, ownership.dead, &[(doubtful, views)]);
    }
    ownership
}

/// A side that is far ahead gives up stones that it could save, so the komi makes this game close.
pub(crate) fn close_game(
    board: &Board,
    first: Color,
    rules: Rules,
    network: &mut dyn Evaluator,
) -> Game {
    let mut game = Game::from_position(*board, first, rules, Komi::ZERO);
    for _ in 0..2 {
        let lead = 2.0 * look(network, &game, 0).score;
        raise_komi(&mut game, lead as i32);
    }
    game
}

/// By these half points, as far as the board has points.
pub(crate) fn raise_komi(game: &mut Game, half_points: i32) {
    let (komi, limit) = (game.komi().half_points() + half_points, 2 * game.size().points() as i32);
    game.set_komi(Komi::from_half_points(komi.clamp(-limit, limit)));
}

/// With Black to move, and with White.
pub(crate) fn views(board: &Board, network: &mut dyn Evaluator) -> [Shares; 2] {
    Color::BOTH.map(|first| {
        let game = close_game(board, first, Rules::Chinese, network);
        let mut mean = vec![0.0; board.size().points()];
        let views = look_all_ways(network, &game);
        let ways = views.len() as f32;
        for view in views {
            mean.iter_mut().zip(view.ownership).for_each(|(mean, share)| *mean += share / ways);
        }
        Shares::listed(board.size(), &mean)
    })
}
