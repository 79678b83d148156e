//! Finding a table in a CSV file, as spreadsheets really save one.

use std::collections::VecDeque;
use std::io::{self, Read};

use csv::ByteRecord;
use oteai_core::Encoding;

use super::ledger::Ledger;
use super::remarks::Place;
use crate::common::corpus::{HAS_NULS, NAME_THE_ENCODING, has_nuls};
use crate::common::packing::Member;
use crate::{Error, Result};

/// The header must lie within this many bytes of the start.
const HEAD: u64 = 1 << 18;
pub(super) const LINES_BEFORE_HEADER: usize = 2000;
/// The rows that show what a column with a doubtful title holds.
pub(super) const SAMPLE: usize = 500;
const SEPARATORS: [u8; 4] = *b",;\t|";

/// A kind of table: one of games, or one of members.
pub(super) trait Table: Sized {
    /// The columns that it cannot do without, in words.
    const NEEDS: &str;

    fn is_header(cells: &ByteRecord) -> bool;

    /// `sample` has the first rows, from the header on.
    fn new(header: &ByteRecord, sample: Vec<ByteRecord>) -> Result<Self>;

    fn is_used(&self, place: usize) -> bool;

    /// Is given every row, from the header on.
    fn read(&mut self, cells: &ByteRecord, ledger: &mut Ledger, here: Place) -> Result<Row>;
}

/// What became of a row.
pub(super) enum Row {
    Done,
    /// With any warning of its columns.
    Header(Option<String>),
    /// It is counted, with this warning.
    Doubted(&'static str),
    Skipped(&'static str),
}

pub(super) fn read_row(
    table: &mut impl Table,
    cells: &ByteRecord,
    ledger: &mut Ledger,
    here: Place,
) -> Result<()> {
    match table.read(cells, ledger, here).map_err(|error| error.at(here()))? {
        Row::Done | Row::Header(None) => {}
        Row::Doubted(what) => ledger.doubt(what, here),
        Row::Skipped(what) => ledger.skip(what, here),
        Row::Header(Some(what)) => ledger.doubt(what, here),
    }
    Ok(())
}

fn reader<R: Read>(source: R, separator: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(source)
}

/// The first line that names the needed columns: where it starts, its separator, and its cells.
fn find_header<T: Table>(head: &[u8]) -> Option<(usize, u8, ByteRecord)> {
    let mut start = 0;
    for line in head.split_inclusive(|byte| b"\r\n".contains(byte)).take(LINES_BEFORE_HEADER) {
        for separator in SEPARATORS.into_iter().filter(|separator| line.contains(separator)) {
            let cells = reader(line, separator).into_byte_records().next().and_then(|row| row.ok());
            if let Some(cells) = cells.filter(T::is_header) {
                return Some((start, separator, cells));
            }
        }
        start += line.len();
    }
    None
}

/// Counts the lines that pass through it. The parser's own count is upset by empty rows, and by line
/// ends other than Unix's.
struct Lines<R> {
    source: R,
    /// The offset and the number of each line with any text, from the row being read on.
    starts: VecDeque<(u64, u64)>,
    offset: u64,
    line: u64,
    last: u8,
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        for (&byte, offset) in buffer[..count].iter().zip(self.offset..) {
            match (std::mem::replace(&mut self.last, byte), byte) {
                (b'\r', b'\n') => {}
                (_, b'\r' | b'\n') => self.line += 1,
                (b'\r' | b'\n', _) => self.starts.push_back((offset, self.line)),
                _ => {}
            }
        }
        self.offset += count as u64;
        Ok(count)
    }
}

impl<R: Read> Lines<R> {
    fn new(source: R) -> Self {
        Lines { source, starts: VecDeque::new(), offset: 0, line: 1, last: b'\n' }
    }

