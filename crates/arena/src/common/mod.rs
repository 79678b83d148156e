//! What every other module stands on. It knows nothing of them.
//!
//! - `error`: the one error type.
//! - `files`: reading a file that a user named, and listing a folder.
//! - `corpus`: the one reader of game records, over `kinds` of file and their `packing`.
//! - `writing`: without harm to what is there.
//! - `settings`: TOML and flags, with the place that each value came from.
//! - `seeds`: each game's seed, and checksums.
//! - `terminal`, `columns`: notes and warnings, and tables of plain text.

pub(crate) mod columns;
pub(crate) mod corpus;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod kinds;
pub(crate) mod packing;
pub(crate) mod seeds;
pub(crate) mod settings;
pub(crate) mod terminal;
pub(crate) mod writing;
