use oteai_core::{Color, Game, Komi, Move, Point, Rules, Size};

use super::*;
use crate::random::Random;

/// Plays one random move that fills no own eye, or passes.
fn play_random(game: &mut Game, random: &mut Random) -> Spot {
    let (color, position) = (game.to_play(), Position::from_game(game));
    let spots: Vec<Spot> = game
        .legal_points(color)
        .iter()
        .map(Spot::of)
        .filter(|&spot| !position.is_eye(spot, color))
        .collect();
    let spot = random.pick(&spots);
    game.play(color, spot.map_or(Move::Pass, |spot| spot.point().into())).unwrap();
    spot.unwrap_or(Spot::NONE)
}

fn new_game(size: Size) -> Game {
    Game::new(size, Rules::Japanese, Komi::from_half_points(15))
}

pub(crate) fn random_game(size: Size, moves: usize, random: &mut Random) -> Game {
    let mut game = new_game(size);
    for _ in 0..moves {
        play_random(&mut game, random);
    }
    game
}

/// A game from rows of `x`, `O` and `-`, top row first. `@` is a stone of the side not to move, just played.
pub(crate) fn game(to_play: Color, diagram: &str) -> Game {
    let rows: Vec<Vec<&str>> =
        diagram.trim().lines().rev().map(|line| line.split_whitespace().collect()).collect();
    let (mut board, mut last) = (Board::new(Size::new(rows.len() as u8).unwrap()), None);
    for (row, cells) in rows.iter().enumerate() {
        for (col, &cell) in cells.iter().enumerate() {
            match cell {
                "x" => board.set(Point::new(col, row), Some(Color::Black)),
                "O" => board.set(Point::new(col, row), Some(Color::White)),
                "@" => last = Some(Point::new(col, row)),
                _ => {}
            }
        }
    }
    let mut game = Game::from_position(board, to_play, Rules::Chinese, Komi::from_half_points(1));
    if let Some(point) = last {
        game.play(to_play.opponent(), point).unwrap();
    }
    game
}

pub(crate) fn spot(vertex: &str) -> Spot {
    Spot::of(vertex.parse().unwrap())
}

#[test]
fn the_fast_board_agrees_with_the_game_on_every_size() {
    let surrounds: std::collections::HashMap<usize, [Cell; 8]> =
        Surround::all().map(|(code, cells)| (code.index(), cells)).collect();
    let mut random = Random::new(2);
    for size in Size::all().flat_map(|size| vec![size; 1 + 200 / size.points()]) {
        let (mut game, mut position) = (new_game(size), Position::new(size));
        for _ in 0..size.points() * 3 / 2 {
            position.play(play_random(&mut game, &mut random));
            let (board, color) = (game.board(), game.to_play());
            assert_eq!(position.stones(), Color::BOTH.map(|color| board.stones(color)));
            assert_eq!(
                position.empties().iter().map(|spot| spot.point()).collect::<Bitset>(),
                board.empty()
            );
            for point in size.area().iter().filter(|_| random.below(size.get()) < 3) {
                let spot = Spot::of(point);
                assert_eq!(
                    surrounds[&position.surround(spot).index()],
                    spot.around().map(|next| position.cell(next))
                );
                if board.get(point).is_some() {
                    let liberties = board.liberties(point);
                    assert_eq!(position.liberties(spot) as usize, liberties.len());
                    assert_eq!(
                        position.chain(spot).map(Spot::point).collect::<Bitset>(),
                        board.chain(point)
                    );
                    assert_eq!(position.length(spot) as usize, board.chain(point).len());
                    match liberties.len() {
                        1 => {
                            assert_eq!(Bitset::from(position.last_liberty(spot).point()), liberties)
                        }
                        2 => assert_eq!(
                            position
                                .two_liberties(spot)
                                .map(Spot::point)
                                .into_iter()
                                .collect::<Bitset>(),
                            liberties
                        ),
                        _ => {}
                    }
                    continue;
                }
                assert_eq!(position.is_legal(spot), game.check(color, point).is_ok());
                if position.is_legal(spot) {
                    let mut after = position.clone();
                    after.play(spot);
                    let captures = position.captures(spot, color);
                    assert_eq!(
                        captures as usize + position.empties().len() - 1,
                        after.empties().len()
                    );
                    assert_eq!(position.length_after(spot, color), after.length(spot));
                    assert!(!position.is_plainly_safe(spot, color) || after.liberties(spot) > 1);
                    assert!(
                        captures > 0
                            || (position.liberties_after(spot, color) == 1)
                                == (after.liberties(spot) == 1)
                    );
                }
            }
        }
    }
}

#[test]
fn a_ladder_works_until_a_stone_breaks_it() {
    let ladder = |breaker: &str| {
        let diagram = format!(
            "
            - - - - - - -
            - - - - - {breaker} -
            - - - - - - -
            - - - - - - -
            - x - - - - -
            x O - - - - -
            - x x - - - -"
        );
        Position::from_game(&game(Color::White, &diagram)).extension_fails(spot("B2"), Color::White)
    };
    assert!(ladder("-"));
    assert!(!ladder("O"));
}

#[test]
fn a_bulky_five_has_a_vital_point_and_four_in_a_row_has_none() {
    let position = Position::from_game(&game(
        Color::White,
        "
        - - - - x -
        x x x x x -
        - - - - - -
        x x x - - -
        - - x x - -
        - - - x - -",
    ));
    assert_eq!(position.vital_point(spot("A1")), Some(spot("B1")));
    assert_eq!(position.vital_point(spot("A6")), None);
}
