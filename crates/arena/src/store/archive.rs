//! The SGF record of every game.
//!
//! The first games of a run are single files, `sgf/ID.sgf`. Later ones are appended to
//! collections, `sgf/collections/N.sgf`, each beside an index, `N.txt`, with a line
//! `ID OFFSET LENGTH` for each of its games.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use oteai_system::files::cut;

use super::{IdSet, RESUMABLE};
use crate::common::files;
use crate::{Error, Result};

const SINGLE_FILES: u64 = 10_000;
const GAMES_A_COLLECTION: usize = 2_000;

fn single_path(folder: &Path, game: u64) -> PathBuf {
    folder.join(format!("sgf/{game}.sgf"))
}

fn collection_path(folder: &Path, number: u32, extension: &str) -> PathBuf {
    folder.join(format!("sgf/collections/{number:05}.{extension}"))
}

/// The numbers of a folder's collections, in order.
fn collections(folder: &Path) -> Vec<u32> {
    files::numbered(&folder.join("sgf/collections"), ".txt").iter().map(|it| it.0).collect()
}

/// A line of an index.
#[derive(Clone, Copy)]
struct Entry {
    game: u64,
    offset: u64,
    length: u64,
}

impl Entry {
    fn parse(line: &str) -> Option<Self> {
        let mut numbers = line.strip_suffix('\n')?.split_whitespace().map(|word| word.parse().ok());
        Some(Self { game: numbers.next()??, offset: numbers.next()??, length: numbers.next()?? })
    }
}

/// The whole lines of an index, each with the length of the file up to its end.
fn read_index(path: &Path) -> io::Result<Vec<(Entry, u64)>> {
    let mut end = 0;
    let entry = |line: &str| {
        end += line.len() as u64;
        Some((Entry::parse(line)?, end))
    };
    Ok(String::from_utf8_lossy(&fs::read(path)?).split_inclusive('\n').map_while(entry).collect())
}

/// Writes the single files. Making a file is slow, above all over a network, so workers share this
/// and do it side by side.
pub(crate) struct Singles {
    folder: PathBuf,
    stored: AtomicU64,
}

impl Singles {
    /// Writes a record, unless there are enough single files already. Says whether it did.
    pub(crate) fn add(&self, game: u64, sgf: &str) -> Result<bool> {
        if self.stored.fetch_add(1, Ordering::Relaxed) >= SINGLE_FILES {
            return Ok(false);
        }
        let path = single_path(&self.folder, game);
        fs::write(&path, sgf).map_err(|cause| Error::writing(&path, cause).hint(RESUMABLE))?;
        Ok(true)
    }
}

/// Adds records to a folder.
pub(super) struct Archive {
    pub(super) singles: Arc<Singles>,
    open: Option<Collection>,
}

struct Collection {
    number: u32,
    text: File,
    index: File,
    games: usize,
    bytes: u64,
}

impl Collection {
    /// Opens or makes a collection, and cuts off what a kill left after its last `stored` game.
    fn open(folder: &Path, number: u32, stored: &IdSet) -> io::Result<Self> {
        fs::create_dir_all(folder.join("sgf/collections"))?;
        let path = |extension| collection_path(folder, number, extension);
        let open = |extension| File::options().append(true).create(true).open(path(extension));
        let (text, index) = (open("sgf")?, open("txt")?);
        let (entries, on_disk) = (read_index(&path("txt"))?, text.metadata()?.len());
        let end_of = |entry: &Entry| entry.offset.saturating_add(entry.length);
        let last = (entries.iter())
            .rposition(|(entry, _)| stored.contains(entry.game) && end_of(entry) <= on_disk);
        let (bytes, index_bytes) =
            last.map_or((0, 0), |at| (end_of(&entries[at].0), entries[at].1));
        cut(&path("txt"), index_bytes)?;
        cut(&path("sgf"), bytes)?;
        Ok(Self { number, text, index, games: last.map_or(0, |at| at + 1), bytes })
    }

    fn add(&mut self, game: u64, sgf: &str) -> io::Result<()> {
        self.text.write_all(sgf.as_bytes())?;
        self.index.write_all(format!("{game} {} {}\n", self.bytes, sgf.len()).as_bytes())?;
        self.bytes += sgf.len() as u64;
        self.games += 1;
        Ok(())
    }
}

