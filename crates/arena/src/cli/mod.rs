//! The command line: one thin file a command, each with an `Args` and a `run`.
//!
//! A command's help and example are the doc comment and `after_help` of its `Args`.
//! For the commands that Python has too, `arguments` makes the experiment, from `flags` or a `call`.

mod arguments;
pub mod call;
mod flags;
mod output;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::Result;
use arguments::{Arguments, Command, Entry};

/// Declares each command's module, its variant and its dispatch.
macro_rules! commands {
    ($($variant:ident => $module:ident),+ $(,)?) => {
        #[derive(Subcommand)]
        enum Chosen {
            $($variant(Box<$module::Args>)),+
        }

        impl Chosen {
            fn run(self) -> Result<()> {
                match self {
                    $(Self::$variant(args) => $module::run(*args)),+
                }
            }
        }
    };
}

mod bench;
mod completions;
mod convert;
mod gtp;
mod handicap;
mod init;
mod league;
mod learn;
mod r#match;
mod merge;
mod params;
mod play;
mod rank;
mod rate;
mod report;
mod review;
mod run;
mod score;
mod selfplay;
mod show;
mod suite;
mod tune;

commands! {
    Match => r#match,
    Run => run,
    Rate => rate,
    League => league,
    Review => review,
    Suite => suite,
    Rank => rank,
    Handicap => handicap,
    Tune => tune,
    Selfplay => selfplay,
    Convert => convert,
    Learn => learn,
    Bench => bench,
    Score => score,
    Show => show,
    Gtp => gtp,
    Play => play,
    Report => report,
    Merge => merge,
    Params => params,
    Init => init,
    Completions => completions,
}

/// A Go self-play workbench: tournaments, ratings, handicaps and tuning
#[derive(Parser)]
#[command(
    name = "oteai",
    version,
    after_help = "\
Examples:
  oteai match heuristic mcts:playouts=300 --games 40
  oteai run experiments/quickstart.toml

`oteai COMMAND --help` has an example of each command."
)]
struct Cli {
    #[command(subcommand)]
    command: Chosen,
}

/// Runs the `oteai` command, with every [`Agent`](crate::Agent) that has been registered.
pub fn main() -> ExitCode {
    ExitCode::from(start(std::env::args_os().collect()))
}

/// The same inside an interpreter, and gives the exit status. `program` is the words that start
/// this command, for the scripts that it writes, and `args` are those that follow.
pub fn main_as(program: Vec<String>, args: Vec<OsString>) -> u8 {
    _ = crate::run::cluster::PROGRAM.set(program);
    start(["oteai".into()].into_iter().chain(args).collect())
}

fn start(words: Vec<OsString>) -> u8 {
    let words = oteai_system::shell::expand(words, "--watch");
    oteai_system::with_full_stack(|| run(Cli::parse_from(words)))
}

fn run(cli: Cli) -> u8 {
    cli.command.run().map_or_else(
        |error| {
            output::note(format_args!("error: {error}"));
            error.exit_status()
        },
        |()| 0,
    )
}
