//! Reading a file that a user named, which may be of any size, or endless.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

/// The whole file, unless it holds more than `limit` bytes.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let unreadable = |cause| Error::reading(path, cause);
    let too_large =
        || Error::input(format!("the file is larger than {} MiB", limit >> 20)).at(path.display());
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > limit as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > limit { Err(too_large()) } else { Ok(bytes) }
}
