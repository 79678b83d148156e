//! Why a move is refused.

/// The rule that a move breaks.
///
/// The message gives the reason alone. The caller names the move, in the coordinates that its
/// user wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The board is too small to have the point.
    #[error("the point is off the board")]
    OffBoard,
    /// A stone is already there.
    #[error("the point is occupied")]
    Occupied,
    /// The stone's own chain would have no liberty.
    #[error("it is suicide: the stone would have no liberty and captures nothing")]
    Suicide,
    /// It retakes a ko on the very next move.
    #[error("it retakes a ko at once; play elsewhere first")]
    Ko,
    /// It recreates an earlier arrangement of stones.
    #[error("it repeats an earlier position (superko)")]
    Superko,
}
