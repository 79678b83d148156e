//! Pandanet's UGF, also named UGI: a `[Header]` of `Key=value,value` lines, and the moves in `[Data]`.

use super::{Draft, HEAD, Line, SgfError, lines, second_game};
use crate::{Bitset, Color, Encoding, Move, Outcome, Rules, Victory};

/// The encoding that `Lang` declares.
pub(super) fn encoding(bytes: &[u8]) -> Option<Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD)]);
    match lines(&head).find_map(|line| line.text.strip_prefix("Lang="))? {
        "JP" | "JPN" => "shift_jis",
        "EUC" => "euc-jp",
        "GB" => "gbk",
        name => name,
    }
    .parse()
    .ok()
}

/// The value in this place of a list, which may be empty.
fn field(line: Line, place: usize) -> Line {
    line.with(line.text.split(',').nth(place).unwrap_or_default())
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), SgfError> {
    let (mut section, mut has_data) = ("", false);
    let (mut counts_up, mut stated, mut stones) = (false, None, Bitset::EMPTY);
    for line in lines(text).filter(|it| !it.text.is_empty() && !it.text.starts_with('#')) {
        if line.text == "[Header]" && !section.is_empty() {
            return Err(second_game(line));
        } else if line.text.starts_with('[') && line.text.ends_with(']') {
            (section, has_data) = (line.text, has_data || line.text == "[Data]");
        } else if section == "[Data]" {
            read_move(line, counts_up, &mut stones, draft)?;
        } else if let ("[Header]", Some((key, value))) = (section, line.text.split_once('=')) {
            match (key.trim(), line.with(value)) {
                (_, Line { text: "", .. }) => {}
                ("CoordinateType", value) => counts_up = value.text.eq_ignore_ascii_case("IGS"),
                ("Hdcp", value) => {
                    if value.text.split(',').count() > 2 {
                        return Err(value.error("is not a handicap and a komi"));
                    }
                    stated = Some((value, field(value, 0).parsed::<u32>("a handicap")?));
                    let komi = Some(field(value, 1)).filter(|it| !it.text.is_empty());
                    draft.record.komi = komi.map(|it| it.komi(|points| points)).transpose()?;
                }
                (key, value) => read_label(key, value, draft)?,
            }
        }
    }
    if !has_data {
        draft.record.warnings.push("the game has no `[Data]`; the file may be cut short".into());
    }
    match stated {
        Some((line, count)) if stones.is_empty() => draft.fixed_handicap(line, count)?,
        _ if stones.is_empty() => {}
        _ => draft.set_handicap(stones),
    }
    Ok(())
}

fn read_label(key: &str, value: Line, draft: &mut Draft) -> Result<(), SgfError> {
    match key {
        "Size" => draft.record.size = value.size()?,
        "Crypt" if !value.text.contains("PLAIN") && field(value, 0).text != "0" => {
            return Err(value.error("shows that the game is enciphered, and it is not read"));
        }
        "Title" => draft.event(value.with(value.text.trim_matches(','))),
        "Date" => draft.date(field(value, 0)),
        "Rule" => {
            let known = [("JPN", Rules::Japanese), ("CHN", Rules::Chinese)];
            draft.record.rules = known.iter().find(|it| it.0 == value.text).map(|it| it.1);
            if draft.record.rules.is_none() {
                draft.warn(value, "is not a known rule set; ignored");
            }
        }
        "PlayerB" | "PlayerW" => {
            let color = if key == "PlayerB" { Color::Black } else { Color::White };
            draft.player(color, field(value, 0), draft.text(field(value, 1))?)?;
        }
        "Winner" => read_result(value, draft),
        _ => {}
    }
    Ok(())
}

/// `B,2.50`, or `W,C` for a resignation.
fn read_result(value: Line, draft: &mut Draft) {
    let (who, how) = (field(value, 0).text, field(value, 1).text);
    let victory = match (how.chars().next(), how.parse()) {
        (_, Ok(points)) if points > 0.0 && points < 1e4 => Victory::Points(points),
        (Some('C'), _) => Victory::Resignation,
        (Some('T'), _) => Victory::Time,
        (Some('F'), _) => Victory::Forfeit,
        _ => Victory::Unspecified,
    };
    draft.record.info.result = match who {
        "B" => Some(Outcome::Win(Color::Black, victory)),
        "W" => Some(Outcome::Win(Color::White, victory)),
        "D" => Some(Outcome::Draw),
        // No result, or both lost.
        "N" | "N1" | "O" => Some(Outcome::Void),
        // Adjourned, being played, or not known.
        "A" | "P" | "E" | "" => None,
        _ => return draft.warn(value, "is not a known result; taken as unknown"),
    };
}

/// `QP,B1,1,0`: the point, the player, the move's number and its time. Handicap stones are move 0.
fn read_move(
    line: Line,
    counts_up: bool,
    stones: &mut Bitset,
    draft: &mut Draft,
) -> Result<(), SgfError> {
    let (letters, number) = (field(line, 0).text.to_ascii_uppercase(), field(line, 2).text);
    let color = match field(line, 1).text.as_bytes() {
        [b'B', ..] => Color::Black,
        [b'W', ..] => Color::White,
        // A mark on the board.
        b"MK" => return Ok(()),
        _ => return Err(line.error("is not a move")),
    };
    let point = match (letters.as_bytes(), number.parse::<u32>()) {
        ([b'Y' | b'Z', _], Ok(_)) => return draft.play(line, color, Move::Pass),
        (&[across, row], Ok(_)) => {
            let [across, row] = [across, row].map(|it| i32::from(it) - i32::from(b'A'));
            let last = draft.record.size.get() as i32 - 1;
            draft.point(line, across, if counts_up { last - row } else { row })?
        }
        _ => return Err(line.error("is not a move")),
    };
    match (number, color) {
        ("0", Color::Black) if draft.record.moves.is_empty() => {
            *stones |= Bitset::from_iter([point])
        }
        ("0", _) => {
            return Err(line.error("sets up a stone that is no handicap, and it is not read"));
        }
        _ => draft.play(line, color, Move::Play(point))?,
    }
    Ok(())
}
