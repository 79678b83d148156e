//! The laboratory of Oteai: it plays experiments, stores their games and says what they show.
//!
//! A [`Run`] plays any experiment that the `oteai` command can. To enter an agent of your own,
//! implement [`Player`]:
//!
//! ```
//! use oteai_arena::{Decision, Fault, Player, PlayerSpec, Request, Run};
//! use oteai_core::{Game, Move};
//!
//! struct Pacifist;
//!
//! impl Player for Pacifist {
//!     fn choose(&mut self, _: &Game, _: &Request) -> Result<Decision, Fault> {
//!         Ok(Move::Pass.into())
//!     }
//! }
//!
//! let summary = Run::new()
//!     .set("games", 20)
//!     .player(PlayerSpec::custom("pacifist", || Pacifist))
//!     .player("heuristic".parse()?)
//!     .play()?;
//! assert_eq!(summary.json["players"][0]["name"], "heuristic");
//! # Ok::<(), oteai_arena::Error>(())
//! ```
//!
//! # Map
//!
//! Data flows one way:
//!
//! ```text
//! experiment -> schedule -> referee (two players) -> record -> store -> stats -> summary, report
//! ```
//!
//! | module | job |
//! |---|---|
//! | `settings` | reads TOML and flags, and knows the place that each value came from |
//! | `experiment` | what to play: board, players, and the kind of run |
//! | `load` | checks settings and makes the experiment |
//! | `schedule` | one module a kind of run: what to play next, given the results so far |
//! | `player` | the [`Player`] trait, and one module a kind of player |
//! | `setup`, `record`, `summary` | a game to play, a game played, and what the games show |
//! | `seeds` | each game's seed, and checksums |
//! | `referee` | plays one game |
//! | `runner` | the workers, resuming, progress and Ctrl-C, shared by every kind of run |
//! | `store` | the run folder |
//! | `cluster` | shards, merging and Slurm |
//! | `stats`, `tune` | mathematics: pure functions of results |
//! | `import` | other people's results, as CSV or SGF |
//! | `bench`, `corpus` | timing playouts; finding games to learn from |
//! | `report` | the HTML report |
//! | `time` | time controls and clocks |
//! | `gtp` | the Go Text Protocol, as both of its ends use it |
//! | `engine` | being a GTP engine |
//! | `position` | one position, to count, show or play on |
//! | `cli` | one thin file a command |

mod bench;
mod cli;
mod cluster;
mod corpus;
mod engine;
mod error;
mod experiment;
mod files;
mod gtp;
mod import;
mod load;
mod player;
mod position;
mod record;
mod referee;
mod report;
mod run;
mod runner;
mod schedule;
mod seeds;
mod settings;
mod setup;
pub mod stats;
mod store;
mod summary;
mod terminal;
mod time;
mod tune;

#[doc(hidden)]
pub use cli::main;
pub use error::{Error, Result};
pub use oteai_mcts::{Action, Decision, Request};
pub use player::{Fault, Player, PlayerSpec, Start};
pub use record::{GameRecord, Reason, Winner};
pub use run::Run;
pub use summary::Summary;
pub use time::{Clock, Span, TimeControl};
