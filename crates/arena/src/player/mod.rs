//! Players.
//!
//! - `spec`: a [`PlayerSpec`] is a name and a `recipe`, from which each worker makes its own player.
//! - `read`: a recipe from a spec or a table.
//! - `builtin`: the settings of a built-in player.
//! - `gtp`, `hosted`: those of a GTP program, and one that is running.
//! - `agent`, `configured`: a user's own kind of player, and one player of that kind.
//! - `served`: one of ours as such a program.
//! - `student`: any built-in search, as it plays itself.

mod agent;
mod builtin;
mod configured;
pub(crate) mod gtp;
mod hosted;
mod read;
mod recipe;
pub(crate) mod served;
mod spec;
pub(crate) mod student;

pub use agent::Agent;
pub(crate) use recipe::{Launch, Setting};
pub(crate) use spec::EARLIER_PRIORS;
pub use spec::PlayerSpec;
pub(crate) use spec::check_name;
