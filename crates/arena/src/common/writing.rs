//! The one rule for writing: only into a folder that is new, empty or ours, never over an input,
//! and a file is replaced only by a whole one. Check first, before the work is done.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::path::Path;

use oteai_system::files::{for_anyone, for_owner, is_hidden, rename};
use tempfile::NamedTempFile;

use crate::common::columns::listed;
use crate::{Error, Result};

/// A file is told from its first bytes, up to this many.
const MOST_BYTES_LOOKED_AT: u64 = 1 << 20;

/// Refuses a folder that holds anything whose name is not `ours`. Hidden entries do not count:
/// systems leave them everywhere, and our own lock and drafts are among them.
pub(crate) fn check_folder(path: &Path, ours: impl Fn(&str) -> bool) -> Result<()> {
    let refused = |cause: String| Error::input(cause).at(path.display());
    if path.is_file() {
        return Err(refused("this is a file, not a folder".into()).hint("give another --out"));
    }
    // One that cannot be listed is new, or will fail with its own cause when it is written to.
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    let mut others: Vec<String> = entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .filter(|name| !is_hidden(name) && !ours(name))
        .collect();
    if others.is_empty() {
        return Ok(());
    }
    others.sort();
    let others = listed(others);
    Err(refused(format!("this folder holds other files, so nothing was written: {others}"))
        .hint("give a new or empty folder"))
}

/// Refuses a path that holds something, unless its first bytes show that it is `ours`. That is
/// `what` in the message, as in "a saved benchmark".
pub(crate) fn check_file(path: &Path, what: &str, ours: impl Fn(&[u8]) -> bool) -> Result<()> {
    let refused = |cause: String| Error::input(cause).at(path.display()).hint("give another name");
    if path.is_dir() {
        return Err(refused("this is a folder, not a file".into()));
    }
    if !path.is_file() {
        return Ok(());
    }
    let mut head = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES_LOOKED_AT).read_to_end(&mut head))
        .map_err(|cause| Error::reading(path, cause))?;
    if head.is_empty() || ours(&head) {
        return Ok(());
    }
    Err(refused(format!("this file exists and is not {what}, so it is not replaced")))
}

/// Refuses a path at which there is anything.
pub(crate) fn check_new(path: &Path) -> Result<()> {
    let refusal = Error::input("it exists already").at(path.display()).hint("give a new name");
    path.symlink_metadata().map_or(Ok(()), |_| Err(refusal))
}

/// Writes a file, and any folders above it. A reader or a crash sees all of the old contents or
/// all of the new, even while several processes write it.
pub(crate) fn replace(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace_for(for_anyone(), path, contents.as_ref())
}

/// As [`replace`], but if the file is new only its owner may read it.
pub(crate) fn replace_privately(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace_for(for_owner(), path, contents.as_ref())
}

fn replace_for(if_new: Option<Permissions>, path: &Path, contents: &[u8]) -> Result<()> {
    let write = || match fs::metadata(path) {
        // A pipe or a device, such as /dev/stdout.
        Ok(old) if !old.is_file() => fs::write(path, contents),
        Ok(old) if old.len() == contents.len() as u64 && fs::read(path)? == contents => Ok(()),
        // A link stays a link, and the file stays as private as it was.
        Ok(old) => {
            let path = path.canonicalize()?;
            let draft = draft(&path, contents, for_owner())?;
            draft.as_file().set_permissions(old.permissions())?;
            put(draft, &path)
        }
        Err(_) => put(draft(path, contents, if_new)?, path),
    };
    write().map_err(|cause| Error::writing(path, cause))
}

fn put(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    let (_, draft) = draft.keep()?;
    rename(&draft, path).inspect_err(|_| _ = fs::remove_file(&draft))
}

/// Writes a new file whole, and any folders above it. It never replaces one.
pub(crate) fn create(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let written = draft(path, contents.as_ref(), for_anyone())
        .and_then(|draft| Ok(draft.persist_noclobber(path).map(drop)?));
    written.or_else(|cause| check_new(path).and(Err(Error::writing(path, cause))))
}

/// A hidden file beside `path`, safe on disk. It is removed if it is dropped.
fn draft(
    path: &Path,
    contents: &[u8],
    permissions: Option<Permissions>,
) -> io::Result<NamedTempFile> {
    let folder = super::files::folder_of(path);
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    if let Some(permissions) = permissions {
        builder.permissions(permissions);
    }
    let mut draft = builder.prefix(".draft-").tempfile_in(folder)?;
    draft.as_file_mut().write_all(contents)?;
    draft.as_file().sync_data()?;
    Ok(draft)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_replaced_file_keeps_its_link_and_its_privacy() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("deep/file"), folder.path().join("link"));
        create(&file, "one").unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o600)).unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        replace(&link, "two").unwrap();
        assert_eq!(create(&file, "three").unwrap_err().exit_status(), 2);
        assert!(link.is_symlink() && fs::read(&file).unwrap() == b"two");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(fs::read_dir(file.parent().unwrap()).unwrap().count(), 1);
    }
}
