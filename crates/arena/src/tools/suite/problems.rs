//! SGF problems: finding them, and playing one against a player.

use std::path::Path;

use oteai_core::sgf::{Line, Problem, Record, SgfError};
use oteai_core::{Action, Bitset, Move, Point};

use super::sitter::Sitter;
use crate::Result;
use crate::common::corpus::{Corpus, RecordFlags};
use crate::common::packing::Stop;
use crate::game::suite::{Attempt, Scene, Title};

/// The moves of all the variations of one tree, each counted from the root.
const MAX_MOVES: usize = 1_000_000;
/// With `--local`, an area this near to the edge reaches it.
const NEAR_THE_EDGE: usize = 3;

pub(super) fn read(
    path: &Path,
    flags: &RecordFlags,
    corpus: &mut Corpus,
) -> Result<Vec<(Title, Problem)>> {
    let mut found = Vec::new();
    corpus.sgf_members(path, |corpus, mut member| {
        let (file, mut problems) = (member.path, Vec::new());
        let (mut tree, mut lines, mut moves) = (0, Vec::<Record>::new(), 0);
        let read = corpus.reader(&mut member)?.ignoring_players().variations(|number, mut line| {
            if std::mem::replace(&mut tree, number) != number {
                problems.extend(Problem::all(&std::mem::take(&mut lines)));
                moves = 0;
            }
            moves += 1 + line.moves().len();
            if moves > MAX_MOVES {
                let problem = format!(
                    "the variations of problem {} have more than {MAX_MOVES} moves",
                    problems.len() + 1
                );
                return Err(SgfError::Unreadable(problem));
            }
            (line.rules, line.komi) = (flags.rules.or(line.rules), flags.komi.or(line.komi));
            lines.push(line);
            Ok(())
        });
        read.map_err(|cause| Stop::Failed(corpus.refusal(file, cause)))?;
        for (problem, id) in problems.into_iter().chain(Problem::all(&lines)).zip(1..) {
            match problem {
                Ok(problem) => {
                    let text = problem.info.comment.clone().or(problem.info.name.clone());
                    let text = text.unwrap_or_default().trim().replace(char::is_control, " ");
                    found.push((
                        Title { file: file.to_owned(), id, text, expects_failure: false },
                        problem,
                    ));
                }
                Err(cause) => corpus.skip(&format!("{}, problem {id}", file.display()), cause),
            }
        }
        Ok(())
    })?;
    Ok(found)
}

/// The rectangle that holds the stones and the variations, with a line to spare.
fn area(problem: &Problem) -> Bitset {
    let played = problem.lines.iter().flat_map(|it| &it.moves).filter_map(|it| it.point());
    let (used, size) = (problem.game.board().occupied() | played.collect(), problem.game.size());
    let span = |line: fn(Point) -> usize| {
        let (low, high) =
            (used.iter().map(line).min().unwrap_or(0), used.iter().map(line).max().unwrap_or(0));
        let high = if high + NEAR_THE_EDGE + 1 >= size.get() { size.get() } else { high + 1 };
        if low <= NEAR_THE_EDGE { 0..=high } else { low - 1..=high }
    };
    let (columns, rows) = (span(Point::col), span(Point::row));
    size.area()
        .iter()
        .filter(|it| columns.contains(&it.col()) && rows.contains(&it.row()))
        .collect()
}

/// The moves that some lines have at one depth, each once.
fn moves_at(lines: &[&Line], depth: usize) -> Vec<Move> {
    let moves: indexmap::IndexSet<Move> =
        lines.iter().filter_map(|it| it.moves.get(depth).copied()).collect();
    moves.into_iter().collect()
}

/// The player must find a right move, and then one against each reply that the right lines go on from.
pub(super) fn attempt(problem: &Problem, sitter: &mut Sitter, is_local: bool) -> Result<Attempt> {
    let within = is_local.then(|| area(problem));
    let right = Vec::from_iter(problem.lines.iter().filter(|it| it.is_right));
    let (mut waiting, mut first) = (vec![(0, right)], None);
    while let Some((depth, mut lines)) = waiting.pop() {
        let (line, wanted) = (lines[0].moves[..depth].to_vec(), moves_at(&lines, depth));
        let game = problem.after(&line);
        let mut attempt = Attempt {
            wanted: Vec::from_iter(wanted.iter().map(Move::to_string)).join("|"),
            line,
            ..Attempt::default()
        };
        let mv = match sitter.choose(&game, within, false)? {
            Ok(Action::Move(mv)) => {
                attempt.got = mv.to_string();
                Some(mv)
            }
            Ok(Action::Resign) => {
                attempt.got = "resign".into();
                None
            }
            Err(detail) => {
                (attempt.got, attempt.has_crashed) = (format!("? {detail}"), true);
                None
            }
        };
        lines.retain(|it| Some(it.moves[depth]) == mv);
        if lines.is_empty() {
            let tried = [&attempt.line[..], mv.as_slice()].concat();
            let refuted =
                problem.lines.iter().find(|it| mv.is_some() && it.moves.starts_with(&tried));
            let played = refuted.map_or(&tried, |it| &it.moves)[depth..].to_vec();
            return Ok(Attempt {
                scene: Some(Box::new(Scene { game, played, marked: wanted })),
                ..attempt
            });
        }
        lines.retain(|it| it.moves.len() > depth + 2);
        for reply in moves_at(&lines, depth + 1).into_iter().rev() {
            let after = lines.iter().copied().filter(|it| it.moves[depth + 1] == reply);
            waiting.push((depth + 2, after.collect()));
        }
        first.get_or_insert(attempt);
    }
    Ok(Attempt { passed: true, ..first.expect("a problem has a right line") })
}
