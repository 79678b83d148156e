//! Playouts that know tactics and shape, one at a time on the scalar board.
//!
//! Each rule is a file with one function, which proposes a move or declines. A new rule is one more
//! file and one line in `rules!`.

#[cfg(test)]
mod tests;

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::{MOVES_PER_POINT, Playout, Playouts};
use crate::knowledge::{Tables, Weights};
use crate::params::Settings;
use crate::position::{Cell, Grid, Position, Spot};
use crate::random::Dice;

macro_rules! rules {
    (answers: [$($answer:ident,)+], others: [$($other:ident,)+],) => {
        $(mod $answer;)+
        $(mod $other;)+

        impl Rules {
            /// A legal move for the side to move, or `Spot::NONE` to pass.
            #[inline(always)]
            pub(crate) fn choose(&self, position: &mut Position, dice: &mut Dice) -> Spot {
                if position.last() != Spot::NONE {
                    $(if let Some(spot) = $answer::propose(self, position, dice) {
                        return spot;
                    })+
                }
                $(if let Some(spot) = $other::propose(self, position, dice) {
                    return spot;
                })+
                Spot::NONE
            }
        }
    };
}

// They are asked in this order. Answers to the last move are not asked after a pass.
rules! {
    answers: [
        atari,
        nakade,
        two_liberties,
        shape,
    ],
    others: [
        elsewhere,
    ],
}

/// The settings and weights of the rules.
pub(crate) struct Rules {
    settings: Settings,
    tables: Arc<Tables>,
    /// By level: an answer's weight, and the chance of accepting a move elsewhere.
    answer_weights: [u32; 256],
    acceptance: [f32; 256],
}

impl Rules {
    pub(crate) fn new(settings: &Settings, weights: &Weights) -> Rules {
        Rules {
            settings: settings.clone(),
            tables: weights.tables(),
            answer_weights: Tables::weights(settings.shape_power)
                .map(|weight| shape::scaled(weight * settings.shape)),
            acceptance: Tables::weights(settings.elsewhere_power),
        }
    }

    /// Plays the position out, in place.
    #[inline(always)]
    pub(crate) fn play_out(&self, position: &mut Position, dice: &mut Dice) -> Playout {
        let (mut first, mut moves, mut passes) = (Grid::filled(Cell::Empty), 0, 0);
        let limit = (MOVES_PER_POINT * position.size().points()) as u32;
        while passes < 2 && moves < limit {
            let spot = self.choose(position, dice);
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
}

pub(super) struct PatternPlayouts {
    rules: Rules,
    result: Playout,
}

impl PatternPlayouts {
    pub(super) fn new(settings: &Settings, weights: &Weights) -> PatternPlayouts {
        PatternPlayouts { rules: Rules::new(settings, weights), result: Playout::default() }
    }
}

impl Playouts for PatternPlayouts {
    fn depth(&self) -> usize {
        1
    }

    fn submit(&mut self, position: &mut Position, seed: u64) {
        self.result = crate::kernel::fastest(
            #[inline(always)]
            || self.rules.play_out(position, &mut Dice::new(seed)),
        );
    }

    fn collect(&mut self) -> Playout {
        self.result
    }
}
