//! Counting a game that was played on, after a dispute over dead stones.

use oteai_core::{Bitset, Color, Game, Score, score};

/// Counts `finished`, whose players first passed at `disputed`.
///
/// Under area rules, capturing dead stones costs nothing, and the last position is counted. Under
/// territory rules each such move would cost a point. So there the extra moves only show what was
/// dead: a chain was, if most of its points ended as the opponent's. The first position is counted.
pub(super) fn after_playing_on(disputed: &Game, finished: &Game, dead: Bitset) -> Score {
    let last = score::count(finished, dead);
    if !finished.rules().counts_territory() {
        return last;
    }
    let living = finished.board().without(dead);
    let reach =
        Color::BOTH.map(|color| living.stones(color).flood(living.stones(color) | living.empty()));
    let was_dead = Color::BOTH.into_iter().flat_map(|color| {
        let lost = reach[color.opponent().index()] - reach[color.index()];
        let chains = disputed.board().stones(color).components();
        chains.filter(move |&chain| 2 * (chain & lost).len() > chain.len())
    });
    score::count(disputed, was_dead.fold(Bitset::EMPTY, |all, chain| all | chain))
}