impl Archive {
    pub(super) fn open(folder: &Path, stored: &IdSet) -> Result<Self> {
        let failed = |cause| Error::writing(&folder.join("sgf"), cause);
        fs::create_dir_all(folder.join("sgf")).map_err(failed)?;
        let last = collections(folder).pop().map(|number| Collection::open(folder, number, stored));
        let singles = Singles { folder: folder.to_owned(), stored: stored.len().into() };
        Ok(Self { singles: Arc::new(singles), open: last.transpose().map_err(failed)? })
    }

    pub(super) fn add(&mut self, game: u64, sgf: &str) -> Result<()> {
        if self.singles.add(game, sgf)? {
            return Ok(());
        }
        let folder = &self.singles.folder;
        let number = (self.open.as_ref())
            .map_or(1, |open| open.number + u32::from(open.games >= GAMES_A_COLLECTION));
        let failed =
            |cause| Error::writing(&collection_path(folder, number, "sgf"), cause).hint(RESUMABLE);
        let collection = match self.open.take().filter(|open| open.number == number) {
            Some(open) => open,
            None => Collection::open(folder, number, &IdSet::default()).map_err(failed)?,
        };
        self.open.insert(collection).add(game, sgf).map_err(failed)
    }
}

/// Finds records by game id.
pub(crate) struct Library {
    folder: PathBuf,
    collected: HashMap<u64, (u32, Entry)>,
    open: Option<(u32, File)>,
}

impl Library {
    /// Reads the indexes, and keeps the places of the `wanted` games.
    pub(crate) fn open(folder: &Path, wanted: impl Fn(u64) -> bool) -> Result<Self> {
        let mut collected = HashMap::new();
        for number in collections(folder) {
            let path = collection_path(folder, number, "txt");
            let entries = read_index(&path).map_err(|cause| Error::reading(&path, cause))?;
            let entries = entries.into_iter().filter(|(entry, _)| wanted(entry.game));
            collected.extend(entries.map(|(entry, _)| (entry.game, (number, entry))));
        }
        Ok(Self { folder: folder.to_owned(), collected, open: None })
    }

    /// The number of the collection that holds a game, if one does.
    pub(crate) fn collection(&self, game: u64) -> Option<u32> {
        self.collected.get(&game).map(|&(number, _)| number)
    }

    /// A game's SGF. People delete records to save space, so a missing one is no error.
    pub(crate) fn get(&mut self, game: u64) -> Option<String> {
        let Some(&(number, entry)) = self.collected.get(&game) else {
            return fs::read_to_string(single_path(&self.folder, game)).ok();
        };
        if self.open.as_ref().is_none_or(|(open, _)| *open != number) {
            self.open =
                Some((number, File::open(collection_path(&self.folder, number, "sgf")).ok()?));
        }
        let (_, file) = self.open.as_mut()?;
        let mut text = String::new();
        file.seek(SeekFrom::Start(entry.offset)).ok()?;
        file.take(entry.length).read_to_string(&mut text).ok()?;
        (text.len() as u64 == entry.length).then_some(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_games_are_collected_and_a_kill_leaves_no_stray_record() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let sgf = |game: u64| format!("(;GN[{game}])\n");
        let mut stored = IdSet::default();
        (0..SINGLE_FILES - 1).for_each(|game| assert!(stored.insert(game)));
        let late = SINGLE_FILES - 1..SINGLE_FILES + GAMES_A_COLLECTION as u64 + 2;
        let mut archive = Archive::open(folder, &stored).unwrap();
        for game in late.clone() {
            archive.add(game, &sgf(game)).unwrap();
            stored.insert(game);
        }
        archive.add(late.end, "(;GN[its row was never written])").unwrap();

        Archive::open(folder, &stored).unwrap().add(late.end, &sgf(late.end)).unwrap();

        assert_eq!(collections(folder), [1, 2]);
        let last = fs::read_to_string(collection_path(folder, 2, "sgf")).unwrap();
        assert_eq!(last, (late.end - 2..=late.end).map(sgf).collect::<String>());
        let mut library = Library::open(folder, |_| true).unwrap();
        assert!((late.start..=late.end).all(|game| library.get(game) == Some(sgf(game))));
        assert_eq!(library.get(0), None);
    }
}
