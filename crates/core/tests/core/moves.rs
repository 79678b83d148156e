//! Captures, suicide, ko, passes and handicap stones.

use oteai_core::Color::{Black, White};
use oteai_core::handicap::{self, HandicapError};
use oteai_core::{Bitset, Game, IllegalMove, Komi, Rules, Size};

use crate::{at, play, points, position};

#[test]
fn a_capture_comes_before_self_capture() {
    let mut game = position(
        Rules::Chinese,
        "
        - O x
        O x -
        x - -",
    );
    play(&mut game, "A3");
    assert_eq!(game.captured(White), 2);
    assert_eq!(game.board().liberties(at("A3")), points("A2 B3"));
}

#[test]
fn only_two_rule_sets_allow_suicide_and_never_of_one_stone() {
    let diagram = "
        x - O -
        O O O O
        - - - -
        - - - -";
    for rules in [Rules::Chinese, Rules::Japanese, Rules::Territory, Rules::Aga] {
        assert_eq!(position(rules, diagram).check(Black, at("B4")), Err(IllegalMove::Suicide));
    }
    for rules in [Rules::TrompTaylor, Rules::NewZealand] {
        let mut game = position(rules, diagram);
        assert_eq!(game.check(Black, at("D4")), Err(IllegalMove::Superko));
        play(&mut game, "B4");
        assert_eq!((game.captured(Black), game.board().stones(Black)), (2, Bitset::EMPTY));
    }
}

const KO: &str = "
    - x O -
    x O - O
    - x O -
    - - - -";

#[test]
fn a_ko_waits_for_a_move_elsewhere() {
    for rules in Rules::all() {
        let mut game = position(rules, KO);
        play(&mut game, "C3");
        assert_eq!(game.ko(), Some(at("B3")));
        let before = game.clone();
        assert_eq!(game.play(White, at("B3")), Err(IllegalMove::Ko));
        assert_eq!(game, before);
        assert_eq!(game.check(Black, at("B3")), Ok(()));
        play(&mut game, "D1 A1 B3");
        assert_eq!((game.captured(Black), game.captured(White)), (1, 1));
    }
}

#[test]
fn passes_lift_a_simple_ko_but_not_superko() {
    for rules in Rules::all() {
        let mut game = position(rules, KO);
        play(&mut game, "C3 pass pass");
        let verdict = if rules == Rules::Japanese { Ok(()) } else { Err(IllegalMove::Superko) };
        assert_eq!(game.check(White, at("B3")), verdict);
    }
}

#[test]
fn situational_superko_lets_a_position_return_with_the_other_side_to_play() {
    let sending_two = "
        - x - O
        x O O -
        - - - -
        - - - -";
    for rules in Rules::all() {
        let mut game = position(rules, sending_two);
        play(&mut game, "C4 A4");
        let is_positional = [Rules::Chinese, Rules::TrompTaylor, Rules::Territory].contains(&rules);
        assert_eq!(game.check(Black, at("B4")).is_err(), is_positional, "{rules}");
    }
}

#[test]
fn two_passes_end_the_game_and_a_stone_resumes_it() {
    let mut game = position(Rules::Chinese, KO);
    play(&mut game, "pass");
    assert!(!game.is_over());
    play(&mut game, "pass");
    assert!(game.is_over());
    play(&mut game, "A1");
    assert!(!game.is_over());
    assert_eq!(game.check(White, at("A1")), Err(IllegalMove::Occupied));
    assert_eq!(game.check(White, at("E1")), Err(IllegalMove::OffBoard));
}

#[test]
fn fixed_handicaps_follow_the_table_in_gtp_2() {
    let table = [
        "D4 Q16",
        "D4 Q16 D16",
        "D4 Q16 D16 Q4",
        "D4 Q16 D16 Q4 K10",
        "D4 Q16 D16 Q4 D10 Q10",
        "D4 Q16 D16 Q4 D10 Q10 K10",
        "D4 Q16 D16 Q4 D10 Q10 K4 K16",
        "D4 Q16 D16 Q4 D10 Q10 K4 K16 K10",
    ];
    for (stones, vertices) in (2..).zip(table) {
        let game = Game::with_handicap(Size::MAX, Rules::Chinese, Komi::ZERO, stones).unwrap();
        assert_eq!(game.board().stones(Black), points(vertices));
        assert_eq!((game.handicap(), game.to_play()), (stones, White));
    }
    let refusal = |lines, stones| handicap::fixed(Size::new(lines).unwrap(), stones).unwrap_err();
    assert!(refusal(8, 5).to_string().contains("2 to 4 stones"));
    assert!(refusal(6, 2).to_string().contains("7x7 or more"));
}

#[test]
fn a_free_handicap_is_checked_and_survives_undo() {
    let mut game = Game::new(Size::new(5).unwrap(), Rules::Chinese, Komi::ZERO);
    let (a1, b2, f6) = (at("A1"), at("B2"), at("F6"));
    assert_eq!(game.place_handicap(&[a1, a1]), Err(HandicapError::Repeated(a1)));
    assert_eq!(game.place_handicap(&[a1, f6]), Err(HandicapError::OffBoard(f6)));
    assert!(matches!(game.place_handicap(&[a1]), Err(HandicapError::BadCount { .. })));
    game.place_handicap(&[a1, b2]).unwrap();
    assert_eq!(game.place_handicap(&[a1, b2]), Err(HandicapError::BoardNotEmpty));
    let start = game.clone();
    play(&mut game, "C3");
    assert!(game.undo().is_some() && game.undo().is_none());
    assert_eq!(game, start);
}
