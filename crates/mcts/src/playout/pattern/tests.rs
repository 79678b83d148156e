use oteai_core::Color::{self, Black, White};
use oteai_core::{Move, Size};

use super::*;
use crate::position::tests::{game, random_game, spot};
use crate::{Config, Kind};

fn rules(settings: &[(&str, &str)]) -> PatternPolicy {
    let mut config = Config::new(Kind::Mcts);
    settings.iter().for_each(|(name, value)| config.set(name, value).unwrap());
    PatternPolicy::new(&config, Size::new(9).unwrap())
}

/// How many times in 100 the rules choose a point.
fn times(settings: &[(&str, &str)], to_play: Color, diagram: &str, vertex: &str) -> usize {
    let (rules, mut position, mut dice) =
        (rules(settings), Position::from_game(&game(to_play, diagram)), Dice::new(1));
    (0..100).filter(|_| rules.apply_rules(&mut position, &mut dice) == spot(vertex)).count()
}

#[test]
fn it_captures_the_last_move() {
    let diagram = "
        - - - - -
        - - x - -
        - x @ x -
        - - - - -
        - - - - -";
    assert_eq!(times(&[("capture", "1")], Black, diagram, "C2"), 100);
    assert!(times(&[("capture", "0"), ("shape", "0")], Black, diagram, "C2") < 30);
}

#[test]
fn it_runs_from_atari_unless_the_ladder_works() {
    let diagram = "
        - - - - - - -
        - - - - - ? -
        - - - - - - -
        - - - - - - -
        - @ - - - - -
        x O - - - - -
        - x x - - - -";
    let settings = [("escape", "1"), ("ladder", "1"), ("shape", "0")];
    assert_eq!(times(&settings, White, &diagram.replace('?', "O"), "C2"), 100);
    assert!(times(&settings, White, &diagram.replace('?', "-"), "C2") < 30);
}

#[test]
fn it_takes_the_vital_point_after_a_capture() {
    let diagram = "
        - - - - - -
        - - - - - -
        - - - - - -
        O O O O O O
        x x x x x O
        O O O - x O";
    let mut position = Position::from_game(&game(Black, diagram));
    position.play(spot("D1"));
    assert_eq!(rules(&[("nakade", "1")]).apply_rules(&mut position, &mut Dice::new(1)), spot("B1"));
}

#[test]
fn it_leaves_a_seki_alone() {
    let diagram = "
        - O - O O O
        O O O O O O
        O O O O O O
        O O O O O O
        x x x x x x
        - O O O O -";
    let mut rules = rules(&[]);
    for (seed, to_play) in (0..20).zip([Black, White].into_iter().cycle()) {
        let playout = crate::playout::play_out(
            &mut rules,
            &mut Position::from_game(&game(to_play, diagram)),
            &mut Dice::new(seed),
        );
        assert_eq!((playout.moves, playout.lead), (2, 6 - 28));
    }
}

#[test]
fn every_move_is_legal_on_every_size() {
    let (rules, mut dice) = (rules(&[]), Dice::new(4));
    for size in Size::all().flat_map(|size| vec![size; 2 + 2000 / size.points()]) {
        let mut game = random_game(
            size,
            dice.below(size.points()),
            &mut crate::random::Random::new(dice.bits()),
        );
        let mut position = Position::from_game(&game);
        for _ in 0..2 * size.points() {
            let spot = rules.apply_rules(&mut position, &mut dice);
            let mv: Move = spot.to_move();
            game.play(game.to_play(), mv).unwrap();
            position.play(spot);
        }
    }
}
