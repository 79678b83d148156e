use oteai_core::{Bitset, Color, Game, Komi, Move, Point, Rules, Size, diagram::Diagram};

use super::ladders::ladders;
use super::*;
use crate::eval::{Evaluation, Evaluator, Inputs, look};
use crate::{Action, Bot, Config, Kind, Network, Precision, Request};

const RANDOM: &[u8] = include_bytes!("../../../../net/fixtures/random.bin.gz");

fn position(diagram: &str, rules: Rules) -> Game {
    let board = diagram.parse::<Diagram>().unwrap().board;
    Game::from_position(board, Color::Black, rules, Komi::from_half_points(15))
}

fn play(game: &mut Game, moves: &str) {
    for mv in moves.split_whitespace() {
        game.play(game.to_play(), mv.parse::<Move>().unwrap()).unwrap();
    }
}

fn points(list: &str) -> Bitset {
    list.split_whitespace().map(|point| point.parse::<Point>().unwrap()).collect()
}

fn inputs(game: &Game) -> KataGoInputs {
    KataGoInputs::of(game, game.rules().removes_dead_stones(), false).0
}

fn plane(game: &Game, plane: u32) -> Bitset {
    let planes = inputs(game).planes;
    let is_set = |&it: &Point| planes[Inputs::index(game.size(), it.into())] >> plane & 1 != 0;
    game.size().area().iter().filter(is_set).collect()
}

fn player(settings: &[(&str, &str)]) -> Config {
    let mut config = Config::new(Kind::Net).with_network(Network::read(RANDOM).unwrap());
    settings.iter().for_each(|(name, value)| config.set(name, value).unwrap());
    config
}

const LADDER: &str = "
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . X . . . . .
    X O . . . . .
    . X X . . . .";

#[test]
fn a_ladder_is_read_to_its_end_and_remembered_for_two_moves() {
    let mut game = position(LADDER, Rules::Chinese);
    game.play(Color::White, "C2".parse::<Move>().unwrap()).unwrap();
    assert_eq!(ladders(&game).0 & game.board().stones(Color::White), points("B2 C2"));
    assert!(plane(&game, 17).contains("D2".parse().unwrap()));
    play(&mut game, "G1");
    let white = game.board().stones(Color::White);
    assert_eq!(
        [14, 15, 16].map(|it| plane(&game, it) & white),
        ["B2 C2", "B2 C2", "B2"].map(points)
    );
    assert!(!plane(&game, 17).contains("D2".parse().unwrap()), "it is not Black's turn");
}

#[test]
fn a_prey_that_can_capture_its_way_out_is_free() {
    let caught = |diagram| {
        let game = position(diagram, Rules::Chinese);
        ladders(&game).0 & game.board().stones(Color::White)
    };
    let alone = "
        . . . . .
        . . . . .
        . X . . .
        X O X . .
        . . . . .";
    assert_eq!(caught(alone), points("B2"));
    let with_friends = "
        . . . . .
        . . . . .
        O X O . .
        X O X . .
        . . . . .";
    assert!(!caught(with_friends).intersects(points("B2")));
}

#[test]
fn an_area_has_the_stones_in_it_that_can_never_live() {
    let diagram = "
        . X O . .
        X X O O .
        O X O . O
        . X O O .
        X X O . .";
    let game = position(diagram, Rules::Chinese);
    assert_eq!(plane(&game, 18), points("A1 A2 A3 A4 A5 B1 B2 B3 B4 B5"));
    assert_eq!(plane(&game, 19), game.size().area() - plane(&game, 18));
    assert!(plane(&position(diagram, Rules::Japanese), 18).is_empty());
}

#[test]
fn a_pass_is_hidden_where_the_next_would_not_leave_the_dead_alive() {
    for (rules, is_shown) in
        [(Rules::Chinese, false), (Rules::TrompTaylor, true), (Rules::Japanese, true)]
    {
        let mut game = Game::new(Size::new(5).unwrap(), rules, Komi::ZERO);
        play(&mut game, "C3 pass");
        assert_eq!([0, 14].map(|at| inputs(&game).globals[at]), [f32::from(is_shown); 2]);
        assert_eq!(plane(&game, 10).is_empty(), !is_shown);
        play(&mut game, "pass");
        assert_eq!(inputs(&game).globals[..5], [0.0; 5]);
        play(&mut game, "B2");
        assert_eq!(inputs(&game).globals[..5], [0.0, 1.0, 0.0, 0.0, 0.0]);
    }
}

