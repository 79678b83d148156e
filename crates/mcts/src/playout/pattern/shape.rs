//! Answer on one of the eight points around the last move, by the learned weight of its 3x3 shape.

use super::PatternPolicy;
use crate::position::{Position, Spot};
use crate::random::Dice;

/// The weight of not answering.
const ELSEWHERE: u32 = 1 << 14;

/// A weight as the rule uses it. Eight of them must add up within a word.
pub(super) fn scaled(weight: f32) -> u32 {
    ((weight * ELSEWHERE as f32) as u32).min(1 << 28)
}

#[inline(always)]
pub(super) fn propose(rules: &PatternPolicy, position: &Position, dice: &mut Dice) -> Option<Spot> {
    let (last, mover) = (position.last(), position.to_play());
    let (mut running, mut total) = ([0; 8], 0);
    for (direction, surround) in position.surrounds_around(last).into_iter().enumerate() {
        total +=
            rules.answer_weights[usize::from(rules.tables.answer(surround, mover, 7 - direction))];
        running[direction] = total;
    }
    // Playing elsewhere lies past the last direction.
    let drawn = dice.below((total + ELSEWHERE) as usize) as u32;
    let spot = last.toward(running.iter().filter(|&&sum| sum <= drawn).count())?;
    ((spot != position.ko()) & !position.is_self_atari(spot, mover)).then_some(spot)
}
