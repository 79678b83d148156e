//! A residual convolutional network, run in 8-bit integers. This crate knows no Go, and opens no file.
//!
//! Read a [`Network`] from the bytes of a model file, and give it to a [`Runner`] for each thread.
//!
//! | module | job |
//! |---|---|
//! | `file` | the tensors of a model file, and all that can be wrong with them |
//! | `damage` | its checksum, and lost pages in a file that has none |
//! | `network` | the layers, and one pass through them |
//! | `conv` | a convolution: its weights as integers, and a kernel for each instruction set |
//! | `dense` | global pooling, and the few small layers that stay in floating point |
//! | [`katago`] | a network in KataGo's format, in 16-bit integers or in floats |
//! | `training` | a 3x3 layer and its gradients, in floating point on x86-64 |
//!
//! Sums of integers are exact, and every floating-point operation is done in one fixed order. So
//! a [`Runner`] gives the same bits with all instruction sets.

mod conv;
mod damage;
mod dense;
mod file;
pub mod katago;
mod network;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
pub mod training;

pub use conv::Instructions;
pub use file::{MAX_BYTES, ModelError};
pub use network::{Network, Output, Runner, Shape};
