//! SGF game records: FF\[1\] to FF\[4\] in, FF\[4\] out.
//!
//! Reading goes through three steps, a file each: `encoding` turns bytes into text, `syntax`
//! finds the main line of each game tree, and `reader` (with `values`) gives its properties their
//! meaning, as a [`Record`]. `writer` is the way back.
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

mod encoding;
mod reader;
mod record;
mod syntax;
mod values;
mod writer;

pub use record::{GameInfo, Note, Record, ReplayError};
pub use writer::write;

/// The longest file that is read: 256 MiB.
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
    /// The file is longer than [`MAX_BYTES`].
    #[error("the file is larger than {} MiB; split the collection", MAX_BYTES >> 20)]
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

/// Reads each game of a file in turn. There is always at least one item.
///
/// A game with a bad value is one error among the others. An error in the grammar is the last
/// item, because nothing shows where the next game starts.
pub fn read_all(bytes: &[u8]) -> impl Iterator<Item = Result<Record, SgfError>> + '_ {
    let too_large = bytes.len() > MAX_BYTES;
    let text = encoding::decode(if too_large { &[] } else { bytes });
    let mut place = Some(syntax::Place::START);
    let mut if_none = Some(if too_large { SgfError::TooLarge } else { SgfError::NoGame });
    std::iter::from_fn(move || {
        let if_none = if_none.take();
        match syntax::next_game(&text, place.take()?, &mut |_| false) {
            Ok(Some((main_line, end))) => {
                place = Some(end);
                Some(reader::record(&main_line))
            }
            Ok(None) => if_none.map(Err),
            Err(error) => Some(Err(error)),
        }
    })
}

/// Gives `visit` every line of play in a file, from the root to a leaf, with the number of its game
/// tree from 0. The first error ends the reading, and so does a tree that is cut short.
pub fn read_variations<E: From<SgfError>>(
    bytes: &[u8],
    mut visit: impl FnMut(usize, Record) -> Result<(), E>,
) -> Result<(), E> {
    if bytes.len() > MAX_BYTES {
        return Err(SgfError::TooLarge.into());
    }
    let text = encoding::decode(bytes);
    let (mut place, mut trees) = (syntax::Place::START, 0);
    loop {
        let mut visited = Ok(());
        let next = syntax::next_game(&text, place, &mut |line| {
            visited = reader::record(line).map_err(E::from).and_then(|record| visit(trees, record));
            visited.is_ok()
        });
        visited?;
        match next? {
            Some((line, end)) if line.cut_short => {
                return Err(SgfError::at(
                    end.line,
                    "the game has no closing `)`; is the file cut short?",
                )
                .into());
            }
            Some((_, end)) => (place, trees) = (end, trees + 1),
            None if trees == 0 => return Err(SgfError::NoGame.into()),
            None => return Ok(()),
        }
    }
}
