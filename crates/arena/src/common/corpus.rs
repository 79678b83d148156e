//! The games under the paths that a user named. Every command reads its records here.

use std::hash::{BuildHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use foldhash::{HashSet, quality::FixedState};
use oteai_core::sgf::{Reader, Record, SgfError};
use oteai_core::{Encoding, Komi, Outcome, Rules};

use super::columns::listed;
use super::kinds::{Kind, walk};
use super::packing::{self, Flow, Member, Stop};
use super::terminal::counted;
use crate::{Error, Result};

/// Games named one by one in warnings, before the rest are only counted.
const MOST_NAMED: usize = 5;
/// Two games between the same players that agree for this long are one, whatever their labels.
const TELLING_MOVES: usize = 20;
const FORMATS: &str = "games are read as SGF, GIB, NGF or UGF, and results as CSV, .xlsx, EGF's table or OpenGotha's XML, \
    packed with gzip, bzip2, xz, zip or tar";
pub(crate) const NAME_THE_ENCODING: &str =
    "name the file's encoding, as in `--encoding shift_jis`, `gbk`, `euc-kr` or `windows-1252`";

#[derive(Debug, Clone, Copy, Default, clap::Args)]
pub(crate) struct EncodingFlag {
    /// The encoding of files that declare none, such as shift_jis, gbk or windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

impl EncodingFlag {
    pub(crate) fn corpus(self) -> Corpus {
        Corpus::new(self.encoding.unwrap_or_default())
    }
}

/// How to take a record.
#[derive(Debug, Clone, Copy, Default, clap::Args)]
pub(crate) struct RecordFlags {
    /// chinese, japanese, aga, new-zealand, tromp-taylor or territory [default: as the file says, or chinese]
    #[arg(long)]
    pub(crate) rules: Option<Rules>,
    /// Points given to White [default: as the file says, or 0]
    #[arg(long, allow_negative_numbers = true)]
    pub(crate) komi: Option<Komi>,
    #[command(flatten)]
    pub(crate) encoding: EncodingFlag,
}

/// One game of a file, or why it cannot be read.
pub(crate) struct Found<'a> {
    /// Its file, which may be inside an archive.
    pub(crate) file: &'a Path,
    /// From 1, in that file.
    pub(crate) number: u64,
    pub(crate) record: Result<Record, SgfError>,
}

impl Found<'_> {
    pub(crate) fn place(&self) -> String {
        format!("{}, game {}", self.file.display(), self.number)
    }
}

/// Reads records, and keeps account of all that is left out.
#[derive(Default)]
pub(crate) struct Corpus {
    pub(crate) encoding: Encoding,
    /// The command has no use for names and results, and so has no `--encoding`.
    is_for_play: bool,
    has_misfits: bool,
    /// The files that were found in formats that are not read.
    pub(crate) unread: Vec<String>,
    seen: HashSet<u64>,
    pub(crate) copies: u64,
    skips: Remarks,
    doubts: Remarks,
}

#[derive(Default)]
struct Remarks {
    count: u64,
    first: Vec<String>,
}

impl Remarks {
    fn add(&mut self, remark: String) {
        self.count += 1;
        self.first.extend((self.first.len() < MOST_NAMED).then_some(remark));
    }

    fn lines(&self, rest: &str) -> impl Iterator<Item = String> {
        let more = self.count - self.first.len() as u64;
        let more = (more > 0).then(|| format!("{rest} {}", counted(more, "more game")));
        self.first.clone().into_iter().chain(more)
    }
}

impl Corpus {
    pub(crate) fn new(encoding: Encoding) -> Corpus {
        Corpus { encoding, ..Corpus::default() }
    }

    pub(crate) fn for_play() -> Corpus {
        Corpus { is_for_play: true, ..Corpus::default() }
    }

    /// The files named, and those in the folders named that may hold SGF. Each folder must have one.
    pub(crate) fn files(&mut self, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in paths {
            let before = files.len();
            if !path.is_dir() {
                files.push(path.clone());
                continue;
            }
            for file in walk(path, |_| false)? {
                if matches!(self.found_on_disk(&file), Kind::Sgf | Kind::Archive) {
                    files.push(file);
                }
            }
            if files.len() == before {
                return Err(self.no_sgf_in(path));
            }
        }
        Ok(files)
    }

