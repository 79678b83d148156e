//! Reading a file that a user named, which may be packed, of any size, or endless; and listing a folder.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::packing::Compression;
use crate::{Error, Result};

/// The bytes that tell what a file is, even if it is packed.
const START: u64 = 1 << 16;

/// A file's contents, unpacked if it was compressed and its first bytes are not to be `kept`. It may be a pipe.
fn open(path: &Path, is_kept: fn(&[u8]) -> bool) -> io::Result<Box<dyn Read>> {
    let (mut file, mut start) = (File::open(path)?, Vec::new());
    file.by_ref().take(START).read_to_end(&mut start)?;
    let compression = Compression::of(&start).filter(|_| !is_kept(&start));
    let whole = Cursor::new(start).chain(file);
    Ok(match compression {
        Some(compression) => compression.undo(whole),
        None => Box::new(whole),
    })
}

/// The whole file, unless it holds more than `limit` bytes.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    read_with(path, limit, |_| false)
}

/// The same for a model. One in KataGo's format stays packed, as its reader unpacks a piece at a time.
pub(crate) fn read_model(path: &Path) -> Result<Vec<u8>> {
    read_with(path, oteai_mcts::Network::MAX_BYTES, |start| {
        // A safetensors file has a length of eight bytes, and then JSON.
        let mut first = [0; 9];
        let is_ours =
            Compression::Gzip.undo(start).read_exact(&mut first).is_ok() && first[7..] == *b"\0{";
        matches!(Compression::of(start), Some(Compression::Gzip)) && !is_ours
    })
}

fn read_with(path: &Path, limit: usize, is_kept: fn(&[u8]) -> bool) -> Result<Vec<u8>> {
    let unreadable = |cause| Error::reading(path, cause);
    let too_large =
        || Error::input(format!("the file is larger than {} MiB", limit >> 20)).at(path.display());
    if path.metadata().map_err(unreadable)?.len() > limit as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    open(path, is_kept)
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
