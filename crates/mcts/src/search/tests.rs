use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use oteai_core::Color::{Black, White};
use oteai_core::{Komi, Rules, Size};

use super::*;
use crate::position::tests::game;
use crate::{Action, Bot, Kind};

fn config(settings: &str) -> Config {
    let mut config = Config::new(Kind::Mcts);
    for (name, value) in settings.split(',').map(|pair| pair.split_once('=').unwrap()) {
        config.set(name, value).unwrap();
    }
    config
}

fn empty(lines: u8) -> Game {
    Game::new(Size::new(lines).unwrap(), Rules::Chinese, Komi::from_half_points(15))
}

fn choose(search: &mut Search, settings: &str, game: &Game) -> Verdict {
    search.choose(
        &config(settings),
        game,
        &Request::default(),
        &mut Random::new(1),
        std::time::Duration::MAX,
        &mut |_| {},
    )
}

fn root(search: &Search) -> &Node {
    &search.kept.as_ref().unwrap().root
}

#[test]
fn it_finds_the_vital_point_with_either_policy() {
    let diagram = "
        - O - O O O O
        O O O O O O O
        O O x x x x x
        x x x - x - x
        x x x x x x x
        x x O O O O O
        x x O - - - O";
    for policy in ["light", "pattern"] {
        for to_play in [Black, White] {
            let verdict = choose(
                &mut Search::default(),
                &format!("playouts=2000,policy={policy}"),
                &game(to_play, diagram),
            );
            assert_eq!(verdict.ranked[0].to_string(), "E1", "{policy}, {to_play}");
        }
    }
}

#[test]
fn the_budget_is_spent_exactly_on_any_number_of_threads() {
    for settings in ["threads=1", "threads=3", "threads=2,policy=light", "policy=light,batch=7"] {
        let mut search = Search::default();
        let verdict =
            choose(&mut search, &format!("playouts=501,stop_early=false,{settings}"), &empty(7));
        assert_eq!(verdict.sample.playouts, 501, "{settings}");
        assert_eq!(root(&search).edges.iter().map(|edge| edge.own.visits()).sum::<u32>(), 501);
    }
}

#[test]
fn stopping_early_saves_playouts_and_keeps_the_move() {
    let [full, short] = ["false", "true"].map(|early| {
        choose(&mut Search::default(), &format!("playouts=1000,stop_early={early}"), &empty(5))
    });
    assert_eq!(short.ranked[0], full.ranked[0]);
    assert!(short.sample.playouts < 900);
}

#[test]
fn the_tree_is_reused_only_for_the_same_game() {
    let (mut search, mut game) = (Search::default(), empty(7));
    let best = choose(&mut search, "playouts=1000,stop_early=false", &game).ranked[0];
    game.play(Black, best).unwrap();
    choose(&mut search, "playouts=1", &game);
    assert!(root(&search).visits.load(Relaxed) > 100);
    game.set_komi(Komi::from_half_points(1));
    choose(&mut search, "playouts=1", &game);
    assert_eq!(root(&search).visits.load(Relaxed), 1);
}

#[test]
fn the_tree_stops_growing_at_its_cap() {
    let mut search = Search::default();
    let verdict = choose(
        &mut search,
        "playouts=5000,policy=light,expand_after=1,memory=1,stop_early=false",
        &empty(9),
    );
    assert_eq!(verdict.sample.playouts, 5000);
    assert!((1 << 20..(1 << 20) + 4096).contains(&root(&search).bytes_with_descendants()));
}

#[test]
fn a_stop_ends_any_budget() {
    let request = Request { stop: Some(Arc::new(AtomicBool::new(true))), ..Request::default() };
    let decision = Bot::new(config("playouts=100M"), 1).think(&empty(9), &request);
    assert!(decision.playouts < 50 && matches!(decision.action, Action::Move(Move::Play(_))));
}

#[test]
fn it_resigns_a_lost_game_unless_told_not_to() {
    let lost = game(
        Black,
        "
        - - - - - -
        - - - - - -
        O O O O O O
        - O - O - O
        O O O O O O
        - O - O - O",
    );
    for (resign, resigns) in [("true", true), ("false", false)] {
        let mut bot = Bot::new(config(&format!("playouts=300,resign={resign}")), 1);
        assert_ne!(bot.think(&lost, &Request::default()).action, Action::Resign);
        assert_eq!(bot.think(&lost, &Request::default()).action == Action::Resign, resigns);
    }
}

#[test]
fn giving_nine_stones_it_sees_a_contest_and_reports_the_true_odds() {
    let game =
        Game::with_handicap(Size::new(19).unwrap(), Rules::Chinese, Komi::from_half_points(1), 9)
            .unwrap();
    let search = |points: &str| {
        let settings = format!("playouts=2000,stop_early=false,dynamic_komi={points}");
        choose(&mut Search::default(), &settings, &game)
    };
    let [none, usual, more] = ["0", "6", "8"].map(search);
    assert!([&none, &usual, &more].iter().all(|verdict| verdict.win_rate < 0.3));
    assert!(usual.value > none.value + 0.1, "{} {}", usual.value, none.value);
    assert!((0.35..0.65).contains(&more.value), "{}", more.value);
}

#[test]
fn it_plays_for_points_only_with_dynamic_komi_on_a_large_board_or_when_asked() {
    // What Black gains by winning by 20 more points, less the little that `margin_weight` adds.
    let gain = |size, stones, settings: &str| {
        let (size, komi) = (Size::new(size).unwrap(), Komi::from_half_points(1));
        let game = Game::with_handicap(size, Rules::Chinese, komi, stones).unwrap();
        let config = config(&format!("margin_weight=0,{settings}"));
        let goal = DynamicKomi::default().goal(&game, &config.settings);
        let shift = (stones.max(1) - 1) as f32 * config.settings.dynamic_komi;
        let level = (goal.komi + shift) as i32;
        goal.reward(level + 25, Color::Black) - goal.reward(level + 5, Color::Black)
    };
    let whole = 20.0 / 114.0;
    for (size, stones, settings, expected) in [
        (19, 9, "reuse=true", whole),
        (19, 5, "reuse=true", whole / 2.0),
        (19, 0, "points_first=1", whole),
        (19, 0, "reuse=true", 0.0),
        (13, 9, "reuse=true", 0.0),
        (19, 9, "dynamic_komi=0", 0.0),
        (19, 9, "rank=9k", 0.0),
    ] {
        let gain = gain(size, stones, settings);
        assert!((gain - expected).abs() < 1e-5, "{size} {stones} {settings}: {gain}");
    }
}
