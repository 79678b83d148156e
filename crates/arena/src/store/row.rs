//! One line of games.csv.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::str::FromStr;

use crate::game::record::GameRecord;
use crate::upgrade::games::Layout;

const COLUMNS: &str = "game,black,white,size,komi,handicap,rules,seed,winner,margin,reason,moves,\
black_seconds,white_seconds,black_playouts,white_playouts,opening,note";
const FIXED_CELLS: usize = 18;
/// The fingerprint comes last and has a fixed width, so a row that was cut short cannot pass for
/// a whole one.
const FINGERPRINT_DIGITS: usize = 16;
const MAX_NOTE_CHARS: usize = 500;

/// A spreadsheet takes a cell that starts with one of these for a formula, or drops the character.
const SPECIAL_STARTS: [char; 5] = ['=', '+', '-', '@', '\''];

/// The text of a cell, without the apostrophe that keeps a spreadsheet from running it.
pub(crate) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(SPECIAL_STARTS)).unwrap_or(cell)
}

/// Appends a comma and a cell of text.
fn push_text(line: &mut String, text: &str) {
    // Where the comma is the decimal mark, spreadsheets split at semicolons.
    let quote = if text.contains([',', '"', ';']) { "\"" } else { "" };
    line.push(',');
    line.push_str(quote);
    if text.starts_with(SPECIAL_STARTS) {
        line.push('\'');
    }
    for character in text.chars() {
        match character {
            '"' => line.push_str("\"\""),
            _ if character.is_control() => line.push(' '),
            _ => line.push(character),
        }
    }
    line.push_str(quote);
}

fn push(line: &mut String, value: impl Display) {
    write!(line, ",{value}").expect("a string takes any text");
}

/// A line of a table: some cells of anybody's text, and then values of our own.
pub(crate) fn csv_line(texts: &[&str], values: impl IntoIterator<Item: Display>) -> String {
    let mut line = String::new();
    texts.iter().for_each(|text| push_text(&mut line, text));
    values.into_iter().for_each(|value| push(&mut line, value));
    line.split_off(1) + "\n"
}

fn push_optional(line: &mut String, value: Option<impl Display>) {
    match value {
        Some(value) => push(line, value),
        None => line.push(','),
    }
}

/// The first line, without its line end, given the columns that the kind of run adds.
pub(super) fn header(extra: &[String]) -> String {
    let mut line = COLUMNS.to_owned();
    extra.iter().for_each(|column| push_text(&mut line, column));
    line + ",started,opening_moves,fingerprint"
}

/// A game's line, with its line end.
pub(super) fn format(record: &GameRecord) -> String {
    let mut text = String::with_capacity(192);
    let line = &mut text;
    line.push_str(&record.game.to_string());
    push_text(line, &record.black);
    push_text(line, &record.white);
    push(line, record.size.get());
    push(line, record.komi.points());
    push(line, record.handicap);
    push(line, record.rules);
    push(line, record.seed);
    push(line, record.winner);
    push_optional(line, record.margin);
    push(line, record.reason);
    push(line, record.moves);
    push(line, format_args!("{:.6},{:.6}", record.black_seconds, record.white_seconds));
    push(line, record.black_playouts);
    push(line, record.white_playouts);
    push_optional(line, record.opening);
    push_text(line, &record.note.chars().take(MAX_NOTE_CHARS).collect::<String>());
    for cell in &record.extra {
        // A negative number is no formula, and must stay a number.
        if cell.parse::<f64>().is_ok_and(f64::is_finite) {
            push(line, cell)
        } else {
            push_text(line, cell)
        }
    }
    push_optional(line, record.started.map(humantime::format_rfc3339_seconds));
    push_optional(line, record.opening_moves);
    push(line, format_args!("{:0FINGERPRINT_DIGITS$x}\n", record.fingerprint.unwrap_or(0)));
    text
}

/// Splits a line into cells. A row never spans lines, so a stray quote spoils only its own.
pub(super) fn split(mut line: &str) -> Result<Vec<Cow<'_, str>>, String> {
    let mut cells = Vec::with_capacity(FIXED_CELLS + 4);
    loop {
        let mut quoted = false;
        let end = line.bytes().position(|byte| {
            quoted ^= byte == b'"';
            byte == b',' && !quoted
        });
        if quoted {
            return Err("a quote is not closed".to_owned());
        }
        let cell = &line[..end.unwrap_or(line.len())];
        cells.push(match cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')) {
            Some(inside) => inside.replace("\"\"", "\"").into(),
            None => cell.into(),
        });
        let Some(end) = end else { return Ok(cells) };
        line = &line[end + 1..];
    }
}

