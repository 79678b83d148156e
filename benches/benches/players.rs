//! The time of one move of each built-in player, early in a game.

use criterion::Criterion;
use oteai_core::{Game, Komi, Rules, Size};
use oteai_mcts::{Action, Bot, Config, Kind, Request};

fn opening(size: Size) -> Game {
    let mut game = Game::new(size, Rules::Chinese, Komi::from_half_points(15));
    let mut bot = Bot::new(Config::new(Kind::Heuristic), 1);
    for _ in 0..size.points() / 6 {
        if let Action::Move(mv) = bot.think(&game, &Request::default()).action {
            game.play(game.to_play(), mv).expect("a bot's move is legal");
        }
    }
    game
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let search = |policy: &str| {
        let mut config = Config::new(Kind::Mcts);
        for (name, value) in [("policy", policy), ("playouts", "1000"), ("stop_early", "false")] {
            config.set(name, value).expect("these are parameters");
        }
        config
    };
    let players = [
        ("random", Config::new(Kind::Random)),
        ("heuristic", Config::new(Kind::Heuristic)),
        ("1000 light playouts", search("light")),
        ("1000 pattern playouts", search("pattern")),
    ];
    for lines in [9, 13, 19] {
        let game = opening(Size::new(lines).expect("these are sizes"));
        for (name, config) in &players {
            let mut bot = Bot::new(config.clone(), 1);
            criterion.bench_function(&format!("{lines}x{lines}/{name}"), |bencher| {
                bencher.iter(|| {
                    bot.reset(1);
                    bot.think(&game, &Request::default())
                });
            });
        }
    }
    criterion.final_summary();
}
