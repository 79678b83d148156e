//! Life, death, seki and passing.

use oteai_core::diagram::Diagram;
use oteai_core::{Bitset, Color, Game, Komi, Move, Point, Rules, Size, life};

use super::{count, dead_stones, estimate, finish, is_played_out};
use crate::{Action, Bot, Config, Judge, Kind, Request};

fn position(rules: Rules, diagram: &str) -> Game {
    diagram.parse::<Diagram>().unwrap().game(rules, Komi::ZERO)
}

fn points(vertices: &str) -> Bitset {
    vertices.split_whitespace().map(|vertex| vertex.parse::<Point>().unwrap()).collect()
}

fn moves(list: &str) -> Vec<Move> {
    list.split_whitespace().map(|mv| mv.parse().unwrap()).collect()
}

/// Checks the diagram turned every way and with the colours swapped, since each is a new draw.
#[track_caller]
fn assert_dead(vertices: &str, diagram: &str) {
    let original = *position(Rules::Japanese, diagram).board();
    let last = original.size().get() - 1;
    for view in 0..16 {
        let flip = |line: usize, bit: u32| if view >> bit & 1 == 1 { last - line } else { line };
        let turned = |point: Point| match (flip(point.col(), 0), flip(point.row(), 1)) {
            (col, row) if view & 4 == 0 => Point::new(col, row),
            (col, row) => Point::new(row, col),
        };
        let mut board = original;
        for point in original.size().area() {
            let swapped = |color: Color| if view & 8 == 0 { color } else { color.opponent() };
            board.set(turned(point), original.get(point).map(swapped));
        }
        let game = Game::from_position(board, Color::Black, Rules::Japanese, Komi::ZERO);
        let wanted = points(vertices).iter().map(turned).collect();
        assert_eq!(dead_stones(&game), wanted, "view {view}");
        assert_eq!(Judge::Search.estimate(&game).dead, wanted, "view {view}, by search");
    }
}

#[test]
fn a_group_with_one_big_eye_is_dead() {
    assert_dead(
        "D7 A6 B6 C6 D6",
        "
        - O - x O - -
        x x x x O - -
        O O O O O - O
        - - - - O O O
        O O O O O x x
        x x x x x x -
        - - x - - x -",
    );
}

#[test]
fn four_in_a_row_lives_and_a_stray_stone_does_not() {
    assert_dead(
        "B2",
        "
        - - - - x O -
        x x x x x O -
        O O O O O O -
        - - - - - - -
        - - - - - - -
        - x - - O - -
        - - - - - - -",
    );
}

#[test]
fn seki_lives_with_eyes_and_without() {
    assert_dead(
        "",
        "
        - x - O - O x
        x x x O O O x
        O O O x x x x
        - - O x - - -
        - - O x - - -
        - - O - x - -
        - - O x x - -",
    );
    assert_dead(
        "",
        "
        - O O O - x O
        x x x x x x O
        O O O O O O O
        - - - - - - -
        - - O - - O -
        - - - - - - -
        - - - - - - -",
    );
}

#[test]
fn one_eye_beats_none() {
    assert_dead(
        "D7 D6 E6 E7",
        "
        - x - O O x -
        x x x O O x -
        O O O x x x -
        - - O x - - -
        - - O x - - -
        - - O x - - -
        - - O x - - -",
    );
}

/// Black has the left and White the right; D4 is a gap in Black's wall.
const OPEN_BORDER: &str = "
    - x - x O - -
    x x x x O O O
    - - - x O - -
    - - - - O O O
    x x x x O - -
    O - - x O - -
    - - - x O - -";

fn closed_border(rules: Rules) -> Game {
    let mut game = position(rules, OPEN_BORDER);
    game.play(Color::Black, Point::new(3, 3)).unwrap();
    game.play(Color::White, Move::Pass).unwrap();
    game
}

#[test]
fn nobody_passes_in_the_opening_but_to_end_a_game_that_it_wins() {
    for rules in [Rules::Chinese, Rules::Japanese, Rules::TrompTaylor] {
        for (size, opening) in [(7, ""), (7, "C5"), (7, "E5 B6 C5"), (9, "E5 A1 C3"), (19, "D4")] {
            let mut game = Game::new(Size::new(size).unwrap(), rules, Komi::from_half_points(15));
            moves(opening).into_iter().for_each(|mv| game.play(game.to_play(), mv).unwrap());
            let chosen = finish(&game, moves("pass D3 C2"), false);
            assert_eq!(chosen.to_string(), "D3", "{rules}: {opening}");
        }
    }
    let mut game = Game::new(Size::new(7).unwrap(), Rules::Chinese, Komi::ZERO);
    moves("C5 pass").into_iter().for_each(|mv| game.play(game.to_play(), mv).unwrap());
    assert_eq!(finish(&game, moves("pass D3"), false), Move::Pass);
}

