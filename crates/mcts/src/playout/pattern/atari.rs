//! Capture the last move's chain, or save a chain that it put in atari.

use super::Rules;
use crate::position::{Cell, Position, Spot, Spots};
use crate::random::Random;

#[inline(always)]
pub(super) fn propose(rules: &Rules, position: &Position, random: &mut Random) -> Option<Spot> {
    let (last, mover) = (position.last(), position.to_play());
    let mut endangered = position.beside(last, Cell::of(mover), 1);
    let capturable = position.liberties(last) == 1;
    if !capturable & (endangered == 0) {
        return None;
    }
    let mut moves = Spots::<8>::EMPTY;
    if capturable
        && position.last_liberty(last) != position.ko()
        && random.happens(rules.settings.capture)
    {
        moves.push(position.last_liberty(last));
    }
    while endangered != 0 {
        let stone = last.neighbours()[endangered.trailing_zeros() as usize % 4];
        endangered &= endangered - 1;
        if !random.happens(rules.settings.escape) {
            continue;
        }
        let captures = position.counter_captures(stone, mover.opponent());
        captures.iter().for_each(|&capture| moves.push(capture));
        let exit = position.last_liberty(stone);
        let escapes = captures.is_empty()
            && match position.liberties_after(exit, mover) {
                0 | 1 => false,
                2 => {
                    !(random.happens(rules.settings.ladder)
                        && position.extension_fails(stone, mover))
                }
                _ => true,
            };
        if escapes && position.is_legal(exit) {
            moves.push(exit);
        }
    }
    random.pick(&moves)
}
