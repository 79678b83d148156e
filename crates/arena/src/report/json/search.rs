//! What a search found in one position.

use oteai_core::{Game, Move};
use oteai_mcts::{self as mcts, Action, Inputs};
use oteai_stats::rounded;

objects! {
    /// The figures are those of the player to move.
    SearchResult(game: &Game, found: &mcts::Analysis, answer: &str, svg: String)
        let points = (0..game.size().points()).filter_map(|at| Inputs::move_at(game.size(), at)?.point());
        let share = |point| rounded(found.ownership.share(game.to_play(), point).into(), 4);
    {
        answer: String = answer.to_owned(),
        to_play: String = game.to_play().letter().to_string(),
        best: String = found.move_if_playing_on.to_string(),
        resigns: bool = found.decision.action == Action::Resign,
        visits: u64 = found.decision.playouts,
        win_rate: f64 = rounded(found.win_rate, 4),
        score: f64 = rounded(found.score, 2),
        moves: Vec<Candidate> = found.moves.iter().map(Candidate::of).collect(),
        ownership: Vec<Vec<f64>> =
            Vec::from_iter(points.map(share)).chunks(game.size().get()).map(<[_]>::to_vec).collect(),
        svg: String = svg,
    }

    /// One that has no visits has the position's own value and win rate.
    Candidate(found: &mcts::Candidate) {
        r#move: String = found.mv.to_string(),
        visits: u64 = found.visits,
        prior: f64 = rounded(found.prior, 6),
        policy: f64 = rounded(found.policy, 6),
        value: f64 = rounded(found.value, 4),
        win_rate: f64 = rounded(found.win_rate, 4),
        score: Option<f64> = found.score.map(|it| rounded(it, 2)),
        line: Vec<String> = found.pv.iter().map(Move::to_string).collect(),
    }
}
