//! Oteai's built-in Go players. This crate opens no file and starts no process.
//!
//! Start at [`Bot`], which is made from a [`Config`] and answers a [`Request`] with a [`Decision`].
//!
//! | module | job |
//! |---|---|
//! | [`params`] | the one table of parameters |
//! | `search` | tree search: descend, play out, update |
//! | `playout` | light playouts in vectors, and pattern playouts |
//! | `knowledge` | move features and their [`Weights`]; [`learn`] fits them |
//! | `instinct` | the players that do not search |
//! | `position` | the fast scalar board under all of these |
//! | `kernel` | choosing an instruction set at run time |
//! | [`ownership`] | whose each point is, and which stones are dead |
//! | [`speed`] | playouts for timing |
//!
//! ```
//! use oteai_core::{Game, Rules, Size};
//! use oteai_mcts::{Action, Bot, Config, Kind, Request};
//!
//! let mut config = Config::new(Kind::Mcts);
//! config.set("playouts", "500")?;
//! let mut game = Game::new(Size::new(9)?, Rules::Chinese, "7".parse()?);
//! if let Action::Move(mv) = Bot::new(config, 1).think(&game, &Request::default()).action {
//!     game.play(game.to_play(), mv)?;
//! }
//! assert_eq!(game.board().occupied().len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bot;
mod config;
mod instinct;
mod kernel;
mod knowledge;
mod math;
pub mod ownership;
pub mod params;
mod playout;
mod position;
mod random;
mod request;
mod search;
pub mod speed;

pub use bot::Bot;
pub use config::Config;
pub use knowledge::{Weights, WeightsError, learn};
pub use params::{Kernel, Kind, ParamError, Policy};
pub use request::{Action, Candidate, Decision, Request, TimeLeft};
