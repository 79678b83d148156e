//! Whose each point is.

use oteai_core::{Game, Move};

pub(crate) fn finish(_game: &Game, ranked: impl IntoIterator<Item = Move>, _cleanup: bool) -> Move {
    ranked.into_iter().next().unwrap_or(Move::Pass)
}
