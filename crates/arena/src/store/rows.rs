//! Reading games.csv, one game at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read, Take};
use std::path::{Path, PathBuf};

use super::{IdSet, row};
use crate::experiment::Experiment;
use crate::game::record::GameRecord;
use crate::player::PlayerSpec;
use crate::upgrade::games::{self, Layout};
use crate::upgrade::secrets;
use crate::{Error, Result};

const MAX_LINE_BYTES: u64 = 1 << 20;

/// The games that a games.csv held when it was opened. A torn last row is passed over; any other
/// damage is an error that names its line.
pub(crate) struct Rows {
    path: PathBuf,
    reader: Option<BufReader<Take<File>>>,
    columns: Vec<String>,
    players: Vec<PlayerSpec>,
    random_opening_moves: Option<u32>,
    buffer: Vec<u8>,
    line: u64,
    end: End,
}

/// What a reader has learnt of the file so far.
#[derive(Debug, Clone, Default)]
pub(crate) struct End {
    pub(crate) ids: IdSet,
    /// The length of the file up to its last whole row.
    pub(super) sound_bytes: u64,
    pub(super) lacks_line_end: bool,
    pub(crate) torn: bool,
    pub(super) layout: Layout,
}

impl Rows {
    /// Opens the games.csv of an experiment. A missing file has no games.
    pub(super) fn open(path: &Path, experiment: &Experiment) -> Result<Self> {
        // Stopping at the present length keeps a reader from chasing a fast run for ever.
        let reader = match File::open(path).and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((length, file)) => Some(BufReader::with_capacity(1 << 16, file.take(length))),
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            Err(cause) => return Err(Error::reading(path, cause)),
        };
        Ok(Self {
            path: path.to_owned(),
            reader,
            columns: experiment.plan.columns(),
            players: experiment.players.clone(),
            random_opening_moves: experiment.conditions.random_opening_moves(),
            buffer: Vec::new(),
            line: 0,
            end: End::default(),
        })
    }

    /// Gives `error` the place of the row that was read last.
    pub(crate) fn locate(&self, error: Error) -> Error {
        error.at_line(&self.path, self.line)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The line of the row that was read last.
    pub(crate) fn line(&self) -> u64 {
        self.line
    }

    /// Reads on to the end.
    pub(crate) fn finish(mut self) -> Result<End> {
        self.try_for_each(|record| record.map(drop))?;
        Ok(self.end)
    }

    /// What the line in the buffer holds: a game, or else the header or nothing.
    fn parse_line(&mut self) -> Result<Option<GameRecord>, String> {
        let text = std::str::from_utf8(&self.buffer).map_err(|_| "the row is not UTF-8 text")?;
        let text = text.trim_end_matches(['\r', '\n']);
        if self.line == 1 {
            let cells = row::split(text.trim_start_matches('\u{feff}'));
            let header = row::header(&self.columns);
            let layout =
                Layout::ALL.into_iter().find(|it| cells == row::split(&it.fit(header.clone())));
            self.end.layout = layout.ok_or_else(|| format!("the header must be {header}"))?;
            return Ok(None);
        }
        if text.trim().is_empty() {
            Ok(None)
        } else {
            row::parse(text, self.columns.len(), self.end.layout).map(Some)
        }
    }

    fn read(&mut self) -> Result<Option<GameRecord>> {
        while let Some(reader) = &mut self.reader {
            self.buffer.clear();
            let length = (reader.take(MAX_LINE_BYTES).read_until(b'\n', &mut self.buffer))
                .map_err(|cause| Error::reading(&self.path, cause))?
                as u64;
            if length == 0 {
                break;
            }
            self.line += 1;
            let ended = self.buffer.ends_with(b"\n");
            // A kill leaves part of one line. A whole file without line ends is something else.
            let begins = |layout: &Layout| {
                layout.fit(row::header(&self.columns)).as_bytes().starts_with(&self.buffer)
            };
            let may_be_torn = !ended
                && length < MAX_LINE_BYTES
                && (self.line > 1 || Layout::ALL.iter().any(begins));
            let record = match self.parse_line() {
                Ok(record) => record,
                Err(_) if may_be_torn => {
                    self.end.torn = true;
                    break;
                }
                Err(cause) => return Err(self.damage(cause)),
            };
            self.end.sound_bytes += length;
            self.end.lacks_line_end = !ended;
            if let Some(mut record) = record {
                if !self.end.ids.insert(record.game) {
                    return Err(self.damage(format!("game {} is here a second time", record.game)));
                }
                games::fill_opening_moves(&mut record, self.random_opening_moves);
                secrets::hide_in_note(&mut record, &self.players);
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    fn damage(&self, cause: String) -> Error {
        self.locate(Error::input(cause)).hint(if self.line == 1 {
            "the file is left as it was: put that header back to go on with the run\n\
             if a spreadsheet saved it, `oteai rate` still reads the file itself"
        } else {
            "the file is left as it was: mend the row, or delete it and its game is played again"
        })
    }
}

impl Iterator for Rows {
    type Item = Result<GameRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.read().transpose();
        if !matches!(item, Some(Ok(_))) {
            self.reader = None;
        }
        item
    }
}