/// Reads a line that has `extra` cells of the kind of run's own.
pub(super) fn parse(line: &str, extra: usize, layout: Layout) -> Result<GameRecord, String> {
    let mut cells = split(line)?;
    let (found, wanted) = (cells.len(), FIXED_CELLS + extra + 3);
    layout.fill(&mut cells);
    if cells.len() != wanted {
        return Err(format!("the row has {found} cells, not {}", wanted + found - cells.len()));
    }
    let last = &cells[wanted - 1];
    let fingerprint = (u64::from_str_radix(last, 16).ok())
        .filter(|_| last.len() == FINGERPRINT_DIGITS)
        .ok_or_else(|| format!("`fingerprint` cannot be {last:?}"))?;
    let [started, given] =
        [3, 2].map(|back| Some(&cells[wanted - back]).filter(|it| !it.is_empty()));
    let time = |cell: &Cow<str>| {
        humantime::parse_rfc3339_weak(cell).map_err(|_| format!("`started` cannot be {cell:?}"))
    };
    let count =
        |cell: &Cow<str>| cell.parse().map_err(|_| format!("`opening_moves` cannot be {cell:?}"));
    let text = |cell: &Cow<str>| unguard(cell).to_owned();
    Ok(GameRecord {
        game: cell(&cells, 0)?,
        black: text(&cells[1]),
        white: text(&cells[2]),
        size: cell(&cells, 3)?,
        komi: cell(&cells, 4)?,
        handicap: cell(&cells, 5)?,
        rules: cell(&cells, 6)?,
        seed: cell(&cells, 7)?,
        winner: cell(&cells, 8)?,
        margin: (!cells[9].is_empty()).then(|| cell(&cells, 9)).transpose()?,
        reason: cell(&cells, 10)?,
        moves: cell(&cells, 11)?,
        black_seconds: cell(&cells, 12)?,
        white_seconds: cell(&cells, 13)?,
        black_playouts: cell(&cells, 14)?,
        white_playouts: cell(&cells, 15)?,
        is_repeat: false,
        opening: (!cells[16].is_empty()).then(|| cell(&cells, 16)).transpose()?,
        opening_moves: given.map(count).transpose()?,
        note: text(&cells[17]),
        extra: cells[FIXED_CELLS..][..extra].iter().map(text).collect(),
        started: started.map(time).transpose()?,
        fingerprint: (fingerprint != 0).then_some(fingerprint),
    })
}

fn cell<T: FromStr>(cells: &[Cow<str>], index: usize) -> Result<T, String> {
    cells[index].parse().map_err(|_| {
        let column = COLUMNS.split(',').nth(index).unwrap_or_default();
        format!("`{column}` cannot be {:?}", cells[index].chars().take(40).collect::<String>())
    })
}

#[cfg(test)]
mod tests {
    use oteai_core::Size;

    use super::*;
    use crate::game::record::Winner;

    const NAMES: [&str; 10] =
        ["plain", "a, b", "say \"hi\"", "\"", "=1+1", "-5", "'", "'=x", "@a;=b", "本因坊 秀策"];

    fn record(name: &str) -> GameRecord {
        GameRecord {
            margin: Some(-3.5),
            opening: Some(4),
            opening_moves: Some(6),
            started: humantime::parse_rfc3339("2026-01-02T03:04:05Z").ok(),
            fingerprint: Some(0xabc),
            note: name.to_owned(),
            extra: vec!["-0.25".to_owned(), name.to_owned()],
            ..GameRecord::new(name, "other", Size::new(9).unwrap(), Winner::White)
        }
    }

    #[test]
    fn any_name_reads_back_unchanged() {
        for name in NAMES {
            assert_eq!(
                parse(format(&record(name)).trim_end(), 2, Layout::default()),
                Ok(record(name))
            );
        }
    }

    #[test]
    fn another_csv_reader_sees_the_name_and_no_formula() {
        for name in NAMES {
            let line = format(&record(name));
            let mut reader =
                csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
            let row = reader.records().next().unwrap().unwrap();
            assert!(!row[1].starts_with(['=', '+', '-', '@']), "{line}");
            assert_eq!((unguard(&row[1]), &row[18], row.len()), (name, "-0.25", 23));
        }
    }

    #[test]
    fn no_part_of_a_row_passes_for_a_whole_one() {
        let line = format(&record("a, b"));
        let line = line.trim_end();
        assert!((0..line.len()).all(|end| parse(&line[..end], 2, Layout::default()).is_err()));
    }
}
