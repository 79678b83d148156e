//! WBaduk's NGF: twelve lines of header in a fixed order, and then a line for each move.
//!
//! An older form has eleven lines that each begin with `GI`.

use super::{Draft, Line, SgfError, lines, second_game};
use crate::{Bitset, Color, Move, Outcome, RankName, Victory, handicap};

/// `PM`, two letters that count the moves, the colour, and the point forwards and backwards.
fn is_move(line: &str) -> bool {
    matches!(line.as_bytes(), [b'P', b'M', _, _, b'B' | b'W', _, _, ..])
}

pub(super) fn is_one(head: &str) -> bool {
    let lines = Vec::from_iter(lines(head).map(|line| line.text).take(30));
    let is_number = |at: usize| lines.get(at).is_some_and(|it| it.parse::<i32>().is_ok());
    let has_move = lines.iter().any(|it| is_move(it) && it.len() == 9 && !it.contains(['[', ']']));
    [1, 5, 7, 11].into_iter().all(is_number) && !is_number(2) && !is_number(10)
        || has_move && !head.contains("(;")
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), SgfError> {
    let mut header = Vec::from_iter(lines(text).take_while(|it| !is_move(it.text)).take(100));
    let moves = lines(text).skip(header.len()).filter(|line| !line.text.is_empty());
    header.truncate(header.iter().rposition(|it| !it.text.is_empty()).map_or(0, |last| last + 1));
    let is_old = header.iter().all(|line| line.text.starts_with("GI"));
    if is_old {
        header.iter_mut().for_each(|line| *line = line.with(&line.text[2..]));
    }
    let [title, size, stones, komi, date, count] = match header[..] {
        [title, player, _, _, _, date, size, stones, _, komi, count] if is_old => {
            draft.warn(player, "may be Black or White in this old form; no player is named");
            [title, size, stones, komi, date, count]
        }
        [.., title, size, white, black, _, stones, _, komi, date, _, result, count] => {
            read_player(Color::White, white, draft)?;
            read_player(Color::Black, black, draft)?;
            read_result(result, draft)?;
            [title, size, stones, komi, date, count]
        }
        _ => return Err(SgfError::at(1, "an NGF file has twelve lines before its moves")),
    };
    draft.record.size = size.size()?;
    draft.event(title);
    draft.date(date);
    let handicap: u32 = stones.parsed("a handicap")?;
    // An even game has half a point more than is written.
    let is_short = |points: f64| handicap == 0 && points.fract() == 0.0;
    draft.record.komi = Some(komi.komi(|it| if is_short(it) { it + 0.5 } else { it })?);
    for line in moves {
        match line.text.as_bytes() {
            _ if is_move(line.text) => read_move(line, draft)?,
            _ if is_old => {}
            [b'P', b'M', ..] => return Err(line.error("is not a move")),
            _ if draft.record.moves.is_empty() => return Err(line.error("is not a move")),
            _ => return Err(second_game(line)),
        }
    }
    if draft.record.moves.len() + 1 < count.parsed("a number of moves")? {
        draft.warn(count, "moves are announced, and there are fewer; the file may be cut short");
    }
    draft.fixed_handicap(stones, handicap)?;
    if handicap == 3 {
        find_the_third_stone(stones, draft);
    }
    Ok(())
}

/// The name, and then a rank such as `2D*`, `9DP` or `7段*`.
fn read_player(color: Color, line: Line, draft: &mut Draft) -> Result<(), SgfError> {
    draft.text(line)?;
    let parts = line.text.rsplit_once(char::is_whitespace);
    let (name, rank) = parts.filter(|it| RankName::of_player(it.1).is_some()).unzip();
    draft.player(color, line.with(name.unwrap_or(line.text)), rank.map(str::to_owned))
}

/// `Black wins by 0.5!`, `White loses on time`, `Black Win 6.5 >> White(50):Black(63)`, `白5.5目勝ち!`.
fn read_result(line: Line, draft: &mut Draft) -> Result<(), SgfError> {
    let text = draft.text(line)?.unwrap_or_default().to_lowercase();
    let said = text.split(">>").next().unwrap_or_default().replace(['!', '！', '\u{a0}'], " ");
    let result = match said.split_once(" lose") {
        Some((loser, how)) => loser.trim().parse::<Color>().ok().map(|loser| {
            let victory = if how.contains("time") { Victory::Time } else { Victory::Unspecified };
            Outcome::Win(loser.opponent(), victory)
        }),
        None => format!("{said} ").replacen(" win ", " wins ", 1).parse().ok(),
    };
    if result.is_none() && !said.trim().is_empty() && !said.starts_with("progressing") {
        draft.warn(line, "is not a known result; taken as unknown");
    }
    draft.record.info.result = result;
    Ok(())
}

fn read_move(line: Line, draft: &mut Draft) -> Result<(), SgfError> {
    let letters = line.text.as_bytes();
    if letters[7..] != [letters[6], letters[5]] {
        return Err(line.error("is not a move"));
    }
    // The first line of the board is B.
    let mv = match [letters[5], letters[6]].map(|it| i32::from(it) - i32::from(b'B')) {
        [-1, -1] => Move::Pass,
        [across, down] => Move::Play(draft.point(line, across, down)?),
    };
    draft.play(line, if letters[4] == b'B' { Color::Black } else { Color::White }, mv)
}

/// Other readers disagree on whether it is at the top left or the bottom right. A player soon takes
/// the corner that is empty.
fn find_the_third_stone(line: Line, draft: &mut Draft) {
    let Ok(&[one, other, top, bottom]) = handicap::fixed(draft.record.size, 4).as_deref() else {
        return;
    };
    let is_in_corner = |mv: &Move| [top, bottom].map(Move::Play).contains(mv);
    match draft.record.moves.iter().map(|it| it.1).find(is_in_corner) {
        Some(mv) if mv == Move::Play(top) => {
            draft.set_handicap(Bitset::from_iter([one, other, bottom]))
        }
        Some(_) => {}
        None => draft.warn(line, "stones are given; the third is taken to be at the top left"),
    }
}
