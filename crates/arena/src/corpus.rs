//! The games under the paths that a user named.

use std::path::{Path, PathBuf};

use oteai_core::{Game, sgf};

use crate::error::{Error, Result};
use crate::{files, terminal};

/// Problems named one by one before the rest are only counted.
const MOST_WARNINGS: u64 = 5;

/// The files named, and the SGF files in the folders named, at any depth and in a fixed order.
pub(crate) fn sgf_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    fn walk(folder: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
        let mut entries = std::fs::read_dir(folder)?.collect::<std::io::Result<Vec<_>>>()?;
        entries.sort_by_key(std::fs::DirEntry::file_name);
        for entry in entries {
            let path = entry.path();
            // A link to a folder is not followed: it could lead in a circle.
            if entry.file_type()?.is_dir() {
                walk(&path, found)?;
            } else if path.extension().is_some_and(|end| {
                end.eq_ignore_ascii_case("sgf") || end.eq_ignore_ascii_case("sgfs")
            }) {
                found.push(path);
            }
        }
        Ok(())
    }
    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            walk(path, &mut found).map_err(|cause| Error::reading(path, cause))?;
        } else {
            found.push(path.clone());
        }
    }
    Ok(found)
}

/// The games that replay, and the number that do not, of which it warns.
pub(crate) fn games(paths: &[PathBuf]) -> Result<(Vec<Game>, u64)> {
    let (mut games, mut skipped) = (Vec::new(), 0);
    for path in sgf_files(paths)? {
        for (record, number) in sgf::read_all(&files::read(&path, sgf::MAX_BYTES)?).zip(1..) {
            match record
                .map_err(|cause| cause.to_string())
                .and_then(|record| record.replay().map_err(|cause| cause.to_string()))
            {
                Ok(game) => games.push(game),
                Err(cause) => {
                    skipped += 1;
                    if skipped <= MOST_WARNINGS {
                        terminal::warn(format_args!(
                            "{}, game {number}: skipped: {cause}",
                            path.display()
                        ));
                    }
                }
            }
        }
    }
    Ok((games, skipped))
}
