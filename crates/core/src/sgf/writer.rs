//! From a game to FF\[4\] text.

use super::record::Setup;
use super::{GameInfo, Note, Record};
use crate::{Bitset, Color, Game, Move, Point, Rules, Size};

pub(super) const APPLICATION: &str = "Oteai:";
/// Our own property, for a rule set that other programs have no name for.
pub(super) const EXACT_RULES: &str = "OTEAIRULES";

/// The record of a game, in UTF-8 and ending in a line break, so that records can be joined into
/// a collection. `notes` go with the moves, in order; there may be fewer, or none.
pub fn write(game: &Game, info: &GameInfo, notes: &[Note]) -> String {
    write_line(game, game.moves(), &[], info, notes)
}

impl Record {
    /// As [`write`], for this record's whole main line, with any stones that are set up in mid-game.
    pub fn write(&self, info: &GameInfo, notes: &[Note]) -> String {
        let later = &self.setups[self.setups.partition_point(|setup| setup.after == 0)..];
        let start = self.replay_to(0).expect("no move is played");
        write_line(&start, &self.moves, later, info, notes)
    }
}

/// `game` gives the terms, and the position before the `moves`.
fn write_line(
    game: &Game,
    moves: &[(Color, Move)],
    setups: &[Setup],
    info: &GameInfo,
    notes: &[Note],
) -> String {
    let mut setups = setups.iter().peekable();
    let mut out = String::with_capacity(256 + 7 * moves.len() + 40 * notes.len());
    out.push_str("(;FF[4]GM[1]CA[UTF-8]");
    push_root(&mut out, game, info);
    let mut branches = Vec::new();
    for (index, &(color, mv)) in moves.iter().enumerate() {
        let note = notes.get(index).filter(|&note| *note != Note::default());
        if index % 12 == 0 || note.is_some() {
            out.push('\n');
        }
        if let Some(note) = note.filter(|note| !note.variation.is_empty()) {
            out.push('(');
            branches.push((color, &note.variation));
        }
        push_move(&mut out, color, mv, game.size());
        if let Some(note) = note {
            push_note(&mut out, note);
        }
        while let Some(setup) = setups.next_if(|setup| setup.after == index + 1) {
            out.push(';');
            push_points(&mut out, "AE", setup.cleared, game.size());
            push_stones(&mut out, setup.added, game.size());
            out.extend(setup.to_play.iter().flat_map(|it| ['P', 'L', '[', it.letter(), ']']));
        }
    }
    for (first, line) in branches.into_iter().rev() {
        out.push_str(")\n(");
        for (&mv, color) in line.iter().zip([first, first.opponent()].into_iter().cycle()) {
            push_move(&mut out, color, mv, game.size());
        }
        out.push(')');
    }
    out.push_str(")\n");
    out
}

pub(super) fn push_move(out: &mut String, color: Color, mv: Move, size: Size) {
    out.extend([';', color.letter(), '[']);
    out.extend(mv.point().into_iter().flat_map(|point| letters(point, size)));
    out.push(']');
}

fn push_root(out: &mut String, game: &Game, info: &GameInfo) {
    let rules = match game.rules() {
        Rules::Chinese => "Chinese",
        Rules::Japanese | Rules::Territory => "Japanese",
        Rules::TrompTaylor => "Tromp-Taylor",
        Rules::Aga => "AGA",
        Rules::NewZealand => "NZ",
    };
    let (version, size, komi) = (env!("CARGO_PKG_VERSION"), game.size(), game.komi());
    let start = game.initial_board();
    out.push_str(&format!("AP[{APPLICATION}{version}]SZ[{size}]RU[{rules}]KM[{komi}]"));
    if game.rules() == Rules::Territory {
        push_text(out, EXACT_RULES, game.rules().name());
    }
    if game.handicap() > 0 {
        out.push_str(&format!("HA[{}]", game.handicap()));
    }
    let result = info.result.map(|result| result.to_string());
    let main_time = info.main_time.map(|seconds| seconds.to_string());
    for (name, text) in [
        ("TM", &main_time),
        ("OT", &info.overtime),
        ("PB", &info.black),
        ("BR", &info.black_rank),
        ("PW", &info.white),
        ("WR", &info.white_rank),
        ("RE", &result),
        ("GN", &info.name),
        ("EV", &info.event),
        ("DT", &info.date),
        ("C", &info.comment),
    ] {
        if let Some(text) = text {
            push_text(out, name, text);
        }
    }
    push_stones(out, Color::BOTH.map(|color| start.stones(color)), size);
    let opener = game.moves().first().map_or(game.to_play(), |&(color, _)| color);
    if opener == Color::White || !start.occupied().is_empty() {
        out.extend(['P', 'L', '[', opener.letter(), ']']);
    }
}

fn push_stones(out: &mut String, [black, white]: [Bitset; 2], size: Size) {
    push_points(out, "AB", black, size);
    push_points(out, "AW", white, size);
}

fn push_points(out: &mut String, name: &str, points: Bitset, size: Size) {
    if !points.is_empty() {
        out.push_str(name);
    }
    for [x, y] in points.iter().map(|point| letters(point, size)) {
        out.extend(['[', x, y, ']']);
    }
}

fn push_note(out: &mut String, note: &Note) {
    let mut lines = Vec::new();
    if let Some(rate) = note.black_win_rate.filter(|rate| rate.is_finite()) {
        // Rounded once, so that a reader finds the same figure in both places.
        let percent = (rate.clamp(0.0, 1.0) * 1000.0).round() / 10.0;
        out.push_str(&format!("SBKV[{percent}]"));
        lines.push(win_rate_line(percent / 100.0));
    }
    lines.extend(note.comment.clone());
    if !lines.is_empty() {
        push_text(out, "C", &lines.join("\n"));
    }
}

pub(super) fn win_rate_line(black_win_rate: f64) -> String {
    format!("Black win rate {:.1}%", black_win_rate * 100.0)
}

pub(super) fn push_text(out: &mut String, name: &str, text: &str) {
    out.extend([name, "["]);
    for c in text.chars() {
        match c {
            ']' | '\\' => out.extend(['\\', c]),
            '\n' if name == "C" => out.push(c),
            _ => out.push(if c.is_control() { ' ' } else { c }),
        }
    }
    out.push(']');
}

fn letters(point: Point, size: Size) -> [char; 2] {
    [point.col(), size.get() - 1 - point.row()].map(|line| char::from(b'a' + line as u8))
}
