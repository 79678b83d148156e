//! The European Go Federation's table of results, as its rating program takes it.
//!
//! ```text
//! ; KM[6.5]
//!  1 Alder Ann  1d XX Club  2  3+/w0  2+/w2
//! ```
//!
//! A row has a place, a name and a rank, and ends in a cell for each round: the opponent's place,
//! the result, and perhaps the colour and the handicap. So each game is there twice, and the two
//! must agree.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use oteai_core::{Color, Encoding, RankName};

use super::cells::{komi, name, number, quotable, refusal};
use super::ledger::Ledger;
use super::tournament::{BY_DEFAULT, Game, NO_RESULT, NO_WINNER, Tournament};
use crate::common::corpus::{HAS_NULS, NAME_THE_ENCODING};
use crate::common::packing::Member;
use crate::game::record::Winner;
use crate::{Error, Result};

/// One player's side of one round, as in `12+/b3`.
#[derive(Clone, Copy)]
struct Cell<'a> {
    text: &'a str,
    /// 0 for a round without a game.
    opponent: usize,
    result: char,
    color: Option<Color>,
    handicap: Option<u32>,
}

impl Cell<'_> {
    fn of(text: &str) -> Option<Cell<'_>> {
        let (opponent, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
        let mut rest = rest.chars();
        let result = match rest.next()? {
            '−' | '–' => '-',
            result => Some(result).filter(|&it| "+-=?".contains(it))?,
        };
        let rest = rest.as_str().trim_matches(['/', '!']).to_ascii_lowercase();
        let (color, stones) = rest.split_at(usize::from(rest.starts_with(['b', 'w', '?'])));
        let handicap = match stones {
            "" if color.is_empty() => None,
            "" => Some(0),
            _ => Some(stones.parse().ok().filter(|&stones| stones <= 50)?),
        };
        Some(Cell {
            text,
            opponent: opponent.parse().ok()?,
            result,
            color: color.parse().ok(),
            handicap,
        })
    }
}

struct Row<'a> {
    line: u64,
    place: Option<usize>,
    name: String,
    rank: String,
    cells: Vec<Cell<'a>>,
}

impl Row<'_> {
    /// `None` for a line without results, such as a title.
    fn of(text: &str, line: u64) -> Result<Option<Row<'_>>> {
        let words = Vec::from_iter(text.split_whitespace());
        let Some(last) =
            words.iter().rposition(|word| Cell::of(word).is_some_and(|_| !is_date(word)))
        else {
            return Ok(None);
        };
        if let Some(word) = words[last + 1..].iter().find(|word| number(word).is_none()) {
            return Err(refusal(
                "a round",
                word,
                "the opponent and the result, as in 12+/w0 or 0-",
            ));
        }
        let place = words[0].trim_matches(['.', '(', ')']).parse().ok();
        let words = &words[usize::from(place.is_some()).min(last)..=last];
        // A bare number after two names is a kyu rank.
        let is_rank = |(at, word): (usize, &&str)| {
            at >= 1 && RankName::of_player(word).is_some() || at == 2 && word.parse::<u8>().is_ok()
        };
        let Some(at) = words.iter().enumerate().position(is_rank) else {
            return Err(
                Error::input("this row has no rank after the name").hint("write one, as in 5k")
            );
        };
        let rank = words[at].to_owned() + if words[at].parse::<u8>().is_ok() { "k" } else { "" };
        let name = name(&words[..at].join(" ").replace('_', " ")).unwrap_or_default().into_owned();
        let mut cells = Vec::from_iter(words[at + 1..].iter().rev().map_while(|it| Cell::of(it)));
        cells.reverse();
        Ok(Some(Row { line, place, name, rank, cells }))
    }
}

/// A title may hold `2024-03`, which is no loss to player 2024 with three stones.
fn is_date(word: &str) -> bool {
    word.split_once('-').is_some_and(|(_, after)| after.starts_with(|c: char| c.is_ascii_digit()))
}

pub(super) fn read(file: &mut Member, encoding: Encoding, ledger: &mut Ledger) -> Result<()> {
    let (path, bytes) = (file.path, super::whole(file)?);
    let text = encoding.decode(&bytes).0.replace("\r\n", "\n");
    if text.contains('\0') {
        return Err(Error::input(HAS_NULS));
    }
    let (mut tags, mut rows) = (HashMap::new(), Vec::new());
    for (line, number) in text.split(['\n', '\r']).zip(1..) {
        let (row, remark) = line.split_once(';').unwrap_or((line, ""));
        let tag = remark.trim().strip_suffix(']').and_then(|it| it.split_once('['));
        tags.extend(tag.map(|(key, value)| (key.to_ascii_uppercase(), value.trim())));
        // The player's number in the European Go Database follows a bar.
        let row = row.split(['|', '\u{1a}']).next().unwrap_or_default();
        rows.extend(Row::of(row, number).map_err(|error| error.at_line(path, number))?);
    }
    if let Some(row) = rows.iter().find(|row| row.name.contains('\u{fffd}')) {
        let error = Error::input(format!("`{}` is not {encoding} text", quotable(&row.name)));
        return Err(error.at_line(path, row.line).hint(NAME_THE_ENCODING));
    }
    keep_the_rounds(&mut rows, path)?;
    let mut names = HashSet::new();
    for (row, place) in rows.iter_mut().zip(1..) {
        if !names.insert(row.name.clone()) {
            row.name = format!("{} ({place})", row.name);
            let here = || format!("{}, line {}", path.display(), row.line);
            ledger.doubt("two rows have one name, and the second is rated with its place", here);
        }
    }
    let tag = |key: &str| tags.get(key).copied().unwrap_or_default();
    let date = tag("DT").split(',').next().unwrap_or_default().trim();
    let tournament =
        Tournament { text: &text, name: tag("EV"), date, size: 19, komi: komi("KM", tag("KM"))? };
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let reduction =
        [tag("HA"), &extension].iter().find_map(|it| it.strip_prefix(['h', 'H'])?.parse().ok());
    count_games(&rows, reduction, path, tournament.counter(ledger, &|| path.display().to_string()))
}

