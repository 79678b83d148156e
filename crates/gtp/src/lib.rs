//! The Go Text Protocol, version 2: hosting an engine, and being one.
//!
//! | start at | to | in |
//! |---|---|---|
//! | [`Program`] | say how an engine is started, and find the files and [`Secrets`] behind it | `program` |
//! | [`Host`] | run it: rules and clocks in its dialect, time-outs, logs, analysis, CPU time | `host` |
//! | [`Console`] | send it commands of your own, and nothing else | `host` |
//! | [`Engine`], [`Server`] | be an engine, for a GUI, a server bridge or a referee | `engine` |
//! | [`wire`] | read and write commands and responses yourself | `wire` |
//!
//! # Hosting an engine
//!
//! You keep the game. The host tells the engine whatever it has not yet heard of it.
//!
//! ```no_run
//! use oteai_core::{Action, Game, Rules, Size};
//! use oteai_gtp::{Host, Terms};
//!
//! let mut gnugo = Host::new("gnugo --mode gtp --level 1".parse()?);
//! let mut game = Game::new(Size::new(9)?, Rules::Japanese, "6.5".parse()?);
//! gnugo.start(&game, Terms::default())?;
//! while !game.is_over() {
//!     let Action::Move(mv) = gnugo.genmove(&game, None, false)?.action else { break };
//!     game.play(game.to_play(), mv)?;
//! }
//! println!("{}", gnugo.ask(&game, "final_score")??);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Being one
//!
//! The server keeps the board, the rules and the clocks. You choose the moves.
//!
//! ```
//! use oteai_core::{Action, Game, Move};
//! use oteai_gtp::{Engine, Request, Server};
//!
//! struct FirstLegal;
//!
//! impl Engine for FirstLegal {
//!     fn choose(&mut self, game: &Game, _: Request) -> Result<Action, String> {
//!         let mut moves = game.board().empty().iter().map(Move::Play);
//!         let legal = moves.find(|&mv| game.check(game.to_play(), mv).is_ok());
//!         Ok(Action::Move(legal.unwrap_or(Move::Pass)))
//!     }
//! }
//!
//! // A program would give it `BufReader::new(stdin())` and `stdout()`.
//! let (input, mut output) = ("play b A1\ngenmove w\n".as_bytes(), Vec::new());
//! Server::new("First legal", "1.0", FirstLegal).serve(input, &mut output)?;
//! assert_eq!(output, b"= \n\n= B1\n\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod bonus;
mod engine;
mod host;
mod program;
pub mod wire;

pub use engine::{Candidate, Engine, Report, Request, Server};
pub use host::{
    Analyser, Appraisal, Cause, Choice, Console, Failure, FileCheck, Host, Introduction, Odds,
    Opinion, Terms,
};
pub use program::{Program, Secrets};