#[test]
fn the_komi_has_the_handicap_and_under_territory_rules_the_stones_played() {
    let komi = |rules| {
        let mut game =
            Game::with_handicap(Size::new(9).unwrap(), rules, Komi::from_half_points(1), 3)
                .unwrap();
        play(&mut game, "E5");
        inputs(&game).globals[5] * 20.0
    };
    assert_eq!(
        [Rules::Chinese, Rules::Aga, Rules::NewZealand, Rules::Japanese].map(komi),
        [-3.5, -2.5, -0.5, -2.5]
    );
}

/// Checks every leaf against the game that reaches it.
struct Checked(Box<dyn Evaluator>, Box<dyn Evaluator>, Evaluation);

impl Evaluator for Checked {
    fn submit(&mut self, leaf: Leaf) {
        let mut game = leaf.game().clone();
        leaf.line().iter().for_each(|spot| game.play(game.to_play(), spot.to_move()).unwrap());
        self.2 = look(&mut *self.1, &game, leaf.seed());
        self.0.submit(Leaf { judges_the_end: true, ..leaf });
    }

    fn collect(&mut self, evaluation: &mut Evaluation) {
        self.0.collect(evaluation);
        assert_eq!((evaluation.score, &evaluation.priors), (self.2.score, &self.2.priors));
    }
}

#[test]
fn a_leaf_is_judged_as_the_game_that_reaches_it_and_keeps_to_superko() {
    for rules in Rules::all() {
        let plain = player(&[("cache", "0")]);
        let mut config = plain.clone().with_evaluator(move |size| {
            Checked(plain.evaluator(size), plain.evaluator(size), Evaluation::default())
        });
        config.set("visits", "40").unwrap();
        let (mut bot, mut game) =
            (Bot::new(config, 1), Game::new(Size::new(3).unwrap(), rules, Komi::ZERO));
        for _ in 0..30 {
            let moves = bot.search(&game, &Request::default()).moves;
            let mv =
                moves.iter().map(|it| it.mv).find(|&it| it != Move::Pass).unwrap_or(Move::Pass);
            game.play(game.to_play(), mv).unwrap();
        }
        assert!(game.captured(Color::Black) > 0);
    }
}

fn visits(settings: &[(&str, &str)]) -> Vec<(Move, u64)> {
    let mut game = Game::new(Size::new(5).unwrap(), Rules::Chinese, Komi::ZERO);
    let mut bot = Bot::new(player(&[&[("visits", "200")], settings].concat()), 1);
    let Action::Move(mv) = bot.think(&game, &Request::default()).action else {
        panic!("it resigns")
    };
    game.play(Color::Black, mv).unwrap();
    bot.search(&game, &Request::default()).moves.iter().map(|it| (it.mv, it.visits)).collect()
}

#[test]
fn a_search_depends_on_the_errors_but_not_on_the_cache_or_the_kernel() {
    let usual = visits(&[]);
    assert_eq!(visits(&[("cache", "0"), ("kernel", "portable")]), usual);
    assert_ne!(visits(&[("uncertainty", "0")]), usual);
}

#[test]
fn a_kept_root_costs_no_visit_but_one_visit_is_the_bare_policy() {
    let game = Game::new(Size::new(5).unwrap(), Rules::Chinese, Komi::ZERO);
    let leaves = |visits, recount| {
        let settings = [("visits", visits), ("stop_early", "false"), ("recount_root", recount)];
        let mut bot = Bot::new(player(&settings), 1);
        [(); 2].map(|()| {
            bot.search(&game, &Request::default()).moves.iter().map(|it| it.visits).sum::<u64>()
        })
    };
    assert_eq!(leaves("16", "false"), [15, 15 + 16]);
    assert_eq!(leaves("16", "true"), [15, 15 + 15]);
    assert_eq!(leaves("1", "false"), [0, 0]);
}

#[test]
fn its_defaults_replace_only_what_was_not_set() {
    let mut config = Config::new(Kind::Net);
    config.set("first_play", "0.13").unwrap();
    let values = |config: &Config| ["puct_c", "first_play"].map(|name| config.get(name).unwrap());
    config = config.with_network(Network::read(RANDOM).unwrap());
    assert_eq!(values(&config), ["0.42", "0.13"]);
    assert_eq!(values(&config.with_network(Network::built_in().clone())), ["0.8", "0.13"]);
}

#[test]
fn it_is_trusted_and_only_it_can_run_in_floats() {
    assert!(player(&[]).trusts_network() && !player(&[("trust", "false")]).trusts_network());
    assert!(Network::read_as(RANDOM, Precision::Float).unwrap().is_katago());
    let refusal = Network::read_as(Network::built_in_file(), Precision::Float).unwrap_err();
    assert!(refusal.to_string().contains("`precision=float` is for KataGo's"));
}
