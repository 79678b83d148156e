//! A search of your own for the self-play of a network. Build it, and name it to the trainer:
//!
//! ```text
//! cargo build --release --example own_search
//! python -m oteai.train zero --agent target/release/examples/own_search:curious --search power=0.6 --out runs/curious
//! ```

use std::process::ExitCode;

use oteai_arena::Agent;
use oteai_mcts::{Node, Selection, params::Range};

oteai_mcts::parameters! {
    struct Curious {
        /// How fast the wish to explore grows with a position's visits; PUCT has 0.5
        power: f32 = "0.7", Range::real(0.0, 1.0);
    }
}

impl Selection for Curious {
    fn select(&self, node: &Node) -> usize {
        let (start, wish) = (node.value(), 0.5 * (node.visits() as f32 + 1.0).powf(self.power));
        node.most_urgent(|edge| {
            (edge.rewards() + start + wish * edge.prior()) / (edge.visits() as f32 + 1.0)
        })
    }

    /// The policy that the network learns. A move's first visit only looks, and so does not count.
    fn policy(&self, root: &Node) -> Vec<f32> {
        let weights =
            root.moves().iter().map(|it| it.visits().saturating_sub(1) as f32 + it.prior());
        let total: f32 = weights.clone().sum();
        weights.map(|weight| weight / total).collect()
    }
}

fn main() -> ExitCode {
    Agent::net("curious", |config, rule: Curious| config.with_selection(move || rule.clone()))
        .register();
    oteai_arena::main()
}
