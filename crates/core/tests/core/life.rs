//! Benson's algorithm.

use oteai_core::Color::{Black, White};
use oteai_core::life::benson;
use oteai_core::{Bitset, Board, Color, Game, Komi, Rules, Size};
use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::{points, position, random_move};

#[test]
fn two_eyes_live_with_what_is_inside_them() {
    let game = position(
        Rules::Chinese,
        "
        - x O - x
        x x x x x
        - - - - -
        O O O O O
        - - - - -",
    );
    let safe = benson(game.board(), Black);
    assert_eq!(safe.stones, game.board().stones(Black));
    assert_eq!(safe.territory, points("A5 C5 D5"));
    assert_eq!(benson(game.board(), White).area(), Bitset::EMPTY);
}

#[test]
fn a_false_eye_does_not_count() {
    let game = position(
        Rules::Chinese,
        "
        - x - x -
        x x x O O
        O O O O -
        - - - - -
        - - - - -",
    );
    assert_eq!(benson(game.board(), Black).stones, Bitset::EMPTY);
}

/// The stones that no series of enemy moves can capture: the definition, by brute force.
fn never_captured(start: Board, color: Color) -> Bitset {
    let mut kept = start.stones(color);
    let (mut seen, mut waiting) = (std::collections::HashSet::from([start]), vec![start]);
    while let Some(board) = waiting.pop().filter(|_| !kept.is_empty()) {
        kept &= board.stones(color);
        for point in board.empty() {
            let mut game = Game::from_position(board, color, Rules::Japanese, Komi::ZERO);
            if game.play(color.opponent(), point).is_ok() && seen.insert(*game.board()) {
                waiting.push(*game.board());
            }
        }
    }
    kept
}

#[test]
fn safe_stones_are_exactly_those_that_cannot_be_captured() {
    let mut rng = Pcg64::seed_from_u64(2);
    let mut with_life = 0;
    for _ in 0..25 {
        let mut game = Game::new(Size::new(4).unwrap(), Rules::Chinese, Komi::ZERO);
        for _ in 0..40 {
            game.play(game.to_play(), random_move(&game, &mut rng)).unwrap();
            for color in Color::BOTH.into_iter().filter(|&c| game.board().stones(c).len() > 6) {
                let safe = benson(game.board(), color).stones;
                assert_eq!(safe, never_captured(*game.board(), color), "{:?}", game.board());
                with_life += usize::from(!safe.is_empty());
            }
        }
    }
    assert!(with_life > 50, "{with_life}");
}
