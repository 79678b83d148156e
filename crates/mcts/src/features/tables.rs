//! The playouts' 3x3 weights, indexed directly by a point's surround.

use oteai_core::Color;

use super::shape::{Outline, Shape};
use super::weights::Weights;
use crate::position::{Cell, Surround};

const LEVELS_PER_UNIT: f32 = 12.0;
const LEVEL_OF_ONE: f32 = 180.0;
const CODES: usize = 1 << 16;

/// A weight is a byte, its level, so that the tables stay in cache. Level 0 is an own eye.
pub(crate) struct Tables {
    squares: Box<[[u8; CODES]; 2]>,
    /// By the mover, then the direction.
    answers: Box<[[u8; CODES]; 16]>,
}

impl Tables {
    pub(super) fn new(weights: &Weights) -> Tables {
        let mut tables = Tables {
            squares: vec![[0; CODES]; 2].try_into().expect("the length is right"),
            answers: vec![[0; CODES]; 16].try_into().expect("the length is right"),
        };
        let weight =
            |shape: Shape| weights.number(shape).map_or(0.0, |number| weights.playout[number]);
        let level = |logarithm: f32| {
            (logarithm * LEVELS_PER_UNIT + LEVEL_OF_ONE).round().clamp(1.0, 255.0) as u8
        };
        for (surround, around) in Surround::all() {
            for mover in Color::BOTH.into_iter().filter(|&mover| !Cell::make_eye(around, mover)) {
                let window = Shape::window(around, mover);
                let square = weight(Shape::new(Outline::Square, window));
                tables.squares[mover.index()][surround.index()] = level(square);
                for direction in
                    (0..8).filter(|&direction| around[direction] == Cell::of(mover.opponent()))
                {
                    let answer = weight(Shape::new(Outline::Answer, window).marked(direction, 1));
                    tables.answers[8 * mover.index() + direction][surround.index()] =
                        level(square + answer);
                }
            }
        }
        tables
    }

    /// The level of a move away from the last one. The average such move weighs 1.
    #[inline(always)]
    pub(crate) fn square(&self, surround: Surround, mover: Color) -> u8 {
        self.squares[mover.index()][surround.index()]
    }

    /// The level of a move that has the last one in `direction`. All other moves together weigh 1.
    #[inline(always)]
    pub(crate) fn answer(&self, surround: Surround, mover: Color, direction: usize) -> u8 {
        self.answers[8 * mover.index() + direction][surround.index()]
    }

    /// The weight of each level, to a power.
    pub(crate) fn weights(power: f32) -> [f32; 256] {
        std::array::from_fn(|level| match level {
            0 => 0.0,
            _ => crate::math::exp((level as f32 - LEVEL_OF_ONE) / LEVELS_PER_UNIT * power),
        })
    }
}
