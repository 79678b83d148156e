//! SGF game records: FF\[1\] to FF\[4\] in, FF\[4\] out.
//!
//! Reading goes through three steps, a file each: `stream` cuts bytes into games and decodes them,
//! `syntax` finds the main line of each game tree, and `reader` (with `values`) gives its properties
//! their meaning, as a [`Record`]. `writer` is the way back. A file in the format of one of three
//! `servers` (GIB, NGF or UGF) is told by its first lines, and gives the same [`Record`].
//!
//! `problem` makes a [`Problem`] of all the variations of a tree.
//!
//! ```
//! use oteai_core::sgf;
//!
//! let record = sgf::read(b"(;SZ[9]PB[Shusaku]RE[B+R];B[ee];W[cc])")?;
//! let game = record.replay()?;
//! assert_eq!(game.moves().len(), 2);
//! assert!(sgf::write(&game, &record.info, record.notes()).contains("PB[Shusaku]"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod problem;
mod reader;
mod record;
mod servers;
mod stream;
mod syntax;
mod values;
mod writer;

pub use problem::{Line, Problem, ProblemError};
pub use record::{GameInfo, Moment, Note, Record, ReplayError};
pub use servers::is_server_record;
pub use stream::Reader;
pub use writer::write;

use crate::Encoding;

/// The longest game that is read, with any text before it: 256 MiB.
pub const MAX_BYTES: usize = 256 << 20;
/// The deepest nesting of variations. Some servers nest every move.
pub const MAX_DEPTH: usize = 10_000;
/// The most nodes in one game's main line.
pub const MAX_NODES: usize = 10_000;
/// The most property values in one game's main line.
pub const MAX_VALUES: usize = 1_000_000;

/// Why a file, or one game in it, cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SgfError {
    /// A game, or the text before it, is longer than [`MAX_BYTES`].
    #[error("a game, or the text between two, is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// Nothing in the file looks like SGF.
    #[error("no SGF game found; a game starts with `(;`")]
    NoGame,
    /// The text breaks SGF's grammar or a limit, or a value makes no sense.
    #[error("line {line}: {problem}")]
    Invalid {
        /// Where, counting from 1.
        line: usize,
        /// What is wrong.
        problem: String,
    },
    /// Bytes that matter do not fit the encoding.
    #[error("line {line}: {problem}")]
    Misfit {
        /// Where, counting from 1.
        line: usize,
        /// What does not fit which encoding.
        problem: String,
    },
    /// The source of a [`Reader`] failed, for this reason.
    #[error("cannot read it: {0}")]
    Unreadable(String),
}

impl From<std::io::Error> for SgfError {
    fn from(cause: std::io::Error) -> Self {
        SgfError::Unreadable(cause.to_string())
    }
}

impl SgfError {
    fn at(line: usize, problem: impl Into<String>) -> SgfError {
        SgfError::Invalid { line, problem: problem.into() }
    }
}

/// Reads the first game of a file.
pub fn read(bytes: &[u8]) -> Result<Record, SgfError> {
    read_all(bytes).next().unwrap_or(Err(SgfError::NoGame))
}

/// Reads each game of a file in turn, as a [`Reader`] does. What declares no encoding is UTF-8.
pub fn read_all(bytes: &[u8]) -> impl Iterator<Item = Result<Record, SgfError>> + '_ {
    Reader::new(bytes, Encoding::default()).expect("memory can be read")
}
