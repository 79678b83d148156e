//! Training data: NumPy's .npz files in `data/`.
//!
//! A game's positions first go to a file of their own in `data/.pending/`, before its row is written.
//! When enough are pending they are packed into one numbered file, by a rename. The packed files'
//! `game` arrays say what is stored, so whenever a kill comes, no game is lost or packed twice.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter};
use std::path::{Path, PathBuf};

use ndarray::ArrayD;
use ndarray_npy::{NpzReader, NpzWriter};
use zip::{CompressionMethod, write::SimpleFileOptions};

use super::{Claim, IdSet, RESUMABLE};
use crate::common::files;
use crate::game::positions::{Positions, with_columns};
use crate::{Error, Result};

pub(super) const DATA: &str = "data";
const PENDING: &str = "data/.pending";
/// The version of the arrays, and of what the network's inputs mean.
const FORMAT: i8 = 1;
/// A file is packed at this many points, summed over its positions: about 25 MB in memory.
const POINTS_A_FILE: usize = 1_000_000;

type Failure = Box<dyn std::error::Error>;

fn write(path: &Path, positions: &Positions, options: SimpleFileOptions) -> Result<File, Failure> {
    let mut npz = NpzWriter::new_with_options(BufWriter::new(File::create(path)?), options);
    macro_rules! add {
        ($($name:ident: $type:ty),+) => { $(npz.add_array(stringify!($name), &positions.$name)?;)+ };
    }
    with_columns!(add);
    npz.add_array("format", &ndarray::Array1::from_elem(positions.len(), FORMAT))?;
    Ok(npz.finish()?.into_inner()?)
}

/// A file, and the number of its positions.
fn open(path: &Path) -> Result<(NpzReader<BufReader<File>>, u64), Failure> {
    let mut npz = NpzReader::new(BufReader::new(File::open(path)?))?;
    let format: ArrayD<i8> = npz.by_name("format")?;
    match format.first() {
        Some(&newer) if newer != FORMAT => {
            Err(format!("it has format {newer}, which needs a newer release").into())
        }
        _ => Ok((npz, format.len() as u64)),
    }
}

fn read(path: &Path) -> Result<Positions> {
    let whole = || -> Result<Positions, Failure> {
        let (mut npz, _) = open(path)?;
        macro_rules! take {
            ($($name:ident: $type:ty),+) => { Positions { $($name: npz.by_name(stringify!($name))?),+ } };
        }
        Ok(Some(with_columns!(take))
            .filter(Positions::is_whole)
            .ok_or("its arrays differ in length")?)
    };
    whole().map_err(|cause| damaged(path, cause))
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::reading(path, cause)
        .hint("move it out of the folder, and the same command makes its positions again")
}

/// The numbered .npz files of a folder, in order.
fn numbered(folder: &Path) -> Vec<(u64, PathBuf)> {
    files::numbered(folder, ".npz")
}

/// The packed files of a run folder.
pub(crate) fn data_files(folder: &Path) -> Vec<String> {
    numbered(&folder.join(DATA))
        .iter()
        .map(|(_, path)| path.to_string_lossy().into_owned())
        .collect()
}

/// What the packed files of a folder hold.
#[derive(Clone, Default)]
pub(super) struct Packed {
    pub(super) games: IdSet,
    last_file: u64,
}

impl Packed {
    pub(super) fn read(folder: &Path) -> Result<Packed> {
        let mut packed = Packed::default();
        for (number, path) in numbered(&folder.join(DATA)) {
            let games = open(&path).and_then(|(mut npz, _)| Ok(npz.by_name("game")?));
            let games: ArrayD<i64> = games.map_err(|cause| damaged(&path, cause))?;
            packed.games.extend(games.iter().map(|&game| game as u64));
            packed.last_file = number;
        }
        Ok(packed)
    }
}

/// Adds training data to a claimed folder.
pub(crate) struct Data {
    folder: PathBuf,
    /// The games that are packed or pending.
    stored: IdSet,
    /// Each pending game, with the points of its board.
    pending: Vec<(usize, u64)>,
    points: usize,
    last_file: u64,
}

