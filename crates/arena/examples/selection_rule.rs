//! A new selection rule, in a program that has all of Oteai's commands. Try it, and tune it:
//!
//! ```text
//! cargo run --release --example selection_rule -- match variance:playouts=200 mcts:playouts=200,select=puct
//! cargo run --release --example selection_rule -- tune variance:playouts=200 --param spread=0..2 lean=0..4
//! ```

use std::process::ExitCode;

use oteai_arena::Agent;
use oteai_mcts::{Node, Selection, params::Range};

oteai_mcts::parameters! {
    struct Variance {
        /// The standard errors that are added to a move's value
        spread: f32 = "1", Range::real(0.0, 10.0);
        /// The weight of a move's prior
        lean: f32 = "1", Range::real(0.0, 10.0);
    }
}

/// Tries the move that could be best, given how much its results vary.
impl Selection for Variance {
    fn select(&self, node: &Node) -> usize {
        let (start, root) = (node.value(), (node.visits() as f32 + 1.0).sqrt());
        node.most_urgent(|edge| {
            let visits = edge.visits() as f32 + 1.0;
            let value = (edge.rewards() + start) / visits;
            let error = (value * (1.0 - value) / visits).sqrt();
            value + self.spread * error + self.lean * edge.prior() * root / visits
        })
    }

    /// It reads no RAVE results, so none need be kept.
    fn amaf_moves(&self, _: &Node) -> usize {
        0
    }
}

fn main() -> ExitCode {
    Agent::search("variance", |config, rule: Variance| config.with_selection(move || rule.clone()))
        .register();
    oteai_arena::main()
}