/// Drops the cells before the first round, where a score with a half can look like a jigo: `12=`.
fn keep_the_rounds(rows: &mut [Row], path: &Path) -> Result<()> {
    let Some((rounds, line)) = rows.iter().map(|row| (row.cells.len(), row.line)).min() else {
        return Err(Error::input("no row has results, as in `1 Alder Ann 1d XX Club 2+/w0 3-/b0`"));
    };
    for row in rows {
        let all = row.cells.len();
        if !row.cells.drain(..all - rounds).all(|cell| cell.text.ends_with('=')) || rounds == 0 {
            let cause = format!("this row has {rounds} rounds that can be read, and another {all}");
            let hint = "write each as in 12+/w0, and a round without a game as 0-";
            return Err(Error::input(cause).hint(hint).at_line(path, line));
        }
    }
    Ok(())
}

/// A cell without a handicap has the difference of the ranks, less the `reduction`. 9 means none.
fn count_games(
    rows: &[Row],
    reduction: Option<i32>,
    path: &Path,
    mut count: impl FnMut(Game, super::remarks::Place) -> Result<()>,
) -> Result<()> {
    // Where players share a place, opponents are numbered by their rows.
    let mut places: HashMap<_, _> =
        rows.iter().zip(0..).flat_map(|(row, at)| Some((row.place?, at))).collect();
    if places.len() < rows.len() {
        places = (0..rows.len()).map(|at| (at + 1, at)).collect();
    }
    for (at, row) in rows.iter().enumerate() {
        for (round, own) in row.cells.iter().enumerate().filter(|it| it.1.opponent > 0) {
            let fault = |cause: String| {
                let cause = format!("`{}` in round {} {cause}", quotable(own.text), round + 1);
                Error::input(cause).at_line(path, row.line)
            };
            let &other = places
                .get(&own.opponent)
                .filter(|&&it| it != at)
                .ok_or_else(|| fault("names no other row".into()))?;
            let theirs = rows[other].cells[round];
            let winner = match (own.result, theirs.result) {
                ('?', '?') => Some(Err(NO_RESULT)),
                _ if own.text.contains('!') || theirs.text.contains('!') => Some(Err(BY_DEFAULT)),
                ('+', '+') | ('-', '-') => Some(Err(NO_WINNER)),
                ('+', '-') => Some(Ok(Some(at))),
                ('-', '+') => Some(Ok(Some(other))),
                ('=', '=') => Some(Ok(None)),
                _ => None,
            };
            let agree = places.get(&theirs.opponent) == Some(&at)
                && (own.color.is_none() || own.color != theirs.color)
                && own.handicap.zip(theirs.handicap).is_none_or(|(one, other)| one == other);
            let Some(winner) = winner.filter(|_| agree) else {
                let (text, line) = (quotable(theirs.text), rows[other].line);
                return Err(fault(format!("does not agree with `{text}` in line {line}")));
            };
            if other < at {
                continue;
            }
            let [own_rank, their_rank] = [at, other].map(|it| RankName::of_player(&rows[it].rank));
            let gap = own_rank.zip(their_rank).map_or(0, |(own, theirs)| theirs.0 - own.0);
            let by_rank =
                reduction.filter(|&it| it < 9).map_or(0, |it| (gap.abs() - it).clamp(0, 9));
            let handicap = own.handicap.or(theirs.handicap).unwrap_or(by_rank as u32);
            let has_black = match own.color.or(theirs.color.map(Color::opponent)) {
                Some(color) => color == Color::Black,
                None if handicap > 0 => gap > 0,
                // The higher row is the likelier winner, and must not always get one colour.
                None => (at + other + round) % 2 == 0,
            };
            let [black, white] = if has_black { [at, other] } else { [other, at] };
            let color = |winner| if winner == black { Winner::Black } else { Winner::White };
            let winner = winner.map(|winner| winner.map_or(Winner::Draw, color));
            let players = [black, white].map(|it| (&*rows[it].name, &*rows[it].rank));
            let here = || format!("{}, line {}, round {}", path.display(), row.line, round + 1);
            count(Game { round: round + 1, players, handicap, winner }, &here)?;
        }
    }
    Ok(())
}
