//! A review's mistakes as files for other commands: an opening book, and a suite.

use std::collections::HashSet;

use oteai_core::sgf::{self, GameInfo, Record};
use oteai_core::{Color, Game, Move, Rules};

use crate::common::terminal::{counted, warn};
use crate::game::referee::fingerprint;
use crate::game::review::Entry;
use crate::game::vertices;

/// An opening of the book ends with this many real moves, which a ko and a network's inputs need.
const BOOK_MOVES: usize = 2;
/// In the comment on each position.
const BEFORE_MOVE: &str = ", before move ";

fn info(entry @ Entry { game, first, .. }: &Entry) -> GameInfo {
    let (id, number, player) = (game.id, first.number, entry.player());
    let mut info = GameInfo::default();
    info.name = Some(entry.mistake.kind.to_string());
    info.comment = Some(format!(
        "Game {id}{BEFORE_MOVE}{number}: {player} played {}, and {} was better.",
        first.played, first.line[0]
    ));
    info
}

/// Whether [`book`] or [`suite`] wrote it.
pub(crate) fn is_ours(record: &Record) -> bool {
    let comment = record.info.comment.as_deref().unwrap_or_default();
    record.info.black.is_none()
        && comment.starts_with("Game ")
        && comment.contains(BEFORE_MOVE)
        && comment.ends_with(" was better.")
}

/// The positions before these moves, as an SGF collection that `--openings` reads, and their number.
pub(crate) fn book(mistakes: &[Entry]) -> (String, usize) {
    let (mut text, mut seen, mut left_out) = (String::new(), HashSet::new(), 0);
    for entry @ Entry { game, first: judged, .. } in mistakes {
        let (end, size) = (judged.number - 1, game.record.size);
        // Set-up stones begin a game's own list of moves again.
        let first = end - game.position(end).moves().len().min(BOOK_MOVES);
        let start = game.position(first);
        let mut opening =
            Game::from_position(*start.board(), start.to_play(), start.rules(), start.komi());
        let last = &game.record.moves()[first..end];
        let is_legal = last.iter().all(|&(color, mv)| opening.play(color, mv).is_ok());
        let entry = sgf::write(&opening, &info(entry), &[]);
        // A book has one size of board, and black stones alone would be read as a handicap.
        let fits = size == mistakes[0].game.record.size
            && sgf::read(entry.as_bytes()).is_ok_and(|it| it.handicap == 0);
        if !(is_legal && fits && opening.to_play() == judged.color && !opening.is_over()) {
            left_out += 1;
        } else if seen.insert(fingerprint(&opening)) {
            text += &entry;
        }
    }
    if left_out > 0 {
        warn(format_args!(
            "left out of the book: {} on another board, or that no opening can lead to",
            counted(left_out, "position")
        ));
    }
    (text, seen.len())
}

/// The same as SGF problems. Each has its whole game before it, and so its prisoners and its ko.
pub(crate) fn suite(mistakes: &[Entry]) -> String {
    let problem = |it: &Entry| {
        it.game.record.write_problem(it.first.number - 1, &info(it), &it.first.answers)
    };
    mistakes.iter().map(problem).collect()
}

/// The same as a `.tst` file, which plays each game up to its position.
pub(crate) fn script(mistakes: &[Entry]) -> String {
    let mut lines = Vec::new();
    for (entry, id) in mistakes.iter().zip(1..) {
        let (game, info) = (entry.game.position(entry.first.number - 1), info(entry));
        lines.push(format!("# {} ({})", info.comment.unwrap_or_default(), entry.mistake.kind));
        if mistakes.iter().any(|it| it.game.record.rules.unwrap_or_default() != Rules::Chinese) {
            lines.push(format!(
                "kgs-rules {}",
                game.rules().name().replace("new-zealand", "new_zealand")
            ));
        }
        // GTP cannot set up prisoners, so those from before any set-up stones go into the komi.
        let [black, white] = Color::BOTH.map(|it| f64::from(game.initial_captured(it)));
        let komi = game.komi().points()
            + if game.rules().counts_territory() { black - white } else { 0.0 };
        lines.push(format!("boardsize {}\nclear_board\nkomi {komi}", game.size()));
        let start = game.initial_board();
        let is_handicap = game.handicap() as usize == start.occupied().len() && game.handicap() > 0;
        lines.extend(
            is_handicap.then(|| format!("set_free_handicap {}", vertices(start.occupied().iter()))),
        );
        let moves = start.placements().filter(|_| !is_handicap).chain(game.moves().iter().copied());
        lines.extend(moves.map(|(color, mv)| format!("play {color} {mv}")));
        let right = Vec::from_iter(entry.first.answers.iter().map(Move::to_string)).join("|");
        lines.push(format!("{id} reg_genmove {}\n#? [{right}]\n", entry.first.color));
    }
    lines.join("\n")
}
