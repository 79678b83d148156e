//! The work of the commands that run no experiment.
//!
//! - `arrivals`: the files that a league watches for.
//! - `bench`: timing playouts and searches.
//! - `convert`: game records as training data; `conversion_folder` says which may be added to a folder.
//! - `position`: one position, to count, show or play on.
//! - `ranking`: players' ranks from their moves.
//! - `review`: a judge's opinion of each move of some games. `sample` draws the games for both.
//! - `suite`: a player's answers to problems. `budget` gives it, or a judge, more or less to spend.
//! - `teacher`: the player whose opinions `convert` and `review` ask for.

pub(crate) mod arrivals;
pub(crate) mod bench;
mod budget;
mod conversion_folder;
pub(crate) mod convert;
pub(crate) mod position;
pub(crate) mod ranking;
pub(crate) mod review;
mod sample;
pub(crate) mod suite;
pub(crate) mod teacher;
