//! The work of the commands that run no experiment.
//!
//! - `bench`: timing playouts and searches.
//! - `position`: one position, to count, show or play on.

pub(crate) mod bench;
pub(crate) mod position;
