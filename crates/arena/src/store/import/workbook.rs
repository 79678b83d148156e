//! The tables of an Excel workbook. Each sheet is read as its CSV file would be.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx, XlsxError};
use csv::ByteRecord;

use super::ledger::Ledger;
use super::members::List;
use super::sheet::{LINES_BEFORE_HEADER, SAMPLE, Table, read_row};
use crate::common::packing::Member;
use crate::{Error, Result};

/// A workbook may unpack to this much.
const MOST_BYTES: u64 = 256 << 20;
/// Cells further right are not read.
const MOST_COLUMNS: u32 = 200;

fn text(cell: &DataRef) -> String {
    match cell {
        DataRef::DateTime(moment) if moment.is_datetime() => {
            let (year, month, day, hour, minute, ..) = moment.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}")
        }
        other => calamine::Data::from(other.clone()).to_string(),
    }
}

/// The rows that are not empty, and their numbers.
fn rows_of(
    book: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
) -> Result<Vec<(u32, ByteRecord)>, XlsxError> {
    let mut rows: Vec<(u32, ByteRecord)> = Vec::new();
    let mut cells = match book.worksheet_cells_reader(sheet) {
        // A chart.
        Err(XlsxError::NotAWorksheet(_)) => return Ok(rows),
        cells => cells?,
    };
    while let Some(cell) = cells.next_cell()? {
        let ((row, column), text) = (cell.get_position(), text(cell.get_value()));
        if text.is_empty() || column >= MOST_COLUMNS {
            continue;
        }
        if rows.last().is_none_or(|last| last.0 != row + 1) {
            rows.push((row + 1, ByteRecord::new()));
        }
        let (_, record) = rows.last_mut().expect("there is one");
        (record.len()..column as usize).for_each(|_| record.push_field(b""));
        record.push_field(text.as_bytes());
    }
    Ok(rows)
}

/// The sizes that a zip file states need not be true.
fn unpacked_size(bytes: &[u8]) -> io::Result<u64> {
    let (mut zip, mut size) = (zip::ZipArchive::new(Cursor::new(bytes))?, 0);
    for index in 0..zip.len() {
        size += io::copy(&mut zip.by_index(index)?.take(MOST_BYTES + 1 - size), &mut io::sink())?;
    }
    Ok(size)
}

/// Reads every sheet that has such a table, and says whether any has.
pub(super) fn read<T: Table>(file: &mut Member, ledger: &mut Ledger) -> Result<bool> {
    let (path, bytes) = (file.path, super::whole(file)?);
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::reading(path, cause).hint("save it again as .xlsx, or as CSV")
    };
    if unpacked_size(&bytes).map_err(|cause| damaged(&cause))? > MOST_BYTES {
        let cause = format!("the workbook unpacks to more than {} MiB", MOST_BYTES >> 20);
        return Err(Error::input(cause).hint("save it as CSV"));
    }
    let mut book = Xlsx::new(Cursor::new(&bytes[..])).map_err(|cause| damaged(&cause))?;
    let (mut others, mut is_found) = (Vec::new(), false);
    for sheet in book.sheet_names() {
        let mut rows = rows_of(&mut book, &sheet).map_err(|cause| damaged(&cause))?;
        let sheet = format!("{}, sheet `{}`", path.display(), super::cells::quotable(&sheet));
        let find = |is_header: fn(&ByteRecord) -> bool| {
            rows.iter().take(LINES_BEFORE_HEADER).position(|row| is_header(&row.1))
        };
        let Some(start) = find(T::is_header) else {
            others.extend((!rows.is_empty() && find(List::is_header).is_none()).then_some(sheet));
            continue;
        };
        is_found = true;
        // People keep notes and sums beside a table.
        let width = rows[start].1.len();
        rows.iter_mut().filter(|row| !T::is_header(&row.1)).for_each(|row| row.1.truncate(width));
        let place = |row: u32| format!("{sheet}, row {row}");
        let sample = rows[start..].iter().take(SAMPLE).map(|row| row.1.clone()).collect();
        let mut table = T::new(&rows[start].1, sample).map_err(|it| it.at(place(rows[start].0)))?;
        for (row, cells) in &rows[start..] {
            read_row(&mut table, cells, ledger, &|| place(*row))?;
        }
        ledger.end_file();
    }
    // A list of members is looked for among sheets of games, which is no cause for a warning.
    if is_found && ledger.members.is_empty() {
        others
            .into_iter()
            .for_each(|it| ledger.skip("a sheet that is not a table of games", || it));
    }
    Ok(is_found)
}
