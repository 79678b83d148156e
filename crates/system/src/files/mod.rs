//! Locks, permissions, special paths, and what Windows allows with a file that is open.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod here;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use here::{
    STDIN, being_written, beyond_path, change_mark, for_anyone, for_owner, is_systems, open,
};

/// Whether a program's bare name starts the very file that is found for it on `PATH`. Windows would
/// look in other folders first, and only for an `.exe`.
pub const NAME_IS_ENOUGH: bool = cfg!(unix);

/// How long a file that is in use may hold up a renaming.
const PATIENCE: Duration = Duration::from_secs(2);

/// What came of asking for a lock.
#[derive(Debug)]
pub enum Lock {
    /// It is held until this file is closed, or the process ends.
    Held(File),
    /// Somebody else holds it.
    Busy,
    /// The file system has no locks.
    Unsupported(io::Error),
}

/// Locks a file, which is made if need be. `waits_on` is told how long it has been busy.
pub fn lock(path: &Path, mut waits_on: impl FnMut(Duration) -> bool) -> io::Result<Lock> {
    // Windows locks no file that is open only to be added to.
    let file = File::options().read(true).append(true).create(true).open(path)?;
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Lock::Held(file)),
            Err(TryLockError::Error(cause)) => return Ok(Lock::Unsupported(cause)),
            Err(TryLockError::WouldBlock) if !waits_on(start.elapsed()) => return Ok(Lock::Busy),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
        }
    }
}

/// Cuts a file to this length. Windows cannot do that through a `File` that is open to be added to.
pub fn cut(path: &Path, bytes: u64) -> io::Result<()> {
    File::options().write(true).open(path)?.set_len(bytes)
}

/// Puts a file in another's place. On Windows, a virus scanner may have either open for a moment.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let start = Instant::now();
    loop {
        match fs::rename(from, to) {
            Err(cause) if here::may_be_in_use(&cause) && start.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(20));
            }
            ended => return ended,
        }
    }
}

/// The whole path of a file, with no links in it, to be shown, stored or given to another program.
/// `canonicalize` would begin it with `\\?\` on Windows, which many of those refuse.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// The file that a program's path means, if it is there. On Windows it may leave out the ending.
pub fn program_at(path: &Path) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".bat", ".cmd", ""] } else { &[""] };
    let with = |ending: &&str| PathBuf::from([path.as_os_str(), ending.as_ref()].join("".as_ref()));
    endings.iter().map(with).find(|it| it.is_file())
}

/// Whether systems leave entries of this name in folders, unseen.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || ["desktop.ini", "Thumbs.db"].contains(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_is_busy_until_its_holder_lets_go() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let mut holder = Some(lock(&path, |_| false).unwrap());
        assert!(matches!(holder, Some(Lock::Held(_))));
        assert!(matches!(lock(&path, |_| false), Ok(Lock::Busy)));
        let let_go = |_| {
            holder = None;
            true
        };
        assert!(matches!(lock(&path, let_go), Ok(Lock::Held(_))));
    }

    #[test]
    fn a_file_that_is_being_added_to_can_be_cut() {
        use std::io::Write;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rows");
        let mut file = File::options().append(true).create(true).open(&path).unwrap();
        file.write_all(b"one, tw").unwrap();
        cut(&path, 5).unwrap();
        file.write_all(b"two").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"one, two");
    }

    #[test]
    fn a_file_is_replaced_though_it_is_open_for_a_moment() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
        fs::write(&old, "old").and_then(|()| fs::write(&new, "new")).unwrap();
        let reader = File::open(&old).unwrap();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(100));
            drop(reader);
        });
        rename(&new, &old).unwrap();
        assert_eq!(fs::read(&old).unwrap(), b"new");
    }

    #[test]
    #[cfg(any(target_os = "linux", windows))]
    fn a_file_is_being_written_until_its_writer_closes_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model");
        let (writer, _reader) = (File::create(&path).unwrap(), File::open(&path).unwrap());
        assert!(being_written()(&path));
        drop(writer);
        assert!(!being_written()(&path));
    }

    #[test]
    fn a_program_is_found_without_its_ending_by_a_plain_path() {
        let own = resolve(&std::env::current_exe().unwrap()).unwrap();
        assert!(!own.to_string_lossy().contains('?') && !is_systems(&own));
        assert_eq!(program_at(&own.with_extension("")), Some(own));
    }
}
