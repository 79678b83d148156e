//! Answer on one of the eight points around the last move, by the learned weight of its 3x3 shape.

use super::Rules;
use crate::position::{Cell, Position, Spot};
use crate::random::Random;

#[inline(always)]
pub(super) fn propose(rules: &Rules, position: &Position, random: &mut Random) -> Option<Spot> {
    let (around, mover) = (position.last().around(), position.to_play());
    let (mut running, mut total) = ([0.0; 8], 0.0);
    for (direction, spot) in around.into_iter().enumerate() {
        let level = rules.tables.answer(position.surround(spot), mover, 7 - direction);
        total +=
            rules.answer_weights[usize::from(level * u8::from(position.cell(spot) == Cell::Empty))];
        running[direction] = total;
    }
    // Playing elsewhere weighs 1, and lies past the last direction.
    let drawn = random.fraction() * (total + 1.0);
    let &spot = around.get(running.iter().filter(|&&sum| sum <= drawn).count())?;
    let safe = position.is_plainly_safe(spot, mover)
        || (spot != position.ko() && position.liberties_after(spot, mover) > 1);
    safe.then_some(spot)
}
