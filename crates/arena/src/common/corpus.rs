//! The games under the paths that a user named.

use std::path::{Path, PathBuf};

use oteai_core::{Game, sgf};

use crate::common::files;
use crate::common::terminal;
use crate::{Error, Result};

/// Problems named one by one before the rest are only counted.
const MOST_WARNINGS: u64 = 5;

/// What a folder holds at any depth, in a fixed order: its files, and the folders that are to be
/// taken `whole`. Hidden entries are left out.
pub(crate) fn walk(folder: &Path, whole: fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    if whole(folder) {
        return Ok(vec![folder.to_owned()]);
    }
    let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|cause| Error::reading(folder, cause))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(std::fs::DirEntry::file_name);
    let mut found = Vec::new();
    for entry in entries {
        // A link to a folder is not followed: it could lead in a circle.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.extend(walk(&entry.path(), whole)?);
        } else {
            found.push(entry.path());
        }
    }
    Ok(found)
}

/// Whether a file has one of these extensions, packed or not.
pub(crate) fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    let has = |path: &Path, any: &[&str]| {
        path.extension().is_some_and(|end| any.iter().any(|known| end.eq_ignore_ascii_case(known)))
    };
    has(path, extensions) || has(path, &["gz", "bz2"]) && has(&path.with_extension(""), extensions)
}

pub(crate) fn is_sgf(path: &Path) -> bool {
    ends_in(path, &["sgf", "sgfs"])
}

/// The files named, and the SGF files in the folders named.
pub(crate) fn sgf_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            found.extend(walk(path, |_| false)?.into_iter().filter(|path| is_sgf(path)));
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
