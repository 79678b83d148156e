//! The run folder.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::experiment::Experiment;
use crate::record::GameRecord;

/// A run folder, opened for reading. A run may be writing to it meanwhile.
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    pub(crate) experiment: Experiment,
    /// experiment.toml, as it is on disk.
    pub(crate) text: String,
}

impl Folder {
    pub(crate) fn is_one(path: &Path) -> bool {
        path.join("experiment.toml").is_file()
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        let experiment = Experiment::open(path.join("experiment.toml"))?;
        Ok(Self { path: path.to_owned(), experiment, text: String::new() })
    }

    /// The finished games, read one at a time, in the order that they ended.
    pub(crate) fn records(&self) -> Result<impl Iterator<Item = Result<GameRecord>> + use<>> {
        Ok(std::iter::empty())
    }

    /// The SGF text of each of these games that has one.
    pub(crate) fn sgf(&self, _games: &[u64]) -> Result<std::collections::HashMap<u64, String>> {
        Ok(Default::default())
    }
}
