//! The kernel for a few playouts at a time: one game a lane, one board row a vector.
//!
//! `games` holds the boards and plays them in rounds of move `attempt`s, with a `settle` between
//! rounds. `draw` has the random numbers, and `transfer` moves games in and out.

mod attempt;
mod draw;
mod games;
mod settle;
mod transfer;

use oteai_core::Size;

pub(super) use games::Games;

use super::lanes::Lanes;

/// Whether a row of the board fits in 16 bits.
pub(super) fn is_narrow(size: Size) -> bool {
    size.get() <= 16
}
