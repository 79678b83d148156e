//! A network in KataGo's format, versions 8 to 17.
//!
//! | module | job |
//! |---|---|
//! | `file` | the words and numbers of a file, and all that can be wrong with them |
//! | `layers` | the whole network, in the file's order: stem, blocks and heads |
//! | `blocks`, `attention` | the kinds of block |
//! | `map`, `norm` | the floats between layers, their pooling and their activation |
//! | `matrix`, `winograd` | the products, which take nearly all the time: 1x1 and 3x3 |
//! | `number` | what they multiply: floats, or 16-bit integers |
//!
//! These networks were trained in floats, and their activations have no bound. So they do not suit
//! the bytes of [`crate::Network`]. Sixteen bits leave room for Winograd's method, which needs a
//! quarter of the products, and for scaling each layer's inputs as they come, with no calibration.

mod attention;
mod blocks;
mod file;
mod layers;
mod map;
mod matrix;
mod norm;
mod number;
#[cfg(test)]
mod tests;
mod winograd;

use std::sync::Arc;

use crate::{Instructions, ModelError};
use blocks::Room;
use file::File;
use layers::Layers;

/// The size of the largest file.
pub const MAX_BYTES: usize = 1 << 30;
/// The inputs at each point.
pub const PLANES: usize = 22;
/// The inputs for the whole square.
pub const GLOBALS: usize = 19;
/// The side of the largest square.
pub const MAX_SIDE: usize = 19;

/// What the large layers multiply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// 16-bit integers.
    Int16,
    /// 32-bit floats, as the file has them.
    Float,
}

/// A model, ready to run. It is cheap to clone.
#[derive(Clone)]
pub struct Network(Either<Arc<Layers<i16>>, Arc<Layers<f32>>>);

#[derive(Clone)]
enum Either<A, B> {
    Int16(A),
    Float(B),
}

/// What a network makes of one input, for the side to move.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Output {
    /// The logit of each point, row by row, and then of the pass.
    pub policy: Vec<f32>,
    /// The logits of a win, a loss and a game with no result.
    pub results: [f32; 3],
    /// The lead in points, if there is a result.
    pub lead: f32,
    /// From version 10: how far it expects the next few moves to change its value, which runs from -1 to 1.
    pub error: Option<f32>,
    /// For each point, from 1 to -1.
    pub ownership: Vec<f32>,
}

impl Network {
    /// Whether a file begins as one of these does: compressed, or with a name and a version.
    pub fn is_format_of(bytes: &[u8]) -> bool {
        file::is_compressed(bytes) || file::has_header(bytes)
    }

    /// Reads a `.bin` or `.txt` file, with or without `.gz`.
    pub fn read(bytes: &[u8], precision: Precision) -> Result<Network, ModelError> {
        let file = File::open(bytes)?;
        Ok(Network(match precision {
            Precision::Int16 => Either::Int16(Arc::new(Layers::read(file)?)),
            Precision::Float => Either::Float(Arc::new(Layers::read(file)?)),
        }))
    }

    /// Whether its pass-alive areas must be found as if suicide were legal, whatever the rules.
    pub fn assumes_suicide(&self) -> bool {
        match &self.0 {
            Either::Int16(layers) => layers.assumes_suicide,
            Either::Float(layers) => layers.assumes_suicide,
        }
    }
}

/// Runs a network on squares of one size, one input at a time.
pub struct Runner(Either<Running<i16>, Running<f32>>);

type Running<N> = (Arc<Layers<N>>, Room<N>);

impl Runner {
    /// As [`crate::Runner::new`].
    ///
    /// # Panics
    ///
    /// Unless `side` is from 1 to [`MAX_SIDE`].
    pub fn new(network: &Network, side: usize, instructions: Option<Instructions>) -> Runner {
        assert!((1..=MAX_SIDE).contains(&side), "a square has from 1 to {MAX_SIDE} rows");
        let instructions = Instructions::or_fastest(instructions);
        Runner(match network.0.clone() {
            Either::Int16(layers) => Either::Int16((layers, Room::new(side, instructions))),
            Either::Float(layers) => Either::Float((layers, Room::new(side, instructions))),
        })
    }

    /// Evaluates one input. `planes` has a number for each point, row by row, whose bits are the
    /// input channels.
    ///
    /// # Panics
    ///
    /// If `planes` has the wrong length.
    pub fn run(&mut self, planes: &[u32], globals: &[f32; GLOBALS]) -> Output {
        match &mut self.0 {
            Either::Int16((layers, room)) => layers.run(planes, globals, room),
            Either::Float((layers, room)) => layers.run(planes, globals, room),
        }
    }
}
