//! Files on Windows.

use std::fs::{File, Metadata, Permissions};
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::os::windows::io::AsHandle;
use std::path::{Path, PathBuf};
use std::{env, io};

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{FILE_SHARE_DELETE, FILE_SHARE_READ};

/// Standard input, as a path for [`open`]. No file can have this name.
pub const STDIN: &str = "<stdin>";

/// Opens a file, or [`STDIN`], to be read.
pub fn open(path: &Path) -> io::Result<File> {
    if path == Path::new(STDIN) {
        return io::stdin().as_handle().try_clone_to_owned().map(File::from);
    }
    File::open(path)
}

/// The folder for an engine that is not on `PATH`: this program's own.
pub fn beyond_path() -> Option<PathBuf> {
    Some(env::current_exe().ok()?.parent()?.to_owned())
}

/// None: a new file has the permissions of its folder.
pub fn for_anyone() -> Option<Permissions> {
    None
}

/// None: a new file is as private as its folder.
pub fn for_owner() -> Option<Permissions> {
    None
}

/// A mark that changes when the file is written, or another takes its place.
pub fn change_mark(file: &Metadata) -> (i64, i64) {
    (file.creation_time() as i64, file.last_write_time() as i64)
}

/// Tells whether a program has a file open for writing just now.
pub fn being_written() -> impl Fn(&Path) -> bool {
    |path| {
        let alone =
            File::options().read(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path);
        alone.is_err_and(|cause| cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32))
    }
}

/// Whether a file is part of the system, and so changes with any update of that.
pub fn is_systems(path: &Path) -> bool {
    let lower = |path: &Path| PathBuf::from(path.as_os_str().to_ascii_lowercase());
    env::var_os("SystemRoot").is_some_and(|root| lower(path).starts_with(lower(root.as_ref())))
}

pub(super) fn may_be_in_use(cause: &io::Error) -> bool {
    matches!(
        cause.raw_os_error().map(|it| it as u32),
        Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION)
    )
}
