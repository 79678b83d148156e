//! How a `rank` player is made weaker: it cannot tell good moves from nearly good ones.
//!
//! So it makes small mistakes all the time, and never misses what the network finds plain. Noise or a
//! temperature would give a strong player that now and then plays anywhere.

use crate::position::Spot;
use crate::random::Dice;

/// Gives the best move's weight to all that are within `blur` of it, and puts those in a random order.
/// Moves near the `last` one tend to come first, as weak players follow their opponent around.
pub(super) fn blur(moves: &mut [(Spot, f32)], blur: f32, last: Spot, dice: &mut Dice) {
    let Some(&(best, top)) = moves.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    if blur == 0.0 || best == Spot::PASS {
        return;
    }
    for (spot, weight) in moves.iter_mut().filter(|it| it.0 != Spot::PASS && it.1 >= top - blur) {
        let nearness = last.to_move().point().map_or(0.0, |last| {
            let point = spot.point();
            let square =
                last.col().abs_diff(point.col()).pow(2) + last.row().abs_diff(point.row()).pow(2);
            -libm::logf(square as f32 + 8.0)
        });
        // Enough to order them, and too little to move a search.
        *weight = top + 0.01 * (10.0 + nearness + dice.gumbel());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn any_move_within_the_blur_may_come_first_and_no_other() {
        let spot = |text: &str| Spot::of_move(text.parse().unwrap());
        let moves = [("C3", 0.0), ("D4", -0.9), ("Q16", -0.5), ("K10", -1.1), ("pass", -0.1)];
        let (mut dice, mut first) = (Random::new(1).branch(1), [0; 5]);
        for _ in 0..2000 {
            let mut moves = moves.map(|(text, weight)| (spot(text), weight));
            blur(&mut moves, 1.0, spot("C4"), &mut dice);
            first[(0..5).max_by(|&a, &b| moves[a].1.total_cmp(&moves[b].1)).unwrap()] += 1;
        }
        let [best, as_near, far, outside, pass] = first;
        assert!(best > 850 && as_near > 850 && (10..60).contains(&far), "{first:?}");
        assert_eq!([outside, pass], [0, 0]);
    }
}
