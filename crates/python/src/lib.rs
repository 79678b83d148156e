//! `oteai._native`: the Rust half of the Python package. `oteai/_native.pyi` has its types.
//!
//! | module | job |
//! |---|---|
//! | `game` | one game, and SGF |
//! | `pickle` | a game as plain values and back |
//! | `boards` | many games, stepped together |
//! | `network` | a model file, evaluated on arrays |
//! | `layer` | a 3x3 layer and its gradients, for training on a processor |
//! | `arguments` | a command's players and keywords |
//! | `call` | running a command, while Python's players and models answer on the caller's thread |
//! | `relay` | those players and models, as the search and the referee see them |
//! | `study` | a study's result, and its tasks on Slurm |

mod arguments;
mod boards;
mod call;
mod game;
#[cfg(target_arch = "x86_64")]
mod layer;
mod network;
mod pickle;
mod relay;
mod study;

use std::ffi::OsString;
use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

fn bad(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Reads a value as the command would read its text.
fn parse<T: std::str::FromStr<Err: Display>>(value: impl Display) -> PyResult<T> {
    value.to_string().parse().map_err(bad)
}

/// Runs the `oteai` command, and gives its exit status.
#[pyfunction]
fn main(py: Python, program: Vec<String>, args: Vec<OsString>) -> u8 {
    py.detach(|| oteai_arena::main_as(program, args))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        arguments::keywords, boards::Boards, call::call, game::Game, game::parse_sgf,
        game::read_sgf, main, network::Network, study::study, study::submit,
    };

    #[cfg(target_arch = "x86_64")]
    #[pymodule_export]
    use super::layer::Passes;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const PLANES: usize = oteai_mcts::Inputs::PLANES;
    #[pymodule_export]
    const GLOBALS: usize = oteai_mcts::Inputs::GLOBALS;
}