    /// What a file in a folder is.
    pub(crate) fn found_on_disk(&mut self, file: &Path) -> Kind {
        let kind = Kind::of_file(file, self.encoding);
        self.unread.extend((kind == Kind::Foreign).then(|| file.display().to_string()));
        kind
    }

    pub(crate) fn no_sgf_in(&self, path: &Path) -> Error {
        self.nothing_in(path, "there is no SGF file in it")
    }

    pub(crate) fn nothing_in(&self, path: &Path, cause: &str) -> Error {
        let error = Error::input(cause).at(path.display());
        self.unread_files().into_iter().fold(error, Error::hint)
    }

    /// Shows `visit` each file that `path` holds. Only the file that was named can be `Other`.
    pub(crate) fn members(
        &mut self,
        path: &Path,
        mut visit: impl FnMut(&mut Corpus, Kind, Member) -> Flow,
    ) -> Result<()> {
        packing::members(path, &mut |member| {
            match (Kind::of(&member, self.encoding), member.is_archived) {
                (Kind::Foreign, false) => {
                    return Err(Error::input("files in this format are not read")
                        .at(path.display())
                        .hint(format!("{FORMATS}; save or unpack it as one of those"))
                        .into());
                }
                (Kind::Foreign, true) => self.unread.push(member.path.display().to_string()),
                (Kind::Other | Kind::Review, true) => {}
                (Kind::Review, false) => visit(self, Kind::Sgf, member)?,
                (kind, _) => visit(self, kind, member)?,
            }
            Ok(())
        })
    }

    /// The same for the files that are taken for SGF.
    pub(crate) fn sgf_members(
        &mut self,
        path: &Path,
        mut visit: impl FnMut(&mut Corpus, Member) -> Flow,
    ) -> Result<()> {
        self.members(path, |corpus, kind, member| match kind == Kind::Sgf || !member.is_archived {
            true => visit(corpus, member),
            false => Ok(()),
        })
    }

    /// Shows `visit` each game of a file, packed or not, one at a time.
    pub(crate) fn games(
        &mut self,
        path: &Path,
        mut visit: impl FnMut(&mut Corpus, Found) -> Flow,
    ) -> Result<()> {
        self.sgf_members(path, |corpus, member| corpus.games_of(member, &mut visit))
    }

    /// The same for all the [`files`](Self::files) under some paths.
    pub(crate) fn all_games(
        &mut self,
        paths: &[PathBuf],
        mut visit: impl FnMut(&mut Corpus, Found) -> Flow,
    ) -> Result<()> {
        self.files(paths)?.iter().try_for_each(|file| self.games(file, &mut visit))
    }

    pub(crate) fn games_of(
        &mut self,
        mut member: Member,
        mut visit: impl FnMut(&mut Corpus, Found) -> Flow,
    ) -> Flow {
        let (file, has_nuls) = (member.path, has_nuls(member.head, self.encoding));
        for (record, number) in self.reader(&mut member)?.zip(1..) {
            self.has_misfits |= match &record {
                Err(cause @ (SgfError::TooLarge | SgfError::Unreadable(_))) => {
                    return Err(self.refusal(file, cause.clone()).into());
                }
                Err(SgfError::Misfit { .. }) => true,
                Err(_) => false,
                Ok(record) => record.has_misfits,
            };
            let record = record.map_err(|cause| match cause {
                SgfError::NoGame if has_nuls => {
                    SgfError::Invalid { line: 1, problem: HAS_NULS.to_owned() }
                }
                other => other,
            });
            visit(self, Found { file, number, record })?;
        }
        Ok(())
    }

    pub(crate) fn reader<'a, 'm>(
        &self,
        member: &'a mut Member<'m>,
    ) -> Result<Reader<impl std::io::Read + use<'a, 'm>>> {
        let path = member.path;
        let reader = Reader::new(member.contents(), self.encoding);
        let reader = reader.map_err(|cause| self.refusal(path, cause))?;
        Ok(if self.is_for_play { reader.ignoring_players() } else { reader })
    }

    /// The error for a game that a command cannot do without.
    pub(crate) fn refusal(&self, file: &Path, cause: SgfError) -> Error {
        match cause {
            SgfError::Invalid { line, problem } => Error::input(problem).at_line(file, line as u64),
            SgfError::Misfit { line, problem } => {
                Error::input(problem).at_line(file, line as u64).hint(self.way_out_of_misfits())
            }
            other => Error::input(other).at(file.display()),
        }
    }

