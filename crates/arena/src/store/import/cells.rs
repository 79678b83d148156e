//! What one cell of a results table says, however a spreadsheet has spelled it.

use std::borrow::Cow;

use oteai_core::{Outcome, spelling};
use unicode_normalization::UnicodeNormalization;

use super::ledger::hash;
use crate::Error;
use crate::game::record::Winner;
use crate::store::unguard;

/// A cell without the space and quotes around it.
pub(super) fn text(cell: &[u8]) -> Cow<'_, str> {
    fn bare(cell: &str) -> &str {
        let plain = |end: Option<&u8>| end.is_none_or(u8::is_ascii_alphanumeric);
        if plain(cell.as_bytes().first()) && plain(cell.as_bytes().last()) {
            return cell;
        }
        let filler = |c: char| c.is_whitespace() || matches!(c, '\u{1a}' | '\u{200b}' | '\u{feff}');
        let text = cell.trim_matches(filler);
        // The parser takes quotes as such only straight after the separator.
        let inner = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        inner.filter(|_| !cell.starts_with('"')).unwrap_or(text)
    }
    match String::from_utf8_lossy(cell) {
        Cow::Borrowed(text) => bare(text).into(),
        Cow::Owned(text) => bare(&text).to_owned().into(),
    }
}

/// A player's name, unless it is blank. Control characters would act on the terminal, and
/// systems differ in how they spell an accent.
pub(super) fn name(text: &str) -> Option<Cow<'_, str>> {
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Some(text.into());
    }
    let plain = |c: char| if c.is_control() || c == '\u{a0}' { ' ' } else { c };
    Some(text.trim()).filter(|name| !name.is_empty()).map(|name| name.nfc().map(plain).collect())
}

pub(super) fn is_blank(text: &str) -> bool {
    let blanks = ["", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"];
    blanks.iter().any(|blank| blank.eq_ignore_ascii_case(text))
}

/// A number with a decimal point or comma.
pub(super) fn number(text: &str) -> Option<f64> {
    spelling::decimal(unguard(text))
}

pub(super) fn whole(text: &str, most: f64) -> Option<u32> {
    number(text).filter(|n| n.fract() == 0.0 && (0.0..=most).contains(n)).map(|n| n as u32)
}

/// The komi, unless it is blank.
pub(super) fn komi(column: &str, text: &str) -> Result<Option<f64>, Error> {
    match number(text).filter(|komi| komi.abs() <= 1000.0) {
        None if !is_blank(text) => Err(refusal(column, text, "points, as in 6.5")),
        komi => Ok(komi),
    }
}

/// `9` or `9x9`.
pub(super) fn size(text: &str) -> Option<u8> {
    let (across, down) = text.split_once(['x', 'X', '×', '*']).unwrap_or((text, text));
    let lines = whole(across.trim(), 52.0).filter(|&lines| lines >= 2)?;
    (whole(down.trim(), 52.0) == Some(lines)).then_some(lines as u8)
}

pub(super) fn outcome(text: &str) -> Option<Winner> {
    match text {
        "" => None,
        // Most results are spelt like this, and need no more work.
        _ if text == "B" || text.starts_with("B+") => Some(Winner::Black),
        _ if text == "W" || text.starts_with("W+") => Some(Winner::White),
        "½-½" | "1/2-1/2" => Some(Winner::Draw),
        _ if number(text) == Some(0.0) => Some(Winner::Draw),
        _ => text.parse::<Outcome>().ok().map(super::records::winner),
    }
}

/// An id as a number, so that a run folder and a copy of its games.csv agree.
pub(super) fn code(text: &str) -> u64 {
    text.parse().unwrap_or_else(|_| hash(text))
}

/// A cell as a message can quote it.
pub(super) fn quotable(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(40).collect()
}

pub(super) fn refusal(column: &str, text: &str, wanted: &str) -> Error {
    let text = quotable(text);
    Error::input(format!("`{column}` cannot be `{text}`")).hint(format!("write {wanted}"))
}
