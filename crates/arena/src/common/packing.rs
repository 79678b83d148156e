//! The files inside a file: gzip, bzip2, xz, zip and tar, in any combination and as a stream.

use std::cell::Cell;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};

use crate::{Error, Result};

/// How much of a file is read at once, to tell what it is. It holds the longest diagram.
const HEAD: u64 = 1 << 17;
/// A `.tar.gz` in a zip is three.
const MOST_LAYERS: usize = 6;
/// A file may unpack to this many bytes, and [`MOST_GROWTH`] times its own size besides.
const ALLOWANCE: u64 = 256 << 20;
const MOST_GROWTH: u64 = 1000;

pub(super) const COMPRESSED: [&str; 3] = ["gz", "bz2", "xz"];
pub(super) const ARCHIVES: [&str; 6] = ["zip", "tar", "tgz", "tbz", "tbz2", "txz"];

/// Why a visitor wants no more.
pub(crate) enum Stop {
    Enough,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(error)
    }
}

pub(crate) type Flow = Result<(), Stop>;

/// A file's contents once they are unpacked, or one file of an archive.
pub(crate) struct Member<'a> {
    /// As in `games.zip/2020/1.sgf`.
    pub(crate) path: &'a Path,
    pub(crate) is_archived: bool,
    /// Its first bytes, or all.
    pub(crate) head: &'a [u8],
    rest: &'a mut dyn Read,
}

impl Member<'_> {
    pub(crate) fn contents(&mut self) -> impl Read {
        self.head.chain(&mut self.rest)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Bzip2,
    Xz,
}

impl Compression {
    /// It takes six bytes to tell.
    pub(super) fn of(head: &[u8]) -> Option<Compression> {
        match head {
            [0x1f, 0x8b, ..] => Some(Compression::Gzip),
            [b'B', b'Z', b'h', _, b'1', b'A', ..] => Some(Compression::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Compression::Xz),
            _ => None,
        }
    }

    pub(super) fn undo<'a>(self, packed: impl Read + 'a) -> Box<dyn Read + 'a> {
        match self {
            Compression::Gzip => Box::new(flate2::read::MultiGzDecoder::new(packed)),
            Compression::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(packed)),
            Compression::Xz => {
                let (packed, most_kib) = (BufReader::new(packed), (ALLOWANCE >> 10) as u32);
                Box::new(lzma_rust2::XzReader::new_mem_limit(packed, true, most_kib))
            }
        }
    }
}

/// Whether a file has one of these extensions, compressed or not.
pub(crate) fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    let has = |path: &Path, any: &[&str]| {
        path.extension().is_some_and(|end| any.iter().any(|known| end.eq_ignore_ascii_case(known)))
    };
    has(path, extensions) || has(path, &COMPRESSED) && ends_in(&path.with_extension(""), extensions)
}

/// What systems and editors leave beside a user's files, often as copies of them.
pub(super) fn is_litter(name: &Path) -> bool {
    let text = name.to_string_lossy();
    oteai_system::files::is_hidden(&text)
        || text.starts_with("~$")
        || text == "__MACOSX"
        || text.ends_with('~')
        || ends_in(name, &["bak"])
}

/// Shows `visit` each file that `path` holds, in the order that they are stored. It may be a pipe.
pub(crate) fn members(path: &Path, visit: &mut dyn FnMut(Member) -> Flow) -> Result<()> {
    let unreadable = |cause| Error::reading(path, cause);
    let mut file = oteai_system::files::open(path).map_err(unreadable)?;
    let bytes = path.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
    let budget =
        Cell::new(ALLOWANCE.saturating_add(bytes.unwrap_or(0).saturating_mul(MOST_GROWTH)));
    let layer = Layer { path, is_archived: false, depth: 0, budget: &budget };
    let head = head_of(&mut file).map_err(unreadable)?;
    let visited = match bytes.is_some() && layer.is_zip(&head) {
        true => layer.unzip(BufReader::new(file), visit),
        false => layer.open(&head, &mut file, visit),
    };
    match visited {
        Err(Stop::Failed(error)) => Err(error),
        Ok(()) | Err(Stop::Enough) => Ok(()),
    }
}

fn head_of(source: impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    source.take(HEAD).read_to_end(&mut head).map(|_| head)
}

#[derive(Clone, Copy)]
struct Layer<'a> {
    path: &'a Path,
    is_archived: bool,
    depth: usize,
    /// The bytes that may still be unpacked.
    budget: &'a Cell<u64>,
}