impl Data {
    /// Drops what a kill left of games that do not count as `finished`.
    pub(crate) fn open(claim: &Claim, finished: impl Fn(u64) -> bool) -> Result<Data> {
        let (folder, Packed { games, last_file }) = (claim.path().to_owned(), claim.packed()?);
        let pending = folder.join(PENDING);
        fs::create_dir_all(&pending).map_err(|cause| Error::writing(&pending, cause))?;
        let mut data = Data { folder, stored: games, pending: Vec::new(), points: 0, last_file };
        for (game, path) in numbered(&pending) {
            if finished(game) && !data.has(game) {
                data.note(game, &read(&path)?);
            } else {
                fs::remove_file(&path).map_err(|cause| Error::writing(&path, cause))?;
            }
        }
        Ok(data)
    }

    /// The games of a folder that are not packed yet.
    pub(super) fn pending(folder: &Path) -> HashSet<u64> {
        numbered(&folder.join(PENDING)).iter().map(|&(game, _)| game).collect()
    }

    /// The positions in those of a folder's packed files that can be read.
    pub(crate) fn count(folder: &Path) -> u64 {
        let files = numbered(&folder.join(DATA));
        files.iter().filter_map(|(_, path)| Some(open(path).ok()?.1)).sum()
    }

    /// Whether a folder has any.
    pub(crate) fn is_in(folder: &Path) -> bool {
        [DATA, PENDING].iter().any(|part| !numbered(&folder.join(part)).is_empty())
    }

    pub(crate) fn has(&self, game: u64) -> bool {
        self.stored.contains(game)
    }

    fn note(&mut self, game: u64, positions: &Positions) {
        self.stored.insert(game);
        self.pending.push((positions.ownership.len() / positions.len().max(1), game));
        self.points += positions.ownership.len();
    }

    fn pending_path(&self, game: u64) -> PathBuf {
        self.folder.join(format!("{PENDING}/{game}.npz"))
    }

    /// Writes a file whole or not at all. A packed one also outlasts a power cut.
    fn put(&self, path: &Path, positions: &Positions, is_packed: bool) -> Result<()> {
        let options = match is_packed {
            true => SimpleFileOptions::default()
                .compression_method(CompressionMethod::Deflated)
                .compression_level(Some(2)),
            false => SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
        };
        let draft = self.folder.join(PENDING).join("draft");
        let written =
            write(&draft, positions, options).map_err(|cause| io::Error::other(cause.to_string()));
        let synced = written.and_then(|file| if is_packed { file.sync_data() } else { Ok(()) });
        synced
            .and_then(|()| oteai_system::files::rename(&draft, path))
            .map_err(|cause| Error::writing(path, cause).hint(RESUMABLE))
    }

    /// Stores one game's positions, unless it has them.
    pub(crate) fn add(&mut self, game: u64, positions: &Positions) -> Result<()> {
        if !self.has(game) {
            self.put(&self.pending_path(game), positions, false)?;
            self.note(game, positions);
        }
        Ok(())
    }

    pub(crate) fn is_due(&self) -> bool {
        self.points >= POINTS_A_FILE
    }

    /// Packs the pending games, in the order of their ids, into a file for each size of board.
    pub(crate) fn pack(&mut self) -> Result<()> {
        let mut pending = std::mem::take(&mut self.pending);
        pending.sort_unstable();
        self.points = 0;
        for games in pending.chunk_by(|a, b| a.0 == b.0) {
            let paths: Vec<PathBuf> =
                games.iter().map(|&(_, game)| self.pending_path(game)).collect();
            let mut all = read(&paths[0])?;
            for path in &paths[1..] {
                all.append(&read(path)?).map_err(|cause| damaged(path, cause))?;
            }
            self.last_file += 1;
            self.put(&self.folder.join(format!("{DATA}/{:06}.npz", self.last_file)), &all, true)?;
            // One that stays is dropped when the folder is next opened.
            paths.iter().for_each(|path| _ = fs::remove_file(path));
        }
        Ok(())
    }

    /// Copies the `wanted` games of another folder.
    pub(super) fn copy(&mut self, source: &Path, wanted: &IdSet) -> Result<()> {
        // A run that is still going moves games from the first folder to the second.
        for folder in [PENDING, DATA] {
            for (_, path) in numbered(&source.join(folder)) {
                let all = match read(&path) {
                    Err(_) if !path.exists() => continue,
                    all => all?,
                };
                let (games, places): (Vec<u64>, Vec<usize>) =
                    all.game.iter().map(|&it| it as u64).zip(0..).unzip();
                for places in places.chunk_by(|&a, &b| games[a] == games[b]) {
                    if wanted.contains(games[places[0]]) {
                        self.add(games[places[0]], &all.select(places))?;
                    }
                    if self.is_due() {
                        self.pack()?;
                    }
                }
            }
        }
        Ok(())
    }
}
