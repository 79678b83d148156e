//! One game.
//!
//! - `contract`: the [`Player`] trait, which is all that the referee sees of a player.
//! - `setup`, `record`: a game to play, and a game played.
//! - `notebook`, `positions`: the searches of a self-play game, and the training data that they become.
//! - `referee`: plays it.
//! - `incidents`: forfeits and repeats among games. `review`: what a judge made of their moves.
//! - `suite`: how a player did on single positions. `ranking`: what players' moves tell of their ranks.

mod contract;
pub(crate) mod incidents;
pub(crate) mod notebook;
pub(crate) mod positions;
pub(crate) mod ranking;
pub(crate) mod record;
pub(crate) mod referee;
pub(crate) mod review;
mod setup;
pub(crate) mod suite;

pub use contract::{Choosing, Fault, Player, Start};
pub(crate) use oteai_gtp::wire::{parse_vertices, vertices};
pub(crate) use oteai_gtp::{Introduction, Odds};
pub(crate) use setup::{Named, Setup};
