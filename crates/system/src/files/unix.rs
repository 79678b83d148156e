//! Files on Linux and macOS.

use std::collections::HashSet;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

/// Standard input, as a path for [`open`].
pub const STDIN: &str = "/dev/stdin";

/// Opens a file, or [`STDIN`], to be read.
pub fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// The folder for an engine that is not on `PATH`. Debian keeps them in one that no batch job has there.
pub fn beyond_path() -> Option<PathBuf> {
    Some("/usr/games".into())
}

/// The permissions to make an ordinary file with. The user's mask narrows them.
pub fn for_anyone() -> Option<Permissions> {
    Some(Permissions::from_mode(0o666))
}

/// The permissions of a file that only its owner may read.
pub fn for_owner() -> Option<Permissions> {
    Some(Permissions::from_mode(0o600))
}

/// A mark that changes whenever the file does, even if its time of writing is then set back.
pub fn change_mark(file: &Metadata) -> (i64, i64) {
    (file.ctime(), file.ctime_nsec())
}

/// Tells whether a program has a file open for writing just now. macOS shows none.
pub fn being_written() -> impl Fn(&Path) -> bool {
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    // A descriptor's link has the permissions that the file was opened with.
    let writes = |link: &fs::DirEntry| link.metadata().is_ok_and(|it| it.mode() & 0o200 != 0);
    let links = entries("/proc".into()).flat_map(|process| entries(process.path().join("fd")));
    let open: HashSet<PathBuf> =
        links.filter(writes).filter_map(|link| fs::read_link(link.path()).ok()).collect();
    move |path| path.canonicalize().is_ok_and(|it| open.contains(&it))
}

/// Whether a file is part of the system, and so changes with any update of that.
pub fn is_systems(path: &Path) -> bool {
    let folders = "/bin /sbin /lib /usr/bin /usr/sbin /usr/lib /etc /dev /proc /sys /System";
    folders.split(' ').any(|folder| path.starts_with(folder))
}

pub(super) fn may_be_in_use(_: &io::Error) -> bool {
    false
}
