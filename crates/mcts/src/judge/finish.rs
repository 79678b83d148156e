//! The last moves of a game, which records often leave out: neutral points, and the defences that they force.

use oteai_core::{Game, Komi, Move};

use crate::eval::look;
use crate::{Action, Bot, Config, Kind, Network, Request};

/// It plays for every point, and without chance.
const SEARCH: [(&str, &str); 3] = [("visits", "12"), ("margin_weight", "0.5"), ("resign", "false")];

/// The game after a network has played both sides to two passes, or for as many moves as the board has points.
pub fn finish(network: &Network, game: &Game) -> Game {
    let mut config = Config::new(Kind::Net).with_network(network.clone());
    for (name, value) in SEARCH.into_iter().chain([("trust", "true")]) {
        config.set(name, value).expect("the network's search has it");
    }
    // A side that is far ahead gives points away, so the komi makes the game close.
    let (mut close, limit) = (game.clone(), 2 * game.size().points() as i32);
    let lead = look(&mut *config.evaluator(game.size()), game, 0).score;
    let komi = game.komi().half_points() + 2 * lead.round() as i32;
    close.set_komi(Komi::from_half_points(komi.clamp(-limit, limit)));
    let mut bot = Bot::new(config, 0);
    for played in 0..game.size().points() {
        if played >= 2 && close.is_over() {
            break;
        }
        let mv = match bot.think(&close, &Request::default()).action {
            Action::Move(mv) => mv,
            Action::Resign => Move::Pass,
        };
        close.play(close.to_play(), mv).expect("a player's move is legal");
    }
    close.set_komi(game.komi());
    close
}
