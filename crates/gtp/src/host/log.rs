//! An engine's logs. A log that cannot be written never costs a game, so errors here are dropped.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// A log that reaches this many bytes becomes `NAME.old` and starts again.
const MAX_BYTES: u64 = 8 << 20;

/// The two logs of an engine; by default they go nowhere.
#[derive(Default)]
pub(super) struct Logs {
    pub(super) traffic: Log,
    pub(super) stderr: Log,
}

impl Logs {
    /// Opens `STEM.gtp.log` and `STEM.stderr.log`, to add to them.
    pub(super) fn open(stem: &Path) -> Self {
        let _ = stem.parent().map(fs::create_dir_all);
        let open = |ending: &str| {
            let mut path = stem.as_os_str().to_owned();
            path.push(ending);
            Log(Sink::open(path.into()).into())
        };
        Self { traffic: open(".gtp.log"), stderr: open(".stderr.log") }
    }
}

#[derive(Default)]
pub(super) struct Log(Mutex<Option<Sink>>);

impl Log {
    pub(super) fn write(&self, bytes: &[u8]) {
        let Ok(mut sink) = self.0.lock() else { return };
        let Some(sink) = sink.as_mut() else { return };
        if sink.bytes > MAX_BYTES {
            // A copy, so that `tail -f` goes on following the log.
            let _ = fs::copy(&sink.path, sink.path.with_extension("old"));
            let _ = oteai_system::files::cut(&sink.path, 0);
            sink.bytes = 0;
        }
        let _ = sink.file.write_all(bytes);
        sink.bytes += bytes.len() as u64;
    }

    /// Writes each line of `text` after `mark`.
    pub(super) fn lines(&self, mark: &str, text: &str) {
        self.write(format!("{mark} {}\n", text.replace('\n', &format!("\n{mark} "))).as_bytes());
    }
}

struct Sink {
    path: PathBuf,
    file: File,
    bytes: u64,
}

impl Sink {
    fn open(path: PathBuf) -> Option<Self> {
        let file = File::options().create(true).append(true).open(&path).ok()?;
        Some(Self { bytes: file.metadata().ok()?.len(), path, file })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_its_end_and_does_not_fill_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let logs = Logs::open(&folder.path().join("bot.1"));
        logs.stderr.write(&vec![b'x'; MAX_BYTES as usize + 1]);
        logs.stderr.write(b"last words");
        assert_eq!(fs::read(folder.path().join("bot.1.stderr.log")).unwrap(), b"last words");
        assert!(folder.path().join("bot.1.stderr.old").exists());
    }
}
