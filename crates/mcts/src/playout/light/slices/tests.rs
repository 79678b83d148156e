use oteai_core::{Bitset, Color, Game, Point, Size};

use super::*;
use crate::playout::Playout;
use crate::playout::light::feed::{Boards, Start};
use crate::playout::light::lanes::Portable;
use crate::playout::light::reference::Reference;
use crate::position::Position;

type Word = Portable<u32, 1>;

fn has(word: Word, game: usize) -> bool {
    word.lane(0) >> game & 1 == 1
}

fn stone(slices: &Slices<Word>, game: usize) -> Option<Point> {
    let mut rows = (0..slices.size).filter(|&row| has(slices.rows[row + 1], game));
    let mut columns = (0..slices.size).filter(|&col| has(slices.columns[col], game));
    let point = rows.next().map(|row| Point::new(columns.next().unwrap(), row));
    assert_eq!((rows.next(), columns.next()), (None, None));
    point
}

/// Steps one game through a playout while the reference checks each attempt: the game draws among all
/// the moves and, beside them, suicides only; it plays what is legal; and it stops when the game does.
/// Returns the reference's result.
pub(in super::super) fn follow(game: &Game, seed: u64) -> Playout {
    let (size, mut reference) = (game.size(), Reference::new(game));
    let (mut slices, mut first) = (Slices::<Word>::new(size), [Bitset::EMPTY; 2]);
    slices.start(0, &Start::new(&Position::from_game(game), seed));
    slices.load();
    while !reference.is_over() {
        for _ in 0..round(size.get()) {
            if reference.is_over() {
                break;
            }
            slices.find_choices(size.get());
            let mut choices = slices.points(&slices.choices, 0);
            if has(slices.stalled, 0) {
                choices.insert(stone(&slices, 0).unwrap());
            }
            assert!(choices.iter().all(|point| reference.is_open(point)));
            assert!((size.area() - choices).iter().all(|point| !reference.is_move(point)));
            slices.attempt(size.get());
            match stone(&slices, 0) {
                None if choices.is_empty() => reference.play(None),
                None => {}
                Some(point) => {
                    assert!(choices.contains(point));
                    if !has(slices.stalled, 0) && reference.is_move(point) {
                        reference.play(Some(point));
                    }
                }
            }
            assert_eq!(has(slices.black, 0), reference.color == Color::Black);
            assert_eq!(has(slices.playing, 0), !reference.is_over());
        }
        slices.settle();
        for point in size.area() - first[0] - first[1] {
            reference.get(point).into_iter().for_each(|color| first[color.index()].insert(point));
        }
    }
    Playout { lead: reference.lead(), moves: reference.moves, first }
}

/// Draws from an empty board, singly and with those that follow them.
#[test]
fn draws_are_uniform_and_independent() {
    for (lines, gap) in [(19, 0), (9, 0), (3, 1), (4, 1), (4, 2), (6, 1), (6, 2), (6, 3)] {
        let size = Size::new(lines).unwrap();
        let cells = size.points().pow(if gap == 0 { 1 } else { 2 });
        let (mut slices, mut hits) = (Slices::<Word>::new(size), vec![0.0; cells]);
        for batch in 0..100 {
            (0..32).for_each(|game| {
                slices.start(game, &Start::new(&Position::new(size), 32 * batch + game as u64))
            });
            slices.load();
            slices.find_choices(size.get());
            let mut draw = |_| {
                slices.draw(size.get());
                let index = |point: Point| point.row() * size.get() + point.col();
                std::array::from_fn::<_, 32, _>(|game| stone(&slices, game).map(index))
            };
            let draws: Vec<_> = (0..40).map(&mut draw).collect();
            for run in draws.chunks_exact(gap + 1) {
                for (a, b) in run[0].iter().zip(run[gap]).filter_map(|(a, b)| a.zip(b)) {
                    hits[(a * size.points() + b) % cells] += 1.0;
                }
            }
        }
        let mean = hits.iter().sum::<f64>() / cells as f64;
        let sum: f64 = hits.iter().map(|hits| f64::powi(hits - mean, 2) / mean).sum();
        let deviation = (sum - (cells - 1) as f64) / (2.0 * cells as f64).sqrt();
        assert!(mean > 10.0 && deviation.abs() < 4.0, "{size}, gap {gap}: {deviation}");
    }
}