impl Layer<'_> {
    fn unreadable(self, cause: impl std::fmt::Display) -> Error {
        Error::reading(self.path, cause)
    }

    /// Workbooks, arrays and models are zip files too.
    fn is_zip(self, head: &[u8]) -> bool {
        let is_other = ends_in(self.path, &["xlsx", "xlsm", "ods"])
            || self.is_archived && !ends_in(self.path, &ARCHIVES);
        matches!(head, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..]) && !is_other
    }

    fn open(self, head: &[u8], rest: &mut dyn Read, visit: &mut dyn FnMut(Member) -> Flow) -> Flow {
        if let Some(compression) = Compression::of(head) {
            self.enter(&mut compression.undo(head.chain(rest)), visit)
        } else if self.is_zip(head) {
            // A zip's list of files is at its end.
            let mut whole = head.to_vec();
            rest.take(ALLOWANCE).read_to_end(&mut whole).map_err(|it| self.unreadable(it))?;
            if whole.len() as u64 > ALLOWANCE {
                let most = ALLOWANCE >> 20;
                let cause = format!("a zip in a pipe or in another file may hold {most} MiB");
                return Err(self.unreadable(cause).hint("save it as a file of its own").into());
            }
            self.unzip(Cursor::new(whole), visit)
        } else if head.get(257..262) == Some(b"ustar") || ends_in(self.path, &["tar"]) {
            self.untar(&mut head.chain(rest), visit)
        } else if ends_in(self.path, &["zip"]) {
            Err(self.unreadable("it is not a zip file, or its start is damaged").into())
        } else {
            visit(Member { path: self.path, is_archived: self.is_archived, head, rest })
        }
    }

    /// Goes one layer in.
    fn enter(self, inner: &mut dyn Read, visit: &mut dyn FnMut(Member) -> Flow) -> Flow {
        if self.depth == MOST_LAYERS {
            let cause = format!("it is packed more than {MOST_LAYERS} times over");
            return Err(self.unreadable(cause).hint("unpack it first").into());
        }
        let mut inner = Metered { inner, budget: self.budget };
        let head = head_of(&mut inner).map_err(|cause| self.unreadable(cause))?;
        Layer { depth: self.depth + 1, ..self }.open(&head, &mut inner, visit)
    }

    /// Where a file of this archive is said to be, unless it is litter. Nothing is written there.
    fn path_of(self, name: &str) -> Option<PathBuf> {
        let name = name.replace(char::is_control, " ").replace('\\', "/");
        let mut path = self.path.to_owned();
        for part in Path::new(&name).components() {
            match part {
                Component::Normal(part) if is_litter(part.as_ref()) => return None,
                Component::Normal(part) => path.push(part),
                _ => {}
            }
        }
        Some(path)
    }

    fn unzip(self, source: impl Read + Seek, visit: &mut dyn FnMut(Member) -> Flow) -> Flow {
        let mut zip = zip::ZipArchive::new(source).map_err(|cause| self.unreadable(cause))?;
        let name = |name: zip::result::ZipResult<_>| name.map(std::borrow::Cow::into_owned);
        let names: Result<Vec<String>, _> = zip.file_names().map(name).collect();
        for (index, name) in names.map_err(|cause| self.unreadable(cause))?.iter().enumerate() {
            let Some(path) = self.path_of(name).filter(|_| !name.ends_with('/')) else { continue };
            let layer = Layer { path: &path, is_archived: true, ..self };
            let unopened = |cause| layer.unreadable(cause).hint("unpack the zip file first");
            layer.enter(&mut zip.by_index(index).map_err(unopened)?, visit)?;
        }
        Ok(())
    }

    fn untar(self, source: &mut dyn Read, visit: &mut dyn FnMut(Member) -> Flow) -> Flow {
        let mut tar = tar::Archive::new(source);
        for entry in tar.entries().map_err(|cause| self.unreadable(cause))? {
            let mut entry = entry.map_err(|cause| self.unreadable(cause))?;
            let path = self.path_of(&String::from_utf8_lossy(&entry.path_bytes()));
            if let Some(path) = path.filter(|_| entry.header().entry_type().is_file()) {
                Layer { path: &path, is_archived: true, ..self }.enter(&mut entry, visit)?;
            }
        }
        // A compressed file's checksum comes after the last entry.
        io::copy(tar.into_inner(), &mut io::sink()).map_err(|cause| self.unreadable(cause))?;
        Ok(())
    }
}

/// Stops a small file that would unpack for hours.
struct Metered<'a> {
    inner: &'a mut dyn Read,
    budget: &'a Cell<u64>,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        let left = self.budget.get().checked_sub(count as u64).ok_or_else(|| {
            io::Error::other(format!(
                "it unpacks to more than {} MiB and {MOST_GROWTH} times its size; unpack it first",
                ALLOWANCE >> 20
            ))
        })?;
        self.budget.set(left);
        Ok(count)
    }
}
