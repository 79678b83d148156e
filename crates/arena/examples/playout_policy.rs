//! A new playout policy, in a program that has all of Oteai's commands:
//!
//! ```text
//! cargo run --release --example playout_policy -- match greedy:playouts=200 mcts:playouts=200,policy=light
//! cargo run --release --example playout_policy -- bench greedy mcts --size 9
//! ```

use std::process::ExitCode;

use oteai_arena::Agent;
use oteai_mcts::{Dice, PlayoutPolicy, Spot, View, params::Range};

oteai_mcts::parameters! {
    struct Greedy {
        /// The chance of playing on the last liberty of a chain at the last move
        greed: f32 = "0.9", Range::CHANCE;
    }
}

/// Captures or runs where the last move left an atari, and otherwise plays at random.
impl PlayoutPolicy for Greedy {
    fn choose(&mut self, view: &mut View, dice: &mut Dice) -> Spot {
        let is_safe = |spot| !view.is_self_atari(spot, view.to_play());
        if let Some(last) = view.last_move().filter(|_| dice.happens(self.greed)) {
            let stones = [last].into_iter().chain(view.neighbors(last));
            let mut liberties = stones.filter_map(|stone| view.atari_liberty(stone));
            if let Some(spot) = liberties.find(|&spot| view.can_play(spot) && is_safe(spot)) {
                return spot;
            }
        }
        view.any_move(dice, |_| true)
    }
}

fn main() -> ExitCode {
    Agent::search("greedy", |config, policy: Greedy| {
        config.with_playout_policy(move |_, _| policy.clone())
    })
    .register();
    oteai_arena::main()
}
