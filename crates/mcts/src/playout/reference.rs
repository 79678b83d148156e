//! The light playout written plainly, on a grid of cells, sharing no code with the kernels.

use oteai_core::{Board, Color, Point};

use super::Playout;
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

/// The small fast counting generator, in words of 16 bits up to 16x16 and of 32 above.
struct Stream {
    state: [u64; 4],
    bits: u32,
}

impl Stream {
    fn word(&mut self) -> u64 {
        let (right, left, turn) = if self.bits == 16 { (5, 3, 6) } else { (9, 3, 21) };
        let mask = (1 << self.bits) - 1;
        let [a, b, c, counter] = self.state.map(|word| word & mask);
        let output = (a + b + counter) & mask;
        self.state = [
            b ^ (b >> right),
            c + (c << left),
            ((c << turn) | (c >> (self.bits - turn))) + output,
            counter + 1,
        ];
        output
    }

    fn below(&mut self, count: usize) -> usize {
        let bits = if self.bits == 16 { self.word() | (self.word() << 16) } else { self.word() };
        ((bits * count as u64) >> 32) as usize
    }
}

pub(super) fn playout(board: &Board, mut color: Color, ko: Option<Point>, seed: u64) -> Playout {
    let size = board.size().get();
    let mut plain = Plain(
        (0..size)
            .map(|row| (0..size).map(|col| board.get(Point::new(col, row))).collect())
            .collect(),
    );
    let mut seeder = Random::new(seed);
    let mut stream =
        Stream { state: [(); 4].map(|()| seeder.bits()), bits: if size <= 16 { 16 } else { 32 } };
    let mut ko = ko.map(|point| (point.col() as i32, point.row() as i32));
    let (mut result, mut passes) = (Playout::default(), 0);
    while passes < 2 && (result.moves as usize) < 3 * size * size {
        let mut choices = plain.points();
        choices.retain(|&point| {
            plain.at(point.0, point.1) == Some(None)
                && !plain.is_eye(point, color)
                && Some(point) != ko
        });
        ko = None;
        passes += 1;
        loop {
            let drawn = stream.below(choices.len());
            if choices.is_empty() {
                break;
            }
            let point = choices.remove(drawn);
            if let Some(next) = plain.after(point, color) {
                // It is a ko if the opponent could bring the last board back at once.
                let emptied =
                    sides(point).into_iter().filter(|&(c, r)| next.at(c, r) != plain.at(c, r));
                ko = emptied
                    .into_iter()
                    .find(|&side| next.after(side, color.opponent()).as_ref() == Some(&plain));
                let point = Point::new(point.0 as usize, point.1 as usize);
                if !result.first[color.opponent().index()].contains(point) {
                    result.first[color.index()].insert(point);
                }
                (plain, passes) = (next, 0);
                break;
            }
        }
        result.moves += 1;
        color = color.opponent();
    }
    result.lead = plain.lead();
    result
}