#[test]
fn nobody_passes_with_a_border_open() {
    for rules in Rules::all() {
        let game = position(rules, OPEN_BORDER);
        assert_eq!(finish(&game, moves("pass G1 D4"), false).to_string(), "D4", "{rules}");
    }
    let game = position(Rules::Japanese, OPEN_BORDER);
    assert_eq!(finish(&game, moves("G1 D4"), false).to_string(), "D4");
}

#[test]
fn territory_is_not_filled_even_by_the_loser() {
    for komi in [0, 100] {
        let mut game = closed_border(Rules::Territory);
        game.set_komi(Komi::from_half_points(komi));
        assert_eq!(finish(&game, moves("A7 B5 G1"), false), Move::Pass);
    }
}

#[test]
fn a_wide_territory_is_neither_filled_nor_invaded() {
    for row in ["- - - x O - - - -\n", "- - - - - x O - - - - - -\n"] {
        let game = position(Rules::Japanese, &row.repeat(row.len() / 2));
        assert_eq!(finish(&game, game.board().empty().iter().map(Move::Play), false), Move::Pass);
    }
}

#[test]
fn dead_stones_are_captured_when_they_would_count() {
    let beside_the_stone = points("A2").adjacent();
    let captures = |mv: Move| mv.point().is_some_and(|point| beside_the_stone.contains(point));
    assert_eq!(finish(&closed_border(Rules::Chinese), moves("A7"), false), Move::Pass);
    assert!(captures(finish(&closed_border(Rules::Chinese), moves("pass"), true)));
    assert!(captures(finish(&closed_border(Rules::TrompTaylor), moves("pass"), false)));
    assert_eq!(count(&closed_border(Rules::Chinese)).margin(), 7.0);
    assert_eq!(count(&closed_border(Rules::TrompTaylor)).margin(), 0.0);
}

#[test]
fn a_needed_connection_is_not_filling() {
    let game = position(
        Rules::Japanese,
        "
        - - - x O - -
        - - - x O - -
        - - - x O O -
        - - x - x O -
        - - x O x O -
        - - x O O O -
        - - x x O - -",
    );
    assert_eq!(finish(&game, moves("D4"), false).to_string(), "D4");
}

fn self_play(kind: Kind, rules: Rules, seed: u64) -> Game {
    let mut game = Game::new(Size::new(7).unwrap(), rules, Komi::ZERO);
    let mut bot = Bot::new(Config::new(kind), seed);
    while !game.is_over() {
        let Action::Move(mv) = bot.think(&game, &Request::default()).action else { break };
        game.play(game.to_play(), mv).unwrap();
        assert!(game.moves().len() < 400, "the game does not end");
    }
    game
}

#[test]
fn games_under_territory_rules_end_with_closed_borders_and_territory_left() {
    let mut territory = 0;
    for seed in 0..20 {
        let game = self_play(Kind::Heuristic, Rules::Territory, seed);
        let score = count(&game);
        let living = game.board().without(score.dead());
        let owned = score.territory(Color::Black) | score.territory(Color::White);
        assert!((living.empty() - owned).len() <= 4, "seed {seed}: {game:?}");
        territory += owned.len();
    }
    assert!(territory > 20 * 15, "{territory}");
}

#[test]
fn the_shortcut_for_played_out_games_agrees_with_benson() {
    let games = (0..40).map(|seed| self_play(Kind::Random, Rules::Chinese, seed));
    let played_out: Vec<Game> = games.filter(|game| is_played_out(game.board())).collect();
    assert!(played_out.len() > 30);
    for game in played_out {
        let safe = Color::BOTH.map(|color| life::benson(game.board(), color).stones);
        assert_eq!(safe[0] | safe[1], game.board().occupied());
        assert_eq!(estimate(&game).dead(), Bitset::EMPTY);
    }
}

#[test]
fn a_failed_invasion_is_dead_though_it_has_room() {
    assert_dead(
        "C8 B5 B4 C3 D3 B2 H6 J6",
        "
        - - - - x O - O -
        - - O - x O O O -
        - - - - x x O O O
        - x x - - x O x x
        - O - - - x O - -
        - O - - - - x O O
        - - O O - - x x x
        - O x x - x - - -
        - x - - - - - - -",
    );
}

#[test]
fn nothing_is_dead_in_the_opening() {
    assert_dead(
        "",
        "
        - - - - - - -
        - - - - - - -
        - - - - x - -
        - - - x - - -
        - - O - - - -
        - - - - - - -
        - - - - - - -",
    );
}

#[test]
fn a_wall_connects_at_a_false_eye_before_it_approaches() {
    // White must fill E7 before it can take the liberty at C7.
    assert_dead(
        "B7 A6 B6 C6 D6",
        "
        - x - O - O -
        x x x x O O O
        O O O O O - O
        - - - - O O O
        O O O O O x x
        x x x x x x -
        - - x - - x -",
    );
}
