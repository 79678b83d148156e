//! What makes a move likely, before any search.
//!
//! A move has features: `extractor` finds its place and tactics, and `shape` the stones around it.
//! `weights` holds a weight for each, which `learn` fits and `file` stores. The sum of a move's
//! weights is the logarithm of its prior; `tables` lays the 3x3 weights out for playouts.

mod extractor;
mod file;
pub mod learn;
mod shape;
mod tables;
mod weights;

pub use file::WeightsError;
pub(crate) use tables::Tables;
pub use weights::Weights;
pub(crate) use weights::built_in_set;
