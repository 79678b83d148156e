//! Players.
//!
//! - `contract`: the [`Player`] trait, which is all that the referee sees.
//! - `spec`: a [`PlayerSpec`] is a name and a [`Recipe`], from which each worker makes its own player.
//! - `builtin`, `gtp`, `custom`: one module a kind of player. A new kind is one more module, and
//!   one more line in `kinds!`.

mod contract;
mod custom;
mod recipe;
mod spec;

pub use contract::*;
pub(crate) use recipe::{Introduction, Launch, Odds, PlayerKind};
pub use spec::PlayerSpec;
pub(crate) use spec::check_name;

macro_rules! kinds {
    ($($module:ident: $($kind:ident),+;)+) => {
        $(pub(crate) mod $module;)+

        /// Every kind of player that a spec can name.
        const KINDS: &[PlayerKind] = &[$($($module::$kind),+),+];
    };
}

kinds! {
    builtin: RANDOM, HEURISTIC, MCTS;
    gtp: KIND;
}
