//! A weight for every feature, and the priors that follow from them.

use std::sync::{Arc, OnceLock};

use oteai_core::Size;

use super::extractor::{Extractor, FIRST_SHAPE};
use super::shape::{Outline, Shape, ShapeIndex};
use super::tables::Tables;
use crate::position::{Position, Spot};

/// Move weights for priors and playouts. `Display` writes a weights file and `FromStr` reads one.
pub struct Weights {
    pub(super) shapes: Vec<Shape>,
    index: ShapeIndex,
    /// Logarithms, by feature number. Playouts use only those of squares and answers.
    pub(super) prior: Vec<f32>,
    pub(super) playout: Vec<f32>,
    tables: OnceLock<Arc<Tables>>,
}

static BUILT_IN: [&str; 2] =
    [include_str!("../../small.weights"), include_str!("../../large.weights")];

/// Small boards have weights and a network for priors of their own.
pub(crate) fn built_in_set(size: Size) -> usize {
    usize::from(size.get() > 10)
}

impl Weights {
    /// Every weight starts at zero.
    pub(super) fn new(shapes: Vec<Shape>) -> Weights {
        let zeros = vec![0.0; FIRST_SHAPE + shapes.len()];
        Weights {
            index: ShapeIndex::new(&shapes),
            shapes,
            prior: zeros.clone(),
            playout: zeros,
            tables: OnceLock::new(),
        }
    }

    /// The built-in weights for a board, as a weights file holds them. Small boards have a set of
    /// their own: each set loses on the other's boards.
    pub fn built_in_text(size: Size) -> &'static str {
        BUILT_IN[built_in_set(size)]
    }

    pub(crate) fn built_in(size: Size) -> &'static Weights {
        static READ: [OnceLock<Weights>; 2] = [const { OnceLock::new() }; 2];
        READ[built_in_set(size)].get_or_init(|| {
            Weights::built_in_text(size).parse().expect("the built-in weights are valid")
        })
    }

    pub(crate) fn tables(&self) -> Arc<Tables> {
        Arc::clone(self.tables.get_or_init(|| Arc::new(Tables::new(self))))
    }

    #[inline(always)]
    pub(super) fn number(&self, shape: Shape) -> Option<usize> {
        Some(FIRST_SHAPE + self.index.find(shape)?)
    }

    /// Gives the number of each feature of a move, and whether the playouts' model has it too.
    #[inline(always)]
    pub(super) fn features(
        &self,
        extractor: &Extractor,
        spot: Spot,
        mut add: impl FnMut(usize, bool),
    ) {
        extractor.place(spot).into_iter().for_each(|number| add(number, false));
        // The playouts have rules for tactics. Their model still fits these features, so that the
        // credit for a capture does not go to the shape it happens to make.
        extractor.tactics(spot, |number| add(number, true));
        let window = extractor.window(spot);
        let small = [
            (Some(Shape::new(Outline::Square, window)), true),
            (extractor.answer(spot, window), true),
            (extractor.contact(spot, window), false),
        ];
        for (shape, in_playouts) in small {
            if let Some(number) = shape.and_then(|shape| self.number(shape)) {
                add(number, in_playouts);
            }
        }
        // A diamond is known only if the one inside it is.
        for outline in Outline::DIAMONDS {
            let Some(number) = self.number(Shape::new(outline, window)) else { break };
            add(number, false);
        }
    }

    /// Lists the legal moves that fill no own eye, each with the logarithm of its weight.
    pub(crate) fn rate_moves(&self, position: &Position, moves: &mut Vec<(Spot, f32)>) {
        moves.clear();
        crate::kernel::fastest(
            #[inline(always)]
            || {
                let extractor = Extractor::new(position);
                for &spot in position.empties() {
                    if position.is_move(spot) {
                        let mut sum = 0.0;
                        self.features(&extractor, spot, |number, _| sum += self.prior[number]);
                        moves.push((spot, sum));
                    }
                }
            },
        );
    }
}

impl std::fmt::Debug for Weights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Weights({} shapes)", self.shapes.len())
    }
}
