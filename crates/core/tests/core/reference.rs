//! A board as plain as the rule book, and the fast one held to it.

use std::collections::{BTreeSet, HashSet};

use oteai_core::{Bitset, Board, Color, Game, IllegalMove, Komi, Move, Point, Rules, Size, score};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::random_move;

type Cells = Vec<Option<Color>>;

struct Plain {
    lines: usize,
    rules: Rules,
    cells: Cells,
    seen: HashSet<Cells>,
    /// Each board that a side has had to move on.
    faced: HashSet<(Cells, Color)>,
    /// The board before the last move, and who made that move.
    before_last: Option<(Cells, Color)>,
    captured: [u32; 2],
}

impl Plain {
    fn new(size: Size, rules: Rules) -> Plain {
        let cells = vec![None; size.points()];
        let seen = HashSet::from([cells.clone()]);
        Plain {
            lines: size.get(),
            rules,
            cells,
            seen,
            faced: HashSet::new(),
            before_last: None,
            captured: [0; 2],
        }
    }

    fn neighbors(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let (lines, col, row) = (self.lines, at % self.lines, at / self.lines);
        let steps = [
            (col > 0, -1),
            (col + 1 < lines, 1),
            (row > 0, -(lines as isize)),
            (row + 1 < lines, lines as isize),
        ];
        steps.into_iter().filter(|step| step.0).map(move |(_, step)| at.wrapping_add_signed(step))
    }

    /// The points joined to `start` that hold the same as it does, and what they touch.
    fn spread(&self, cells: &Cells, start: usize) -> (Vec<usize>, BTreeSet<Option<Color>>) {
        let (mut same, mut touched, mut done) = (vec![start], BTreeSet::new(), 0);
        while done < same.len() {
            for next in self.neighbors(same[done]) {
                if cells[next] != cells[start] {
                    touched.insert(cells[next]);
                } else if !same.contains(&next) {
                    same.push(next);
                }
            }
            done += 1;
        }
        (same, touched)
    }

    fn clear_if_smothered(&self, cells: &mut Cells, stone: usize) -> u32 {
        let (chain, touched) = self.spread(cells, stone);
        if touched.contains(&None) {
            return 0;
        }
        chain.iter().for_each(|&at| cells[at] = None);
        chain.len() as u32
    }

    fn after(&self, color: Color, point: Point) -> Result<(Cells, [u32; 2]), IllegalMove> {
        let at = point.row() * self.lines + point.col();
        if self.cells[at].is_some() {
            return Err(IllegalMove::Occupied);
        }
        let (mut cells, mut lost, enemy) = (self.cells.clone(), [0; 2], color.opponent());
        cells[at] = Some(color);
        for next in self.neighbors(at) {
            if cells[next] == Some(enemy) {
                lost[enemy.index()] += self.clear_if_smothered(&mut cells, next);
            }
        }
        lost[color.index()] = self.clear_if_smothered(&mut cells, at);
        if lost[color.index()] > 0 && ![Rules::TrompTaylor, Rules::NewZealand].contains(&self.rules)
        {
            return Err(IllegalMove::Suicide);
        }
        let undoes_last =
            self.before_last.as_ref().is_some_and(|last| (&last.0, last.1) == (&cells, enemy));
        if undoes_last && lost[enemy.index()] > 0 {
            return Err(IllegalMove::Ko);
        }
        let repeats = match self.rules {
            Rules::Japanese => false,
            Rules::Aga | Rules::NewZealand => {
                cells == self.cells || self.faced.contains(&(cells.clone(), enemy))
            }
            _ => self.seen.contains(&cells),
        };
        if repeats {
            return Err(IllegalMove::Superko);
        }
        Ok((cells, lost))
    }

    fn play(&mut self, color: Color, mv: Move) {
        let before = self.cells.clone();
        if let Move::Play(point) = mv {
            let (cells, lost) = self.after(color, point).unwrap();
            self.captured = [0, 1].map(|side| self.captured[side] + lost[side]);
            self.seen.insert(cells.clone());
            self.cells = cells;
        }
        self.faced.insert((before.clone(), color));
        self.before_last = Some((before, color));
    }

    fn area(&self, color: Color) -> usize {
        let only_ours = BTreeSet::from([Some(color)]);
        let is_ours = |&at: &usize| match self.cells[at] {
            None => self.spread(&self.cells, at).1 == only_ours,
            stone => stone == Some(color),
        };
        (0..self.cells.len()).filter(is_ours).count()
    }
}

