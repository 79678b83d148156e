//! Groups that live in seki.

use crate::{Bitset, Board, Color};

/// The stones and eyes of the groups in seki, on a board with no dead stones.
///
/// A group that lives without two eyes is in seki if it shares a liberty with an enemy group of
/// the same kind. Stones joined through neutral points count as one group, so that neutral points
/// left unfilled put nothing in seki.
pub fn seki(board: &Board) -> Bitset {
    let territory = Color::BOTH.map(|color| board.enclosed(color));
    let neutral = board.empty() - territory[0] - territory[1];
    let short_of_eyes = Color::BOTH.map(|color| {
        let (stones, territory) = (board.stones(color), territory[color.index()]);
        let groups = neutral.flood(stones | territory | neutral).components();
        let eyes_of = |group: Bitset| -> usize {
            (group & territory).components().map(|space| eyes_in(board, color, space)).sum()
        };
        groups.filter(|&group| eyes_of(group) < 2).fold(Bitset::EMPTY, |all, group| all | group)
    });
    // Stones with room around them have no eyes yet, which is another matter.
    let open = (neutral - board.occupied().adjacent()).components().filter(|room| room.len() > 1);
    let [black, white] = short_of_eyes;
    let shared = open.fold(black & white, |shared, room| shared - room.flood(black | white));
    (shared.flood(short_of_eyes[0]) | shared.flood(short_of_eyes[1])) - neutral
}

/// How many eyes an enclosed space is good for.
fn eyes_in(board: &Board, color: Color, space: Bitset) -> usize {
    match (space.len(), space.first()) {
        (1, Some(point)) => {
            let diagonals = || board.size().diagonals(point);
            let enemies = diagonals().filter(|&next| board.get(next) == Some(color.opponent()));
            let is_false = enemies.count() + usize::from(diagonals().count() < 4) >= 2;
            usize::from(!is_false)
        }
        (..=3, _) => 1,
        _ => 2,
    }
}
