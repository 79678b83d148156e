//! Problems: a position, and variations that are marked right or wrong.

use super::record::Setup;
use super::writer::{push_move, push_text};
use super::{GameInfo, Note, Record, ReplayError};
use crate::{Color, Game, Move};

/// A position, and the answers that its author gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// The position, with its past. The solver is to play.
    pub game: Game,
    /// Its name and comment.
    pub info: GameInfo,
    /// At least one is right.
    pub lines: Vec<Line>,
}

/// One variation of a [`Problem`].
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The solver's move, the reply, and so on. A right line ends at its last mark.
    pub moves: Vec<Move>,
    /// Whether it solves the problem.
    pub is_right: bool,
}

/// Why some variations are not a [`Problem`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ProblemError {
    /// Nothing tells the right answer.
    #[error("no variation is marked as right, as by the comment `RIGHT` or by `TE[1]`")]
    Unmarked,
    /// The way to the position, or a right answer, breaks the rules.
    #[error(transparent)]
    Illegal(#[from] ReplayError),
}

impl Problem {
    /// The problems of one game tree, from all its [`variations`](super::Reader::variations). There
    /// is one, unless the variations set up different stones.
    pub fn all(variations: &[Record]) -> impl Iterator<Item = Result<Problem, ProblemError>> {
        let stones = |it: &Record| it.replay_to(0).map(|game| *game.board());
        variations.chunk_by(move |a, b| stones(a) == stones(b)).map(Problem::of)
    }

    fn of(records: &[Record]) -> Result<Problem, ProblemError> {
        let start = start(records);
        let game = records[0].replay_to(start)?;
        let mut lines = Vec::new();
        for record in records {
            let (moves, mark) = line(record, start, game.to_play());
            lines.extend((!moves.is_empty()).then_some((record, moves, mark)));
        }
        // Some authors mark only the wrong lines.
        let has = |mark| lines.iter().any(|it| it.2 == Some(mark));
        let unmarked_are_right = has(false) && !has(true);
        let checked = |(record, moves, mark): (&Record, Vec<Move>, Option<bool>)| {
            let is_right = mark.unwrap_or(unmarked_are_right);
            if is_right {
                record.replay_to(start + moves.len())?;
            }
            Ok(Line { moves, is_right })
        };
        let lines = lines.into_iter().map(checked).collect::<Result<Vec<Line>, ReplayError>>()?;
        match lines.iter().any(|it| it.is_right) {
            true => Ok(Problem { game, info: records[0].info.clone(), lines }),
            false => Err(ProblemError::Unmarked),
        }
    }

    /// The position after the first moves of a right line.
    pub fn after(&self, moves: &[Move]) -> Game {
        let mut game = self.game.clone();
        for &mv in moves {
            game.play_recorded(game.to_play(), mv, true).expect("right lines have been replayed");
        }
        game
    }
}

/// The number of moves that only lead to the problem.
fn start(records: &[Record]) -> usize {
    let first = &records[0];
    let shared =
        |it: &Record| first.moves.iter().zip(&it.moves).take_while(|(a, b)| a == b).count();
    let trunk = records.iter().map(shared).min().unwrap_or(0);
    let is_shared = |setup: &&Setup| {
        setup.after <= trunk
            && setup.after < first.moves.len()
            && records.iter().all(|it| it.setups.contains(setup))
    };
    let last = first.setups.iter().rfind(is_shared);
    let set_up = last.map_or(0, |it| it.after);
    let named = last.and_then(|it| it.to_play).filter(|_| set_up > 0 || first.handicap == 0);
    let has_position = first.setups.iter().any(|it| !it.added[Color::White.index()].is_empty());
    match named {
        // The opponent's last move may be shown as a move.
        Some(solver) => set_up + usize::from(trunk > set_up && first.moves[set_up].0 != solver),
        None if has_position => set_up,
        // In a game, the question comes where it forks or is first marked.
        None => (set_up..trunk).find(|&at| mark(&first.notes[at], true).is_some()).unwrap_or(trunk),
    }
}

/// The moves from `start` that alternate, and what the last mark among them says.
fn line(record: &Record, start: usize, solver: Color) -> (Vec<Move>, Option<bool>) {
    let is_edit =
        |it: &&Setup| it.after > start && !(it.cleared | it.added[0] | it.added[1]).is_empty();
    let end = record.setups.iter().find(is_edit).map_or(record.moves.len(), |it| it.after);
    let colors = [solver, solver.opponent()].into_iter().cycle();
    let turns =
        record.moves[start..end].iter().zip(colors).take_while(|(it, color)| it.0 == *color);
    let mut moves = Vec::from_iter(turns.map(|(it, _)| it.1));
    let marked = |at: usize| Some((at, mark(&record.notes[start + at], at.is_multiple_of(2))?));
    let last = (0..moves.len()).rev().find_map(marked);
    if let Some((at, true)) = last {
        moves.truncate(at + 1);
    }
    (moves, last.map(|it| it.1))
}

