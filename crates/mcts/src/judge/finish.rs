//! The last moves of a game, which records often leave out: neutral points, and the defences that they force.

use oteai_core::{Game, Move};

use crate::eval::look_all_ways;
use crate::ownership::network::raise_komi;
use crate::{Action, Bot, Config, Kind, Network, Request};

/// It plays for every point, as a record's margin counts them all.
const SEARCH: [(&str, &str); 3] =
    [("margin_weight", "0.5"), ("resign", "false"), ("trust", "true")];
/// The visits a move of each try.
const VISITS: [u32; 3] = [12, 24, 48];
/// The last moves should not change the lead by more points than this. If they do, one was a blunder.
const MOST_CHANGE: f32 = 2.5;

/// The game after a network has played both sides to two passes, or for as many moves as the board has points.
///
/// If that ends far from the lead that it expected, it tries again with more care, and gives the nearest.
pub fn finish(network: &Network, game: &Game) -> Game {
    let mut config = Config::new(Kind::Net).with_network(network.clone());
    for (name, value) in SEARCH {
        config.set(name, value).expect("the network's search has it");
    }
    let mut evaluator = config.evaluator(game.size());
    let mut lead = |game: &Game| {
        let views = look_all_ways(&mut *evaluator, game);
        let ways = views.len() as f32;
        views.map(|view| view.score).sum::<f32>() / ways
    };
    // A side that is far ahead gives points away, so the komi makes the game close.
    let mut close = game.clone();
    raise_komi(&mut close, 2 * lead(game).round() as i32);
    let (expected, mut nearest) = (lead(&close), (f32::INFINITY, close.clone()));
    for visits in VISITS {
        config.set("visits", &visits.to_string()).expect("the network's search has it");
        let end = play_on(Bot::new(config.clone(), visits.into()), close.clone());
        let change = (lead(&end) - expected).abs();
        if change < nearest.0 {
            nearest = (change, end);
        }
        if change <= MOST_CHANGE {
            break;
        }
    }
    nearest.1.set_komi(game.komi());
    nearest.1
}

fn play_on(mut bot: Bot, mut game: Game) -> Game {
    for played in 0..game.size().points() {
        if played >= 2 && game.is_over() {
            break;
        }
        let mv = match bot.think(&game, &Request::default()).action {
            Action::Move(mv) => mv,
            Action::Resign => Move::Pass,
        };
        game.play(game.to_play(), mv).expect("a player's move is legal");
    }
    game
}
