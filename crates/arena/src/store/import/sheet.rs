//! Finding the table of games in a CSV file, as spreadsheets really save one.

use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use csv::ByteRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::columns::{Columns, Row};
use super::ledger::Ledger;
use crate::{Error, Result};

/// The header must lie within this many bytes of the start.
const HEAD: u64 = 1 << 18;
const SEPARATORS: [u8; 4] = *b",;\t|";

/// The file as UTF-8 or an 8-bit encoding, without a byte-order mark: its head, and the rest.
fn open(path: &Path) -> io::Result<(Vec<u8>, Box<dyn Read>)> {
    let (file, mut head) = (crate::common::files::open(path)?, Vec::new());
    let mut file = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    file.by_ref().take(HEAD).read_to_end(&mut head)?;
    Ok((head, Box::new(file)))
}

fn reader<R: Read>(source: R, separator: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(source)
}

/// The first line that names the needed columns: where it starts, its separator, and its cells.
fn find_header(head: &[u8]) -> Option<(usize, u8, ByteRecord)> {
    let mut start = 0;
    for line in head.split_inclusive(|byte| b"\r\n".contains(byte)).take(2000) {
        for separator in SEPARATORS.into_iter().filter(|separator| line.contains(separator)) {
            let cells = reader(line, separator).into_byte_records().next().and_then(|row| row.ok());
            if let Some(cells) = cells.filter(Columns::is_header) {
                return Some((start, separator, cells));
            }
        }
        start += line.len();
    }
    None
}

/// The line of the row that starts at or after `offset`. The parser's own count is upset by empty
/// rows and by line ends other than Unix's, so the file is read again, which a pipe cannot be.
fn line_at(path: &Path, offset: u64) -> Option<u64> {
    let (head, rest) = open(Some(path).filter(|path| path.is_file())?).ok()?;
    let (mut line, mut last) = (1, 0);
    for (place, byte) in BufReader::new(Cursor::new(head).chain(rest)).bytes().enumerate() {
        let byte = byte.ok()?;
        match byte {
            b'\n' if last == b'\r' => {}
            b'\n' | b'\r' => line += 1,
            _ if place as u64 >= offset => break,
            _ => {}
        }
        last = byte;
    }
    Some(line)
}

fn no_header(head: &[u8]) -> Error {
    if head.starts_with(b"PK") || head.starts_with(&[0xd0, 0xcf]) {
        return Error::input("this is a workbook or an archive, not text")
            .hint("save or unpack it as CSV");
    }
    let lines = head.split(|byte| b"\r\n".contains(byte)).map(oteai_core::spelling::text);
    let Some(first) = lines.into_iter().find(|line| !line.trim().is_empty()) else {
        return Error::input("the file is empty");
    };
    let first: String =
        first.chars().map(|c| if c.is_control() { ' ' } else { c }).take(80).collect();
    Error::input("no line names the columns `black`, `white`, and `winner` or `result`")
        .hint(format!("the file starts with `{first}`; add or rename the header"))
}

/// Reads the games of a file. One that was not `named` by the user may turn out to hold none.
pub(super) fn read(path: &Path, named: bool, ledger: &mut Ledger) -> Result<()> {
    let (head, rest) = open(path).map_err(|cause| Error::reading(path, cause))?;
    let Some((start, separator, header)) = find_header(&head) else {
        if named {
            return Err(no_header(&head));
        }
        ledger.skip("a file that is not a table of games", || path.display().to_string());
        return Ok(());
    };
    let place = |offset: u64| match line_at(path, start as u64 + offset) {
        Some(line) => format!("{}, line {line}", path.display()),
        None => path.display().to_string(),
    };
    let mut columns = Columns::new(&header).map_err(|error| error.at(place(0)))?;
    let (mut rows, mut cells) =
        (reader((&head[start..]).chain(rest), separator), ByteRecord::new());
    while rows.read_byte_record(&mut cells).map_err(|cause| Error::reading(path, cause))? {
        let here = || place(cells.position().map_or(0, csv::Position::byte));
        let row = refuse_open_quote(&cells, separator).and_then(|()| columns.read(&cells, ledger));
        match row.map_err(|error| error.at(here()))? {
            Row::Done => {}
            Row::Doubted(what) => ledger.doubt(what, here),
            Row::Skipped(what) => ledger.skip(what, here),
        }
    }
    Ok(())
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