/// Whether a note calls its line right or wrong. A good or bad move of the opponent's says neither.
fn mark(note: &Note, is_solvers: bool) -> Option<bool> {
    let texts = [&note.comment, &note.name].into_iter().flatten();
    texts.filter_map(|text| said(text)).next().or(note.is_good.filter(|_| is_solvers))
}

/// `right` and `correct` are common words, and count only where they are a verdict.
fn said(text: &str) -> Option<bool> {
    let words = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_alphabetic())
            .filter(|it| !it.is_empty())
            .map(String::from)
            .collect()
    };
    let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    let lower = text.to_lowercase();
    let opening = words(lower.trim_start().split(['.', '!', ',', ':', ';', '\n']).next()?);
    let opening = Vec::from_iter(opening.iter().map(String::as_str));
    let is_denied = opening.contains(&"not");
    let is_right = matches!(
        opening[..],
        ["correct" | "solution" | "success" | "solved", ..]
            | ["right"]
            | ["right", "answer" | "move"]
            | [.., "also" | "is" | "s", "correct" | "right"]
    );
    let is_wrong = |word: &String| {
        matches!(&**word, "wrong" | "incorrect" | "fail" | "fails" | "failed" | "failure")
    };
    if is_denied && opening.iter().any(|it| matches!(*it, "right" | "correct")) {
        Some(false)
    } else if is_right || words(text).iter().any(|it| it == "RIGHT" || it == "CORRECT") {
        Some(true)
    } else if words(&lower).iter().any(is_wrong) || has(&["不正解", "失敗", "失败", "오답", "실패"])
    {
        Some(false)
    } else {
        has(&["正解", "정답"]).then_some(true)
    }
}

impl Record {
    /// The position after this many moves as a [`Problem`] of one move, with the whole game before it.
    pub fn write_problem(&self, moves: usize, info: &GameInfo, right: &[Move]) -> String {
        let (solver, wrong) = self.moves[moves];
        let mut past = self.clone();
        past.moves.truncate(moves);
        past.setups.retain(|it| it.after <= moves);
        let mut text = past.write(info, &[]);
        text.truncate(text.rfind(')').unwrap_or(0));
        text += &format!("\n;PL[{}]", solver.letter());
        for (mv, mark) in right.iter().map(|&mv| (mv, "RIGHT")).chain([(wrong, "WRONG")]) {
            text.push('(');
            push_move(&mut text, solver, mv, self.size);
            push_text(&mut text, "C", mark);
            text.push(')');
        }
        text + ")\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sgf::{Reader, SgfError};

    /// Each problem's moves before it, and its right lines.
    fn read(text: &str) -> Vec<Result<(usize, String), ProblemError>> {
        let mut records = Vec::new();
        let reader = Reader::new(text.as_bytes(), Default::default()).unwrap();
        let keep = |_, it| {
            records.push(it);
            Ok::<(), SgfError>(())
        };
        reader.variations(keep).unwrap();
        let spell = |it: &Line| Vec::from_iter(it.moves.iter().map(Move::to_string)).join(" ");
        let right = |it: Problem| {
            let lines = Vec::from_iter(it.lines.iter().filter(|it| it.is_right).map(spell));
            (it.game.moves().len(), lines.join(", "))
        };
        Problem::all(&records).map(|it| it.map(right)).collect()
    }

    #[test]
    fn each_way_of_marking_the_answer_is_read() {
        for (tree, before, right) in [
            (
                "(;B[bb];W[cc]C[Wrong. The correct move is C3])(;B[cc];W[bb];B[dd]C[good RIGHT])",
                0,
                "C3 B4 D2",
            ),
            (
                "(;B[bb]C[The right side dies])(;B[cc]C[Correct!];W[bb])(;B[dd]C[Also correct.])",
                0,
                "C3, D2",
            ),
            ("(;B[bb];W[cc]TE[1])(;B[cc]TE[1])(;B[dd]C[Not correct])", 0, "C3"),
            ("(;B[bb]WV[])(;B[cc];W[bb])(;B[dd]BM[1])", 0, "C3 B4"),
            ("(;B[bb]N[不正解])(;B[cc]N[正解图])", 0, "C3"),
            ("PL[B];W[dd](;B[bb])(;B[cc]C[Right])", 1, "C3"),
            (";B[bb];W[dd];PL[B];B[cc]C[RIGHT]", 2, "C3"),
        ] {
            assert_eq!(
                read(&format!("(;SZ[5]AB[aa]AW[ee]{tree})")),
                [Ok((before, right.into()))],
                "{tree}"
            );
        }
        assert_eq!(read("(;SZ[5];B[aa];W[ee](;B[bb])(;B[cc]C[RIGHT]))"), [Ok((2, "C3".into()))]);
        assert_eq!(
            read("(;SZ[5](;AW[aa];B[cc]C[RIGHT])(;AW[ee];B[dd]))"),
            [Ok((0, "C3".into())), Err(ProblemError::Unmarked)]
        );
        assert!(matches!(
            read("(;SZ[5]AW[aa];B[aa]C[RIGHT])")[..],
            [Err(ProblemError::Illegal(_))]
        ));
    }
}