/// Plays one random game on both boards, and returns the reasons for which moves were refused.
fn compare(size: Size, rules: Rules, rng: &mut Pcg64) -> Vec<IllegalMove> {
    let (mut game, mut plain) = (Game::new(size, rules, Komi::ZERO), Plain::new(size, rules));
    let mut refusals = Vec::new();
    for _ in 0..2 * size.points() + 40 {
        if rng.random_ratio(1, 30) {
            game.set_to_play(game.to_play().opponent());
        }
        let color = game.to_play();
        // Large boards get a sample of their points, always with the ko.
        let sample =
            size.area().iter().filter(|_| rng.random_ratio(16, size.points().max(16) as u32));
        for point in sample.chain(game.ko()) {
            let verdict = game.check(color, point);
            assert_eq!(verdict, plain.after(color, point).map(drop), "{color} {point} in {game:?}");
            refusals.extend(verdict.err());
        }
        let mv = if rng.random_ratio(1, 30) { Move::Pass } else { random_move(&game, rng) };
        let before = rng.random_ratio(1, 20).then(|| game.clone());
        game.play(color, mv).unwrap();
        plain.play(color, mv);
        let cells: Cells = size.area().iter().map(|point| game.board().get(point)).collect();
        assert_eq!(cells, plain.cells);
        assert_eq!(Color::BOTH.map(|color| game.captured(color)), plain.captured);
        if let Some(before) = before {
            let mut undone = game.clone();
            assert_eq!(undone.undo(), Some((color, mv)));
            assert_eq!(undone, before);
            compare_counts(&game, &plain);
        }
    }
    refusals
}

fn compare_counts(game: &Game, plain: &Plain) {
    let mut game = game.clone();
    game.set_rules(Rules::TrompTaylor);
    let score = score::count(&game, Bitset::EMPTY);
    for color in Color::BOTH {
        assert_eq!(score.points(color), plain.area(color) as f64);
    }
    for stone in game.board().occupied().iter().step_by(7) {
        let (chain, _) = plain.spread(&plain.cells, stone.row() * plain.lines + stone.col());
        let chain = chain.iter().map(|at| Point::new(at % plain.lines, at / plain.lines));
        assert_eq!(game.board().chain(stone), chain.collect());
    }
}

#[test]
fn every_size_and_rule_set_agrees_with_the_plain_board() {
    let mut rng = Pcg64::seed_from_u64(1);
    let mut refusals = Vec::new();
    for size in Size::all() {
        for rules in Rules::all() {
            for _ in 0..(100 / size.points()).max(1) {
                refusals.extend(compare(size, rules, &mut rng));
            }
        }
    }
    for reason in [IllegalMove::Suicide, IllegalMove::Ko, IllegalMove::Superko] {
        assert!(refusals.iter().filter(|&&refusal| refusal == reason).count() > 50, "{reason}");
    }
}

fn legal_positions(lines: u8) -> usize {
    let size = Size::new(lines).unwrap();
    let is_legal = |&code: &u32| {
        let (mut board, mut digits) = (Board::new(size), code);
        for point in size.area() {
            board.set(point, [None, Some(Color::Black), Some(Color::White)][digits as usize % 3]);
            digits /= 3;
        }
        board.stones_without_liberty().is_empty()
    };
    (0..3u32.pow(size.points() as u32)).filter(is_legal).count()
}

/// The same number by another road: everything that moves can reach from the empty board.
fn reachable_positions(lines: u8) -> usize {
    let empty = Board::new(Size::new(lines).unwrap());
    let (mut seen, mut waiting) = (HashSet::from([empty]), vec![empty]);
    while let Some(board) = waiting.pop() {
        for (color, point) in board.empty().iter().flat_map(|p| Color::BOTH.map(|color| (color, p)))
        {
            let mut game = Game::from_position(board, color, Rules::Japanese, Komi::ZERO);
            if game.play(color, point).is_ok() && seen.insert(*game.board()) {
                waiting.push(*game.board());
            }
        }
    }
    seen.len()
}

#[test]
fn small_boards_have_the_published_numbers_of_legal_positions() {
    assert_eq!([2, 3].map(legal_positions), [57, 12_675]);
    assert_eq!([2, 3].map(reachable_positions), [57, 12_675]);
}

#[test]
#[ignore = "tries 43 million boards"]
fn four_by_four_has_the_published_number_of_legal_positions() {
    assert_eq!(legal_positions(4), 24_318_165);
}
