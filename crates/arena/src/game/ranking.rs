//! What some games' moves tell of their players' ranks.

use oteai_core::Size;
use oteai_stats::Estimate;

/// One player on one board.
pub(crate) struct Placed {
    pub(crate) name: String,
    pub(crate) size: Size,
    pub(crate) server: &'static str,
    pub(crate) games: usize,
    pub(crate) moves: u64,
    /// Above 20 kyu.
    pub(crate) rank: Estimate,
    /// Whether the interval is a program's.
    pub(crate) is_program: bool,
}

/// What the records tell.
pub(crate) struct Ranks {
    /// The larger board first, and then the stronger player.
    pub(crate) players: Vec<Placed>,
    /// The games that were read, and those that there were to draw from.
    pub(crate) games: u64,
    pub(crate) available: u64,
    pub(crate) warnings: Vec<String>,
}