    fn way_out_of_misfits(&self) -> String {
        match self.is_for_play {
            true => "name the record's encoding in its `CA`, as in `CA[Shift_JIS]`".to_owned(),
            false => {
                format!("{NAME_THE_ENCODING}; a record's own `CA` comes first, so correct that")
            }
        }
    }

    /// The first game of a file.
    pub(crate) fn first(&mut self, path: &Path) -> Result<Record> {
        let mut first = None;
        self.games(path, |corpus, Found { file, record, .. }| {
            first = Some(record.map_err(|cause| corpus.refusal(file, cause))?);
            Err(Stop::Enough)
        })?;
        first.ok_or_else(|| self.no_sgf_in(path))
    }

    /// Whether a game has been asked about before, in which case it is counted as a copy.
    pub(crate) fn is_copy(&mut self, record: &Record) -> bool {
        self.is_repeat(marks(record))
    }

    /// Notes a game that is taken whether or not it is a copy.
    pub(crate) fn remember(&mut self, record: &Record) {
        self.seen.insert(FixedState::default().hash_one(marks(record)));
    }

    /// The same for anything else that tells a game.
    pub(crate) fn is_repeat(&mut self, marks: impl Hash) -> bool {
        let is_repeat = !self.seen.insert(FixedState::default().hash_one(marks));
        self.copies += u64::from(is_repeat);
        is_repeat
    }

    pub(crate) fn skip(&mut self, place: &str, cause: impl std::fmt::Display) {
        self.skips.add(format!("{place}: skipped: {cause}"));
    }

    pub(crate) fn skipped(&self) -> u64 {
        self.skips.count
    }

    /// Notes what was guessed in reading a game that is used.
    pub(crate) fn doubt(&mut self, place: &str, record: &Record) {
        if !record.warnings.is_empty() {
            self.doubts.add(format!("{place}: {}", record.warnings.join("; ")));
        }
    }

    fn unread_files(&self) -> Option<String> {
        let names = listed(&self.unread);
        let files = counted(self.unread.len() as u64, "file");
        (!self.unread.is_empty())
            .then(|| format!("left out {files} in a format that is not read: {names}\n{FORMATS}"))
    }

    /// All that was left out or guessed.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let copies = counted(self.copies, "game");
        (self.doubts.lines("something had to be guessed in").chain(self.skips.lines("skipped")))
            .chain(
                (self.copies > 0).then(|| format!("left out {copies} that had been given before")),
            )
            .chain(self.unread_files().map(|lines| lines.replace('\n', "\n  ")))
            .chain((self.has_misfits && !self.is_for_play).then(|| {
                format!("some text does not fit its encoding\n  {}", self.way_out_of_misfits())
            }))
            .collect()
    }
}

pub(crate) const HAS_NULS: &str =
    "the text has NUL bytes; if it is UTF-16, give `--encoding utf-16le` or `--encoding utf-16be`";

/// UTF-16 without a byte order mark passes for UTF-8, with a NUL beside each letter.
pub(crate) fn has_nuls(head: &[u8], encoding: Encoding) -> bool {
    encoding.decode(&head[..head.len().min(64)]).0.contains('\0')
}

/// All that tells a game from another.
fn marks(record: &Record) -> impl Hash {
    let info = &record.info;
    (identity(record), record.komi, info.result.map(Outcome::winner), &info.black, &info.white)
}

/// What tells a game from others with the same players, setting and winner.
pub(crate) fn identity(record: &Record) -> u64 {
    let (mut hasher, info) = (FixedState::default().build_hasher(), &record.info);
    record.hash_play(&mut hasher);
    if record.moves().len() < TELLING_MOVES {
        let result = info.result.map(|result| result.to_string());
        (&info.name, &info.event, &info.date, result).hash(&mut hasher);
    }
    hasher.finish()
}

/// The games of an SGF file or of an archive of them, as the commands read it: each one's record, or
/// else where it is and why it cannot be read. Then come warnings of any files that were left out.
///
/// `encoding` is for the records that declare none.
pub fn read_records(
    path: &Path,
    encoding: Encoding,
    mut visit: impl FnMut(Result<Record>),
) -> Result<Vec<String>> {
    let mut corpus = Corpus::new(encoding);
    corpus.all_games(&[path.to_owned()], |corpus, Found { file, record, .. }| {
        visit(record.map_err(|cause| corpus.refusal(file, cause)));
        Ok(())
    })?;
    Ok(corpus.warnings())
}
