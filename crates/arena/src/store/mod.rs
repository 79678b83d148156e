//! The run folder.
//!
//! - `folder`: [`Folder`] reads one, even while a run is writing to it.
//! - `writer`: a [`Claim`] locks one, and becomes the [`Writer`] that adds games.
//! - `row`, `rows`: one line of games.csv, and the reader that tells a torn end from damage.
//! - `rounds`: what an adaptive run has decided.
//! - `archive`: the SGF records.
//! - `data`: the training data of self-play.
//! - `provenance`: the programs and files that played the games.
//! - `import`: results from anywhere, to be rated together.
//!
//! A game is stored once its row is. Its SGF is written first, so no row lacks one, and whatever a
//! kill leaves after the last whole row is cut off when the run resumes.

mod archive;
mod data;
mod folder;
pub(crate) mod import;
mod provenance;
mod rounds;
mod row;
mod rows;
mod writer;

pub(crate) use archive::{Library, Singles};
pub(crate) use data::{Data, data_files};
pub(crate) use folder::Folder;
pub(crate) use provenance::{Changes, Origin, Provenance};
pub(crate) use rounds::read_rounds;
pub(crate) use row::{csv_line, unguard};
pub(crate) use rows::{End, Rows};
pub(crate) use writer::{Claim, Writer};

/// Game ids come in long runs, so a million of them take about 130 kB here.
pub(crate) type IdSet = roaring::RoaringTreemap;

pub(crate) const EXPERIMENT: &str = "experiment.toml";
pub(crate) const GAMES: &str = "games.csv";
/// The folder of the engines' logs.
pub(crate) const LOGS: &str = "logs";
const ROUNDS: &str = "rounds.jsonl";
const PROVENANCE: &str = "provenance.json";
/// The folder in which Slurm's tasks keep their games until they are merged.
pub(crate) const SHARDS: &str = "slurm/shards";
/// The folder of Slurm's scripts and logs.
pub(crate) const SLURM: &str = "slurm";

/// The way out of a write that failed.
const RESUMABLE: &str =
    "the finished games are safe: put this right, and the same command continues";
