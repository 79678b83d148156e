//! Reading a file that a user named, which may be packed, of any size, or endless; and listing a folder.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::packing::Compression;
use crate::{Error, Result};

/// The file's contents, unpacked if it was compressed. It may be a pipe.
fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    let (mut file, mut start) = (File::open(path)?, Vec::new());
    file.by_ref().take(6).read_to_end(&mut start)?;
    let whole = Cursor::new(start.clone()).chain(file);
    Ok(match Compression::of(&start) {
        Some(compression) => compression.undo(whole),
        None => Box::new(whole),
    })
}

/// The whole file, unless it holds more than `limit` bytes.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let unreadable = |cause| Error::reading(path, cause);
    let too_large =
        || Error::input(format!("the file is larger than {} MiB", limit >> 20)).at(path.display());
    if path.metadata().map_err(unreadable)?.len() > limit as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    if bytes.len() > limit { Err(too_large()) } else { Ok(bytes) }
}

/// The folder that a file is in, which is `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The files of a folder whose names are a number and this ending, in the order of the numbers.
pub(crate) fn numbered<N: FromStr + Ord>(folder: &Path, ending: &str) -> Vec<(N, PathBuf)> {
    let number = |path: &Path| path.file_name()?.to_str()?.strip_suffix(ending)?.parse().ok();
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files = Vec::from_iter(paths.filter_map(|path| Some((number(&path)?, path))));
    files.sort();
    files
}

/// Whether two paths lead to one file that exists.
pub(crate) fn same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
