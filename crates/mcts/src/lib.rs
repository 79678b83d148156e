//! Oteai's built-in Go players. This crate opens no file and starts no process.
//!
//! Start at [`Bot`], which is made from a [`Config`] and answers a [`Request`] with a [`Decision`]
//! or a whole [`Analysis`].
//!
//! There is one search, and it has three parts that a [`Config`] can replace:
//!
//! | part | question |
//! |---|---|
//! | [`Selection`] | which move of the tree is tried next? |
//! | [`Evaluator`] | how likely are this position's moves, and who is winning? |
//! | [`PlayoutPolicy`] | which move does a playout make? Playouts are the evaluator of `mcts`. |
//!
//! Each sees the board as a [`Position`], and can declare its own [`parameters!`].
//!
//! | module | job |
//! |---|---|
//! | `player` | [`Bot`], and the players that do not search |
//! | `judge` | each [`Judge`] of a finished game |
//! | `search` | tree search: descend, evaluate, update; the selection rules; its [`Config`], and the [`Queue`] that it waits on |
//! | `eval` | [`Evaluator`], with playouts and a [`Network`] as two; a network's [`Inputs`] and cache |
//! | `playout` | light playouts in vectors, and playouts by a policy |
//! | `features` | move features and their [`Weights`]; [`learn`] fits them |
//! | `position` | the fast scalar board under all of these |
//! | [`params`] | the one table of parameters |
//! | [`ownership`] | whose each point is, and which stones are dead |
//! | [`people`] | people's moves: imitating them, and the traits that tell a player's rank |
//! | [`boards`] | many games, stepped together |
//! | `kernel` | choosing an instruction set at run time |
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

pub mod boards;
mod eval;
mod features;
mod judge;
mod kernel;
mod math;
pub mod ownership;
pub mod params;
pub mod people;
mod player;
mod playout;
mod position;
mod random;
mod search;
pub mod speed;

pub use eval::{
    Evaluation, Evaluator, Inputs, KataGoInputs, KataGoModel, Leaf, Model, Network, NetworkError,
    Prediction,
};
pub use features::{Weights, WeightsError, learn};
pub use judge::{Judge, finish};
pub use params::{Kernel, Kind, ParamError, Policy, Precision, Rung, Select};
pub use player::Bot;
pub use playout::{PatternPolicy, PlayoutPolicy, View};
pub use position::{Position, Spot};
pub use random::Dice;
pub use search::{
    Action, Analysis, Ban, Candidate, Config, Decision, Edge, Needs, Node, Progress, Queue,
    Request, Selection, TimeLeft,
};
