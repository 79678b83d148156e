//! The work of the commands that run no experiment.
//!
//! - `bench`: timing playouts and searches.
//! - `convert`: game records as training data.
//! - `position`: one position, to count, show or play on.

pub(crate) mod bench;
pub(crate) mod convert;
pub(crate) mod position;
