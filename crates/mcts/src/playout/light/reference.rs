//! The light playout written plainly, on a grid of cells, sharing no code with the kernels.

use oteai_core::{Color, Game, Point};

use crate::random::Random;

#[derive(Clone, PartialEq)]
struct Plain(Vec<Vec<Option<Color>>>);

impl Plain {
    fn at(&self, col: i32, row: i32) -> Option<Option<Color>> {
        self.0.get(usize::try_from(row).ok()?)?.get(usize::try_from(col).ok()?).copied()
    }

    fn set(&mut self, (col, row): (i32, i32), cell: Option<Color>) {
        self.0[row as usize][col as usize] = cell;
    }

    fn points(&self) -> Vec<(i32, i32)> {
        let size = self.0.len() as i32;
        (0..size * size).map(|index| (index % size, index / size)).collect()
    }

    /// The connected points like this one, and the cells that border them.
    fn region(&self, start: (i32, i32)) -> (Vec<(i32, i32)>, Vec<Option<Color>>) {
        let (mut region, mut border, mut done) = (vec![start], Vec::new(), 0);
        while let Some(&point) = region.get(done) {
            done += 1;
            for next in sides(point) {
                match self.at(next.0, next.1) {
                    Some(cell) if Some(cell) != self.at(start.0, start.1) => border.push(cell),
                    Some(_) if !region.contains(&next) => region.push(next),
                    _ => {}
                }
            }
        }
        (region, border)
    }

    fn is_eye(&self, (col, row): (i32, i32), color: Color) -> bool {
        let diagonals =
            [(-1, -1), (-1, 1), (1, -1), (1, 1)].map(|(c, r)| self.at(col + c, row + r));
        let enemies =
            diagonals.iter().filter(|&&cell| cell == Some(Some(color.opponent()))).count();
        let allowed = if diagonals.contains(&None) { 0 } else { 1 };
        sides((col, row)).iter().all(|&(c, r)| self.at(c, r).is_none_or(|cell| cell == Some(color)))
            && enemies <= allowed
    }

    /// The board after a move, or `None` for a suicide.
    fn after(&self, point: (i32, i32), color: Color) -> Option<Plain> {
        let mut next = self.clone();
        next.set(point, Some(color));
        for side in sides(point) {
            if next.at(side.0, side.1) == Some(Some(color.opponent())) {
                let (chain, border) = next.region(side);
                if !border.contains(&None) {
                    chain.into_iter().for_each(|stone| next.set(stone, None));
                }
            }
        }
        next.region(point).1.contains(&None).then_some(next)
    }

    fn lead(&self) -> i32 {
        let worth = |point: (i32, i32)| {
            let colors = match self.0[point.1 as usize][point.0 as usize] {
                None => self.region(point).1,
                stone => vec![stone],
            };
            i32::from(colors.contains(&Some(Color::Black)))
                - i32::from(colors.contains(&Some(Color::White)))
        };
        self.points().into_iter().map(worth).sum()
    }
}

fn sides((col, row): (i32, i32)) -> [(i32, i32); 4] {
    [(col - 1, row), (col + 1, row), (col, row - 1), (col, row + 1)]
}

/// A playout in progress.
#[derive(Clone)]
pub(super) struct Reference {
    plain: Plain,
    pub(super) color: Color,
    ko: Option<(i32, i32)>,
    passes: u32,
    pub(super) moves: u32,
}

impl Reference {
    pub(super) fn new(game: &Game) -> Reference {
        let size = game.size().get();
        let cells = (0..size)
            .map(|row| (0..size).map(|col| game.board().get(Point::new(col, row))).collect());
        Reference {
            plain: Plain(cells.collect()),
            color: game.to_play(),
            ko: game.ko().map(pair),
            passes: 0,
            moves: 0,
        }
    }

    pub(super) fn get(&self, point: Point) -> Option<Color> {
        self.plain.0[point.row()][point.col()]
    }

    /// Whether the point is empty, no own eye and no ko: a move, unless it is a suicide.
    pub(super) fn is_open(&self, point: Point) -> bool {
        self.get(point).is_none()
            && !self.plain.is_eye(pair(point), self.color)
            && self.ko != Some(pair(point))
    }

    pub(super) fn is_move(&self, point: Point) -> bool {
        self.is_open(point) && self.plain.after(pair(point), self.color).is_some()
    }

    pub(super) fn play(&mut self, point: Option<Point>) {
        (self.ko, self.passes, self.moves) = (None, self.passes + 1, self.moves + 1);
        if let Some(point) = point.map(pair) {
            let next = self.plain.after(point, self.color).unwrap();
            // It is a ko if the opponent could bring the last board back at once.
            let mut emptied =
                sides(point).into_iter().filter(|&(c, r)| next.at(c, r) != self.plain.at(c, r));
            self.ko = emptied.find(|&side| {
                next.after(side, self.color.opponent()).as_ref() == Some(&self.plain)
            });
            (self.plain, self.passes) = (next, 0);
        }
        self.color = self.color.opponent();
    }

    pub(super) fn is_over(&self) -> bool {
        self.passes == 2 || self.moves as usize == 3 * self.plain.0.len().pow(2)
    }

    /// Black's area less White's.
    pub(super) fn lead(&self) -> i32 {
        self.plain.lead()
    }

    pub(super) fn play_out(&mut self, random: &mut Random) {
        while !self.is_over() {
            let points = self
                .plain
                .points()
                .into_iter()
                .map(|(col, row)| Point::new(col as usize, row as usize));
            let moves: Vec<Point> = points.filter(|&point| self.is_move(point)).collect();
            self.play(moves.get(random.below(moves.len())).copied());
        }
    }
}

fn pair(point: Point) -> (i32, i32) {
    (point.col() as i32, point.row() as i32)
}