    /// The line of the row that starts at or after `offset`. Earlier ones are forgotten.
    fn line_at(&mut self, offset: u64) -> u64 {
        self.starts.drain(..self.starts.partition_point(|&(start, _)| start < offset));
        self.starts.front().map_or(self.line, |&(_, line)| line)
    }
}

fn is_workbook(head: &[u8]) -> bool {
    head.starts_with(&[0xd0, 0xcf])
}

fn no_header(head: &[u8], needs: &str) -> Error {
    if is_workbook(head) {
        return Error::input("this is a workbook in a format that is not read")
            .hint("save it as .xlsx without a password, or as CSV");
    }
    let lines = head.split(|byte| b"\r\n".contains(byte)).map(String::from_utf8_lossy);
    let Some(first) = lines.into_iter().find(|line| !line.trim().is_empty()) else {
        return Error::input("the file is empty");
    };
    let first: String =
        first.chars().map(|c| if c.is_control() { ' ' } else { c }).take(80).collect();
    Error::input(format!("no line names the columns {needs}"))
        .hint(format!("the file starts with `{first}`; add or rename the header"))
}

/// Reads the table of a CSV file or a workbook. One that was not `named` by the user may turn out to hold none.
pub(super) fn read<T: Table>(
    file: &mut Member,
    encoding: Encoding,
    named: bool,
    ledger: &mut Ledger,
) -> Result<()> {
    let missing = match file.head.starts_with(b"PK\x03\x04") {
        true => (!super::workbook::read::<T>(file, ledger)?)
            .then(|| Error::input(format!("no sheet has the columns {}", T::NEEDS))),
        false => read_text::<T>(file, encoding, ledger)?,
    };
    match missing {
        Some(error) if named => return Err(error),
        Some(_) => {
            ledger.skip("a file that is not a table of games", || file.path.display().to_string())
        }
        None => {}
    }
    Ok(())
}

/// Says so if there is no such table.
fn read_text<T: Table>(
    file: &mut Member,
    encoding: Encoding,
    ledger: &mut Ledger,
) -> Result<Option<Error>> {
    let (path, encoding) = (file.path, Encoding::of_mark(file.head).unwrap_or(encoding));
    let unreadable = |cause: &dyn std::fmt::Display| Error::reading(path, cause);
    let (mut rest, mut head) = (encoding.reader(file.contents()), Vec::new());
    rest.by_ref().take(HEAD).read_to_end(&mut head).map_err(|cause| unreadable(&cause))?;
    if has_nuls(&head, Encoding::default()) && !is_workbook(&head) {
        return Err(Error::input(HAS_NULS));
    }
    let Some((start, separator, header)) = find_header::<T>(&head) else {
        return Ok(Some(no_header(&head, T::NEEDS)));
    };
    let mut lines = Lines::new(head.chain(rest));
    io::copy(&mut lines.by_ref().take(start as u64), &mut io::sink()).expect("it is in memory");
    let place = |line: u64| format!("{}, line {line}", path.display());
    // The head may end in the middle of a row.
    let whole_rows = match head.iter().rposition(|byte| b"\r\n".contains(byte)) {
        Some(end) if head.len() as u64 == HEAD => &head[start..end.max(start)],
        _ => &head[start..],
    };
    let sample =
        Vec::from_iter(reader(whole_rows, separator).into_byte_records().flatten().take(SAMPLE));
    let mut table = T::new(&header, sample).map_err(|it| it.at(place(lines.line)))?;
    let (mut rows, mut cells) = (reader(lines, separator), ByteRecord::new());
    while rows.read_byte_record(&mut cells).map_err(|cause| unreadable(&cause))? {
        let line =
            rows.get_mut().line_at(start as u64 + cells.position().map_or(0, |it| it.byte()));
        let here = || place(line);
        refuse_open_quote(&cells, separator).map_err(|error| error.at(here()))?;
        if !cells.as_slice().is_ascii() {
            for (at, cell) in cells.iter().enumerate().filter(|it| !fits(it.1, encoding)) {
                if table.is_used(at) {
                    let cell = String::from_utf8_lossy(cell).replace(char::is_control, " ");
                    let cause = format!("`{cell:.40}` is not {encoding} text");
                    return Err(Error::input(cause).at(here()).hint(NAME_THE_ENCODING));
                }
                ledger
                    .doubt("a cell that is not used does not fit the encoding (--encoding)", here);
            }
        }
        read_row(&mut table, &cells, ledger, &here)?;
    }
    Ok(None)
}

/// Whether a cell that came through the encoding's reader was text in that encoding.
fn fits(cell: &[u8], encoding: Encoding) -> bool {
    str::from_utf8(cell).is_ok_and(|it| encoding == Encoding::default() || !it.contains('\u{fffd}'))
}

/// A quotation mark that is never closed would swallow the following games without a word.
fn refuse_open_quote(cells: &ByteRecord, separator: u8) -> Result<()> {
    let swallows = |cell: &[u8]| {
        let mut lines = cell.split(|byte| b"\r\n".contains(byte)).skip(1);
        lines.any(|line| {
            line.iter().filter(|&&byte| byte == separator).count() + 1 >= cells.len().max(3)
        })
    };
    let text = cells.as_slice();
    if (text.contains(&b'\n') || text.contains(&b'\r')) && cells.iter().any(swallows) {
        return Err(Error::input("a quotation mark here is not closed on its line")
            .hint("close it, or remove it"));
    }
    Ok(())
}
