//! Tygem's GIB: a header of `\[KEY=VALUE\]` lines, and then the moves between `\GS` and `\GE`.
//!
//! The header says most things twice: in words of the user's language, and in lists of `KEY:CODE`,
//! which are the same everywhere.

use super::{Draft, Line, SgfError, lines, second_game};
use crate::{Color, Move, Outcome, RankName, Victory};

struct Header<'a>(Vec<(&'a str, Line<'a>)>);

impl<'a> Header<'a> {
    fn value(&self, key: &str) -> Option<Line<'a>> {
        self.0.iter().find(|it| it.0 == key && !it.1.text.is_empty()).map(|it| it.1)
    }

    fn code(&self, list: &str, key: &str) -> Option<Line<'a>> {
        let list = self.value(list)?;
        let code =
            list.text.split(',').find_map(|it| it.trim().strip_prefix(key)?.strip_prefix(':'));
        code.map(|code| list.with(code)).filter(|code| !code.text.is_empty())
    }

    /// A code of the main list, or else the line that repeats it.
    fn term(&self, key: &str) -> Option<Line<'a>> {
        self.code("GAMEINFOMAIN", key).or_else(|| self.value(&format!("GAME{key}")))
    }
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), SgfError> {
    let mut lines = lines(text).filter(|line| !line.text.is_empty());
    let mut header = Header(Vec::new());
    for line in lines.by_ref().take_while(|line| line.text != "\\GS").take(1000) {
        let inner = line.text.strip_prefix("\\[").map(|it| it.strip_suffix("\\]").unwrap_or(it));
        let pair = inner.and_then(|it| it.split_once('='));
        header.0.extend(pair.map(|(key, value)| (key.trim(), line.with(value))));
    }
    read_header(&header, draft)?;
    while let Some(line) = lines.next() {
        if line.text == "\\GE" {
            return lines.find(|it| it.text == "\\HS").map_or(Ok(()), |it| Err(second_game(it)));
        }
        read_action(line, draft)?;
    }
    draft.record.warnings.push("the game has no closing `\\GE`; the file may be cut short".into());
    Ok(())
}

fn read_header(header: &Header, draft: &mut Draft) -> Result<(), SgfError> {
    if let Some(lines) = header.term("LINE") {
        draft.record.size = lines.size()?;
    }
    draft.record.komi =
        header.term("GONGJE").map(|it| it.komi(|tenths| tenths / 10.0)).transpose()?;
    if let Some(points) = header.term("DUM").filter(|it| it.text != "0") {
        draft.warn(points, "in `DUM` is a further komi of an unknown side and unit; ignored");
    }
    for (color, side, letter) in [(Color::Black, "BLACK", 'B'), (Color::White, "WHITE", 'W')] {
        let code = |key| header.code(&format!("{letter}USERINFO"), &format!("{letter}{key}"));
        let Some(both) = header.value(&format!("GAME{side}NAME")).or(code("ID")) else { continue };
        let parts = both.text.strip_suffix(')').and_then(|it| it.rsplit_once('('));
        let (name, in_words) = parts.unwrap_or((both.text, ""));
        let rank = match code("LV").and_then(|level| level.text.parse().ok()) {
            // From 18 kyu up, and then the professionals.
            Some(level @ 0..=26) => Some(RankName(level + 2).to_string()),
            Some(level @ 27..=35) => Some(format!("{}p", level - 26)),
            _ => draft.text(both.with(in_words))?,
        };
        draft.player(color, both.with(name), rank)?;
    }
    if let Some(date) = header.code("GAMEINFOSUB", "GDATE").or(header.value("GAMEDATE")) {
        draft.date(date);
    }
    let Some(result) = header.term("GRLT") else { return Ok(()) };
    let tenths = header.term("ZIPSU").map(|it| it.parsed::<u32>("a margin")).transpose()?;
    let counted = tenths.filter(|&it| it > 0).map(|it| Victory::Points(f64::from(it) / 10.0));
    let (winner, victory) = match result.text {
        "0" => (Color::Black, counted.unwrap_or(Victory::Unspecified)),
        "1" => (Color::White, counted.unwrap_or(Victory::Unspecified)),
        "3" => (Color::Black, Victory::Resignation),
        "4" => (Color::White, Victory::Resignation),
        "7" => (Color::Black, Victory::Time),
        "8" => (Color::White, Victory::Time),
        // The game is not over.
        "255" => return Ok(()),
        _ => {
            draft.warn(result, "in `GRLT` is not a known result; taken as unknown");
            return Ok(());
        }
    };
    draft.record.info.result = Some(Outcome::Win(winner, victory));
    Ok(())
}

fn read_action(line: Line, draft: &mut Draft) -> Result<(), SgfError> {
    let number = |word| line.with(word).parsed::<i32>("a number");
    match Vec::from_iter(line.text.split_whitespace().take(7))[..] {
        ["INI", _, _, stones, ..] => {
            draft.fixed_handicap(line, line.with(stones).parsed("a handicap")?)
        }
        ["STO", _, _, side @ ("1" | "2"), across, down] => {
            let point = draft.point(line, number(across)?, number(down)?)?;
            draft.play(
                line,
                if side == "1" { Color::Black } else { Color::White },
                Move::Play(point),
            )
        }
        ["SKI", ..] => {
            let opener = if draft.record.handicap > 0 { Color::White } else { Color::Black };
            let color = draft.record.moves.last().map_or(opener, |it| it.0.opponent());
            draft.play(line, color, Move::Pass)
        }
        ["STO" | "INI", ..] => Err(line.error("is not whole")),
        // The counts of the lines that follow.
        [first, ..] if first.parse::<u32>().is_ok() => Ok(()),
        _ => {
            if draft.record.warnings.len() < 5 {
                draft.warn(line, "is not a move; ignored");
            }
            Ok(())
        }
    }
}
