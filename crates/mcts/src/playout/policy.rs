//! Playouts by a policy, one at a time on the scalar board.

use std::hint::select_unpredictable;
use std::ops::Deref;

use super::{MOVES_PER_POINT, Playout};
use crate::position::{Cell, Grid, Position, Spot};
use crate::random::Dice;

/// Chooses the moves of playouts. Give one to
/// [`Config::with_playout_policy`](crate::Config::with_playout_policy).
///
/// A playout ends after two passes, or three moves for each point of the board. Its count knows no
/// dead stones and no territory wider than a point, so pass only when no sensible move is left.
pub trait PlayoutPolicy: Send {
    /// Whether each move is checked, so that an illegal one is a panic and not a corrupt board.
    const CHECKED: bool = true;

    /// A playout begins here.
    fn begin(&mut self, _position: &Position) {}

    /// A legal move for the side to move, or [`Spot::PASS`].
    fn choose(&mut self, view: &mut View, dice: &mut Dice) -> Spot;
}

/// A playout's [`Position`], to look at and draw moves from.
pub struct View<'a>(pub(super) &'a mut Position);

impl Deref for View<'_> {
    type Target = Position;

    #[inline(always)]
    fn deref(&self) -> &Position {
        self.0
    }
}

impl View<'_> {
    /// A uniform draw from the legal moves that fill no own eye and that `accept` takes, or the
    /// pass if there is none.
    #[inline]
    pub fn any_move(&self, dice: &mut Dice, mut accept: impl FnMut(Spot) -> bool) -> Spot {
        const DRAWS: usize = 8;
        for _ in 0..DRAWS {
            let drawn = dice.pick(self.empties());
            if let Some(spot) = drawn.filter(|&spot| self.is_move(spot) && accept(spot)) {
                return spot;
            }
        }
        let moves = self.moves().filter(|&spot| accept(spot)).zip(1..);
        moves.fold(Spot::PASS, |kept, (spot, seen)| if dice.below(seen) == 0 { spot } else { kept })
    }
}

/// Plays the position out, in place.
#[inline(always)]
pub(crate) fn play_out<P: PlayoutPolicy>(
    policy: &mut P,
    position: &mut Position,
    dice: &mut Dice,
) -> Playout {
    let (mut first, mut moves, mut passes) = (Grid::filled(Cell::Empty), 0, 0);
    let limit = (MOVES_PER_POINT * position.size().points()) as u32;
    policy.begin(position);
    while passes < 2 && moves < limit {
        let spot = policy.choose(&mut View(position), dice);
        assert!(!P::CHECKED || position.can_play(spot), "the playout policy chose an illegal move");
        passes = if spot == Spot::NONE { passes + 1 } else { 0 };
        first[spot] = select_unpredictable(
            first[spot] == Cell::Empty,
            Cell::of(position.to_play()),
            first[spot],
        );
        position.play(spot);
        moves += 1;
    }
    Playout { lead: position.area_lead(), moves, first: first.stones(position.size()) }
}
