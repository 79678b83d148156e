//! Chains with two liberties at the last move: atari the opponent's where it would gain room, and
//! give one's own more.

use super::Rules;
use crate::position::{Cell, Position, Spot, Spots};
use crate::random::Random;

#[inline(always)]
pub(super) fn propose(rules: &Rules, position: &Position, random: &mut Random) -> Option<Spot> {
    let (last, mover) = (position.last(), position.to_play());
    let mut short = position.beside(last, Cell::of(mover), 2);
    let attackable = position.liberties(last) == 2;
    if !((attackable | (short != 0)) & random.happens(rules.settings.two_liberties)) {
        return None;
    }
    let mut moves = Spots::<8>::EMPTY;
    if attackable {
        let [a, b] = position.two_liberties(last);
        for (atari, exit) in [(a, b), (b, a)] {
            // It must take the better liberty, leave only a poor one, and not be a self-atari.
            if position.liberties_after(atari, mover.opponent()) > 2
                && position.liberties_after(exit, mover.opponent()) <= 3
                && !position.is_self_atari(atari, mover)
            {
                moves.push(atari);
            }
        }
    }
    while short != 0 {
        let stone = last.neighbours()[short.trailing_zeros() as usize % 4];
        short &= short - 1;
        for liberty in position.two_liberties(stone) {
            if position.liberties_after(liberty, mover) > 2
                && !position.is_self_atari(liberty, mover.opponent())
            {
                moves.push(liberty);
            }
        }
    }
    random.pick(&moves).filter(|&spot| position.is_legal(spot))
}
