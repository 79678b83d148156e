//! Time in a game: `control` says what each player is given, and `clock` what is left of it.

mod clock;
mod control;

pub use clock::Clock;
pub use control::{Span, TimeControl};
